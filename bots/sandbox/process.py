"""One bot's process as the referee sees it: it runs only between a request and its answer."""

import os
import select
import signal
import time
from contextlib import suppress
from os import kill, read, write
from pathlib import Path
from typing import NoReturn

import msgspec

from bots import wire
from bots.limits import Limits
from bots.report import Forfeit
from bots.sandbox import meters
from bots.sandbox.owner import ZYGOTE_PATIENCE_SECONDS, Sandbox, SandboxError
from bots.sandbox.pausing import stop_on_write
from bots.wire import MAX_ANSWER_BYTES, decode_answer, pack_header

GLANCE_MS = 20
"""How often a silent bot is looked at."""
LONGEST_GLANCE_SECONDS = 0.1
"""Beyond this, the referee itself was stopped, which is not the bot's fault."""
WALL_FACTOR, WALL_GRACE_SECONDS = 2, 2.0
"""A bot that sleeps uses no CPU, so waiting has a limit too: twice the CPU time, plus a grace."""
MAX_THREADS = 32
THREAD_CHECK_SECONDS = 0.01
"""Starting threads takes CPU time, so they are counted each time this much has been used."""
PIPE_BYTES = 65536
UNREAD = "The bot answered without reading the request."
SIGCONT, SIGSTOP = int(signal.SIGCONT), int(signal.SIGSTOP)


