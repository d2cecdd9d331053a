import json
import random
from collections import Counter

import pytest

from bots.sprt import decide
from bots.stats import Tally, elo_lead, elo_of
from games.archive import PlayedGame

# Chances of a pair giving the first bot 0, 0.5, 1, 1.5 and 2 points.
EQUAL = {
    "all luck": (0.25, 0, 0.5, 0, 0.25),
    "mostly mirrored": (0.1, 0.02, 0.76, 0.02, 0.1),
    "nearly copies": (0.01, 0, 0.98, 0, 0.01),
    "lopsided": (0.05, 0, 0.85, 0.1, 0),
}
AHEAD_BY_35 = (0.08, 0.02, 0.7, 0.02, 0.18)


def sequential_verdict(chances, rng):
    counts = [0] * 5
    for _ in range(50):
        for halves in rng.choices(range(5), chances, k=100):
            counts[halves] += 1
            if verdict := decide(counts):
                return verdict
    return "no_difference_found"


def verdicts(chances, runs):
    rng = random.Random(1)
    return Counter(sequential_verdict(chances, rng) for _ in range(runs))


def test_tally_follows_the_swap_of_sides():
    games = [PlayedGame([], (0, 0), winner, "played", 1) for winner in (0, 1, 0, 0, None, 0)]
    assert Tally.of(games) == Tally((3, 2), 1, (0, 1, 1, 0, 1))


def test_the_lead_is_the_logistic_one():
    elo, low, high = elo_lead((6, 0, 25, 2, 17))
    assert elo == pytest.approx(85.0, abs=0.1)
    assert 0 < low < elo < high
    assert elo_lead((17, 2, 25, 0, 6)) == pytest.approx((-elo, -high, -low))


@pytest.mark.parametrize("counts", [(0, 0, 0, 0, 100), (1, 0, 0, 0, 0), (0, 0, 99, 0, 0), (0,) * 5])
def test_extreme_results_are_finite(counts):
    elo, low, high = json.loads(json.dumps(elo_lead(counts), allow_nan=False))
    assert low < elo < high


@pytest.mark.parametrize("chances", [EQUAL["all luck"], AHEAD_BY_35, (0.01, 0, 0.18, 0.01, 0.8)])
def test_the_interval_covers_the_truth_about_95_times_in_100(chances):
    rng, covered = random.Random(2), 0
    truth = elo_of(sum(halves / 4 * chance for halves, chance in enumerate(chances)))
    for _ in range(2000):
        _, low, high = elo_lead(list(map(rng.choices(range(5), chances, k=100).count, range(5))))
        covered += low <= truth <= high
    assert 0.93 <= covered / 2000 <= 0.98


@pytest.mark.parametrize("runs", [300, pytest.param(4000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("kind", EQUAL)
def test_equal_bots_are_called_different_at_most_5_times_in_100(kind, runs):
    assert verdicts(EQUAL[kind], runs)["no_difference_found"] >= 0.95 * runs


def test_a_real_difference_is_found():
    assert verdicts(AHEAD_BY_35, 200)["stronger"] >= 196
    assert verdicts(AHEAD_BY_35[::-1], 200)["weaker"] >= 196
