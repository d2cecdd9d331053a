"""Waking workers. The database holds the work, so a lost or repeated message harms nothing."""

import logging
from functools import partial

from django.db import transaction

from league.config.celery import MATCH_QUEUE, TABLE_QUEUE, app
from league.services import heartbeats

logger = logging.getLogger(__name__)


def send(task: str, queue: str, *, after: float = 0) -> None:
    """Queue a task of `league.tasks`, to run `after` seconds from the transaction's commit."""
    transaction.on_commit(partial(_send_now, task, queue, after))


def players(count: int | None = None) -> None:
    for _ in range(count or heartbeats.match_workers() or 1):
        send("play_matches", MATCH_QUEUE)


def checkers() -> None:
    send("check_uploads", TABLE_QUEUE)


def placers() -> None:
    send("place_newcomers", TABLE_QUEUE)


def movers(after: float = 0) -> None:
    send("move_bots", TABLE_QUEUE, after=after)


def _send_now(task: str, queue: str, after: float) -> None:
    try:
        app.send_task(f"league.tasks.{task}", queue=queue, countdown=after or None, retry=False)
    except Exception as error:  # each transport has errors of its own
        logger.warning("The broker is unreachable (%s). The scheduler will try again.", error)
