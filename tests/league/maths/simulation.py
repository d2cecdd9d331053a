"""Simulated leagues whose true strengths are known."""

from itertools import combinations

import numpy as np

from league.maths.classic import expected_score
from league.maths.fit import Results


def results_of(players, pair_counts):
    """From {(first, second): the five pair counts}."""
    pairings = np.array(list(pair_counts), dtype=np.int64).reshape(-1, 2)
    counts = np.array(list(pair_counts.values()), dtype=np.int64).reshape(-1, 5)
    return Results(players, pairings[:, 0], pairings[:, 1], counts)


def play_pairs(rng, lead, pairs, luck):
    """In a share `luck` of the pairs, a good hand in one leg is a bad one in the other."""
    chance = expected_score(lead)
    one = rng.random(pairs)
    other = np.where(rng.random(pairs) < luck, 1 - one, rng.random(pairs))
    return np.bincount(2 * (one < chance) + 2 * (other < chance), minlength=5)


def round_robin(rng, elo, pairs, luck):
    pairings = combinations(range(len(elo)), 2)
    return results_of(
        len(elo), {(a, b): play_pairs(rng, elo[a] - elo[b], pairs, luck) for a, b in pairings}
    )
