"""What one worker process holds: its name, its sandbox and its cache of bundles."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, InterfaceError, connection

from bots.referee import Entrant
from bots.sandbox import Sandbox, SelfTest, self_test
from league.models import Version

DATABASE_DOWN = (DatabaseError, InterfaceError)

stopping = threading.Event()
_starting = threading.Lock()
_proof: SelfTest | None = None


def host() -> str:
    return socket.gethostname()[:80]


def name() -> str:
    return f"{host()}:{os.getpid()}"


def sandbox() -> Sandbox:
    with _starting:
        return _shared_sandbox()


@cache
def _shared_sandbox() -> Sandbox:
    return Sandbox()


def confinement() -> SelfTest:
    """The self-test's verdict. One that failed though the kernel lacks nothing is tried again."""
    global _proof
    if _proof is None or (not _proof.confined and sandbox().confined):
        _proof = self_test()
    return _proof


def may_run_uploads() -> bool:
    return confinement().confined or settings.TRUST_AUTHORS


def bundle_cache() -> Path:
    return settings.DATA_DIR / "bundles"


def entrant(version: Version) -> Entrant:
    folder = bundle_cache() / version.bundle_id
    if not folder.is_dir():
        folder = version.bundle.open().unpack(bundle_cache())
    return Entrant(version.bot.slug, folder)


@contextmanager
def repeating(action: Callable[[], object], *, seconds: float) -> Iterator[None]:
    """Call `action` from another thread until the block ends, and sit out database outages."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            try:
                action()
            except DATABASE_DOWN:
                connection.close()
        connection.close()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
