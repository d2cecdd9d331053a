"""Short ways to write a bot, confine it and play it."""

import hashlib
import io
import json
import subprocess
import sys
import time
import zipfile
from textwrap import dedent, indent

import psutil

from bots.bundle import Bundle, read_upload
from bots.check import check_bundle
from bots.limits import Limits
from bots.referee import Entrant, MatchSpec, play_match
from games import get_game

SEED = hashlib.sha256(b"arena").digest()
DEFAULTS = Limits()
TRUNFO = [sys.executable, "-P", "-c", "import sys, bots.cli; sys.exit(bots.cli.main(sys.argv[1:]))"]


def bot(turn="", top=""):
    """Source that runs `top` on import and `turn` before each move, and then plays at random."""
    return (
        f"from bots import hookimpl\n{dedent(top)}\n"
        "@hookimpl\ndef choose_move(view, rng, clock):\n"
        f"{indent(dedent(turn), '    ')}\n    return rng.choice(view.legal_moves)\n"
    )


RANDOM = bot()


def zipped(files, **options):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", **{"compression": zipfile.ZIP_DEFLATED, **options}) as zip_:
        for name, data in files.items():
            zip_.writestr(name, data)
    return buffer.getvalue()


def as_bundle(source):
    if isinstance(source, Bundle):
        return source
    if isinstance(source, dict):
        return read_upload("bot.zip", zipped(source))
    return read_upload("mybot.py", dedent(source).encode())


def trunfo(*arguments, **options):
    """An author's command in a process of its own."""
    command = [*TRUNFO, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def answer(*arguments, status=0):
    done = trunfo(*arguments, "--json")
    assert done.returncode == status, done.stderr
    return json.loads(done.stdout)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return value


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Arena:
    def __init__(self, sandbox, cache):
        self.sandbox, self.cache = sandbox, cache

    def entrant(self, source):
        return Entrant("bot", as_bundle(source).unpack(self.cache))

    def spec(self, first, second=RANDOM, game="sueca", pairs=1, limits=DEFAULTS, **options):
        game, entrants = get_game(game), (self.entrant(first), self.entrant(second))
        return MatchSpec(game, game.parse_options(options), entrants, pairs, SEED, limits)

    def play(self, *bots, on_game=None, **settings):
        return play_match(self.sandbox, self.spec(*bots, **settings), on_game)

    def check(self, source, limits=DEFAULTS):
        return check_bundle(self.sandbox, as_bundle(source), self.cache, limits)

    def log_of(self, *bots, **settings):
        """What the first bot printed in a match that it played without a fault."""
        report = self.play(*bots, **settings).reports[0]
        assert not report.faults, report.log
        return report.log

    def processes(self):
        return psutil.Process(self.sandbox.zygote.pid).children()
