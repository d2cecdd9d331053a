"""Guesses the hidden cards of Cuarenta from one seat's view, and from nothing else."""

from math import comb
from random import Random

from games.cards import RANKS, Card
from games.cardsets import set_of
from games.cuarenta.scoring import HAND_SIZE, ronda_size
from games.cuarenta.state import CuarentaState, Deal, with_legal_moves
from games.cuarenta.view import CuarentaView
from games.dealing import random_decks


def sample(view: CuarentaView, rng: Random) -> CuarentaState:
    sizes = view.hand_sizes
    shown: list[list[Card]] = [[] for _ in sizes]  # what each seat has played of its five
    if turns := HAND_SIZE * len(sizes) - sum(sizes):
        for seat, move in view.history[-turns:]:
            shown[seat].append(move.card)
    while (dealt := _try_dealing(view, sizes, shown, rng)) is None:
        pass
    held, stock = dealt
    announced, silent = (sum(1 << seat for seat in seats) for seats in (view.rondas, view.silent))
    state = CuarentaState(
        view.options,
        Deal(random_decks(rng), view.decks_started, view.dealer, stock, announced, silent),
        view.turn,
        held,
        laid=set_of(view.table),
        played=set_of(view.played),
        last_laid=view.last_laid,
        piles=view.piles,
        scores=view.scores,
        log=view.history.log,
        over=view.over,
        winner=view.winner,
    )
    return with_legal_moves(state)


def _try_dealing(
    view: CuarentaView, sizes: tuple[int, ...], shown: list[list[Card]], rng: Random
) -> tuple[tuple[int, ...], tuple[Card, ...]] | None:
    """Hands and stock, or None if this attempt contradicts what was announced."""
    pool = sorted(view.unseen, key=lambda _: rng.random())
    held = [0] * len(sizes)
    held[view.seat] = set_of(view.hand)
    others = [seat for seat in range(len(sizes)) if seat != view.seat]
    for seat in sorted(others, key=lambda seat: seat not in view.rondas):
        if seat in view.rondas:
            hand = _draw_ronda(pool, sizes[seat], shown[seat], rng)
            pool = [card for card in pool if card not in hand]
            rng.shuffle(pool)
        else:
            hand, pool = pool[: sizes[seat]], pool[sizes[seat] :]
        if len(hand) != sizes[seat] or not _fits(view, seat, hand + shown[seat]):
            return None
        held[seat] = set_of(hand)
    return tuple(held), tuple(pool)


def _fits(view: CuarentaView, seat: int, five: list[Card]) -> bool:
    alike = ronda_size(set_of(five))
    if alike == 4 and view.options.four_of_a_kind_wins:
        return view.over and seat in view.silent
    return seat in view.silent or (alike >= 3) == (seat in view.rondas)


def _draw_ronda(pool: list[Card], size: int, shown: list[Card], rng: Random) -> list[Card]:
    """A hand from a shuffled pool, uniform among those that make a ronda with `shown`.

    Rondas are too rare to wait for by chance when several seats have announced one.
    """
    shapes, weights = [], []
    for rank in RANKS:
        left = sum(card.rank == rank for card in pool)
        needed = max(0, 3 - sum(card.rank == rank for card in shown))
        for count in range(needed, min(left, size) + 1):
            if ways := comb(left, count) * comb(len(pool) - left, size - count):
                shapes.append((rank, count))
                weights.append(ways)
    if not shapes:
        return []
    [(rank, count)] = rng.choices(shapes, weights)
    alike = [card for card in pool if card.rank == rank]
    return alike[:count] + [card for card in pool if card.rank != rank][: size - count]
