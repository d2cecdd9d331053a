"""`trunfo new`: writes the starter bot."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from bots.cli.terminal import Refusal, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="the bot is written to NAME.py")


def run(arguments: Namespace) -> int:
    stem = arguments.name.removesuffix(".py")
    if not stem.rpartition("/")[2].strip(". "):
        raise Refusal("Give the bot a name, as in `trunfo new mybot`.")
    file = Path(f"{stem}.py")
    if file.exists() or Path(stem).exists():
        taken = file if file.exists() else stem
        raise Refusal(f"{taken} exists already, and is left as it is. Choose another name.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("xb") as new:
        new.write(Path(__file__).with_name("starter.py").read_bytes())
    quoted = shlex.quote(str(file))
    say(f"Wrote {file}. Next:\n")
    for command in (f"match sueca {quoted} greedy", f"validate {quoted}", f"submit {quoted}"):
        say(f"  trunfo {command}")
    return 0
