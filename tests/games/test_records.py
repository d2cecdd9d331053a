"""Records and archives: as people save them, when tampered with, and as stored long ago."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from games import get_game
from games.archive import PlayedGame, pack, to_record, unpack
from games.conformance import play_through
from games.errors import RecordError
from games.records import read_records, replay, verify, verify_deals

FIXTURES = Path(__file__).parent / "fixtures"
STORED = list(read_records((FIXTURES / "playthroughs.jsonl").read_bytes()))
RECORD = replace(play_through(get_game("cuarenta"), {}, 1).record(), players=["caída", "b\u2028"])
LINE = RECORD.to_json().decode()


def edited(**fields):
    return json.dumps(json.loads(LINE) | fields)


@pytest.mark.parametrize(
    "data",
    [
        f"{LINE}\n{LINE}".encode(),
        f"\n{LINE}\r\n\r\n {LINE} \r\n\r\n".encode("utf-8-sig"),
        f"{LINE}\r{LINE}\r".encode(),
        f"{LINE}\n".encode("utf-8-sig") * 2,
        *(f"{LINE}\r\n{LINE}\r\n".encode(name) for name in ("utf-16", "utf-16-be", "utf-32")),
        (json.dumps(json.loads(LINE), indent=2) * 2).encode(),
        f"[{LINE},\n{LINE}]".encode(),
        (edited(format=1.0, winner=float(RECORD.winner)) * 2).encode(),
        (edited(venue={"room": 4}, seed=42, versions="v1") * 2).encode(),
    ],
    ids=lambda data: ascii(data[:8]),
)
def test_files_as_people_save_them(data):
    assert list(read_records(data)) == [RECORD, RECORD]


def test_missing_options_take_their_defaults():
    fields = json.loads(LINE)
    del fields["options"]
    for text in (json.dumps(fields), edited(options={"players": 2, "target": 40})):
        [record] = read_records(text.encode())
        assert replay(record)[-1].scores == tuple(RECORD.scores)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (LINE[:50], "not valid JSON"),
        ("hello", "not valid JSON at column 1"),
        ("7", "expected an object"),
        ('{"format": 1}', "missing required field `game`"),
        (edited(format=2), "reads format 1, not 2"),
        (edited(moves="5H"), r"\$.moves"),
        (edited(players=["\ud800", "b"]), "surrogate"),
        ("[" * 100_000, "not a game record"),
        ("9" * 100_000, "not a game record"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_an_unreadable_line_is_named(line, complaint):
    with pytest.raises(RecordError, match=f"^Line 3 .*{complaint}"):
        list(read_records(f"{LINE}\n\n{line}\n".encode()))


def test_an_unknown_encoding_is_named():
    with pytest.raises(RecordError, match="Line 2 is not utf-8"):
        list(read_records(b"\n" + '{"players": ["caída"]}'.encode("latin-1")))


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"scores": [0, 0]}, r"scores as \[0, 0\]"),
        ({"winner": 1 - RECORD.winner}, "winner as"),
        ({"winner": None}, "winner as None"),
        ({"moves": RECORD.moves[:-1]}, "not over"),
        ({"moves": [*RECORD.moves, "5H"]}, "over"),
        ({"moves": RECORD.moves[1:]}, "Move 1: .* not in the hand"),
        ({"moves": ["zz"]}, "Move 1: 'zz' is not a move"),
        ({"decks": RECORD.decks[:1]}, "needs deck 2"),
        ({"decks": RECORD.decks * 2}, "number of decks"),
        ({"decks": [RECORD.decks[0][1:]]}, "Deck 1 has 39 cards"),
        ({"decks": [["AS"] * 40]}, "Deck 1: AS appears twice"),
        ({"players": ["a"]}, "1 players for 2 seats"),
        ({"game": "poker"}, "no game 'poker'"),
        ({"options": {"target": 30}}, "target must be"),
        ({"ending": "bored"}, "ending 'bored'"),
        ({"ending": "crash"}, "played to its end"),
    ],
)
def test_a_tampered_record_fails_with_the_cause(fields, complaint):
    with pytest.raises(RecordError, match=complaint):
        verify(replace(RECORD, **fields))


@pytest.mark.parametrize(
    ("ending", "moves", "winners"),
    [
        ("illegal", 3, [0]),  # seat 1 is on turn
        ("timeout", 4, [1]),
        ("crash", 3, [0, 1, None]),
        ("resigned", 3, [0, 1, None]),
        ("timeout", 0, [0, 1, None]),
    ],
)
def test_who_can_have_won_a_forfeit(ending, moves, winners):
    record = replace(RECORD, ending=ending, moves=RECORD.moves[:moves], decks=RECORD.decks[:1])
    record.scores = list(replay(record)[-1].scores)

    def passes(winner):
        try:
            verify(replace(record, winner=winner))
        except RecordError:
            return False
        return True

    assert [winner for winner in (0, 1, None, 2) if passes(winner)] == winners


def test_a_match_is_mirrored_and_its_deals_check_against_the_seed():
    game = get_game("cuarenta")
    options, played = game.parse_options({"players": 4}), PlayedGame([], (0, 0), 0, "crash", 2)
    records = [
        to_record(played, game=game, options=options, names=("a", "b"), seed=b"s", index=index)
        for index in range(4)
    ]
    assert ["".join(record.players) for record in records] == ["abab", "baba"] * 2
    assert records[0].decks == records[1].decks != records[2].decks
    verify_deals(records[3:], b"s")
    verify_deals([replace(record, pair=None) for record in records], b"s")
    with pytest.raises(RecordError, match="Deck 1 of game 1"):
        verify_deals(records, b"another seed")
    records[2].decks[1].reverse()
    with pytest.raises(RecordError, match="Deck 2 of game 3"):
        verify_deals(records, b"s")


@pytest.mark.parametrize("record", STORED, ids=lambda record: record.game)
def test_stored_playthroughs_still_replay_on_the_decks_of_their_seed(record):
    verify(record)
    verify_deals([record], bytes.fromhex(record.seed))


def test_a_stored_archive_still_opens():
    games = unpack((FIXTURES / "playthroughs.archive").read_bytes())
    assert games == [
        PlayedGame(r.moves, tuple(r.scores), r.winner, r.ending, len(r.decks)) for r in STORED
    ]


@pytest.mark.parametrize(("name", "limit"), [("sueca", 100), ("cuarenta", 230)])
def test_an_archive_is_small(name, limit):
    games = [play_through(get_game(name), {}, seed).played() for seed in range(100)]
    blob = pack(games)
    assert unpack(blob) == games
    assert len(blob) < 100 * limit


def test_an_archive_keeps_more_kinds_of_capture_than_its_table_holds():
    laid = [rank + "H" for rank in "A234567JQK"]
    takes = [[card for at, card in enumerate(laid) if bits >> at & 1] for bits in range(1, 600)]
    games = [PlayedGame(laid + ["AC:" + ",".join(t) for t in takes], (0, 0), None, "played", 1)]
    assert unpack(pack(games)) == games


@pytest.mark.parametrize("blob", [b"", b"\x02abc", pack([])[:-3]])
def test_a_damaged_or_newer_archive_is_refused(blob):
    with pytest.raises(RecordError, match="archive"):
        unpack(blob)
