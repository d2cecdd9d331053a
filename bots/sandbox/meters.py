"""What the kernel says about a bot's process. The bot has no say in these numbers."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path


def cpu_clock(pid: int) -> Callable[[], float] | None:
    """Reads the CPU seconds of all the process's threads. None where the system cannot."""
    if sys.platform != "linux":
        return None
    return partial(time.clock_gettime, ~pid << 3 | 2)  # What clock_getcpuclockid(3) computes.


def queued_seconds(pid: int) -> float:
    """How long the process has stood ready to run while others had its core."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_bytes().split()[1]) / 1e9
    except OSError:
        return 0.0


def thread_count(pid: int) -> int:
    try:
        return Path(f"/proc/{pid}/task").stat().st_nlink - 2
    except OSError:
        return 1
