import pytest

from bots.sandbox import Sandbox
from tests.bots.arena import Arena


@pytest.fixture(scope="session")
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def arena(sandbox, tmp_path):
    return Arena(sandbox, tmp_path / "cache")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working folder, as an author has."""
    folder = tmp_path / "work"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder
