"""Which workers are alive, and whether they can confine a bot."""

from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.db.models.functions import Now

from league.models import Heartbeat
from league.services.errors import Refused

INTERVAL_SECONDS = 4
UNCONFINED = (
    "This site cannot confine uploaded code, so it runs only house bots. Its operator can run it "
    "on Linux with Landlock, or set TRUNFO_TRUST_AUTHORS=true if all authors are trusted."
)


def beat(*, name: str, role: str, confined: bool | None = None, detail: str = "") -> None:
    state = {"role": role, "seen_at": Now(), "confined": confined, "detail": detail}
    if not Heartbeat.objects.filter(name=name).update(**state):
        Heartbeat.objects.create(name=name, **state)


def leave(*, name: str) -> None:
    Heartbeat.objects.filter(name=name).delete()


def alive() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(seen_at__gt=Now() - timedelta(seconds=4 * INTERVAL_SECONDS))


def match_workers() -> int:
    return alive().filter(role=Heartbeat.Role.MATCHES).count()


def place_among_match_workers(name: str) -> int | None:
    """Names start with the host, so the workers of one machine get places, and cores, in a row."""
    names = sorted(alive().filter(role=Heartbeat.Role.MATCHES).values_list("name", flat=True))
    return names.index(name) if name in names else None


def require_confinement() -> None:
    states = set(alive().exclude(confined=None).values_list("confined", flat=True))
    if states == {False} and not settings.TRUST_AUTHORS:
        raise Refused(UNCONFINED)


def prune() -> None:
    Heartbeat.objects.filter(seen_at__lt=Now() - timedelta(minutes=10)).delete()
