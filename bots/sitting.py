"""One confined bot at one seat of one game, for games that someone else referees."""

from collections.abc import Sequence
from typing import Self

from bots.limits import Limits
from bots.report import Forfeit, Journal
from bots.sandbox import Sandbox
from bots.seat import Entrant, Seat
from games import Game, Move, Options, State

__all__ = ["Forfeit", "Sitting"]


class Sitting:
    def __init__(
        self,
        sandbox: Sandbox,
        entrant: Entrant,
        game: Game,
        options: Options,
        seat: int,
        seed: bytes,
        limits: Limits,
    ) -> None:
        self._journal = Journal(limits.log_kib)
        self._seat = Seat(sandbox, entrant.folder, game, options, seat, limits, self._journal)
        self._seed = seed
        self._states_seen = 0

    def move(self, states: Sequence[State]) -> Move:
        """The bot's move in the last of `states`, which are the whole game so far.

        The bot is first shown any turns of its own that this process missed, so one that
        remembers things survives a restart. Raises Forfeit, or SandboxError if we failed.
        """
        seat, last = self._seat, len(states) - 1
        if states[last].over or states[last].turn != seat.number:
            raise ValueError(f"Seat {seat.number} is not on turn.")
        if last < self._states_seen:
            self.close()  # Asked again: the bot must not remember the answer that was lost.
        try:
            if not self._states_seen:
                seat.prepare(self._seed, 0)
                seat.expect_long_waits()
                seat.begin(states[0])
            for turn in range(self._states_seen, last):
                if states[turn].turn == seat.number:
                    seat.move(states[turn], turn)
            move = seat.move(states[last], last)
        except BaseException:
            self.close()
            raise
        self._states_seen = len(states)
        return move

    def printed(self, turn: int) -> str:
        """The bot's output while it chose a move, with `turn` moves played."""
        return "".join(entry.text for entry in self._journal.report().output if entry.turn == turn)

    def close(self) -> None:
        self._seat.close()
        self._states_seen = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
