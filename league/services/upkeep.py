"""What the scheduler does every few seconds. Each chore is safe to repeat or to run twice."""

from collections.abc import Callable

from league.models import Match
from league.services import (
    checks,
    claims,
    events,
    heartbeats,
    ladder,
    lifecycle,
    ratings,
    rooms,
    throttle,
    turns,
    wake,
)

MOST_TABLE_CALLS = 8


def wake_idle_workers() -> None:
    """Makes up for every message that the broker lost or never got."""
    if checks.waiting().exists():
        wake.checkers()
    for _ in turns.due()[:MOST_TABLE_CALLS]:
        wake.movers()
    if not claims.queued().exists():
        return
    idle = heartbeats.match_workers() - Match.objects.filter(status=Match.Status.RUNNING).count()
    if idle > 0:
        wake.players(idle)
    if claims.queued().filter(priority=Match.Priority.PLACEMENT).exists():
        wake.placers()


CHORES: list[Callable[[], None]] = [
    claims.requeue_expired,
    lifecycle.start_due_leagues,
    ratings.refit_stale,
    ladder.top_up_all,
    wake_idle_workers,
]
RARE_CHORES: list[Callable[[], None]] = [
    events.prune,
    throttle.prune,
    heartbeats.prune,
    rooms.expire_idle,
]
