"""The checks that an upload gets. The site and `trunfo validate` both run exactly these."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from bots.bundle import ENTRY, Bundle
from bots.house import house_bundle
from bots.limits import Limits
from bots.referee import Entrant, MatchSpec, play_match
from bots.report import Fault, Forfeit, Journal, Report, merge_reports
from bots.sandbox import Sandbox
from bots.seat import games_played_by
from games import all_games

TRIAL_SEED = b"The same deals for every trial.."


class Verdict(msgspec.Struct, frozen=True):
    ok: bool
    games: tuple[str, ...] = ()
    problem: str = ""
    file: str = ""
    line: int | None = None
    log: str = ""


def check_bundle(
    sandbox: Sandbox,
    bundle: Bundle,
    cache: Path,
    limits: Limits = Limits(),  # noqa: B008 (frozen)
    on_step: Callable[[str], None] | None = None,
) -> Verdict:
    """Import the bot, confined, then try it on both sides of each game that it plays."""
    announce = on_step or (lambda step: None)
    candidate = Entrant("candidate", bundle.unpack(cache))
    journal = Journal(limits.log_kib)
    reports: list[Report] = []

    def log() -> str:
        return merge_reports(reports or [journal.report()], limits.log_kib).log

    def refusal(fault: Fault | Forfeit, context: str = "") -> Verdict:
        file = bundle.entry_name if fault.file == ENTRY else fault.file
        return Verdict(False, (), context + fault.detail, file, fault.line, log())

    announce("Loading the bot")
    try:
        claimed = games_played_by(sandbox, candidate.folder, limits, journal)
    except Forfeit as forfeit:
        return refusal(forfeit)
    games = [game for name, game in all_games().items() if name in claimed]
    if not games:
        return refusal(Forfeit("crash", "The bot plays none of the games that are installed."))

    entrants = candidate, Entrant("random", house_bundle("random").unpack(cache))
    for game in games:
        announce(f"Playing a trial game of {game.title}")
        spec = MatchSpec(game, game.parse_options({}), entrants, 1, TRIAL_SEED, limits, strikes=1)
        report = play_match(sandbox, spec).reports[0]
        reports.append(report)
        if report.faults:
            fault = report.faults[0]
            return refusal(fault, f"In a trial game of {game.title}, at move {fault.turn + 1}: ")
    return Verdict(True, tuple(game.name for game in games), log=log())
