"""Plays any legal move, in any game."""

from random import Random

from bots import hookimpl
from games import Move, View


@hookimpl
def choose_move(view: View, rng: Random) -> Move:
    return rng.choice(view.legal_moves)
