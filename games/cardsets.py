"""Sets of cards as integers, which the built-in engines use for speed.

Bit n stands for DECK[n], so each suit fills ten bits in rank order. A set has no order, so it
cannot betray the order in which its cards were dealt.
"""

from collections.abc import Iterable

from games.cards import DECK, SUITS, Card

ALL_CARDS = (1 << 40) - 1
SUIT_SETS = {suit: 1023 << 10 * place for place, suit in enumerate(SUITS)}

# Multiplying ten rank bits by this gives those ranks in all four suits.
EVERY_SUIT = 1 | 1 << 10 | 1 << 20 | 1 << 30


def _subsets(cards: tuple[Card, ...]) -> tuple[tuple[Card, ...], ...]:
    subsets: list[tuple[Card, ...]] = [()]
    for card in cards:
        subsets += [(*subset, card) for subset in subsets]
    return tuple(subsets)


_CLUBS, _DIAMONDS, _HEARTS, _SPADES = (_subsets(DECK[at : at + 10]) for at in range(0, 40, 10))


def set_of(cards: Iterable[Card]) -> int:
    members = 0
    for card in cards:
        members |= card.bit
    return members


def cards_of(members: int) -> tuple[Card, ...]:
    """The cards of a set, by suit and then by rank."""
    return (
        _CLUBS[members & 1023]
        + _DIAMONDS[members >> 10 & 1023]
        + _HEARTS[members >> 20 & 1023]
        + _SPADES[members >> 30]
    )


def ranks_of(members: int) -> int:
    """Ten bits, one for each rank that the set holds in any suit."""
    members |= members >> 20
    return (members | members >> 10) & 1023
