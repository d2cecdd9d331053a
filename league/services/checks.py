"""The queue of uploads to check, and their verdicts."""

import logging

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from bots.check import Verdict
from league.models import Bot, Version
from league.services.bots import make_current, working_status
from league.services.inputs import storable
from league.services.leases import fresh_lease
from league.services.locks import locked_bot
from league.services.uploads import publish_version

logger = logging.getLogger(__name__)


def waiting() -> QuerySet[Version]:
    unclaimed = Q(lease_until=None) | Q(lease_until__lt=Now())
    return Version.objects.filter(unclaimed, status=Version.Status.CHECKING)


@transaction.atomic
def claim() -> Version | None:
    version = waiting().select_for_update(skip_locked=True, no_key=True).order_by("id").first()
    if version:
        version.attempt += 1
        Version.objects.filter(pk=version.pk).update(
            attempt=version.attempt, lease_until=fresh_lease()
        )
    return version


def renew(version: Version) -> bool:
    return bool(_still_ours(version).update(lease_until=fresh_lease()))


def give_back(version: Version) -> None:
    """As if never claimed, so that a long outage cannot use up an upload's attempts."""
    _still_ours(version).update(attempt=version.attempt - 1, lease_until=None)


@transaction.atomic
def report_progress(version: Version, step: str) -> None:
    version.progress = step[:200]
    if _still_ours(version).update(progress=version.progress):
        publish_version(version, "version.progress")


@transaction.atomic
def finish(version: Version, verdict: Verdict) -> None:
    bot = locked_bot(version.bot_id)
    stored = _still_ours(version).update(
        status=Version.Status.READY if verdict.ok else Version.Status.REJECTED,
        games=list(verdict.games),
        problem=storable(verdict.problem),
        file=storable(verdict.file),
        line=verdict.line if verdict.line and 0 < verdict.line < 2**31 else None,
        log=storable(verdict.log),
        progress="",
        lease_until=None,
    )
    if not stored:
        return
    version.refresh_from_db()
    # Checks can end out of order, and an older upload must not displace a newer one.
    if verdict.ok and (bot.current is None or bot.current.number < version.number):
        make_current(bot, version)
    elif bot.status != Bot.Status.RETIRED:
        bot.status = working_status(bot)
        bot.save(update_fields=["status"])
    logger.info("%s v%d is %s", bot.slug, version.number, version.status)
    publish_version(version, "version.checked")


def _still_ours(version: Version) -> QuerySet[Version]:
    return Version.objects.filter(
        pk=version.pk, status=Version.Status.CHECKING, attempt=version.attempt
    )
