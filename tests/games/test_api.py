"""The small parts that every game shares: cards, options, histories, decks and the registry."""

import copy
import gc
import hashlib
import hmac
import pickle
import sys
from collections import Counter
from collections.abc import Mapping
from functools import partial

import msgspec
import pytest

from games import (
    DECK,
    Card,
    NotationError,
    OptionError,
    UnknownGame,
    all_games,
    get_game,
    parse_card,
    parse_cards,
)
from games.conformance import play_through
from games.cuarenta import parse_move
from games.dealing import commitment, deck_for

CUARENTA = get_game("cuarenta")


def test_a_card_is_interned_read_only_and_its_own_notation():
    card = parse_card("7H")
    assert (card.rank, card.suit, str(card), repr(card), f"{card}") == ("7", "H", "7H", "7H", "7H")
    assert card is Card("7H") is pickle.loads(pickle.dumps(card)) is copy.deepcopy(card)
    assert parse_cards("AS, 7H") == parse_cards(["AS", "7H"]) == ("AS", "7H")
    with pytest.raises(AttributeError):
        card.rank = "A"


@pytest.mark.parametrize("text", ["8H", "7h", "H7", "10C", "", " 7H", None, 7, ["7H"]])
def test_what_is_not_a_card_is_refused_with_an_example(text):
    for parse in (parse_card, parse_move):
        with pytest.raises(NotationError, match=r"is not a .* 7H|5H"):
            parse(text)


@pytest.mark.parametrize("text", ["5C:6D,5H", "5C:5H,5H,6D"])
def test_a_capture_in_the_wrong_order_is_told_the_right_one(text):
    with pytest.raises(NotationError, match=r"low to high: 5C:5H,6D$"):
        parse_move(text)


def test_options_are_read_from_text_and_filled_in():
    options = CUARENTA.parse_options({"players": "4", "rule_38": "False", "forgotten_run": "on"})
    assert (options.players, options["rule_38"], options.get("target")) == (4, False, 40)
    assert options.forgotten_run is True
    assert isinstance(options, Mapping)
    assert (
        dict(options) == dict(options.items()) == dict(zip(options, options.values(), strict=True))
    )
    assert CUARENTA.parse_options(options) == options
    with pytest.raises(AttributeError):
        options.players = 2
    with pytest.raises(KeyError):
        options["keys"]


@pytest.mark.parametrize(
    ("name", "given", "complaint"),
    [
        ("cuarenta", {"players": 3}, "players must be 2 or 4, not 3"),
        ("cuarenta", {"rule_38": None}, "rule_38 must be true or false"),
        ("cuarenta", {"taget": 20}, "no option 'taget'. Its options are players, target"),
        ("sueca", {"players": 2}, "It has none"),
    ],
)
def test_a_wrong_option_is_told_the_choices(name, given, complaint):
    with pytest.raises(OptionError, match=complaint):
        get_game(name).parse_options(given)


@pytest.mark.parametrize("name", ["sueca", "cuarenta"])
def test_a_history_reads_like_a_tuple(name):
    run = play_through(get_game(name), {}, 0)
    history = run.states[5].view(0).history
    turns = tuple((run.states[place].turn, run.moves[place]) for place in range(5))
    assert history == turns
    assert (history[-1].move, history[1:3], history[::-1]) == (turns[4][1], turns[1:3], turns[::-1])
    assert repr(history).startswith(f"History(seat 0 {run.moves[0]}, seat 1")
    assert not run.states[0].view(0).history
    with pytest.raises(IndexError):
        history[5]
    with pytest.raises(AttributeError):
        history._packed = ()


@pytest.mark.parametrize("name", ["sueca", "cuarenta"])
def test_a_view_can_be_copied_and_refers_to_no_state_deck_or_seed(name):
    run = play_through(get_game(name), {}, 0)
    view = run.states[7].view(1)
    assert pickle.loads(pickle.dumps(view)) == copy.deepcopy(view) == view
    reached = list(msgspec.structs.astuple(view))
    for value in reached:
        assert not isinstance(value, (type(run.states[0]), partial))
        assert not (isinstance(value, bytes) and run.seed in value)
        reached += [] if callable(value) else gc.get_referents(value)


def test_decks_follow_their_published_definition():
    seed = bytes(range(32))
    number = int(hmac.new(seed, b"trunfo deck 3 1", hashlib.sha512).hexdigest(), 16)
    cards, deck = [rank + suit for suit in "CDHS" for rank in "A234567JQK"], []
    while cards:
        number, place = divmod(number, len(cards))
        deck.append(cards.pop(place))
    assert list(deck_for(seed, 3, 1)) == deck
    assert commitment(b"abc").startswith("ba7816bf8f01cfea")


def test_every_card_comes_first_and_last_about_equally_often():
    decks = [deck_for(b"seed", pair, 0) for pair in range(4000)]
    for place in (0, -1):
        counts = Counter(deck[place] for deck in decks)
        assert sum((counts[card] - 100) ** 2 / 100 for card in DECK) < 73  # chi-squared, p = 0.001


def test_an_unknown_game_is_told_the_installed_ones():
    with pytest.raises(UnknownGame, match=r"no game 'poker'\. Installed: sueca, cuarenta"):
        get_game("poker")


PLUGIN = """
from games import hookimpl
from games.sueca import Sueca

class Variant(Sueca):
    name = "{name}"

@hookimpl
def trunfo_games():
    return [Variant()]
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(source):
        (tmp_path / "some_game.py").write_text(source)
        metadata = tmp_path / "some_game-1.dist-info"
        metadata.mkdir()
        (metadata / "METADATA").write_text("Name: some-game\nVersion: 1\n")
        (metadata / "entry_points.txt").write_text("[trunfo.games]\nsome = some_game\n")
        monkeypatch.syspath_prepend(tmp_path)
        all_games.cache_clear()

    yield install
    all_games.cache_clear()
    sys.modules.pop("some_game", None)


def test_a_game_registers_through_its_entry_point(install):
    install(PLUGIN.format(name="variant"))
    assert get_game("variant") is all_games()["variant"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_there", "not_there"),
        ("def trunfo_games(): ...", "no trunfo_games hook"),
        (PLUGIN.format(name="sueca"), "already provides sueca"),
    ],
)
def test_a_broken_plugin_is_left_out_with_its_cause(install, source, cause):
    install(source)
    with pytest.warns(UserWarning, match=f"some_game is left out: .*{cause}"):
        assert type(all_games()["sueca"]).__name__ == "Sueca"
