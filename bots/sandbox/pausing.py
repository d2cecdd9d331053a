"""Stops a bot the moment it answers, so that it cannot think on its opponent's time."""

import fcntl
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


def stop_on_write(read_end: int, pid: int) -> bool:
    """Have the kernel send SIGSTOP to `pid` whenever the pipe is written to, if it can.

    The bot then never returns from the write that carries its answer, and need not be woken
    once more to take a signal from the referee. The setting belongs to our end of the pipe.
    """
    if sys.platform != "linux":
        return False
    fcntl.fcntl(read_end, fcntl.F_SETOWN, pid)
    fcntl.fcntl(read_end, fcntl.F_SETSIG, signal.SIGSTOP)
    fcntl.fcntl(read_end, fcntl.F_SETFL, os.O_ASYNC)
    return True


@contextmanager
def without_preempting() -> Iterator[None]:
    """Keep this thread, when an answer wakes it, from overtaking the bot before it has stopped."""
    changed = False
    with suppress(AttributeError, OSError):  # Only speed depends on it.
        if os.sched_getscheduler(0) == os.SCHED_OTHER:
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            changed = True
    try:
        yield
    finally:
        if changed:
            os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
