"""A search for games that the bot has never heard of: guess the hidden cards, and play on."""

from random import Random

from games import Move, State, View

WORK = 1200  # states visited for one decision
HORIZON = 6  # moves played after the one on trial
WIN = 20  # what the game is worth, in points


def best_move(view: View, rng: Random, hurry: bool) -> Move:
    totals = dict.fromkeys(view.legal_moves, 0.0)
    work = WORK // 10 if hurry else WORK
    while work > 0 and len(totals) > 1:
        world = view.sample(rng)  # shared by all the moves, so that its luck cancels out
        for move in totals:
            state = world.play(move)
            for _ in range(HORIZON):
                if state.over:
                    break
                work -= len(state.legal_moves)
                state = _step(state, rng)
            work -= 1
            totals[move] += _lead(state, view.side)
    return max(totals, key=totals.__getitem__)


def _step(state: State, rng: Random) -> State:
    """The move that leaves its player furthest ahead, with ties settled by chance."""
    side = state.turn % 2
    return max(map(state.play, state.legal_moves), key=lambda to: _lead(to, side) + rng.random())


def _lead(state: State, side: int) -> int:
    lead = state.scores[side] - state.scores[1 - side]
    if state.winner is None:
        return lead
    return lead + (WIN if state.winner == side else -WIN)
