"""Step 3: search. Guess the hidden cards, try each move, and play on at random. Plays any game."""

from bots import hookimpl

TRIALS = 40  # for one decision, shared among the moves
HORIZON = 12  # moves played after the one on trial


@hookimpl
def choose_move(view, rng, clock):
    totals = dict.fromkeys(view.legal_moves, 0)
    guesses = 1 if clock.remaining < 0.2 else max(1, TRIALS // len(totals))
    for _ in range(guesses):
        world = view.sample(rng)
        for move in totals:
            totals[move] += lead_after_rollout(world.play(move), view.side, rng)
    return max(totals, key=totals.get)


def lead_after_rollout(state, side, rng):
    for _ in range(HORIZON):
        if state.over:
            break
        state = state.play(rng.choice(state.legal_moves))
    return state.scores[side] - state.scores[1 - side]
