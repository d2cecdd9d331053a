"""The house bots: worked choices in this process, and whole matches confined."""

from random import Random

import numpy as np
import pytest

from bots.house import HOUSE_BOTS, greedy_bot, house_bundle, search_bot_training
from bots.house.search_bot import any_game, sueca_network
from bots.house.search_bot import cuarenta as cuarenta_search
from bots.house.search_bot import sueca as sueca_search
from bots.limits import Limits
from games import cuarenta, get_game, sueca
from games.conformance import option_sets, play_through

SEARCH, GREEDY = house_bundle("search"), house_bundle("greedy")


@pytest.mark.parametrize(
    ("hands", "led", "choice"),
    [
        (["AC 7C 2C", "3D 4D"], "KC", "AC"),  # the most points
        (["KC 4C 2C", "3D 4D"], "AC", "2C"),  # cannot win
        (["2H 3D KD", "3S 4S"], "AC", "2H"),
        (["2H 3D KD", "3S 4S"], "2C", "3D"),  # nothing to gain
        (["2H 3D KD", "3S 4S 5S"], None, "3D"),
    ],
)
def test_greedy_at_sueca(hands, led, choice):
    assert greedy_bot.choose_move(sueca.position(hands, trump_card="KH", led=led).view(0)) == choice


@pytest.mark.parametrize(
    ("table", "last", "choice"),
    [("2H 3H 6H KH", "KH", "KC:KH"), ("2H 3H 6H KH", "2H", "5C:2H,3H,6H"), ("JH", "JH", "5C")],
)
def test_greedy_at_cuarenta(table, last, choice):
    view = cuarenta.position(["5C KC", "AD 7D"], table=table, last_laid=last).view(0)
    assert greedy_bot.cuarenta_move(view) == choice


def test_search_draws_the_last_trump_before_it_cashes_an_ace():
    state = sueca.position(["AC 3H", "2H 2D"], trump_card="KH", scores=(55, 54))
    assert sueca_search.best_card(state.view(0), hurry=False) == "3H"


def test_search_lays_the_rank_that_cannot_suffer_a_caida():
    view = cuarenta.position(["2C KC", "2D QD"], table="7H").view(0)
    assert cuarenta_search.best_move(view, hurry=False) == "KC"


def test_search_takes_the_winning_points_over_a_larger_haul():
    state = cuarenta.position(
        ["2C KC", "2D QD"], table="2H 3H 4H 5H KH", last_laid="KH", scores=(38, 0)
    )
    assert cuarenta_search.best_move(state.view(0), hurry=False) == "KC:KH"
    assert any_game.best_move(state.view(0), Random(0), hurry=False) == "KC:KH"


@pytest.mark.parametrize("options", option_sets(get_game("cuarenta")), ids=str)
def test_search_has_a_move_under_every_option(options):
    for place, state in enumerate(play_through(get_game("cuarenta"), options, 3).states[:-1][:50]):
        view = state.view(state.turn)
        assert cuarenta_search.best_move(view, hurry=place % 3 == 0) in view.legal_moves


@pytest.mark.parametrize("name", HOUSE_BOTS)
def test_a_house_bot_passes_the_upload_check(arena, name):
    verdict = arena.check(house_bundle(name))
    assert (verdict.ok, verdict.games) == (True, ("sueca", "cuarenta")), verdict.problem


@pytest.mark.parametrize(
    ("game", "options"), [("sueca", {}), ("cuarenta", {}), ("cuarenta", {"players": 4})]
)
def test_search_beats_greedy_and_plays_the_same_from_one_seed(arena, game, options):
    result = arena.play(SEARCH, GREEDY, game=game, pairs=4, **options)
    assert not result.reports[0].faults
    assert result.tally.wins[0] >= 6
    more_time = Limits(game_seconds=20)
    again = arena.play(SEARCH, GREEDY, game=game, pairs=1, limits=more_time, **options)
    assert again.games == result.games[:2]


@pytest.mark.parametrize("game", ["sueca", "cuarenta"])
def test_search_hurries_when_its_clock_is_low(arena, game):
    usual = arena.play(SEARCH, GREEDY, game=game)
    hurried = arena.play(SEARCH, GREEDY, game=game, limits=Limits(game_seconds=0.2, move_seconds=0))
    assert [played.ending for played in hurried.games] == ["played", "played"]
    assert hurried.games != usual.games


def test_the_training_gradients_match_the_network_that_plays():
    rng, weights = np.random.default_rng(0), dict(sueca_network.load_weights())
    positions, habits = rng.integers(1024, size=(8, 2, 4)), rng.random((8, 16))
    i_lead, targets = rng.random(8) < 0.5, np.arange(8.0) * sueca_network.SCALE

    def loss():
        errors = sueca_network.evaluate(weights, positions, habits, i_lead) - targets
        return np.mean((errors / sueca_network.SCALE) ** 2) / 2

    contexts = sueca_network.context(habits, i_lead)
    for name, slope in search_bot_training.gradients(weights, positions, contexts, targets).items():
        before, nudge = loss(), rng.normal(0, 1e-8, slope.shape)
        weights[name] = weights[name] + nudge
        assert loss() - before == pytest.approx((slope * nudge).sum(), rel=1e-3), name


def test_training_runs():
    weights = search_bot_training.train(rounds=1)
    assert weights.keys() == sueca_network.load_weights().keys()
    assert np.isfinite(weights["out"]).all()
    assert weights["out"].any()
