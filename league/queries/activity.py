"""What the workers are doing, and what waits for them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models.functions import Now
from django.utils import timezone

from league.models import Heartbeat, Match, Version
from league.services import claims, heartbeats

SLOW_CHECK = timedelta(minutes=5)
MOST_LISTED = 50


@dataclass(frozen=True)
class Process:
    """A worker or the scheduler. One that fell silent is listed for some minutes more."""

    name: str
    role: str
    alive: bool
    seen_at: datetime
    confined: bool | None
    sandbox: str
    matches: list[int]


@dataclass(frozen=True)
class Activity:
    processes: list[Process]
    queued: int
    running: int
    checking: int
    matches_a_minute: int  # finished in the last one
    stuck_matches: list[int]  # their lease ran out, and nobody has requeued them
    stuck_uploads: int
    failed_matches: list[int]  # given up in the last day

    def alive(self, *roles: str) -> list[Process]:
        return [process for process in self.processes if process.alive and process.role in roles]


def activity() -> Activity:
    now = timezone.now()
    running = Match.objects.filter(status=Match.Status.RUNNING)
    playing = list(running.order_by("id").values_list("worker", "pk"))
    overdue = running.filter(lease_until__lt=Now() - timedelta(seconds=settings.LEASE_SECONDS))
    failed = Match.objects.filter(status=Match.Status.FAILED, started_at__gt=now - timedelta(1))
    lately = Match.objects.finished().filter(finished_at__gt=now - timedelta(minutes=1))
    checking = Version.objects.filter(status=Version.Status.CHECKING)
    return Activity(
        processes=_processes(playing),
        queued=claims.queued().count(),
        running=len(playing),
        checking=checking.count(),
        matches_a_minute=lately.count(),
        stuck_matches=list(overdue.order_by("id").values_list("pk", flat=True)[:MOST_LISTED]),
        stuck_uploads=checking.filter(created_at__lt=now - SLOW_CHECK).count(),
        failed_matches=list(failed.order_by("id").values_list("pk", flat=True)[:MOST_LISTED]),
    )


def _processes(playing: list[tuple[str, int]]) -> list[Process]:
    alive = set(heartbeats.alive().values_list("name", flat=True))
    return [
        Process(
            name=beat.name,
            role=beat.role,
            alive=beat.name in alive,
            seen_at=beat.seen_at,
            confined=beat.confined,
            sandbox=beat.detail,
            matches=[match for worker, match in playing if worker == beat.name],
        )
        for beat in Heartbeat.objects.order_by("role", "name")
    ]
