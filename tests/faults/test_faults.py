"""Each fault strikes in the middle of a league, on both stacks, with the default lease."""

import signal
import time
from contextlib import contextmanager

import pytest

from tests import processes
from tests.needs import wait_for

pytestmark = pytest.mark.slow

OUTAGE_SECONDS = 3


@contextmanager
def stopped(workers):
    processes.signal_all(workers, signal.SIGSTOP)
    try:
        yield
    finally:
        processes.signal_all(workers, signal.SIGCONT)


def test_a_worker_is_killed(season):
    worker, match = season.fresh_match()
    with season.recovering("SIGKILL of a worker"):
        worker.kill()
    season.assert_unharmed()
    assert match in season.requeued()


def test_the_web_process_is_killed(season):
    season.fresh_match()
    with season.recovering("SIGKILL of the web process"):
        season.process("web").kill()
    season.assert_unharmed()


def test_the_scheduler_is_killed(season):
    scheduler = season.process("scheduler")
    season.fresh_match()
    with season.recovering("SIGKILL of the scheduler"):
        scheduler.kill()
    season.assert_unharmed()
    successor = season.process("scheduler")
    assert successor != scheduler
    wait_for(lambda: successor.pid in season.reported("scheduler"), "the new scheduler's heartbeat")


def test_everything_is_killed_at_once(season):
    _, match = season.fresh_match()
    with season.recovering("SIGKILL of everything, then a new start"):
        processes.signal_all(processes.family(season.site.process.pid), signal.SIGKILL)
        season.site.process.wait()
        season.site.launch("--workers", "2")
    season.assert_unharmed()
    assert match in season.requeued()


def test_the_zygote_is_killed(season):
    worker, match = season.fresh_match()
    with season.recovering("SIGKILL of the zygote"):
        (zygote,) = worker.children()
        zygote.kill()
    season.assert_unharmed()
    assert match in season.requeued()


def test_a_worker_stalls_past_its_lease(season):
    worker, match = season.fresh_match()
    with stopped([worker]), season.recovering("a worker stalls past its lease"):
        pass
    season.assert_unharmed()
    assert match in season.requeued()


def test_a_worker_stalls_while_it_holds_the_write_lock(season):
    season.fresh_match()
    worker = season.stack.stop_inside_a_write(season.workers())
    with stopped([worker]), season.recovering("a worker stalls inside a transaction"):
        pass
    season.assert_unharmed()


def test_the_broker_restarts_with_its_queue_lost(season):
    season.pause()
    with season.recovering("the broker restarts with its queue lost"), stopped(season.workers()):
        season.resume()
        wait_for(season.stack.messages, "messages to wait in the queue")
        with season.stack.broker_down():
            pass
    season.assert_unharmed()


def test_the_broker_is_down_at_the_start(season):
    season.pause()
    with season.recovering("the broker is down at the start"), season.stack.broker_down():
        season.site.stop()
        season.site.start("--workers", "2")
        season.resume()
        wait_for(lambda: len(season.workers()) == 2, "the workers to start")
        time.sleep(OUTAGE_SECONDS)
    season.assert_unharmed()


def test_the_database_restarts(season):
    season.fresh_match()
    with season.recovering("the database is away and comes back"), season.stack.database_down():
        time.sleep(OUTAGE_SECONDS)
    season.assert_unharmed()


def test_every_task_is_delivered_twice(season):
    season.pause()
    with season.recovering("tasks are delivered twice"), stopped(season.workers()):
        season.resume()
        wait_for(season.stack.messages, "messages to wait in the queue")
        season.stack.repeat_messages()
    season.assert_unharmed()
    assert len(season.viewer.of_type("match.started")) == len(season.matches())
