"""Running one Celery worker."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from celery import signals
from celery.exceptions import SecurityWarning
from celery.worker.consumer import Consumer
from celery.worker.state import maybe_shutdown
from kombu import Connection

from league.config.celery import MATCH_QUEUE, TABLE_QUEUE, app
from league.models import Heartbeat
from league.services import heartbeats, wake
from league.work import runtime, tables

logger = logging.getLogger(__name__)

TABLE_THREADS = 24
MATCH_NICENESS = 5


class PromptConsumer(Consumer):
    """Celery's own pause between attempts to reach the broker grows to half a minute."""

    def ensure_connected(self, link: Connection) -> Connection:
        def complain(error: Exception, _: float) -> None:
            logger.error("The broker is unreachable (%s). Trying again every second.", error)

        return link.ensure_connection(
            complain, interval_start=1, interval_step=0, interval_max=1, callback=maybe_shutdown
        )


def run_match_worker() -> int:
    """One match at a time, on one core with its bots, and behind whatever people wait for."""
    os.nice(MATCH_NICENESS)
    with _announced(Heartbeat.Role.MATCHES):
        wake.players(1)
        return _consume(MATCH_QUEUE, pool="solo", concurrency=1)


def run_table_worker() -> int:
    """Short jobs that someone is waiting for: a bot's move at a table, an upload's check."""
    sweeping = runtime.repeating(tables.sittings.sweep, seconds=tables.SWEEP_SECONDS)
    with _announced(Heartbeat.Role.TABLES), closing(tables.sittings), sweeping:
        wake.checkers()
        wake.movers()
        return _consume(
            TABLE_QUEUE, pool="threads", concurrency=TABLE_THREADS, prefetch_multiplier=0
        )


@contextmanager
def _announced(role: str) -> Iterator[None]:
    def beat() -> None:
        confined, detail = runtime.confinement()
        heartbeats.beat(name=runtime.name(), role=role, confined=confined, detail=detail)

    if not (proof := runtime.confinement()).confined:
        logger.warning(proof.detail)
    beat()
    logger.info("Worker %s is ready for %s", runtime.name(), role)
    try:
        with runtime.repeating(beat, seconds=heartbeats.INTERVAL_SECONDS), runtime.sandbox():
            yield
    finally:
        with suppress(*runtime.DATABASE_DOWN):
            heartbeats.leave(name=runtime.name())


def _consume(queue: str, **options: object) -> int:
    # Any receiver of this signal keeps Celery from replacing Django's logging.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_shutting_down.connect(lambda **_: runtime.stopping.set(), weak=False)
    # Bots never run with this process's rights, so Celery's warning about root is beside the point.
    os.environ.setdefault("C_FORCE_ROOT", "true")
    warnings.filterwarnings("ignore", category=SecurityWarning)
    worker = app.Worker(
        hostname=f"{queue}@{runtime.name()}",
        queues=[queue],
        consumer_cls=PromptConsumer,
        quiet=True,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
        **options,
    )
    worker.start()
    return int(worker.exitcode or 0)
