"""The routes that scripts rely on, against a real server."""

import csv
import io
import json

import pytest
import requests

from games.records import read_records, verify
from tests.league.site import RANDOM_BOT, unique

MIB = 1024 * 1024


@pytest.fixture(scope="module")
def league(site):
    bot = site.api("writer").upload(unique("bot"))
    slug = site.admin.start_league([bot["slug"], "random", "greedy"])
    return site.admin.wait(f"leagues/{slug}/", "finished")


def test_a_league_is_played_rated_and_recorded(site, league):
    guest = site.api()
    matches = guest.everything(f"matches/?league={league['slug']}&page_size=4")
    assert [match["status"] for match in matches] == ["finished"] * 6
    table = guest.get(f"leagues/{league['slug']}/standings/?game=sueca")["results"]
    assert sorted(row["bot"] for row in table) == sorted(league["bots"])
    assert all(row["wins"] + row["draws"] + row["losses"] == 8 for row in table)

    match = matches[0]
    records = list(read_records(guest.request("GET", f"matches/{match['id']}/records/").content))
    for record in records:
        verify(record)
    winners = [record.players[record.winner] for record in records if record.winner is not None]
    assert [winners.count(bot) for bot in match["bots"]] == match["wins"]


@pytest.mark.parametrize("accept", ["*/*", "text/csv", "application/x-ndjson", "text/html"])
def test_exports_are_streamed_whatever_is_accepted(site, league, accept):
    address, headers = f"{site.url}/api/v1/leagues/{league['slug']}", {"Accept": accept}
    games = requests.get(f"{address}/games.jsonl", headers=headers, timeout=60)
    table = requests.get(f"{address}/standings.csv", headers=headers, timeout=60)
    assert len([json.loads(line) for line in games.iter_lines()]) == 24
    assert len(list(csv.DictReader(io.StringIO(table.text)))) == 3
    assert games.headers["Transfer-Encoding"] == table.headers["Transfer-Encoding"] == "chunked"
    assert "synchronous iterator" not in site.log


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        (b"", 400, "empty"),
        (b"PK\x03\x04 and no more", 400, "zip"),
        (RANDOM_BOT.encode() + b"#" * 10 * MIB, 413, "10 MiB"),
        (b"#" * 30 * MIB, 413, "10 MiB"),
    ],
    ids=["empty", "damaged", "just over", "far over"],
)
def test_an_upload_is_refused_with_its_cause(site, content, status, cause):
    api, name = site.api("writer"), unique("bot")
    answer = api.request("POST", "bots/", data={"name": name}, files={"file": ("a.py", content)})
    assert answer.status_code == status
    assert cause in answer.json()["detail"]
    assert api.get(f"bots/?name={name}")["results"] == []
