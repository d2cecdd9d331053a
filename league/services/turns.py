"""The play in a room: moves, resignations, and the queue of bots' turns."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from games import GameError, Move
from league.live import topics
from league.models import Person, Room
from league.queries.rooms import Table, playable_rooms
from league.services import events, wake
from league.services.errors import Forbidden, Refused
from league.services.inputs import storable
from league.services.leases import MOST_SETBACKS, fresh_lease

# Time, in moves, for spectators to take in a result or a fresh deal.
PAUSE_AFTER_GAME, PAUSE_AFTER_DEAL = 3, 2
NO_SEAT = "You have no seat at this table."
GAVE_UP = "The site could not run the bot, so the game was called off. Nobody lost."


@contextmanager
def locked_table(room: Room) -> Iterator[Table]:
    """Whatever changes a room holds this, and ends with `announce`."""
    with transaction.atomic():
        yield Table(Room.objects.select_for_update(no_key=True).get(pk=room.pk))


def announce(room: Room) -> None:
    """The event says only that something changed. Each socket then reads what it may show."""
    room.revision += 1
    room.changed_at = timezone.now()
    room.save()
    events.publish(topics.room(room.pk), "room.changed", passing=True)


def require_seat(table: Table, actor: Person) -> int:
    seat = table.seat_of(actor)
    if seat is None:
        raise Forbidden(NO_SEAT)
    return seat


def play_move(*, actor: Person, room: Room, ply: int, move: str) -> None:
    """`ply` is the number of moves that the player saw, so a repeat cannot play a second card."""
    with locked_table(room) as table:
        seat = require_seat(table, actor)
        try:
            parsed = table.rules.parse_move(move)
            if _was_played(table, seat, ply, parsed):
                return
            _require_play(table)
            if ply != len(table.current.moves):
                raise Refused("The game has moved on since that position.", field="ply")
            if table.states[-1].turn != seat:
                raise Refused("It is not your turn.")
            _play(table, parsed)
        except GameError as error:
            raise Refused(storable(str(error)), field="move") from error


def resign(*, actor: Person, room: Room) -> None:
    with locked_table(room) as table:
        seat = require_seat(table, actor)
        _require_play(table)
        _forfeit(table, seat, "resigned")


def deal(table: Table) -> None:
    """Start the room's first game, or its next."""
    table.room.status = Room.Status.PLAYING
    table.games.append(table.room.games.create(index=len(table.games)))
    table.states = table.states_of(table.current)
    _move_on(table, pause=PAUSE_AFTER_DEAL)


def close(room: Room, reason: str) -> None:
    room.status, room.reason = Room.Status.CLOSED, reason
    room.mover = room.due_at = None
    announce(room)


def due() -> QuerySet[Room]:
    return playable_rooms().filter(due_at__lte=Now())


@transaction.atomic
def claim(only: Q) -> Room | None:
    """The room that has waited longest for a bot. People go before exhibitions."""
    rooms = due().filter(only).select_for_update(of=["self"], skip_locked=True, no_key=True)
    room = rooms.select_related("mover__bot").order_by("pace", "due_at").first()
    if room:
        renew(room)
    return room


def renew(claimed: Room) -> bool:
    unchanged = Room.objects.filter(pk=claimed.pk, revision=claimed.revision)
    return bool(unchanged.update(due_at=fresh_lease()))


def store_move(claimed: Room, move: Move, *, printed: str = "") -> None:
    with locked_table(claimed) as table:
        if table.room.revision == claimed.revision:
            _keep_output(table, printed)
            _play(table, move)


def store_forfeit(claimed: Room, *, cause: str, printed: str) -> None:
    with locked_table(claimed) as table:
        if table.room.revision == claimed.revision:
            _keep_output(table, printed)
            _forfeit(table, table.states[-1].turn, cause)


def deal_next(claimed: Room) -> None:
    with locked_table(claimed) as table:
        if table.room.revision == claimed.revision:
            deal(table)


def give_back(claimed: Room) -> None:
    """After a failure of ours: try the turn again, a little later each time."""
    with locked_table(claimed) as table:
        room = table.room
        if room.revision != claimed.revision:
            return
        if room.setbacks >= MOST_SETBACKS:
            close(room, GAVE_UP)
        else:
            _await_bot(room, seconds=2**room.setbacks - 1)
            room.setbacks += 1
            room.save()


def _keep_output(table: Table, text: str) -> None:
    if text:
        turn, seat = len(table.current.moves), table.states[-1].turn
        table.current.output.create(seat=seat, turn=turn, text=storable(text))


def _was_played(table: Table, seat: int, ply: int, move: Move) -> bool:
    moves = table.current.moves if table.games else []
    return 0 <= ply < len(moves) and moves[ply] == str(move) and table.states[ply].turn == seat


def _require_play(table: Table) -> None:
    if table.room.status == Room.Status.WAITING:
        raise Refused("The game has not started: a seat is still open.")
    if table.room.status != Room.Status.PLAYING:
        raise Refused("The game is over.")


def _play(table: Table, move: Move) -> None:
    table.states.append(table.states[-1].play(move))
    table.current.moves.append(str(move))
    _move_on(table)


def _move_on(table: Table, pause: int = 1) -> None:
    room, state = table.room, table.states[-1]
    if state.over:
        _end_game(table, "played", state.winner)
        return
    table.current.save()
    room.mover, room.due_at, room.setbacks = (
        table.seated(table.current)[state.turn].version,
        None,
        0,
    )
    if room.mover:
        _await_bot(room, seconds=pause * room.pace)
    announce(room)


def _forfeit(table: Table, seat: int, cause: str) -> None:
    table.current.forfeited_by = seat
    _end_game(table, cause, winner=1 - seat % 2)


def _end_game(table: Table, ending: str, winner: int | None) -> None:
    room, game = table.room, table.current
    game.ending, game.winner, game.scores = ending, winner, list(table.states[-1].scores)
    game.save()
    if game.number < room.length:
        room.mover = table.players[0].version  # any worker that may run it deals the next game
        _await_bot(room, seconds=PAUSE_AFTER_GAME * room.pace)
    else:
        room.status, room.mover, room.due_at = Room.Status.FINISHED, None, None
    announce(room)


def _await_bot(room: Room, *, seconds: float) -> None:
    room.due_at = Now() + timedelta(seconds=seconds)
    wake.movers(after=seconds)
