"""A move of Cuarenta: its notation, and its entry in the log."""

from functools import lru_cache
from operator import attrgetter
from typing import Any

from games.cards import DECK, Card, Notation, parse_card
from games.cardsets import cards_of, set_of
from games.errors import NotationError, quoted
from games.history import Turn

# A turn in the log: the seat, the card's number, then the taken cards as a set in five bytes.
TURN_BYTES = 7
SEAT_BYTES = [bytes([seat]) for seat in range(4)]

by_rank = attrgetter("order")


def in_rank_order(members: int) -> tuple[Card, ...]:
    cards = cards_of(members)
    return cards if len(cards) < 2 else tuple(sorted(cards, key=by_rank))


class CuarentaMove(Notation):
    """A card and the table cards that it takes, low to high: `5H` or `5C:5H,6D`."""

    __slots__ = ("card", "entry", "taken", "takes")

    card: Card
    takes: tuple[Card, ...]
    taken: int  # `takes` as a card set
    entry: bytes  # the move's part of a turn in the log

    def __new__(cls, text: str) -> "CuarentaMove":
        return parse_move(text)

    def __reduce__(self) -> tuple[Any, ...]:
        return CuarentaMove, (str(self),)


_set_card, _set_takes, _set_taken, _set_entry = (
    vars(CuarentaMove)[name].__set__ for name in ("card", "takes", "taken", "entry")
)


@lru_cache(maxsize=2**14)
def move_of(card: Card, taken: int) -> CuarentaMove:
    takes = in_rank_order(taken)
    move = str.__new__(CuarentaMove, card + ":" + ",".join(takes) if takes else card)
    _set_card(move, card)
    _set_takes(move, takes)
    _set_taken(move, taken)
    _set_entry(move, (card.number << 40 | taken).to_bytes(TURN_BYTES - 1))
    return move


LAYS = tuple(move_of(card, 0) for card in DECK)


def parse_move(text: str) -> CuarentaMove:
    if not isinstance(text, str):
        raise NotationError(f"{quoted(text)} is not a move: write it like 5H or 5C:5H,6D")
    card, colon, rest = text.partition(":")
    try:
        takes = map(parse_card, rest.split(",")) if colon else ()
        move = move_of(parse_card(card), set_of(takes))
    except NotationError as error:
        raise NotationError(f"{quoted(text)} is not a move like 5H or 5C:5H,6D. {error}") from None
    if move != text:
        raise NotationError(f"{quoted(text)} must name each taken card once, low to high: {move}")
    return move


@lru_cache(maxsize=2**12)
def read_turn(entry: bytes) -> Turn[CuarentaMove]:
    return Turn(entry[0], move_of(DECK[entry[1]], int.from_bytes(entry[2:])))
