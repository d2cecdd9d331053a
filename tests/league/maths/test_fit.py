import math

import choix
import numpy as np
import pytest

from league.maths.fit import ELO_PER_LOGIT, PRIOR_PRECISION, Results, fit
from tests.league.maths.simulation import results_of, round_robin


def games_won(results):
    for first, second, counts in zip(
        results.first, results.second, results.pair_counts, strict=True
    ):
        yield from [(first, second)] * (counts[2] + 2 * counts[4])
        yield from [(second, first)] * (counts[2] + 2 * counts[0])


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_agrees_with_choix(seed):
    rng = np.random.default_rng(seed)
    results = round_robin(rng, rng.normal(0, 150, 7), pairs=30, luck=0.5)
    games = list(games_won(results))

    same_prior = choix.opt_pairwise(7, games, alpha=PRIOR_PRECISION / 2, tol=1e-10)
    no_prior = choix.ilsr_pairwise(7, games)

    assert fit(results).elo == pytest.approx(1500 + ELO_PER_LOGIT * same_prior, abs=0.01)
    assert fit(results).elo == pytest.approx(1500 + ELO_PER_LOGIT * no_prior, abs=1)


@pytest.mark.parametrize(
    ("players", "pairs", "luck"), [(6, 50, 0.0), (6, 50, 0.8), (2, 200, 0.6), (12, 10, 0.5)]
)
def test_intervals_cover_the_true_strength_95_times_in_100(players, pairs, luck):
    rng = np.random.default_rng(7)
    covered = []
    while len(covered) < 2400:
        truth = rng.uniform(-150, 150, players)
        fitted = fit(round_robin(rng, truth, pairs, luck))
        covered += list(abs(fitted.elo - 1500 - (truth - truth.mean())) <= fitted.margins)
    assert 0.93 < np.mean(covered) < 0.97


def test_a_few_pairs_give_an_interval_that_errs_on_the_wide_side():
    rng = np.random.default_rng(7)
    truth = np.array([-100, 0, 100])
    fits = [fit(round_robin(rng, truth, pairs=3, luck=0.7)) for _ in range(500)]
    assert np.mean([abs(each.elo - 1500 - truth) <= each.margins for each in fits]) > 0.95


def test_pairs_that_cancel_the_luck_narrow_the_interval():
    independent = fit(results_of(2, {(0, 1): [25, 0, 50, 0, 25]}))
    mostly_split = fit(results_of(2, {(0, 1): [5, 0, 90, 0, 5]}))
    assert mostly_split.margins[0] < independent.margins[0] / 2


def test_three_wins_in_four_is_191_points_and_a_draw_is_half_a_win():
    by_wins = fit(results_of(2, {(0, 1): [0, 0, 500, 0, 500]}))
    by_draws = fit(results_of(2, {(0, 1): [0, 0, 0, 1000, 0]}))
    assert by_wins.elo[0] - by_wins.elo[1] == pytest.approx(400 * math.log10(3), abs=0.1)
    assert by_draws.elo == pytest.approx(by_wins.elo)


@pytest.mark.parametrize(
    "pair_counts",
    [{}, {(0, 1): [0, 0, 0, 0, 100]}, {(0, 1): [0, 0, 100, 0, 0]}, {(0, 1): [10**7, 0, 0, 0, 0]}],
    ids=["no games", "200 to 0", "every pair split", "20 million to 0"],
)
def test_extreme_results_have_finite_ratings_and_intervals(pair_counts):
    fitted = fit(results_of(3, pair_counts))
    assert np.isfinite(fitted.elo).all()
    assert np.isfinite(fitted.margins).all()
    assert (fitted.margins > 0).all()
    assert fitted.elo.mean() == pytest.approx(1500)
    assert fitted.elo[2] == 1500


def test_the_order_of_results_does_not_matter():
    results = round_robin(np.random.default_rng(1), [0, 50, 100, 400], pairs=5, luck=0.5)
    backwards = Results(
        4, results.second[::-1], results.first[::-1], results.pair_counts[::-1, ::-1]
    )
    assert fit(backwards).elo == pytest.approx(fit(results).elo, abs=1e-6)


def test_the_centre_is_the_field_and_not_its_retired_versions():
    results = round_robin(np.random.default_rng(1), [-500, 0, 100], pairs=50, luck=0.5)
    assert fit(results, np.array([False, True, True])).elo[1:].mean() == pytest.approx(1500)
