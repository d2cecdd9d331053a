"""Real Celery workers, reached through a running site."""

from tests.league.site import RANDOM_BOT, unique
from tests.needs import wait_for

SLOW_BOT = RANDOM_BOT.replace("    return", "    sum(range(600_000))\n    return")


def test_an_upload_is_checked_on_a_worker_and_its_owner_sees_file_and_line(site):
    author = site.api("worker-tests")
    bot = author.upload(unique("typo"), RANDOM_BOT.replace("rng.choice", "rng.chose"))
    assert bot["status"] == "rejected"
    version = bot["latest_version"]
    assert (version["file"], version["line"]) == ("bot.py", 5)
    assert "chose" in version["problem"]


def test_a_long_match_shows_its_running_score_and_stops_when_cancelled(site):
    slow = site.admin.upload(unique("slow"), SLOW_BOT)["slug"]
    league = site.admin.start_league([slow, "random"], games=["sueca"], pairs=5000)
    path = f"matches/{site.admin.everything(f'matches/?league={league}')[0]['id']}/"

    running = wait_for(lambda: sum((match := site.admin.get(path))["wins"]) and match)
    assert running["status"] == "running"
    assert "seed" not in running
    site.admin.post(f"leagues/{league}/cancel/")

    assert site.admin.get(path)["status"] == "cancelled"
    wait_for(lambda: site.admin.get(path)["wins"] == [0, 0])


def test_a_new_bot_on_a_ladder_gets_its_first_rating(site):
    ladder = site.admin.start_league(["random", "greedy"], kind="ladder")
    author = site.api("worker-tests")
    slug = author.upload(unique("climber"))["slug"]
    author.post(f"leagues/{ladder}/entries/", bot=slug)

    def games_rated(game):
        rows = author.everything(f"leagues/{ladder}/standings/?game={game}")
        return sum(row["wins"] + row["draws"] + row["losses"] for row in rows if row["bot"] == slug)

    wait_for(lambda: games_rated("sueca") and games_rated("cuarenta"))
    assert site.admin.post(f"leagues/{ladder}/close/")["status"] == "finished"
