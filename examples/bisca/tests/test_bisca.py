"""Run with `pytest` in this folder, once the package is installed."""

import pytest
from msgspec.structs import replace

from games import DECK, IllegalMove, get_game, parse_cards
from games.conformance import check_game

BISCA = get_game("bisca")


def start(top, **options):
    """A game whose deck begins with these cards. Spades are trumps."""
    cards = parse_cards(top)
    deck = [*cards, *(card for card in DECK if card not in cards)]
    return BISCA.start(BISCA.parse_options(options), lambda _: deck)


def test_it_conforms():
    check_game(BISCA, games=3)


def test_the_jack_beats_the_queen_and_the_winner_draws_first():
    state = start("QC 2D 3D JC 4D 5D AH 2H").play("QC").play("JC")
    assert (state.scores, state.turn) == ((0, 5), 1)
    assert state.hands == (("2D", "2H", "3D"), ("4D", "5D", "AH"))


def test_a_trump_may_answer_while_the_stock_lasts():
    assert start("AC 2D 3D 2C 2S 5D").play("AC").play("2S").scores == (0, 11)


def test_without_a_stock_the_answer_follows_suit():
    with pytest.raises(IllegalMove, match="must follow suit"):
        replace(start("AC 2D 3D 2C 2S 5D"), stock=()).play("AC").play("2S")
    free = replace(start("AC 2D 3D 2C 2S 5D", follow_suit=False), stock=())
    assert "2S" in free.play("AC").legal_moves
