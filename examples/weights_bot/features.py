"""Describes each legal move of Cuarenta by a few numbers."""

from collections import Counter

import numpy as np


def features(view):
    """One row for each legal move."""
    still_out = Counter(card.rank for card in view.unseen)
    held = Counter(card.rank for card in view.hand)
    rows = []
    for move in view.legal_moves:
        lays = not move.takes
        left = len(view.table) + 1 if lays else len(view.table) - len(move.takes)
        rank = move.card.rank
        points = view.preview(move).points
        rows.append([points, len(move.takes), lays, lays * still_out[rank], held[rank], left == 1])
    return np.array(rows, dtype=float)
