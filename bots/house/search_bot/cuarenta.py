"""Cuarenta by expectation: every reply that another seat could hold, weighed by its chance.

Suits never matter, so the search sees only ranks: a table is ten bits, and a hand or the unseen
cards are ten counts. Other seats are expected to take their best immediate gain, else lay any card.
"""

from functools import cache
from math import erf

from games.cuarenta import CuarentaMove, CuarentaView, rank_captures

from .cuarenta_beliefs import chance_of_none, pool_of

RANKS = range(10)
NO_RANK = -1
WIN = 20.0  # what the game is worth, in points
DEPTH = {2: 4, 4: 3}  # by players: moves searched after the one on trial
UNLIKELY = 0.01  # replies rarer than this get no search of their own
NEXT_DEAL = 0.6  # the weight of the next deal's first capture, which is partly paid back


def best_move(view: CuarentaView, hurry: bool) -> CuarentaMove:
    if len(view.legal_moves) == 1:
        return view.legal_moves[0]
    search = Search(view, depth=1 if hurry else DEPTH[view.options.players])
    return max(view.legal_moves, key=search.value_of)


@cache
def _captures(table: int, last: int, both: int) -> list[tuple[int, int, int, int]]:
    """Each rank's best capture as (points, cards won, rank, table after), the best first.

    `last` is the rank just laid, and `both` the points for a caída with a limpia.
    """
    best = []
    for rank, ways in enumerate(rank_captures(table)):
        scored = [
            (_points(rank == last and bool(way >> rank & 1), way == table, both), way)
            for way in ways
        ]
        if scored:
            points, way = max(scored, key=lambda each: (each[0], each[1].bit_count()))
            best.append((points, way.bit_count() + 1, rank, table ^ way))
    return sorted(best, reverse=True)


@cache
def _lays(table: int) -> list[int]:
    return [rank for rank, ways in enumerate(rank_captures(table)) if not ways]


def _points(caida: bool, limpia: bool, both: int) -> int:
    return both if caida and limpia else 2 * (caida or limpia)


