"""Reading rooms. All that a player or a spectator is told comes from `Table.frame`."""

from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import msgspec
from django.db.models import Prefetch, Q, QuerySet

from games import State
from games.dealing import deck_for, decks_for
from games.records import FORMAT, Record
from games.registry import all_games, get_game
from league.models import Bot, Person, Player, Room, RoomGame
from league.queries.records import CAUSES


class Moment(NamedTuple):
    number: int  # of the game, from 1; 0 before the deal
    ply: int  # how many of its moves had been played


class Table:
    """A room as it stood when it was read, with its latest game replayed."""

    def __init__(self, room: Room) -> None:
        self.room = room
        self.rules = get_game(room.game)
        self.options = self.rules.parse_options(room.options)
        self.players = list(_players().filter(room=room))
        self.games = list(room.games.all())

    @property
    def current(self) -> RoomGame:
        return self.games[-1]

    @cached_property
    def states(self) -> list[State]:
        return self.states_of(self.current)

    def states_of(self, game: RoomGame) -> list[State]:
        # No deal is mirrored, or watching one game would give away the hands of the next.
        start = self.rules.start(self.options, decks_for(bytes(self.room.seed), game.index))
        moves = map(self.rules.parse_move, game.moves)
        return list(accumulate(moves, lambda state, move: state.play(move), initial=start))

    def seated(self, game: RoomGame) -> list[Player]:
        """By seat. Everyone moves round one place after each game, so the sides swap."""
        shift = game.index % len(self.players)
        return self.players[shift:] + self.players[:shift]

    def seat_of(self, person: Person) -> int | None:
        return next((player.seat for player in self.players if player.is_played_by(person)), None)

    def admits(self, person: Person) -> bool:
        """Once its seats are taken, a room's link is of use to its players alone."""
        return self.room.is_exhibition or self.seat_of(person) is not None

    @property
    def open_seats(self) -> list[int]:
        waiting = self.room.status == Room.Status.WAITING
        return [player.seat for player in self.players if waiting and player.is_open]

    @property
    def ended_games(self) -> list[RoomGame]:
        return [game for game in self.games if game.ending]

    def forfeit(self, game: RoomGame) -> str:
        """How a game ended, if the cards did not end it."""
        if game.forfeited_by is None:
            return ""
        return f"{self.seated(game)[game.forfeited_by].name} {CAUSES[game.ending]}"

    def record(self, game: RoomGame) -> Record:
        """An ended game. The seed is left out for as long as it decides another."""
        assert game.ending
        seed, players = bytes(self.room.seed), self.seated(game)
        decks = range(self.states_of(game)[-1].decks_started)
        return Record(
            format=FORMAT,
            game=self.room.game,
            options=self.room.options,
            players=[each.version.bot.slug if each.version else each.name for each in players],
            decks=[list(map(str, deck_for(seed, game.index, number))) for number in decks],
            moves=game.moves,
            scores=game.scores or [],
            winner=game.winner,
            ending=game.ending,
            versions=[each.version.number if each.version else None for each in players],
            seed=self.room.revealed_seed,
            pair=game.index,
        )

    @property
    def file_name(self) -> str:
        return f"{self.room.game}-{self.room.created_at:%Y%m%d-%H%M%S}.jsonl"

    def json_lines(self) -> bytes:
        return b"".join(self.record(game).to_json() + b"\n" for game in self.ended_games)

    @property
    def moment(self) -> Moment:
        return Moment(len(self.games), len(self.current.moves) if self.games else 0)

    def moments_after(self, seen: Moment) -> list[Moment]:
        games = self.games[max(seen.number - 1, 0) :]
        moments = (Moment(game.number, ply) for game in games for ply in range(len(game.moves) + 1))
        return [moment for moment in moments if moment > seen]

    def frame(self, seat: int | None, at: Moment | None = None) -> dict[str, Any]:
        """What `seat`, or a spectator, sees now or saw at an earlier moment."""
        room, at = self.room, at or self.moment
        frame = {
            "type": "table",
            "status": room.status,
            "reason": room.reason,
            "seat": seat,
            "players": [_describe(player) for player in self.players],
            **at._asdict(),
            "scene": None,
            "forfeit": "",
            "results": [],
            "rematch": room.rematch.key if room.rematch else None,
        }
        if at != self.moment:
            frame.update(status=Room.Status.PLAYING, reason="", rematch=None)
        if not self.games:
            return frame
        game = self.games[at.number - 1]
        states = self.states if game is self.current else self.states_of(game)
        scene = self.rules.scene(states[at.ply], () if seat is None else (seat,))
        ended = bool(game.ending) and at.ply == len(game.moves)
        if ended or frame["status"] != Room.Status.PLAYING:
            scene.choices = []
        return frame | {
            "players": [_describe(player) for player in self.seated(game)],
            "scene": msgspec.to_builtins(scene, enc_hook=str),
            "forfeit": self.forfeit(game) if ended else "",
            "results": [self._result(each) for each in self.games[: game.index + ended]],
        }

    def _result(self, game: RoomGame) -> dict[str, Any]:
        """Its sides are those of the room's first game, so that results can be added up."""
        swap = game.index % 2
        return {
            "number": game.number,
            "scores": [(game.scores or [])[side ^ swap] for side in (0, 1)],
            "winner": None if game.winner is None else game.winner ^ swap,
            "ending": game.ending,
        }


def _describe(player: Player) -> dict[str, Any]:
    return {
        "name": player.name or None,
        "bot": player.version.bot.slug if player.version else None,
        "wants_rematch": player.wants_rematch,
    }


def _players() -> QuerySet[Player]:
    return Player.objects.select_related("version__bot").defer("version__log", "version__problem")


def playable_rooms() -> QuerySet[Room]:
    """Those whose game is still installed."""
    return Room.objects.filter(game__in=list(all_games()))


def find_table(key: str) -> Table | None:
    """Takes no lock, so it reads again if a move landed between its queries."""
    while room := playable_rooms().select_related("rematch").filter(key=key).first():
        table = Table(room)
        if Room.objects.filter(pk=room.pk, revision=room.revision).exists():
            return table
    return None


def _listed(rooms: QuerySet[Room]) -> QuerySet[Room]:
    return rooms.prefetch_related(Prefetch("players", _players())).order_by("-pk")


def rooms_of(person: Person) -> QuerySet[Room]:
    theirs = Q(user=person.user) if person.user else Q(pk__in=[])
    if person.guest:
        theirs |= Q(guest=person.guest)
    return _listed(playable_rooms().filter(pk__in=Player.objects.filter(theirs).values("room")))


def exhibitions() -> QuerySet[Room]:
    return _listed(playable_rooms().filter(pace__gt=0))


def bots_for(game: str, *, against_people: bool) -> list[Bot]:
    """The ready bots that play `game`, house bots first."""
    ready = Bot.objects.filter(status=Bot.Status.READY).select_related("owner", "current")
    if against_people:
        ready = ready.filter(plays_people=True)
    ready = ready.only("name", "slug", "owner__username", "current__games")
    able = [bot for bot in ready if bot.current and game in bot.current.games]
    return sorted(able, key=lambda bot: (not bot.is_house, bot.name.casefold()))
