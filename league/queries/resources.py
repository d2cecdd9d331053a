"""What the site stands on: a disk, a database and a broker."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db import connection

from league.config.celery import app

_VERSION_AND_SIZE = {
    "sqlite": "SELECT sqlite_version(), page_count * page_size "
    "FROM pragma_page_count(), pragma_page_size()",
    "postgresql": "SELECT split_part(current_setting('server_version'), ' ', 1), "
    "pg_database_size(current_database())",
}


@dataclass(frozen=True)
class Disk:
    """The one that holds this process's data folder."""

    free_bytes: int
    total_bytes: int


@dataclass(frozen=True)
class Database:
    engine: str
    version: str
    size_bytes: int


@dataclass(frozen=True)
class Broker:
    kind: str
    problem: str


def disk() -> Disk:
    usage = shutil.disk_usage(settings.DATA_DIR)
    return Disk(usage.free, usage.total)


def database() -> Database:
    with connection.cursor() as cursor:
        cursor.execute(_VERSION_AND_SIZE[connection.vendor])
        return Database(connection.display_name, *cursor.fetchone())


def broker() -> Broker:
    kind = "Redis or Valkey" if settings.REDIS_URL else "The embedded queue"
    try:
        with app.connection_for_write() as link:
            link.connect()
    except Exception as error:  # each transport has errors of its own
        return Broker(kind, str(error))
    return Broker(kind, "")
