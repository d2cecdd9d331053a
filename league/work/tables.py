"""Taking bots' turns in rooms and exhibitions."""

import logging
import threading
from functools import partial

from django.conf import settings
from django.db.models import Q

from bots.limits import Limits
from bots.sitting import Forfeit, Sitting
from league import outages
from league.models import Bot, Room
from league.queries.rooms import Table
from league.services import turns
from league.work import runtime
from league.work.sittings import Place, Sittings

logger = logging.getLogger(__name__)

# A thinking bot holds a thread. These shares keep some for checks, some for the house bots, and
# most for other authors, however many tables one author's slow bots sit at.
TURNS_AT_ONCE, TURNS_OF_UPLOADS, TURNS_OF_AN_AUTHOR = 18, 12, 4
TURNS_OF_A_HOUSE_BOT = 6
SWEEP_SECONDS = 5

sittings = Sittings()
_thinking: list[Bot] = []
_claiming = threading.Lock()


def take_due_turns() -> None:
    while not runtime.stopping.is_set() and (room := _claim()):
        assert room.mover
        try:
            _take_turn(room)
        except runtime.DATABASE_DOWN:
            raise  # the lease runs out by itself
        except Exception as error:
            if outages.is_disk_full(error):
                raise
            logger.exception("A bot's turn in room %d could not be played", room.pk)
            turns.give_back(room)
        finally:
            with _claiming:
                _thinking.remove(room.mover.bot)


def _claim() -> Room | None:
    """A turn that is over its share waits for the thread that is in its way to come back here."""
    with _claiming:
        room = turns.claim(_within_shares()) if len(_thinking) < TURNS_AT_ONCE else None
        if room and room.mover:
            _thinking.append(room.mover.bot)
        return room


def _within_shares() -> Q:
    authors = [bot.owner_id for bot in _thinking if not bot.is_house]
    busy_authors = [author for author in authors if authors.count(author) >= TURNS_OF_AN_AUTHOR]
    busy_bots = [bot for bot in _thinking if _thinking.count(bot) >= TURNS_OF_A_HOUSE_BOT]
    allowed = ~Q(mover__bot__owner__in=busy_authors) & ~Q(mover__bot__in=busy_bots)
    if len(authors) >= TURNS_OF_UPLOADS or not runtime.may_run_uploads():
        allowed &= Q(mover__bot__owner=None)
    return allowed


def _take_turn(room: Room) -> None:
    table = Table(room)
    # Had play gone on since the claim, the seat on turn might be a person's.
    if not turns.renew(room):
        return
    if table.current.ending:
        turns.deal_next(room)
        return
    place = Place(table.current.pk, table.states[-1].turn)
    turn = len(table.current.moves)
    try:
        with (
            runtime.repeating(partial(turns.renew, room), seconds=settings.LEASE_SECONDS / 3),
            sittings.lend(place, partial(_sit_down, table, place.seat)) as sitting,
        ):
            move = sitting.move(table.states)
            printed = sitting.printed(turn)
    except Forfeit as forfeit:
        turns.store_forfeit(
            room, cause=forfeit.cause, printed=sitting.printed(turn) + forfeit.detail
        )
    else:
        turns.store_move(room, move, printed=printed)


def _sit_down(table: Table, seat: int) -> Sitting:
    assert table.room.mover
    entrant = runtime.entrant(table.room.mover)
    seed = bytes(table.room.seed) + bytes([table.current.index])
    return Sitting(runtime.sandbox(), entrant, table.rules, table.options, seat, seed, Limits())
