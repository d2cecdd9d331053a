"""Strict readers for the environment: a wrong value stops the start and names its variable."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

SQLITE_FILE = "trunfo.sqlite3"


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def _choice(name: str, default: str, allowed: tuple[str, ...]) -> str:
    value = text(name, default).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def flag(name: str) -> bool:
    yes, no = ("true", "yes", "1"), ("false", "no", "0")
    return _choice(name, "false", yes + no) in yes


def log_level() -> str:
    return _choice("TRUNFO_LOG_LEVEL", "info", ("debug", "info", "warning", "error")).upper()


def number(name: str, *, default: int, least: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def url(name: str, *, schemes: tuple[str, ...]) -> str:
    value = text(name)
    if value and not value.startswith(tuple(f"{scheme}://" for scheme in schemes)):
        # The value may hold a password, so it is not repeated.
        raise ImproperlyConfigured(f"{name} must start with {':// or '.join(schemes)}://.")
    return value


def allowed_hosts(site_url: str) -> list[str]:
    listed = [host.strip() for host in text("TRUNFO_HOSTS").split(",")]
    hosts = ["localhost", "127.0.0.1", "[::1]", urlsplit(site_url).hostname, *listed]
    return [host for host in hosts if host]


def data_folder() -> Path:
    folder = Path(text("TRUNFO_DATA", "trunfo-data")).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be made: {error.strerror}. "
            "Set TRUNFO_DATA to a folder that you can write to."
        ) from error
    return folder


def generated_secret(folder: Path) -> str:
    path = folder / "secret-key"
    try:
        if not path.exists():
            _write_secret(path)
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"The secret key {path} is unusable: {error}") from error


def _write_secret(path: Path) -> None:
    """Link a finished draft into place, so that processes starting together agree on one key."""
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        os.link(draft, path)
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)


def database(folder: Path, *, pooled: bool, stall_seconds: int) -> dict[str, Any]:
    address = url("DATABASE_URL", schemes=("postgres", "postgresql", "sqlite"))
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / SQLITE_FILE}
    if address:
        config = environ.Env.db_url_config(address)
    options = config.setdefault("OPTIONS", {})
    config["CONN_HEALTH_CHECKS"] = True
    if "sqlite" in config["ENGINE"]:
        # A deferred transaction that later writes fails at once instead of waiting its turn.
        options.update(transaction_mode="IMMEDIATE", timeout=30)
        options["init_command"] = "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL"
        return config
    options.setdefault("connect_timeout", 5)
    # A process that stalls inside a transaction must not hold its locks past a lease.
    options.setdefault("options", f"-c idle_in_transaction_session_timeout={stall_seconds}s")
    if pooled:
        options["pool"] = {"min_size": 2, "max_size": 16, "timeout": 10, "reconnect_timeout": 5}
    return config


def mail_server() -> dict[str, Any]:
    address = url("EMAIL_URL", schemes=("smtp", "smtp+tls", "smtp+ssl"))
    return environ.Env.email_url_config(address) if address else {}
