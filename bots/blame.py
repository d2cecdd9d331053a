"""Turns an exception inside a bot into a cause with the author's own file and line."""

import sys
import traceback
from pathlib import Path

from bots import wire

LIBRARIES = "the standard library, numpy, bots and games"
MAX_FRAMES = 30


class BotError(Exception):
    """The bot is put together wrongly. The message says what to change."""

    def __init__(self, message: str, file: str = "", line: int | None = None) -> None:
        super().__init__(message)
        self.file, self.line = file, line


def explain(error: BaseException, folder: str) -> tuple[wire.Failure, str]:
    """The failure to report, and a traceback without our frames or the bundle's location."""
    prefix = folder + "/"
    if isinstance(error, BotError):
        detail, file, line, trace = str(error), error.file, error.line, ""
    else:
        summary = traceback.TracebackException.from_exception(error, limit=-MAX_FRAMES)
        frames = [frame for frame in summary.stack if not frame.filename.startswith("<frozen")]
        own = [frame for frame in frames if frame.filename.startswith(prefix)]
        summary.stack[:] = frames[frames.index(own[0]) :] if own else []
        file, line = (own[-1].filename, own[-1].lineno) if own else ("", None)
        if isinstance(error, SyntaxError) and str(error.filename).startswith(prefix):
            file, line = str(error.filename), error.lineno
        detail, trace = _describe(error, summary, folder), "".join(summary.format())
    file = wire.clip(file.removeprefix(prefix), 200) if file.startswith(prefix) else ""
    detail = wire.clip(detail.replace(prefix, ""))
    failure = wire.Failure("crash", detail, file, line if file else None)
    return failure, trace.replace(prefix, "") or f"{failure.detail}\n"


def _describe(error: BaseException, summary: traceback.TracebackException, folder: str) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    if isinstance(error, MemoryError):
        return "MemoryError: the bot went past its memory limit."
    if isinstance(error, SystemExit):
        return f"The bot exited ({error.code!r}). A hook must return, and the file must import."
    text = next(summary.format_exception_only()).strip()
    if isinstance(error, ModuleNotFoundError) and error.name and "." not in error.name:
        if error.name in sys.stdlib_module_names:
            return f"{text}. This build of Python lacks that part of the standard library."
        return (
            f"{text}. A bot can import {LIBRARIES}. If {error.name} is a module of your own, "
            "put it beside bot.py and send the folder or a zip of it."
        )
    if isinstance(error, PermissionError):
        return f"{text}. A bot can read its own files, but has no other file, network or process."
    if isinstance(error, FileNotFoundError) and Path.cwd() == Path(folder):
        return f"{text}. Put data files beside bot.py and send the folder or a zip of it."
    return text
