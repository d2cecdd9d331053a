"""Celery's tasks. Each only says that there may be work, and the database says what it is."""

from django.db import close_old_connections

from league.config.celery import app
from league.work import checking, playing


class DatabaseTask(app.Task):  # type: ignore[name-defined]
    def after_return(self, *_: object) -> None:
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
