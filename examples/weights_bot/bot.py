"""Step 4: a bot with a helper module and a data file. train.py makes the weights."""

import numpy as np
from features import features

from bots import hookimpl

WEIGHTS = np.load("weights.npy")  # a relative path starts at the bot's own folder


@hookimpl
def cuarenta_move(view):
    return view.legal_moves[np.argmax(features(view) @ WEIGHTS)]
