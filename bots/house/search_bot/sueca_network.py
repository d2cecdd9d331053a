"""A small network that guesses the leader's margin from here on, against a given opponent.

Each suit passes through two layers, which the three plain suits share. Their sum, the trumps and
the opponent's habits pass through two more. bots/house/search_bot_training.py makes the weights.
"""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from .sueca_tricks import BITS, Flags, Floats, Ints

WEIGHTS = Path(__file__).with_name("sueca_weights.npz")
SCALE = 30  # points for one unit of output

Weights = Mapping[str, Floats]


def load_weights() -> Weights:
    with np.load(WEIGHTS) as stored:
        # In double precision, the order in which a processor adds cannot change a choice.
        return {name: stored[name].astype(np.float64) for name in stored}


def layer(weights: Weights, name: str, inputs: Floats) -> Floats:
    outputs = inputs @ weights[name]
    outputs += weights[name + "_bias"]
    return np.maximum(outputs, 0, out=outputs)


def suit_inputs(weights: Weights, suits: Ints) -> Floats:
    """Twenty numbers a suit, from its code: the leader's cards, then the follower's."""
    return np.hstack([BITS[suits >> 10], BITS[suits & 1023]]).astype(weights["out"].dtype)


def suit_codes(positions: Ints) -> Ints:
    return positions[:, 0] << 10 | positions[:, 1]


def context(habits: Floats, i_lead: Flags) -> Floats:
    """The opponent's habits, in the first half when it follows and in the second when it leads."""
    return np.hstack([habits * i_lead[:, None], habits * ~i_lead[:, None]])


def evaluate(weights: Weights, positions: Ints, habits: Floats, i_lead: Flags) -> Floats:
    codes = suit_codes(positions)
    parts = []
    for kind, columns in (("trump", codes[:, :1].T), ("plain", codes[:, 1:].T)):
        # The positions of one search share most of their suits, so each is worked out once.
        suits, where = np.unique(columns, return_inverse=True)
        hidden = layer(weights, kind + "1", suit_inputs(weights, suits))
        parts.append(layer(weights, kind + "2", hidden)[where.reshape(columns.shape)].sum(axis=0))
    hidden = layer(weights, "head1", np.hstack([*parts, context(habits, i_lead)]))
    return SCALE * (layer(weights, "head2", hidden) @ weights["out"])[:, 0]
