"""The house bot `search` against simpler bots, confined and under the default limits.

python -m benchmarks.strength [--pairs 500] [--other-pairs 150] [--game sueca] [--against NAME]
"""

import argparse
import hashlib
import tempfile
from pathlib import Path

from bots.bundle import Bundle, read_path
from bots.house import house_bundle
from bots.referee import Entrant, MatchSpec, play_match
from bots.sandbox import Sandbox
from bots.stats import elo_lead, score_of
from games import get_game

EXAMPLES = Path(__file__).parent.parent / "examples"
SEED = hashlib.sha256(b"strength").digest()
TABLES: dict[str, tuple[str, dict[str, object]]] = {
    "sueca": ("sueca", {}),
    "cuarenta": ("cuarenta", {}),
    "cuarenta-4": ("cuarenta", {"players": 4}),
}


def opponents() -> dict[str, Bundle]:
    """Greedy, then the rule bots, none of which had a part in making `search`."""
    paths = [EXAMPLES / "rule_bot.py", EXAMPLES / "counter_bot.py"]
    paths += sorted(EXAMPLES.glob("sparring/*.py"))
    return {"greedy": house_bundle("greedy")} | {path.stem: read_path(path) for path in paths}


def measure(sandbox: Sandbox, cache: Path, table: str, opponent: Bundle, pairs: int) -> str:
    name, options = TABLES[table]
    game = get_game(name)
    entrants = (
        Entrant("search", house_bundle("search").unpack(cache)),
        Entrant("opponent", opponent.unpack(cache)),
    )
    spec = MatchSpec(game, game.parse_options(options), entrants, pairs, SEED)
    result = play_match(sandbox, spec)
    score = (result.tally.wins[0] + result.tally.draws / 2) / len(result.games)
    _, low, high = map(score_of, elo_lead(result.tally.pair_counts))
    report = result.reports[0]
    return (
        f"{pairs} | {score:.1%} | {low:.1%} to {high:.1%} | "
        f"{1000 * report.cpu_seconds / report.moves:.1f} | "
        f"{sum(len(each.faults) for each in result.reports)}"
    )


def main() -> None:
    bots = opponents()
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=500, help="against greedy")
    parser.add_argument("--other-pairs", type=int, default=150, help="against each other bot")
    parser.add_argument("--game", choices=TABLES, action="append")
    parser.add_argument("--against", choices=bots, action="append")
    arguments = parser.parse_args()
    print("| Game | Opponent | Pairs | Score | 95% interval | ms a move | Faults |")
    print("|---" * 7 + "|")
    with Sandbox() as sandbox, tempfile.TemporaryDirectory() as cache:
        for table in arguments.game or TABLES:
            for name in arguments.against or bots:
                pairs = arguments.pairs if name == "greedy" else arguments.other_pairs
                row = measure(sandbox, Path(cache), table, bots[name], pairs)
                print(f"| {table} | {name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