class Search:
    """Values are points for this seat's side, less points for the other."""

    def __init__(self, view: CuarentaView, depth: int) -> None:
        self.view, self.depth = view, depth
        self.players, self.both = view.options.players, view.options.caida_y_limpia
        self.hand = [sum(card.order == rank for card in view.hand) for rank in RANKS]
        self.moves_in_deal = sum(view.hand_sizes)
        self.pools = {  # by place in the order of play, counted from this seat
            place: pool_of(view, (view.seat + place) % self.players)
            for place in range(1, self.players)
        }
        self.unseen = [sum(card.order == rank for card in view.unseen) for rank in RANKS]
        # These two are by side, this seat's first.
        self.point_worth = [self._point_worth(view.side ^ place) for place in (0, 1)]
        self.card_worth = [self._card_worth(view.side ^ place) for place in (0, 1)]
        self.next_deal: dict[int, float] = {}

    def _point_worth(self, side: int) -> list[float]:
        """What 0 to 4 points at once are worth to a side."""
        short = self.view.options.target - self.view.scores[side]
        return [WIN if points >= short else points for points in range(5)]

    def _card_worth(self, side: int) -> float:
        """What one more card adds to a side's expected count, its pile taken to wander normally."""
        view = self.view
        if view.options.rule_38 and view.scores[side] >= 38:
            return 0.0
        loose = 40 - sum(view.piles)
        expected, spread = view.piles[side] + (loose - 2) / 2, 0.6 * loose**0.5 + 0.5

        def reaches_20(cards: float) -> float:
            return (1 + erf((cards - 19.5) / (spread * 2**0.5))) / 2

        jump = (reaches_20(expected + 1) - reaches_20(expected - 1)) / 2
        return reaches_20(expected) + 5.5 * jump  # a point a card from 20, and the step up to 6

    def value_of(self, move: CuarentaMove) -> float:
        view, rank = self.view, move.card.order
        table = sum(1 << card.order for card in view.table)
        taken = sum(1 << card.order for card in move.takes)
        if taken and taken not in rank_captures(table)[rank]:
            return -2 * WIN  # forgets part of a run
        if not taken:
            return self._after_mine(rank, table | 1 << rank, rank, 0)
        gain = self.point_worth[0][view.preview(move).points]
        gain += self.card_worth[0] * (len(move.takes) + 1)
        return gain + self._after_mine(rank, table ^ taken, NO_RANK, 0)

    def _after_mine(self, rank: int, table: int, last: int, ply: int) -> float:
        self.hand[rank] -= 1
        value = self._value(table, last, ply + 1)
        self.hand[rank] += 1
        return value

    def _value(self, table: int, last: int, ply: int) -> float:
        """What the rest of the search is worth, `ply` moves after the present position."""
        if ply == self.moves_in_deal:
            return self._first_move_of_next_deal(table)
        if ply > self.depth:
            return 0.0
        if ply % self.players:
            return self._their_move(table, last, ply)
        return self._my_move(table, last, ply)

    def _my_move(self, table: int, last: int, ply: int) -> float:
        hand, points_worth, card_worth = self.hand, self.point_worth[0], self.card_worth[0]
        is_leaf = ply == self.depth and ply + 1 < self.moves_in_deal
        values = []
        for points, cards, rank, after in _captures(table, last, self.both):
            if hand[rank]:
                gain = points_worth[points] + card_worth * cards
                if is_leaf or gain >= WIN:
                    return gain
                values.append(gain + self._after_mine(rank, after, NO_RANK, ply))
        if is_leaf:
            return 0.0
        for rank in _lays(table):
            if hand[rank]:
                values.append(self._after_mine(rank, table | 1 << rank, rank, ply))
        return max(values)

    def _their_move(self, table: int, last: int, ply: int) -> float:
        place, side = ply % self.players, ply % 2
        before = self.pools[place]
        held = (self.moves_in_deal - ply - 1) // self.players + 1
        sign, points_worth, card_worth = 1 - 2 * side, self.point_worth[side], self.card_worth[side]
        pool = self.pools[place] = before[:]
        size, unplayed, value = sum(pool), 1.0, 0.0
        for points, cards, rank, after in _captures(table, last, self.both):
            if (count := pool[rank]) > 0:
                chance = unplayed * (1 - chance_of_none(count, size, held))
                gain = points_worth[points] + card_worth * cards
                value += chance * sign * gain
                if chance > UNLIKELY and gain < WIN:
                    pool[rank] = max(count - 1, 0)
                    value += chance * self._value(after, NO_RANK, ply + 1)
                # Every later reply implies that the seat does not hold this rank.
                pool[rank], size, unplayed = 0, size - count, unplayed - chance
        if unplayed > UNLIKELY:
            for rank in _lays(table):
                if (count := pool[rank]) > 0:
                    pool[rank] = max(count - 1, 0)
                    value += unplayed * count / size * self._value(table | 1 << rank, rank, ply + 1)
                    pool[rank] = count
        self.pools[place] = before
        return value

    def _first_move_of_next_deal(self, table: int) -> float:
        if not self.view.stock_size:
            return 0.0
        if table not in self.next_deal:
            side = self.moves_in_deal % 2
            size, unplayed, value = sum(self.unseen), 1.0, 0.0
            for points, cards, rank, _ in _captures(table, NO_RANK, self.both):
                chance = unplayed * (1 - chance_of_none(self.unseen[rank], size, 5))
                value += chance * (self.point_worth[side][points] + self.card_worth[side] * cards)
                size, unplayed = size - self.unseen[rank], unplayed - chance
            self.next_deal[table] = NEXT_DEAL * (1 - 2 * side) * value
        return self.next_deal[table]
