"""Which ladder match would teach the most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from league.maths.fit import ELO_PER_LOGIT, Z_95


@dataclass(frozen=True)
class Rung:
    player: int
    author: int | None
    elo: float
    margin: float


def most_informative(
    rungs: Sequence[Rung],
    met: Mapping[tuple[int, int], int],
    games: int,
    including: int | None = None,
) -> tuple[int, int] | None:
    """The two players whose match is expected to remove the most rating variance.

    Bots of one author never meet, so none can be fed wins. `met` counts earlier matches by
    (lower, higher) player: a repeated pairing is discounted, since it measures only those two
    against each other.
    """
    if len(rungs) < 2:
        return None
    strength = np.array([rung.elo for rung in rungs]) / ELO_PER_LOGIT
    variance = (np.array([rung.margin for rung in rungs]) / Z_95 / ELO_PER_LOGIT) ** 2
    information = games / (2 * np.cosh((strength[:, None] - strength) / 2)) ** 2
    gain = information * (variance[:, None] ** 2 + variance**2)
    gain /= 1 + information * (variance[:, None] + variance)

    index = {rung.player: position for position, rung in enumerate(rungs)}
    repeats = np.ones_like(gain)
    for (one, other), count in met.items():
        if one in index and other in index:
            repeats[index[one], index[other]] = repeats[index[other], index[one]] = 1 + count
    gain /= np.sqrt(repeats)

    # An authorless house bot gets a label of its own, which also keeps it from meeting itself.
    author = np.array([-rung.player if rung.author is None else rung.author for rung in rungs])
    allowed = author[:, None] != author
    if including is not None:
        allowed[np.arange(len(rungs)) != index[including]] = False
    if not allowed.any():
        return None
    row, column = divmod(int(np.where(allowed, gain, -1).argmax()), len(rungs))
    return rungs[row].player, rungs[column].player
