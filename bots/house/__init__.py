"""The bots that come with Trunfo. They are ordinary plugins, and run confined like any other."""

from functools import cache
from pathlib import Path

from bots.bundle import Bundle, read_path

HOUSE_BOTS = ("random", "greedy", "search")


@cache
def house_bundle(name: str) -> Bundle:
    if name not in HOUSE_BOTS:
        raise KeyError(name)
    folder = Path(__file__).with_name(f"{name}_bot")
    return read_path(folder if (folder / "bot.py").exists() else folder.with_suffix(".py"))
