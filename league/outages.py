"""Failures of what the site stands on, told apart from its own bugs and put into words."""

import errno

from django.db import DatabaseError, InterfaceError, OperationalError

# SQLite reports a write that a quota or a file size limit cut short as an I/O error.
_FULL_SIGNS = ("disk is full", "No space left", "disk I/O error", "quota exceeded")
_DAMAGE_SIGNS = ("file is not a database", "disk image is malformed")


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return isinstance(error, OperationalError) and any(sign in str(error) for sign in _FULL_SIGNS)


def is_damaged_database(error: BaseException) -> bool:
    return isinstance(error, DatabaseError) and any(sign in str(error) for sign in _DAMAGE_SIGNS)


def is_outage(error: BaseException) -> bool:
    unreachable = isinstance(error, OperationalError | InterfaceError)
    return unreachable or is_disk_full(error) or is_damaged_database(error)


def explain(error: BaseException) -> str:
    """One line for the operator."""
    cause = " ".join(str(error).split())
    if is_disk_full(error):
        return f"The disk is full or refuses writes ({cause}). Free some space: nothing is damaged."
    if is_damaged_database(error):
        return explain_damage(cause)
    return f"The database failed: {cause}"


def explain_damage(cause: str) -> str:
    return f"The database is damaged ({cause}). Run `trunfo restore --force` with a backup."
