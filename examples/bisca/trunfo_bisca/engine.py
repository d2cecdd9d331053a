"""The rules of Bisca: a state that holds everything, and a view that holds what a seat knows."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import ClassVar

from msgspec import Struct
from msgspec.structs import replace

from games import DECK, Card, IllegalMove, Options, Preview, Turn, parse_card

Cards = tuple[Card, ...]

POINTS: dict[str, int] = {
    card: {"A": 11, "7": 10, "K": 4, "J": 3, "Q": 2}.get(card.rank, 0) for card in DECK
}
STRENGTH: dict[str, int] = {card: "23456QJK7A".index(card.rank) for card in DECK}


class BiscaOptions(Options, frozen=True):
    follow_suit: bool


def takes(card: Card, led: Card, trump: str) -> bool:
    return STRENGTH[card] > STRENGTH[led] if card.suit == led.suit else card.suit == trump


def tidy(cards: Iterable[Card]) -> Cards:
    """Hands are kept sorted, so equal hands are equal whatever order they were drawn in."""
    return tuple(sorted(cards))


class BiscaState(Struct, frozen=True):
    options: BiscaOptions
    hands: tuple[Cards, ...]
    stock: Cards  # drawn from the front; the trump card is last
    trump_card: Card
    turn: int = 0
    led: Card | None = None
    scores: tuple[int, int] = (0, 0)
    history: tuple[Turn[Card], ...] = ()

    decks_started: ClassVar[int] = 1

    @property
    def over(self) -> bool:
        return not self.hands[self.turn]

    @property
    def winner(self) -> int | None:
        return self.scores.index(max(self.scores)) if self.over and max(self.scores) > 60 else None

    @property
    def legal_moves(self) -> Cards:
        hand, led = self.hands[self.turn], self.led
        if led is None or self.stock or not self.options.follow_suit:
            return hand
        return tuple(card for card in hand if card.suit == led.suit) or hand

    def play(self, move: str) -> "BiscaState":
        card, seat, led = parse_card(move), self.turn, self.led
        if card not in self.hands[seat]:
            raise IllegalMove("The game is over" if self.over else f"{card} is not in the hand")
        if card not in self.legal_moves:
            raise IllegalMove(f"The stock is gone, so the answer to {led} must follow suit")
        hands = [tuple(held for held in hand if held != card) for hand in self.hands]
        history = (*self.history, Turn(seat, card))
        if led is None:
            return replace(self, hands=tuple(hands), turn=1 - seat, led=card, history=history)

        winner = seat if takes(card, led, self.trump_card.suit) else 1 - seat
        scores = list(self.scores)
        scores[winner] += POINTS[card] + POINTS[led]
        for drawer, drawn in zip((winner, 1 - winner), self.stock, strict=False):
            hands[drawer] = tidy([*hands[drawer], drawn])
        return replace(
            self,
            hands=tuple(hands),
            stock=self.stock[2:],
            turn=winner,
            led=None,
            scores=tuple(scores),
            history=history,
        )

    def view(self, seat: int) -> "BiscaView":
        return BiscaView(
            options=self.options,
            seat=seat,
            turn=self.turn,
            hand=self.hands[seat],
            legal_moves=self.legal_moves if seat == self.turn else (),
            scores=self.scores,
            history=self.history,
            trump_card=self.trump_card,
            led=self.led,
            stock_size=len(self.stock),
        )


class BiscaView(Struct, frozen=True):
    game: ClassVar[str] = "bisca"

    options: BiscaOptions
    seat: int
    turn: int
    hand: Cards
    legal_moves: Cards
    scores: tuple[int, int]
    history: tuple[Turn[Card], ...]
    trump_card: Card
    led: Card | None
    stock_size: int

    @property
    def side(self) -> int:
        return self.seat

    @property
    def trump(self) -> str:
        return self.trump_card.suit

    @property
    def unseen(self) -> Cards:
        return tuple(card for card in self._elsewhere() if card != self.trump_card)

    def points(self, card: Card) -> int:
        return POINTS[card]

    def strength(self, card: Card) -> int:
        return STRENGTH[card] + 10 * (card.suit == self.trump)

    def preview(self, move: Card) -> Preview:
        if self.led and takes(move, self.led, self.trump):
            return Preview(move, (self.led,), POINTS[move] + POINTS[self.led])
        return Preview(move, (), 0)

    def sample(self, rng: Random) -> BiscaState:
        # The trump card goes last: under the stock, or else into the other hand.
        hidden = self._elsewhere()
        hidden.sort(key=lambda card: (card == self.trump_card, rng.random()))
        held = len(hidden) - self.stock_size
        theirs, stock = tidy(hidden[:held]), tuple(hidden[held:])
        hands = (theirs, self.hand) if self.seat else (self.hand, theirs)
        public = self.trump_card, self.turn, self.led, self.scores, self.history
        return BiscaState(self.options, hands, stock, *public)

    def _elsewhere(self) -> list[Card]:
        """The cards of the other hand and the stock."""
        known = {*self.hand, *(turn.move for turn in self.history)}
        return [card for card in DECK if card not in known]


def deal(options: BiscaOptions, deck: Sequence[Card]) -> BiscaState:
    return BiscaState(options, (tidy(deck[:3]), tidy(deck[3:6])), tuple(deck[6:]), deck[-1])
