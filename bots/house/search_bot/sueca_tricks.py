"""Every way to play the next trick of Sueca, for thousands of positions at once.

A position is a 2 x 4 array: the leader's suits and the follower's, trumps first. In a suit, bit n
is the card of strength n. A card is numbered 10 x suit + strength.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games import DECK
from games.sueca import points, strength

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating]

POINTS = np.array([points(card) for card in sorted(DECK[:10], key=strength)])
BITS = (np.arange(1024)[:, None] >> np.arange(10) & 1).astype(bool)
_WORTHLESS = 0b11111


def _repeats(mine: int, theirs: int) -> int:
    """My worthless cards that would do just what a lower one of mine does."""
    repeats, below_is_mine = 0, False
    for bit in (1, 2, 4, 8, 16):
        if mine & bit and below_is_mine:
            repeats |= bit
        if (mine | theirs) & bit:
            below_is_mine = bool(mine & bit)
    return repeats


_REPEATS = np.array([[_repeats(mine, theirs) for theirs in range(32)] for mine in range(32)])


class Groups(NamedTuple):
    """Splits an array into runs, such as the answers to each lead."""

    owner: Ints  # for each element, the number of its run
    starts: Ints

    @classmethod
    def of(cls, owner: Ints) -> "Groups":
        return cls(owner, np.flatnonzero(np.diff(owner, prepend=-1)))

    def total(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)

    def largest(self, values: NDArray) -> NDArray:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def softmax(self, scores: Floats) -> Floats:
        odds = np.exp(scores - self.largest(scores)[..., self.owner])
        return odds / self.total(odds)[..., self.owner]


class Tricks(NamedTuple):
    """Each position has several leads, and each lead a row for each answer."""

    positions: Ints
    leads: Ints  # cards
    by_position: Groups  # of the leads
    answers: Ints  # cards; this and the rest are by row
    by_lead: Groups
    points: Ints
    sign: Ints  # 1 if the leader wins the trick, else -1
    after: Ints  # the positions that follow, the trick's winner first

    def to_rows(self, by_position: NDArray) -> NDArray:
        return by_position[self.by_position.owner[self.by_lead.owner]]


def next_tricks(positions: Ints, led: int | None = None) -> Tricks:
    """With `led`, only that lead is tried; the leader must still hold the card."""
    distinct = positions ^ _REPEATS[positions & _WORTHLESS, positions[:, ::-1] & _WORTHLESS]
    if led is None:
        position, leads = BITS[distinct[:, 0]].reshape(-1, 40).nonzero()
    else:
        position, leads = np.arange(len(positions)), np.full(len(positions), led)
    options = distinct[position, 1]
    is_led_suit = np.arange(4) == leads[:, None] // 10
    is_void = ~(options * is_led_suit).any(axis=1, keepdims=True)
    lead, answers = BITS[options * (is_led_suit | is_void)].reshape(-1, 40).nonzero()

    (suit, rank), (answer_suit, answer_rank) = np.divmod(leads[lead], 10), np.divmod(answers, 10)
    after, rows = positions[position[lead]], np.arange(len(lead))
    after[rows, 0, suit] ^= 1 << rank
    after[rows, 1, answer_suit] ^= 1 << answer_rank
    lost = np.where(answer_suit == suit, answer_rank > rank, answer_suit == 0)
    after[lost] = after[lost, ::-1]
    won = POINTS[rank] + POINTS[answer_rank]
    by_position, by_lead = Groups.of(position), Groups.of(lead)
    return Tricks(positions, leads, by_position, answers, by_lead, won, 1 - 2 * lost, after)
