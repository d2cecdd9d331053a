"""The processes that a test's own site has started."""

from contextlib import suppress

import psutil

from tests.needs import wait_for


def family(pid):
    """A process and all that descend from it."""
    head = psutil.Process(pid)
    return [head, *head.children(recursive=True)]


def child(parent_pid, *arguments):
    """The child of `serve` whose command starts with these arguments, once it is there."""

    def find():
        for process in psutil.Process(parent_pid).children():
            with suppress(psutil.Error):
                if process.cmdline()[4:][: len(arguments)] == list(arguments):
                    return process
        return None

    return wait_for(find, f"a process for {arguments}")


def living(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    return list(filter(is_alive, processes))


def signal_all(processes, number):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def assert_all_end(processes):
    wait_for(lambda: not living(processes), f"the end of {processes}", seconds=30)
