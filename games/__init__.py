"""The rules of the card games, and nothing else."""

from games.cards import DECK, Card, parse_card, parse_cards
from games.errors import GameError, IllegalMove, NotationError, OptionError, UnknownGame
from games.history import Turn
from games.options import Options, OptionSpec
from games.protocols import Decks, Game, Move, Outcome, Preview, State, View
from games.registry import all_games, get_game, hookimpl

__all__ = [
    "DECK",
    "Card",
    "Decks",
    "Game",
    "GameError",
    "IllegalMove",
    "Move",
    "NotationError",
    "OptionError",
    "OptionSpec",
    "Options",
    "Outcome",
    "Preview",
    "State",
    "Turn",
    "UnknownGame",
    "View",
    "all_games",
    "get_game",
    "hookimpl",
    "parse_card",
    "parse_cards",
]
