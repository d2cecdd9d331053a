"""What `match` and `compare` do before and after playing."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from bots.bundle import BundleError
from bots.cli import terminal
from bots.cli.finding import Found, find_bot
from bots.cli.terminal import Refusal, count, say
from bots.referee import Entrant, MatchResult, MatchSpec, Report
from bots.stats import elo_lead
from games import get_game
from games.archive import to_record

SHOWN_FAULTS, SHOWN_LOG_LINES = 3, 12


@contextmanager
def prepared(arguments: Namespace, pairs: int) -> Iterator[MatchSpec]:
    """The match that the arguments describe, with both bots unpacked."""
    game = get_game(arguments.game)
    options = game.parse_options(dict(arguments.option))
    first, second = _find(arguments.first), _find(arguments.second)
    if arguments.record:
        _check_record_file(Path(arguments.record), first, second)
    with TemporaryDirectory(prefix="trunfo-") as cache:
        entrants = (
            Entrant(first.name, first.bundle.unpack(Path(cache))),
            Entrant(second.name, second.bundle.unpack(Path(cache))),
        )
        yield MatchSpec(game, options, entrants, pairs, arguments.seed)


def _find(argument: str) -> Found:
    try:
        return find_bot(argument)
    except BundleError as error:
        raise Refusal(f"{argument}: {error}") from None


def _check_record_file(file: Path, *bots: Found) -> None:
    """Find out now, not after a long match, that the file cannot be written."""
    existed = file.exists()
    if existed and any(bot.path and file.samefile(bot.path) for bot in bots):
        raise Refusal(f"The records would overwrite the bot {file}. Choose another file.")
    if not existed or file.is_file() or file.is_dir():
        file.open("ab").close()
    if not existed:
        file.unlink()


def conclude(
    arguments: Namespace, spec: MatchSpec, result: MatchResult, extra: dict[str, object]
) -> None:
    """Save the records, and print the result. `extra` goes into the JSON."""
    if not result.confined:
        terminal.warn(terminal.UNCONFINED)
    if arguments.record:
        _save_records(Path(arguments.record), spec, result)
    if arguments.json:
        terminal.print_json(_as_json(spec, result) | extra)
    else:
        _summarise(spec, result, None if arguments.logs else SHOWN_LOG_LINES)


def describe_lead(pair_counts: tuple[int, ...] | list[int]) -> str:
    elo, low, high = (round(value) for value in elo_lead(pair_counts))
    return f"{elo:+} Elo (95% interval {low:+} to {high:+})"


def _save_records(file: Path, spec: MatchSpec, result: MatchResult) -> None:
    names = spec.entrants[0].name, spec.entrants[1].name
    with file.open("wb") as lines:
        for index, game in enumerate(result.games):
            record = to_record(
                game, game=spec.game, options=spec.options, names=names, seed=spec.seed, index=index
            )
            record.seed = spec.seed.hex()
            lines.write(record.to_json() + b"\n")


def _as_json(spec: MatchSpec, result: MatchResult) -> dict[str, object]:
    elo, low, high = (round(value, 1) + 0.0 for value in elo_lead(result.tally.pair_counts))
    reports = result.reports
    return {
        "game": spec.game.name,
        "options": dict(spec.options),
        "bots": [entrant.name for entrant in spec.entrants],
        "seed": spec.seed.hex(),
        "pairs": len(result.games) // 2,
        "games": len(result.games),
        "wins": result.tally.wins,
        "draws": result.tally.draws,
        "pair_counts": result.tally.pair_counts,
        "faults": [len(report.faults) for report in reports],
        "fault_details": [msgspec.to_builtins(report.faults) for report in reports],
        "moves": result.moves,
        "seconds": round(result.seconds, 6),
        "cpu_seconds": [round(report.cpu_seconds, 6) for report in reports],
        "slowest_move": [round(report.slowest_move, 6) for report in reports],
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "confined": result.confined,
        "logs": [report.log for report in reports],
    }


def _summarise(spec: MatchSpec, result: MatchResult, log_lines: int | None) -> None:
    names, tally = [entrant.name for entrant in spec.entrants], result.tally
    width = max(map(len, names))
    say(
        f"{spec.game.title}: {count(len(result.games) // 2, 'mirrored pair')}, "
        f"{count(result.moves, 'move')} in {result.seconds:.2f} s\n"
    )
    say(f"{'':{width}}     Wins    Draws   Faults   Slowest move")
    for name, wins, report in zip(names, tally.wins, result.reports, strict=True):
        counts = "".join(f"{number:9,}" for number in (wins, tally.draws, len(report.faults)))
        say(f"{name:{width}}{counts}{report.slowest_move * 1000:12.1f} ms")
    say(f"\n{names[0]} against {names[1]}: {describe_lead(tally.pair_counts)}")
    say(f"Seed: {spec.seed.hex()}")
    for name, report in zip(names, result.reports, strict=True):
        _say_faults(name, report)
        terminal.say_log(f"{name} printed", report.log, log_lines)


def _say_faults(name: str, report: Report) -> None:
    if report.faults:
        say(f"\n{name} had {count(len(report.faults), 'fault')}:")
    for fault in report.faults[:SHOWN_FAULTS]:
        detail = terminal.one_line(terminal.located(fault.detail, fault.file, fault.line))
        say(f"  game {fault.game + 1}, move {fault.turn + 1}, {fault.cause}: {detail}")
    if len(report.faults) > SHOWN_FAULTS:
        say(f"  and {len(report.faults) - SHOWN_FAULTS:,} more")
