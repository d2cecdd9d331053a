import hashlib

from games.records import read_records, verify_deals
from league.models import Match
from league.services import claims
from tests.league import factories

CRASHES = """from bots import hookimpl

@hookimpl
def choose_move(view):
    print("private marker")
    raise ValueError("private cause")
"""


def test_nothing_of_an_unfinished_match_gives_its_seed_away(running, as_admin):
    match = claims.claim(worker="test")
    route = f"matches/{match.pk}"
    shown = as_admin.get(f"{route}/")
    assert (shown["status"], "seed" in shown) == ("running", False)
    assert shown["commitment"] == hashlib.sha256(match.seed).hexdigest()
    assert as_admin.rows(f"{route}/games/") == []
    assert as_admin.download("leagues/winter/games.jsonl")[1] == b""
    refusals = [as_admin.get(f"{route}/{part}/", 409) for part in ("records", "games/1")]
    seen = [shown, refusals, as_admin.get("matches/"), as_admin.get("events/")]
    assert bytes(match.seed).hex() not in str(seen)


def test_a_played_match_shows_the_seed_that_dealt_it(running, guest):
    route = f"matches/{factories.play_next().pk}"
    match = guest.get(f"{route}/")
    records = list(read_records(guest.download(f"{route}/records/")[1]))
    verify_deals(records, bytes.fromhex(match["seed"]))
    assert match["elo_low"] < match["elo"] < match["elo_high"]
    games = guest.rows(f"{route}/games/")
    assert [sum(game["winner"] == bot for game in games) for bot in (0, 1)] == match["wins"]
    for game, record in zip(games, records, strict=True):
        assert dict(zip(match["bots"], game["scores"], strict=True)) == dict(
            zip(record.players, record.scores, strict=True)
        )
    for number in (0, 5):
        guest.get(f"{route}/games/{number}/", 404)


def test_a_challenge_is_played_and_its_log_reaches_only_its_owner(
    bots, author, as_author, as_rival, as_admin, guest
):
    factories.make_bot(author, "crasher", CRASHES)
    terms = {"bot": "crasher", "opponent": "beta", "game": "cuarenta", "pairs": 1}
    as_rival.post("challenges/", terms, 403)
    match = as_author.post("challenges/", terms | {"options": {"players": 4}}, 201)
    assert (match["status"], match["league"], match["options"]["players"]) == ("queued", None, 4)
    factories.play_all()
    (match,) = as_author.rows("challenges/")
    assert (match["bots"], match["wins"], match["faults"]) == (["crasher", "beta"], [0, 2], [2, 0])
    assert as_rival.rows("challenges/") == []

    route = f"matches/{match['id']}"
    (log,) = as_author.rows(f"{route}/logs/")
    assert "private marker" in log["log"]
    assert "private cause" in log["faults"][0]["detail"]
    assert as_rival.rows(f"{route}/logs/", "bot") == ["beta"]
    as_admin.get(f"{route}/logs/", 403)
    public = [as_rival.get(f"{route}/logs/"), guest.get(f"{route}/"), guest.get("events/")]
    assert "private" not in str([*public, guest.download(f"{route}/records/")[1]])


def test_a_bot_that_cannot_play_is_not_challenged(bots, rival, as_author):
    factories.make_bot(rival, "broken", problem="no")
    terms = {"bot": "alpha", "opponent": "broken", "game": "sueca"}
    assert "rejected" in as_author.post("challenges/", terms, 400)["detail"]
    assert not Match.objects.exists()


def test_an_admin_voids_and_replays(running, as_admin):
    route = f"matches/{factories.play_next().pk}"
    voided = as_admin.post(f"{route}/void/", {"reason": "Wrong limits"})
    assert (voided["status"], voided["reason"]) == ("void", "Wrong limits")
    assert as_admin.rows("leagues/winter/standings/", "games") == [0, 0, 0]
    again = as_admin.post(f"{route}/replay/", status=201)
    assert (again["status"], again["bots"]) == ("queued", voided["bots"])
    assert again["commitment"] != voided["commitment"]


def test_filters(running, bots, as_author):
    factories.make_league(bots[:2], name="Spring", games=["sueca"])
    as_author.post("challenges/", {"bot": "alpha", "opponent": "gamma", "game": "sueca"}, 201)
    factories.play_next()
    expected = {
        "": 8,
        "league=winter": 6,
        "league=nowhere": 0,
        "league=winter&game=sueca": 3,
        "league=winter&round=2": 2,
        f"round={10**30}": 0,
        "bot=gamma": 5,
        "bot=alpha&opponent=beta": 3,
        "challenge=true": 1,
        "status=queued": 7,
        "finished_after=2020-01-01T00:00:00Z": 1,
    }
    assert {query: len(as_author.rows(f"matches/?{query}")) for query in expected} == expected
