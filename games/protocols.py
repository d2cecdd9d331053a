"""What every game offers. Referee, site and general bots know games only through these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from random import Random
from typing import Any, Protocol, TypeAlias

from msgspec import Struct, msgpack

from games.cards import Card
from games.history import Turn
from games.options import Options, OptionSpec, read_options
from games.scene import Scene

# Each game has its own kind of move: any hashable value whose str() is its notation.
Move: TypeAlias = Any

# Gives deck 0, 1, 2... of a game, and the same deck whenever it is asked again.
Decks: TypeAlias = Callable[[int], Sequence[Card]]


class Outcome(Struct, frozen=True):
    """How a game ended. Scores and winner are by side; no winner is a draw."""

    scores: tuple[int, int]
    winner: int | None
    ending: str


class Preview(Struct, frozen=True):
    """What a move would do at once for the side that plays it."""

    card: Card
    takes: tuple[Card, ...]
    points: int


class View(Protocol):
    """All that one seat may know, and nothing else. Immutable."""

    @property
    def game(self) -> str: ...
    @property
    def options(self) -> Options: ...
    @property
    def seat(self) -> int: ...
    @property
    def side(self) -> int: ...
    @property
    def hand(self) -> tuple[Card, ...]: ...
    @property
    def legal_moves(self) -> tuple[Move, ...]:
        """Empty unless this seat is on turn."""

    @property
    def scores(self) -> tuple[int, int]: ...
    @property
    def history(self) -> Sequence[Turn[Move]]: ...
    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards of the present deck that this seat has not been shown."""

    def points(self, card: Card) -> int:
        """What the card adds to the score of the side that wins it."""

    def strength(self, card: Card) -> int:
        """Orders cards from the weakest to the strongest."""

    def preview(self, move: Move) -> Preview:
        """What a legal move would take and score."""

    def sample(self, rng: Random) -> "State":
        """A full state that agrees with this view, its hidden cards drawn from `rng`."""


class State(Protocol):
    """A whole position, hidden cards included. Immutable: a move gives a new state."""

    @property
    def turn(self) -> int: ...
    @property
    def over(self) -> bool: ...
    @property
    def legal_moves(self) -> tuple[Move, ...]: ...
    @property
    def scores(self) -> tuple[int, int]: ...
    @property
    def winner(self) -> int | None: ...
    @property
    def decks_started(self) -> int: ...
    @property
    def hands(self) -> tuple[tuple[Card, ...], ...]: ...

    def play(self, move: Move) -> "State":
        """The state after a move or its notation. Raises IllegalMove with the reason."""

    def view(self, seat: int) -> View: ...


class Game(ABC):
    """A game's name, options and entry points. docs/new-game.md shows how to write one."""

    name: str
    title: str
    summary: str
    rules: str = ""
    option_specs: tuple[OptionSpec, ...] = ()
    options_type: type[Options] = Options
    view_type: type

    def parse_options(self, given: Mapping[str, object] | Options) -> Options:
        """Check options from a form, a command or a record, and fill in the defaults."""
        return self.options_type(**read_options(self.title, self.option_specs, given))

    def seats(self, options: Any) -> int:
        return 2

    @abstractmethod
    def start(self, options: Any, decks: Decks) -> State:
        """The state after the first deal, which may already be over."""

    @abstractmethod
    def parse_move(self, text: str) -> Move:
        """Read a move's notation, legal or not. Raises NotationError."""

    @abstractmethod
    def scene(self, state: Any, visible: Collection[int]) -> Scene:
        """The table as it is drawn, showing only the hands of the `visible` seats."""

    def encode_view(self, state: Any, seat: int) -> bytes:
        """A seat's view on its way to a bot. This default suits any msgspec Struct."""
        return msgpack.encode(state.view(seat), enc_hook=str)

    def decode_view(self, options: Any, data: bytes) -> View:
        return self._view_decoder.decode(data)

    @cached_property
    def _view_decoder(self) -> "msgpack.Decoder[View]":
        return msgpack.Decoder(self.view_type, dec_hook=lambda kind, text: kind(text))

    def __repr__(self) -> str:
        return f"<Game {self.name}>"
