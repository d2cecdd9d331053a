"""A stored game as the scenes that a card table plays through."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import msgspec

from games.archive import PlayedGame
from games.records import Record, replay
from games.registry import get_game
from games.scene import Scene
from league.models import Match
from league.queries.records import CAUSES, record_of


def position_of(side: int, index: int) -> int:
    """Which of a match's bots, 0 or 1, had `side` in game `index`. It also maps the other way."""
    return (side + index) % 2


def forfeit_of(match: Match, index: int, played: PlayedGame) -> str:
    """Who forfeited the game and why; empty if it was played out."""
    if played.ending == "played":
        return ""
    cause = CAUSES[played.ending]
    if played.winner is None:
        return f"Both bots {cause}"
    return f"{match.versions[position_of(1 - played.winner, index)].bot.name} {cause}"


@dataclass(frozen=True)
class Film:
    index: int  # of the game in its match
    names: list[str]  # by seat
    moves: list[str]
    scenes: list[Scene]  # the deal, then one after each move
    forfeit: str

    @classmethod
    def of(
        cls, match: Match, index: int, played: PlayedGame, visible: Collection[int] | None = None
    ) -> "Film":
        record = record_of(match, index, played)
        seats = range(len(record.players))
        names = [match.versions[position_of(seat, index)].bot.name for seat in seats]
        return cls.of_record(record, index, names, forfeit_of(match, index, played), visible)

    @classmethod
    def of_record(
        cls,
        record: Record,
        index: int,
        names: list[str],
        forfeit: str,
        visible: Collection[int] | None,
    ) -> "Film":
        """The `visible` seats show their hands: all of them if it is None."""
        game = get_game(record.game)
        scenes = [game.scene(state, visible or range(len(names))) for state in replay(record)]
        for scene in scenes:
            scene.choices = []  # nobody moves at this table, so they would only add weight
        return cls(index, names, record.moves, scenes, forfeit)

    @property
    def number(self) -> int:
        return self.index + 1

    @property
    def sides(self) -> list[str]:
        """Partners by both names, or by one when a bot plays both seats."""
        return [" & ".join(dict.fromkeys(self.names[side::2])) for side in (0, 1)]

    def for_browser(self) -> dict[str, Any]:
        scenes = msgspec.to_builtins(self.scenes)
        return {"names": self.names, "scenes": scenes, "result": self.forfeit}
