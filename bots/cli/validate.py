"""`trunfo validate`: the checks of an upload, on the author's machine."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from bots.bundle import BundleError
from bots.check import Verdict, check_bundle
from bots.cli import terminal
from bots.cli.arguments import BOT_HELP, add_json
from bots.cli.finding import find_bot
from bots.sandbox import Sandbox

SHOWN_LOG_LINES = 25


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=BOT_HELP)
    parser.add_argument("--logs", action="store_true", help="show all that the bot printed")
    add_json(parser)


def run(arguments: Namespace) -> int:
    with Sandbox() as sandbox, TemporaryDirectory(prefix="trunfo-") as cache:
        try:
            bundle = find_bot(arguments.bot).bundle
        except BundleError as error:
            verdict = Verdict(False, problem=str(error))
        else:
            on_step = None if arguments.json else lambda step: terminal.say(f"{step}...")
            verdict = check_bundle(sandbox, bundle, Path(cache), on_step=on_step)
        confined = sandbox.confined
    if not confined:
        terminal.warn(terminal.UNCONFINED)
    if arguments.json:
        status = "ready" if verdict.ok else "rejected"
        terminal.print_json(msgspec.to_builtins(verdict) | {"status": status, "confined": confined})
    else:
        terminal.say_log("It printed", verdict.log, None if arguments.logs else SHOWN_LOG_LINES)
        if verdict.ok:
            terminal.say(f"Ready: {arguments.bot} plays {', '.join(verdict.games)}.")
    if not verdict.ok:
        problem = terminal.located(verdict.problem, verdict.file, verdict.line)
        terminal.warn(f"Refused. {terminal.one_line(problem)}")
    return 0 if verdict.ok else 1
