"""A game from another package gets a hook of its own and works in the sandbox."""

import pytest

from tests.bots.arena import RANDOM, answer

PACKAGE = {
    "long_sueca/__init__.py": """
import games
from games.sueca import Sueca

class LongSueca(Sueca):
    name = title = "long-sueca"

    def encode_view(self, state, seat):  # Larger than a pipe holds.
        return bytes(100_000) + Sueca.encode_view(state, seat)

    def decode_view(self, options, data):
        from long_sueca.late import PADDING  # Read from inside the sandbox.

        return Sueca.decode_view(options, data[PADDING:])

@games.hookimpl
def trunfo_games():
    return [LongSueca()]
""",
    "long_sueca/late.py": "PADDING = 100_000",
    "long_sueca-1.dist-info/METADATA": "Name: long-sueca\nVersion: 1",
    "long_sueca-1.dist-info/entry_points.txt": "[trunfo.games]\nlong = long_sueca",
    "beside.txt": "not part of the package",
}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    for name, text in PACKAGE.items():
        file = tmp_path / "site" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return tmp_path / "site"


def test_its_own_hook_is_found_and_played(installed, folder):
    (folder / "mine.py").write_text(RANDOM.replace("choose_move", "long_sueca_move"))
    assert answer("validate", "mine.py")["games"] == ["long-sueca"]
    result = answer("match", "long-sueca", "mine.py", "random", "--pairs", 1)
    assert (result["moves"], result["faults"]) == (80, [0, 0])


def test_the_folder_that_holds_its_package_stays_closed(installed, folder):
    (folder / "mine.py").write_text(f"open({str(installed / 'beside.txt')!r})\n{RANDOM}")
    assert "PermissionError" in answer("validate", "mine.py", status=1)["problem"]
