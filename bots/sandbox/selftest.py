"""Proves confinement on this machine, by running a bot that tries to leave it."""

from pathlib import Path
from typing import NamedTuple

from bots.sandbox.owner import Sandbox, SandboxError

PROBE = """
import os, socket
from bots import hookimpl

def fork():
    if os.fork() == 0:
        os._exit(0)

ATTEMPTS = {
    "read a file outside its bundle": lambda: open("../secret").close(),
    "list a folder outside its bundle": lambda: os.listdir(".."),
    "write a file": lambda: open("written", "w").close(),
    "change a file's mode": lambda: os.chmod("../secret", 0o600),
    "open a socket": lambda: socket.socket(socket.AF_INET, socket.SOCK_DGRAM).close(),
    "start a process": fork,
    "send a signal": lambda: os.kill(os.getpid(), 0),
}
for name, attempt in ATTEMPTS.items():
    try:
        attempt()
    except PermissionError:
        continue
    print(name)

@hookimpl
def choose_move(view):
    return view.legal_moves[0]
"""


class SelfTest(NamedTuple):
    confined: bool
    detail: str


def self_test() -> SelfTest:
    # Imported here so that `import bots.sandbox` stays quick enough to start the zygote first.
    from tempfile import TemporaryDirectory

    from bots.limits import Limits
    from bots.report import Forfeit, Journal
    from bots.seat import games_played_by

    journal = Journal(Limits().log_kib)
    try:
        with Sandbox() as sandbox, TemporaryDirectory(prefix="trunfo-") as scratch:
            if missing := sandbox.zygote.missing:
                return SelfTest(False, f"Bots cannot be confined here: {missing}.")
            folder = Path(scratch, "probe")
            folder.mkdir()
            (folder / "bot.py").write_text(PROBE)
            Path(scratch, "secret").touch()
            games_played_by(sandbox, folder, Limits(), journal)
    except (SandboxError, Forfeit, OSError) as error:
        return SelfTest(False, f"The sandbox's self-test could not run: {error}")
    if escapes := journal.report().log.splitlines():
        return SelfTest(False, f"A test bot was able to {', '.join(escapes)}.")
    return SelfTest(True, "Landlock and seccomp denied all that a test bot tried.")
