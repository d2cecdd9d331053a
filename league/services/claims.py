"""The queue of matches: claiming one, keeping it, and giving it back.

Every claim raises the match's attempt, and every later write is fenced on that number. So a
worker that lost its lease can change nothing, however late it wakes.
"""

import logging
from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from league.models import League, Match
from league.models.matches import MatchQuerySet
from league.services import events
from league.services.leases import MOST_SETBACKS, fresh_lease
from league.services.locks import locked_league
from league.services.results import finish_if_played_out, still_ours

logger = logging.getLogger(__name__)

LONG_MATCH = timedelta(seconds=2)


def queued() -> MatchQuerySet:
    """Matches that a worker could take now."""
    running = League.objects.filter(status=League.Status.RUNNING)
    playable = Q(league=None) | Q(league__in=running)
    return Match.objects.filter(playable, status=Match.Status.QUEUED)


def claim(*, worker: str, only: Q | None = None) -> Match | None:
    """Challenges go first; then running leagues take turns."""
    waiting = Match.objects.filter(only or Q(), status=Match.Status.QUEUED)
    for league_id in _queues(waiting):
        with transaction.atomic():
            league = locked_league(league_id) if league_id else None
            if league and league.status != League.Status.RUNNING:
                continue
            match_id = _next_of(waiting.filter(league=league))
            if match_id is not None:
                return _take(match_id, league, worker)
    return None


def _queues(waiting: MatchQuerySet) -> Iterator[int | None]:
    if waiting.filter(league=None).exists():
        yield None
    running = League.objects.filter(status=League.Status.RUNNING).order_by("served_at")
    yield from list(running.values_list("pk", flat=True))


def _next_of(waiting: MatchQuerySet) -> int | None:
    """Bots that are holding a worker wait their turn, so that they cannot hold them all."""
    long_running = Match.objects.filter(
        status=Match.Status.RUNNING, started_at__lt=timezone.now() - LONG_MATCH
    )
    busy = {version for pair in long_running.values_list("first", "second") for version in pair}
    unlocked = waiting.select_for_update(skip_locked=True, no_key=True, of=["self"])
    in_order = unlocked.order_by("priority", "number", "id").values_list("pk", flat=True)
    if busy and (free := in_order.exclude(Q(first__in=busy) | Q(second__in=busy)).first()):
        return free
    return in_order.first()


def _take(match_id: int, league: League | None, worker: str) -> Match:
    match = Match.objects.with_bots().select_related("contest").get(pk=match_id)
    match.status, match.attempt = Match.Status.RUNNING, match.attempt + 1
    match.started_at, match.worker = timezone.now(), worker
    Match.objects.filter(pk=match_id).update(
        status=match.status,
        attempt=match.attempt,
        started_at=match.started_at,
        lease_until=fresh_lease(),
        worker=worker,
    )
    if league:
        League.objects.filter(pk=league.pk).update(served_at=match.started_at)
    events.publish_match(match, "match.started", passing=True)
    return match


@transaction.atomic
def renew(match: Match, *, announce: bool) -> bool:
    """Extend the lease and store the running score. False once the match is no longer ours."""
    ours = still_ours(match).update(
        lease_until=fresh_lease(),
        first_wins=match.first_wins,
        second_wins=match.second_wins,
        draws=match.draws,
    )
    if ours and announce:
        events.publish_match(match, "match.progress", passing=True)
    return bool(ours)


def give_back(match: Match, *, setback: str = "") -> None:
    """Queue it again with the same seed. A `setback` is a failure of ours, and is counted."""
    _requeue(match, still_ours(match), setback)


def requeue_expired() -> None:
    expired = Match.objects.filter(status=Match.Status.RUNNING, lease_until__lt=Now())
    for match in expired.with_bots():
        _requeue(match, expired.filter(pk=match.pk), "Its worker stopped answering.")


def requeue_all() -> None:
    """For a start at which no worker can be alive, so that nothing waits out a lease."""
    for match in Match.objects.filter(status=Match.Status.RUNNING).with_bots():
        give_back(match)


@transaction.atomic
def _requeue(match: Match, row: QuerySet[Match], setback: str) -> None:
    league = locked_league(match.league_id) if match.league_id else None
    setbacks = match.setbacks + bool(setback)
    given_up = setbacks >= MOST_SETBACKS
    status = Match.Status.FAILED if given_up else Match.Status.QUEUED
    if not row.update(status=status, setbacks=setbacks, reason=setback[:200], **Match.UNPLAYED):
        return
    if setback:
        # A match's reason is public, so only the log names the machine.
        logger.warning(
            "Match %d is %s after a setback on %s: %s", match.pk, status, match.worker, setback
        )
    match.first_wins = match.second_wins = match.draws = 0
    events.publish_match(
        match, "match.failed" if given_up else "match.requeued", passing=not given_up
    )
    if league and given_up:
        finish_if_played_out(league)
