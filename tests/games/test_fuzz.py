"""Our parsers answer any input with a result or their own error. Seeded and bounded."""

import json
import zlib
from contextlib import suppress
from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import DECK, NotationError, get_game
from games.archive import PlayedGame, pack, unpack
from games.conformance import play_through
from games.errors import RecordError
from games.records import read_records, verify

seeded = settings(derandomize=True, max_examples=150, deadline=None)
RUN = play_through(get_game("cuarenta"), {"target": 20}, 2)
LINE = RUN.record().to_json()

cards = st.sampled_from([str(card) for card in DECK])
captures = st.builds("{}:{}".format, cards, st.lists(cards, max_size=3).map(",".join))
notations = cards | captures | st.text("A57JKCDHS:, \n", max_size=9) | st.text(max_size=9)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | notations,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(notations, inner, max_size=2),
    max_leaves=5,
)


def mutations(data, count):
    rng = Random(0)
    for _ in range(count):
        at = rng.randrange(len(data))
        insert = rng.choice([b"", rng.randbytes(1), bytes([rng.choice(data)]), data[at - 5 : at]])
        yield data[:at] + insert + data[at + rng.choice([0, 1, 1, 5, len(data)]) :]


def read_and_verify(data):
    """Whether the data passes. Any exception but RecordError escapes, and fails the test."""
    with suppress(RecordError):
        for record in read_records(data):
            verify(record)
        return True
    return False


@seeded
@given(notations)
def test_notation_is_read_exactly_or_refused(text):
    for name in ("sueca", "cuarenta"):
        with suppress(NotationError):
            assert str(get_game(name).parse_move(text)) == text


@seeded
@given(st.sampled_from(["format", "game", "decks", "moves", "scores", "winner", "ending"]), values)
def test_a_record_passes_only_with_its_true_values(name, value):
    fields = json.loads(LINE)
    assert not read_and_verify(json.dumps(fields | {name: value}).encode()) or value == fields[name]


@pytest.mark.parametrize("count", [1000, pytest.param(30_000, marks=pytest.mark.slow)])
def test_damaged_records_are_mostly_refused_and_never_crash(count):
    assert sum(map(read_and_verify, mutations(LINE, count))) < count / 3


@seeded
@given(st.lists(st.lists(notations, max_size=12), max_size=3))
def test_an_archive_keeps_any_notation(moves):
    games = [PlayedGame(each, (-3, 500), None, "played", 1) for each in moves]
    assert unpack(pack(games)) == games


def test_a_damaged_archive_never_gives_other_games():
    games = [RUN.played()] * 2
    for blob in mutations(pack(games), 1500):
        with suppress(RecordError):
            assert unpack(blob) == games


@pytest.mark.parametrize("part", range(3))
def test_damage_beneath_the_checksums_is_refused_or_keeps_the_length(part):
    parts = msgspec.msgpack.decode(pack([RUN.played()])[1:])
    for damaged in mutations(zlib.decompress(parts[part]), 400):
        parts[part] = zlib.compress(damaged)
        with suppress(RecordError):
            [game] = unpack(b"\x01" + msgspec.msgpack.encode(parts))
            assert len(game.moves) == len(RUN.moves)
