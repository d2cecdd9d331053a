"""Getting a data folder and its database ready."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from league.services.errors import Refused
from league.services.uploads import install_house_bots


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    known = executor.loader.disk_migrations
    if any(key[0] == "league" and key not in known for key in executor.loader.applied_migrations):
        raise Refused("This database was written by a newer Trunfo. Upgrade Trunfo to open it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_site() -> None:
    """Commands that start together on a new folder take turns here."""
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if needs_migrating():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        install_house_bots()


def require_migrated() -> None:
    if needs_migrating():
        raise Refused("The database is not up to date. Run `trunfo migrate` first.")


@contextmanager
def sole_server() -> Iterator[None]:
    """The kernel drops the lock however its holder ends, so it is never stale."""
    with (settings.DATA_DIR / "serve.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refused(
                f"Another `trunfo serve` is using the data folder {settings.DATA_DIR}. "
                "Stop it first, or set TRUNFO_DATA to another folder."
            ) from None
        yield
