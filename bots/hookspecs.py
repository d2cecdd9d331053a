"""Every hook that a bot may implement. A hook names only the arguments it wants."""

from dataclasses import dataclass
from random import Random
from time import process_time
from typing import Any

import pluggy

PROJECT = "trunfo"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@dataclass(slots=True, repr=False)
class Clock:
    """The seat's CPU time. The referee keeps the clock that counts; this one mirrors it."""

    _runs_out_at: float

    @property
    def remaining(self) -> float:
        """Seconds of CPU time left in this game, this move's allowance included."""
        return max(0.0, self._runs_out_at - process_time())

    def __repr__(self) -> str:
        return f"Clock(remaining={self.remaining:.3f})"


@hookspec(firstresult=True)
def choose_move(view: Any, rng: Random, clock: Clock) -> Any:
    """Return one of `view.legal_moves`, or its notation. Called on the bot's turn in any game."""
