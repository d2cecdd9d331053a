"""What a bot can import, and so which paths it must be able to read."""

import os
import random
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import (
    BuiltinImporter,
    FrozenImporter,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from games.registry import all_games

OUR_PACKAGES = ("bots", "games")
SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/null", "/dev/urandom")


class Libraries:
    """Made in the zygote, where it preloads the games. In a child it is the import finder.

    Packages are granted one by one, because the folder that holds them may be the checkout.
    """

    def __init__(self) -> None:
        before = set(sys.modules)
        self.games = all_games()
        from_games = {name.partition(".")[0] for name in set(sys.modules) - before}
        self._packages = {*OUR_PACKAGES, "msgspec", "pluggy"} | from_games - sys.stdlib_module_names
        self._numpy = find_spec("numpy")
        self._numpy_seed = 0
        self._standard = [
            str(Path(random.__file__).parent),
            *(entry for entry in sys.path if entry.endswith("lib-dynload")),
        ]

    def paths(self) -> list[str]:
        found = [*self._standard, *SYSTEM_FILES, *_shared_library_folders()]
        for name in self._packages:
            found += getattr(sys.modules.get(name), "__path__", ())
        if self._numpy and self._numpy.origin:
            numpy = Path(self._numpy.origin).parent
            found += [str(numpy), f"{numpy}.libs"]
        return [path for path in dict.fromkeys(found) if Path(path).exists()]

    def activate(self, folder: str, seed: int) -> None:
        """Limit imports to the bundle and the libraries, and make their randomness repeatable."""
        sys.path[:] = [folder, *self._standard]
        sys.meta_path[:] = [BuiltinImporter, FrozenImporter, self, PathFinder]
        sys.argv[:] = ["bot.py"]
        sys.dont_write_bytecode = True
        # A helper wins over a standard module of its name, as under `python bot.py`, even
        # where the zygote happens to have loaded that module.
        for entry in os.listdir(folder):  # noqa: PTH208
            name = entry.removesuffix(".py")
            if name != entry and name in sys.stdlib_module_names:
                sys.modules.pop(name, None)
        random.seed(seed)
        self._numpy_seed = seed % 2**32

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name == "numpy":
            return self._numpy
        if name == "numpy.random" and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _SeedingLoader(name, str(spec.origin), self._numpy_seed)
            return spec
        return None


class _SeedingLoader(SourceFileLoader):
    """Seeds numpy.random on import, so that only the bots that use NumPy pay for loading it."""

    def __init__(self, name: str, path: str, seed: int) -> None:
        super().__init__(name, path)
        self._seed = seed

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.seed(self._seed)


def _shared_library_folders() -> Iterator[str]:
    """Where this Python's C libraries are. Modules such as sqlite3 load theirs from there."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        folder, _, name = line.split(maxsplit=5)[-1].rpartition("/")
        if name.startswith("lib") and ".so" in name:
            yield folder
