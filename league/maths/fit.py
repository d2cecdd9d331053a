"""The fitted Elo: the strengths that best explain all results. docs/ratings.md has the method."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

CENTRE = 1500.0
ELO_PER_LOGIT = 400 / math.log(10)
Z_95 = 1.959964
PRIOR_SPREAD = 1000.0
PRIOR_PRECISION = (ELO_PER_LOGIT / PRIOR_SPREAD) ** 2
# The observed spread of pairs is believed once it outweighs four evenly matched pairs.
DOUBT = 2.0
PAIR_POINTS = np.arange(5) / 2


@dataclass(frozen=True)
class Fit:
    elo: Floats
    covariance: Floats

    @property
    def margins(self) -> Floats:
        """Half of each 95% interval."""
        return Z_95 * np.sqrt(np.maximum(self.covariance.diagonal(), 0))

    def margin_between(self, one: int, other: int) -> float:
        c = self.covariance
        return Z_95 * math.sqrt(max(c[one, one] + c[other, other] - 2 * c[one, other], 0))


@dataclass(frozen=True)
class Results:
    """A row for each pairing: its two players, and how many pairs gave the first 0, ½ … 2."""

    players: int
    first: NDArray[np.int64]
    second: NDArray[np.int64]
    pair_counts: NDArray[np.int64]

    def per_player(self, for_first: Floats, for_second: Floats) -> Floats:
        total = np.bincount(self.first, for_first, self.players)
        return (total + np.bincount(self.second, for_second, self.players)).astype(np.float64)

    def information(self, weights: Floats) -> Floats:
        matrix = np.diag(self.per_player(weights, weights) + PRIOR_PRECISION)
        np.subtract.at(matrix, (self.first, self.second), weights)
        np.subtract.at(matrix, (self.second, self.first), weights)
        return matrix

    def chance(self, strengths: Floats) -> Floats:
        return 0.5 + 0.5 * np.tanh((strengths[self.first] - strengths[self.second]) / 2)


def fit(results: Results, field: NDArray[np.bool_] | None = None) -> Fit:
    """Rate every player. Those of `field` (by default all) who have played average 1500."""
    games = 2.0 * results.pair_counts.sum(axis=1)
    strengths = _most_likely(results, games)
    covariance = _covariance(results, games, strengths)

    played = results.per_player(games, games) > 0
    centred_on = played & field if field is not None and (played & field).any() else played
    if centred_on.any():
        shift = np.eye(results.players) - np.outer(played, centred_on / centred_on.sum())
        strengths, covariance = shift @ strengths, shift @ covariance @ shift.T
    return Fit(CENTRE + ELO_PER_LOGIT * strengths, ELO_PER_LOGIT**2 * covariance)


def _most_likely(results: Results, games: Floats) -> Floats:
    """Newton's method; a step is capped because a lopsided score can make it overshoot."""
    points = results.pair_counts @ PAIR_POINTS
    strengths = np.zeros(results.players)
    for _ in range(200):
        chance = results.chance(strengths)
        surprise = points - games * chance
        slope = results.per_player(surprise, -surprise) - PRIOR_PRECISION * strengths
        step = np.linalg.solve(results.information(games * chance * (1 - chance)), slope)
        longest = np.abs(step).max(initial=0)
        strengths += step / max(1.0, longest)
        if longest < 1e-9:
            break
    return strengths


def _covariance(results: Results, games: Floats, strengths: Floats) -> Floats:
    """A sandwich estimate with the mirrored pair as the trial.

    A few pairs can all fall alike by chance, so until there are enough of them the spread
    leans on what independent games would have.
    """
    chance = results.chance(strengths)
    if_independent = games * chance * (1 - chance)
    observed = (results.pair_counts * (PAIR_POINTS - 2 * chance[:, None]) ** 2).sum(axis=1)
    evidence = results.per_player(if_independent, if_independent)
    weakest = np.minimum(evidence[results.first], evidence[results.second])
    belief = weakest / (weakest + DOUBT)
    bread = np.linalg.inv(results.information(if_independent))
    return bread @ results.information(belief * observed + (1 - belief) * if_independent) @ bread
