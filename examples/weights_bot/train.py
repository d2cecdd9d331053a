"""Fits weights.npy: `python train.py`.

In games of random moves, least squares finds how each feature changes the next few moves' gain.
"""

from pathlib import Path
from random import Random

import numpy as np
from features import features

from games import get_game
from games.dealing import random_decks

GAMES = 200
HORIZON = 4
CARD = 0.5  # roughly what a card in the pile is worth, in points


def lead(state, side):
    worth = [score + CARD * pile for score, pile in zip(state.scores, state.piles, strict=True)]
    return worth[side] - worth[1 - side]


def train():
    game, rng = get_game("cuarenta"), Random(0)
    inputs, gains = [], []
    for _ in range(GAMES):
        states, chosen = [game.start(game.parse_options({}), random_decks(rng))], []
        while not (state := states[-1]).over:
            rows = features(state.view(state.turn))
            pick = rng.randrange(len(rows))
            chosen.append(rows[pick] - rows.mean(axis=0))  # how it differs from the other moves
            states.append(state.play(state.legal_moves[pick]))
        for row, before, after in zip(chosen, states, states[HORIZON:], strict=False):
            if before.decks_started == after.decks_started:
                inputs.append(row)
                gains.append(lead(after, before.turn) - lead(before, before.turn))
    return np.linalg.lstsq(np.array(inputs), np.array(gains))[0]


if __name__ == "__main__":
    np.save(Path(__file__).with_name("weights.npy"), train())
