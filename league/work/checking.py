"""Checking uploads."""

import threading
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings

from bots.check import Verdict, check_bundle
from league import outages
from league.models import Version
from league.services import checks, heartbeats
from league.services.leases import MOST_SETBACKS
from league.work import runtime

GAVE_UP = "The site could not check this upload, through no fault of the bot. Upload it again."
# A whole class uploading at once must leave threads free for people's games.
_checking = threading.Semaphore(3)


def check_waiting() -> None:
    if not _checking.acquire(blocking=False):
        return
    try:
        while not runtime.stopping.is_set() and (version := checks.claim()):
            _check(version)
    finally:
        _checking.release()


def _check(version: Version) -> None:
    try:
        checks.finish(version, _verdict(version))
    except Exception as error:
        if outages.is_disk_full(error):
            checks.give_back(version)
        raise


def _verdict(version: Version) -> Verdict:
    if not runtime.may_run_uploads():
        return Verdict(ok=False, problem=heartbeats.UNCONFINED)
    if version.attempt > MOST_SETBACKS:
        return Verdict(ok=False, problem=GAVE_UP)
    # Most uploads never play, and a small zip can unpack to 50 MiB, so a check leaves nothing.
    runtime.bundle_cache().mkdir(exist_ok=True)
    with (
        runtime.repeating(partial(checks.renew, version), seconds=settings.LEASE_SECONDS / 3),
        TemporaryDirectory(prefix=".checking-", dir=runtime.bundle_cache()) as scratch,
    ):
        return check_bundle(
            runtime.sandbox(),
            version.bundle.open(),
            Path(scratch),
            on_step=partial(checks.report_progress, version),
        )
