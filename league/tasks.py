"""Celery's tasks. Each only says that there may be work, and the database says what it is."""

import logging

from django.db import close_old_connections

from league import outages
from league.config.celery import app
from league.work import checking, playing, tables

logger = logging.getLogger(__name__)


class DatabaseTask(app.Task):
    def __call__(self) -> None:
        """An outage needs a line, not a traceback: the scheduler calls again until it is over."""
        try:
            self.run()
        except Exception as error:
            if not outages.is_outage(error):
                raise
            logger.error("%s", outages.explain(error))
        finally:
            close_old_connections()


@app.task(base=DatabaseTask)
def play_matches() -> None:
    playing.play_queued()


@app.task(base=DatabaseTask)
def check_uploads() -> None:
    checking.check_waiting()


@app.task(base=DatabaseTask)
def place_newcomers() -> None:
    playing.play_placements()


@app.task(base=DatabaseTask)
def move_bots() -> None:
    tables.take_due_turns()
