"""Finds the bot among the files that came with it."""

import re
from pathlib import PurePosixPath

from bots.bundle import rules
from bots.bundle.contents import ENTRY, Bundle
from bots.bundle.rules import BundleError
from bots.bundle.source import clean_source

_MARKS_A_HOOK = re.compile(rb"@[ \t]{0,9}(?:bots\.)?hookimpl")
_TEST_FOLDERS = {"test", "tests"}
_NEVER_THE_BOT = {"conftest.py", "setup.py"}


def arrange(files: dict[str, bytes], entry_name: str | None = None) -> Bundle:
    """Keep the entry's folder, with the entry at bot.py and all source as plain UTF-8."""
    sources = {path: clean_source(data) for path, data in files.items() if _is_source(path)}
    entry = _find_entry(sources)
    entry_name = rules.shown(entry_name or entry.name)
    if not sources[str(entry)].strip():
        raise BundleError(f"{entry_name} is empty. Save the bot's code in it and send it again.")
    if b"\0" in sources[str(entry)]:
        raise BundleError(f"{entry_name} is not text. Send Python source (.py) or a zip.")
    kept = {
        ENTRY if path == entry else str(path.relative_to(entry.parent)): data
        for name, data in (files | sources).items()
        if (path := PurePosixPath(name)).is_relative_to(entry.parent)
    }
    folders = {str(folder) for path in kept for folder in PurePosixPath(path).parents}
    if clashes := sorted(folders & kept.keys()):
        raise BundleError(f"{rules.shown(clashes[0])} is both a file and a folder. Rename one.")
    rules.check_totals(len(kept), sum(map(len, kept.values())))
    return Bundle(kept, entry_name)


def _is_source(path: str) -> bool:
    return path.lower().endswith(".py")


def _is_test(path: PurePosixPath) -> bool:
    named_so = path.stem.startswith("test_") or path.stem.endswith("_test")
    return named_so or path.name in _NEVER_THE_BOT or bool(_TEST_FOLDERS & set(path.parts[:-1]))


def _find_entry(sources: dict[str, bytes]) -> PurePosixPath:
    """The outermost bot.py; or else the one file that has hooks; or else the only file."""
    if not sources:
        raise BundleError("There is no Python file in it. A bot needs a bot.py.")
    paths = sorted(map(PurePosixPath, sources))
    paths = [path for path in paths if not _is_test(path)] or paths
    if named := [path for path in paths if path.name.lower() == ENTRY]:
        depth = min(len(path.parts) for path in named)
        candidates = [path for path in named if len(path.parts) == depth]
    else:
        candidates = [path for path in paths if _MARKS_A_HOOK.search(sources[str(path)])] or paths
    if len(candidates) > 1:
        names = ", ".join(rules.shown(str(path)) for path in candidates[:10])
        more = f" and {len(candidates) - 10} more" if len(candidates) > 10 else ""
        raise BundleError(
            f"Several files could be the bot: {names}{more}. "
            "Send one bot, and call its main file bot.py."
        )
    return candidates[0]
