"""How many games it takes to put 12 bots in order, by our method and by the usual one.

The bots really play, confined, for a very long run. Shorter leagues are then drawn from its
games at random: whole mirrored pairs for ours, single games of unrelated deals for the other.
"""

import json
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr

from benchmarks.common import GAMES, Row
from bots.referee import Entrant, MatchSpec, play_match
from bots.sandbox import Sandbox
from bots.sandbox.cores import staying_on_this_core
from games.registry import get_game
from league.maths.classic import classic_elo
from league.maths.fit import Floats, Results, fit
from league.maths.round_robin import rounds

CANDIDATES, FIELD, SPREAD = 48, 12, 300
PILOT_PAIRS, LONG_RUN_PAIRS = 20, 300
TRIALS, GOOD_ORDER = 300, 0.9
MOST_OF_THE_USUAL = {"sueca": 1 / 3, "cuarenta": 1 / 2}

Pairings = list[tuple[int, int]]
HalfPoints = NDArray[np.int64]  # the first bot's, by pairing, pair and leg


def write_candidates(folder: Path) -> list[Entrant]:
    rng, bots = np.random.default_rng(1), []
    for number in range(CANDIDATES):
        home = folder / str(number)
        home.mkdir()
        (home / "bot.py").write_bytes(Path(__file__).with_name("weighted_bot.py").read_bytes())
        (home / "weights.json").write_text(json.dumps(rng.normal(0.5, 1, 6).tolist()))
        bots.append(Entrant(str(number), home))
    return bots


@cache
def own_sandbox() -> Sandbox:
    return Sandbox()


def half_points(name: str, pairs: int, bots: tuple[Entrant, Entrant]) -> list[int]:
    game, seed = get_game(name), f"{bots[0].name} {bots[1].name} {pairs}".encode()
    with staying_on_this_core():
        result = play_match(
            own_sandbox(), MatchSpec(game, game.parse_options({}), bots, pairs, seed)
        )
    if any(report.faults for report in result.reports):
        raise RuntimeError(f"A bot of the field failed: {result.reports}")
    winners = enumerate(played.winner for played in result.games)
    return [1 if winner is None else 2 * (winner == index % 2) for index, winner in winners]


def play(name: str, bots: list[Entrant], pairings: Pairings, pairs: int) -> HalfPoints:
    with ProcessPoolExecutor() as pool:
        matches = [(bots[first], bots[second]) for first, second in pairings]
        scores = list(pool.map(partial(half_points, name, pairs), matches))
    return np.array(scores).reshape(len(pairings), pairs, 2)


def fitted_elo(pairings: Pairings, scores: HalfPoints) -> Floats:
    first, second = np.array(pairings).T
    pair_counts = (scores.sum(axis=2)[:, :, None] == np.arange(5)).sum(axis=1)
    return fit(Results(np.max(pairings) + 1, first, second, pair_counts)).elo


def choose_field(name: str, candidates: list[Entrant]) -> list[Entrant]:
    """Those that a short pilot puts nearest to even steps over the spread."""
    pilot = [pairing for pairings in list(rounds(range(CANDIDATES), 1))[:8] for pairing in pairings]
    elo = dict(enumerate(fitted_elo(pilot, play(name, candidates, pilot, PILOT_PAIRS))))
    steps = np.median(list(elo.values())) + np.linspace(-SPREAD / 2, SPREAD / 2, FIELD)
    field = []
    for step in steps:
        _, nearest = min((abs(rating - step), number) for number, rating in elo.items())
        del elo[nearest]
        field.append(candidates[nearest])
    return field


def draw(rng: np.random.Generator, scores: HalfPoints, times: int) -> HalfPoints:
    chosen = rng.integers(LONG_RUN_PAIRS, size=(len(scores), times))
    return scores[np.arange(len(scores))[:, None], chosen]


def games_needed(truth: Floats, games_a_cycle: int, league: Callable[[int], Floats]) -> float:
    """Where the mean correlation with the long run's order first reaches GOOD_ORDER."""
    cycles, before = 1, (0, 0.0)
    while cycles < 400:
        reached = float(np.mean([spearmanr(league(cycles), truth)[0] for _ in range(TRIALS)]))
        if reached >= GOOD_ORDER:
            between = np.interp(GOOD_ORDER, [before[1], reached], [before[0], cycles])
            return float(between) * games_a_cycle
        before, cycles = (cycles, reached), max(cycles + 1, round(cycles * 1.2))
    return float("inf")


def compare_methods(name: str, field: list[Entrant]) -> Row:
    pairings = [pairing for each_round in rounds(range(FIELD), 1) for pairing in each_round]
    scores, rng = play(name, field, pairings, LONG_RUN_PAIRS), np.random.default_rng(2)
    truth = fitted_elo(pairings, scores)

    def mirrored_and_fitted(cycles: int) -> Floats:
        return fitted_elo(pairings, draw(rng, scores, cycles))

    def independent_and_classic(k_factor: int, cycles: int) -> Floats:
        drawn = draw(rng, scores, cycles).tolist()
        games = (
            (*pairing, drawn[row][cycle][(cycle + row) % 2] / 2)
            for cycle in range(cycles)
            for row, pairing in enumerate(pairings)
        )
        elo = classic_elo(games, k_factor)
        return np.array([elo[player] for player in range(FIELD)])

    ours = games_needed(truth, 2 * len(pairings), mirrored_and_fitted)
    usual, best_k = min(
        (games_needed(truth, len(pairings), partial(independent_and_classic, k)), k)
        for k in (8, 16, 32)
    )
    # What mirroring alone can save: the variance of a pair against that of two unrelated games.
    left = scores.sum(axis=2).var(axis=1).sum() / (2 * scores.var(axis=(1, 2)).sum())
    return Row(
        f"Games to rank 12 bots over {np.ptp(truth):.0f} Elo, {name}",
        f"{ours:,.0f} games, {ours / usual:.2f} of the usual; a pair keeps {left:.2f} of the luck",
        f"independent deals, classic Elo, K = {best_k}: {usual:,.0f} games",
        f"{MOST_OF_THE_USUAL[name]:.2f} of the usual",
        ours / usual <= MOST_OF_THE_USUAL[name],
    )


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        candidates = write_candidates(Path(folder))
        for name in GAMES:
            yield compare_methods(name, choose_field(name, candidates))
