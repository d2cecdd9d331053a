"""Which ladder match would teach the most."""

from collections.abc import Collection, Mapping

import numpy as np

from league.maths.fit import ELO_PER_LOGIT, Fit, Floats


class Matchmaker:
    """Ranks pairings by how much rating variance, over the whole ladder, a match would remove.

    `authors` has every player on the ladder, by its index in the fit. Bots of one author never
    meet, so none can be fed wins; a house bot has no author.
    """

    def __init__(self, fitted: Fit, authors: Mapping[int, int | None], games: int) -> None:
        self.players = np.array(list(authors), dtype=np.int64)
        strength = fitted.elo[self.players] / ELO_PER_LOGIT
        covariance = fitted.covariance[np.ix_(self.players, self.players)] / ELO_PER_LOGIT**2
        information = games / (2 * np.cosh((strength[:, None] - strength) / 2)) ** 2
        # One more match is a rank-one update of the covariance; this is what its trace loses.
        removed = information * _of_differences(covariance @ covariance)
        removed /= 1 + information * _of_differences(covariance)
        label = np.array([-1 - p if author is None else author for p, author in authors.items()])
        self.gain = np.where(label[:, None] != label, np.maximum(removed, 0), -1)

    def best(self, one_of: Collection[int], against: Collection[int]) -> tuple[int, int] | None:
        rows, columns = np.isin(self.players, list(one_of)), np.isin(self.players, list(against))
        gain = np.where(rows[:, None] & columns, self.gain, -1)
        if gain.max(initial=-1) < 0:
            return None
        row, column = divmod(int(gain.argmax()), len(self.players))
        return int(self.players[row]), int(self.players[column])


def _of_differences(matrix: Floats) -> Floats:
    """The quadratic form of `matrix` at each difference of two players."""
    return matrix.diagonal()[:, None] + matrix.diagonal() - 2 * matrix