class BotProcess:
    """Raises Forfeit for what the bot does wrong, and SandboxError for what is not its doing."""

    def __init__(self, sandbox: Sandbox, folder: Path, limits: Limits) -> None:
        child = sandbox.spawn(folder, limits.memory_mib)
        self._zygote, self.pid, self._requests, self._answers, self._output = child
        self.output = bytearray()
        """What the bot has printed since the caller last emptied this."""
        self.used = 0.0
        """CPU seconds up to its last answer."""
        self._output_limit = limits.log_kib << 10
        self._cpu_time = meters.cpu_clock(self.pid) or self._running_time
        self._granted_at = self._allowance = self._waited = 0.0
        self._count_threads_at = 0.0
        self._asked_at = time.monotonic()
        self._poller = select.poll()
        # In this order, a poll that finds an answer also finds what was printed before it.
        self._poller.register(self._answers, select.POLLIN)
        self._poller.register(self._output, select.POLLIN)
        self._just_an_answer = [(self._answers, select.POLLIN)]
        self._has_cpu_clock = self._cpu_time != self._running_time
        try:
            os.set_blocking(self._requests, False)
            self._await_confinement()
            self._kernel_stops_it = stop_on_write(self._answers, self.pid)
        except BaseException:
            self.close()
            raise

    def set_clock(self, seconds: float) -> None:
        """Give the bot this much CPU time from now on, in place of what it had left."""
        self._granted_at, self._allowance, self._waited = self.used, seconds, 0.0

    def ask(self, kind: int, seed: int, payload: bytes, increment: float) -> wire.Answer:
        """Add `increment` to the clock, and let the bot run until it answers this request."""
        self._allowance += increment
        deadline = self._granted_at + self._allowance
        unsent = pack_header(kind, len(payload), seed, deadline - self.used) + payload
        if not self._has_cpu_clock:
            self._asked_at = time.monotonic()
        try:
            unsent = unsent[write(self._requests, unsent) :]
            kill(self.pid, SIGCONT)
            if unsent or self._poller.poll(GLANCE_MS) != self._just_an_answer:
                self._wait(unsent, deadline)
                kill(self.pid, SIGSTOP)
            elif not self._kernel_stops_it:
                kill(self.pid, SIGSTOP)
            message = read(self._answers, MAX_ANSWER_BYTES)
            self.used = used = self._cpu_time()
        except BlockingIOError:  # Its pipe is full of earlier requests.
            raise Forfeit("crash", UNREAD) from None
        except OSError:
            self._explain_death()
        if used > deadline or used > self._count_threads_at:
            self._enforce_limits(used, deadline)
        try:
            if len(message) < MAX_ANSWER_BYTES:
                return decode_answer(message)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            pass
        raise Forfeit("crash", "The bot sent an unreadable message to the referee.")

    def always_signal(self) -> None:
        """From now on, follow each answer with a SIGSTOP of our own.

        A second thread can slip an answer into the pipe ahead of its request, and then no write
        stops the process. All that it uses is still charged.
        """
        self._kernel_stops_it = False

    def close(self) -> None:
        with suppress(SandboxError):  # A zygote that has ended took its children with it.
            self._zygote.order("end", self.pid)
        self._drain()
        for descriptor in (self._requests, self._answers, self._output):
            os.close(descriptor)

    def _await_confinement(self) -> None:
        """No line of the bot's runs before this greeting, so a failure up to here is ours."""
        ready = dict(self._poller.poll(ZYGOTE_PATIENCE_SECONDS * 1000))
        if self._answers not in ready or read(self._answers, 1) != wire.GREETING:
            self._drain()
            cause = self.output.decode(errors="replace").strip() or "it gave no sign of life"
            raise SandboxError(f"A bot's process could not be prepared: {cause}")

    def _wait(self, unsent: bytes, deadline: float) -> None:
        """Keep the pipes moving and the limits in force until an answer can be read."""
        queued = None
        while True:
            if unsent:
                with suppress(BlockingIOError):
                    unsent = unsent[write(self._requests, unsent) :]
            before = time.monotonic()
            ready = dict(self._poller.poll(1 if unsent else GLANCE_MS))
            waited = min(time.monotonic() - before, LONGEST_GLANCE_SECONDS)
            if self._output in ready:
                self._read_output()
            if self._answers in ready:
                if not ready[self._answers] & select.POLLIN:
                    raise BrokenPipeError
                if unsent:
                    raise Forfeit("crash", UNREAD)
                return
            # The stop for its last answer can, rarely, land after our SIGCONT.
            if not ready:
                kill(self.pid, SIGCONT)
            self._enforce_limits(self._cpu_time(), deadline)
            queued_before, queued = queued, meters.queued_seconds(self.pid)
            if queued_before is not None:
                self._waited += waited - (queued - queued_before)
            if self._waited > WALL_FACTOR * self._allowance + WALL_GRACE_SECONDS:
                raise Forfeit(
                    "timeout",
                    f"The bot slept or hung: it kept the referee waiting {self._waited:.1f} s.",
                )

    def _enforce_limits(self, used: float, deadline: float) -> None:
        if used > deadline:
            self.used = used
            raise Forfeit("timeout", f"The bot used up its {self._allowance:.2f} s of CPU time.")
        self._count_threads_at = used + THREAD_CHECK_SECONDS
        threads = meters.thread_count(self.pid)
        if threads > 1:
            self.always_signal()
        if threads > MAX_THREADS:
            raise Forfeit("crash", f"The bot ran more than {MAX_THREADS} threads at once.")

    def _running_time(self) -> float:
        """Stands in for the CPU clock on systems that keep it from us."""
        return self.used + time.monotonic() - self._asked_at

    def _read_output(self) -> None:
        if chunk := read(self._output, PIPE_BYTES):
            if len(self.output) <= self._output_limit:
                self.output += chunk
        else:
            self._poller.unregister(self._output)

    def _drain(self) -> None:
        if self._output in dict(self._poller.poll(0)):
            self._read_output()

    def _explain_death(self) -> NoReturn:
        # The pipes close a moment before the exit code is there.
        for pause in (0.001, 0.004, 0.02, 0.1, 0.4, 1.5, 0):
            if (code := self._zygote.order("examine", self.pid)) is not None:
                break
            time.sleep(pause)
        else:
            raise Forfeit("crash", "The bot closed its line to the referee.")
        if code >= 0:
            raise Forfeit("crash", f"The bot's process exited with status {code}.")
        if code == -signal.SIGKILL and not self._zygote.missing:
            # A confined bot can send no signal, so an operator or the kernel did.
            raise SandboxError("A bot's process was killed from outside.")
        raise Forfeit("crash", f"The bot's process died: {signal.strsignal(-code)}.")
