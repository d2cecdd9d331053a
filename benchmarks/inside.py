"""The parts of benchmarks that run on a site's own database, through `trunfo shell`."""

import json
import random
import statistics
import time
import tracemalloc
from collections.abc import Callable
from itertools import combinations

from django.db import connection, transaction
from django.db.models import Sum
from django.test import Client
from django.test.utils import CaptureQueriesContext

from bots.referee import MatchResult
from league.live.log import latest_seq
from league.models import League, Pairing
from league.services import claims, events, lifecycle, ratings
from league.services.results import store_result
from tests.league import factories


def print_database_bytes() -> None:
    """Every table and index, as they lie on disk with nothing pruned or compacted."""
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    if connection.vendor == "postgresql":
        query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    with connection.cursor() as cursor:
        cursor.execute(query)
        print(cursor.fetchone()[0])


def print_league_work(slug: str) -> None:
    league = League.objects.get(slug=slug)
    work = league.matches.aggregate(moves=Sum("moves"), games=2 * Sum("pairs"))
    print(json.dumps(work | {"seconds": (league.ended_at - league.started_at).total_seconds()}))


@transaction.atomic
def publish_backlog(slug: str) -> None:
    league = League.objects.get(slug=slug)
    for _ in range(1000):
        events.publish_league(league, "backlog", padding="x" * 16_000)
    print(latest_seq())


def publish_steadily(slug: str, count: int, a_second: int) -> None:
    league, start = League.objects.get(slug=slug), time.monotonic()
    for number in range(count):
        time.sleep(max(start + number / a_second - time.monotonic(), 0))
        events.publish_league(league, "beat", number=number, padding="x" * 100)  # a result's size


def cost(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and peak megabytes from a rehearsal that is rolled back, as tracing is slow."""
    with transaction.atomic():
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        transaction.set_rollback(True)
    start = time.perf_counter()
    with transaction.atomic():
        job()
    return time.perf_counter() - start, peak


def fill_league(bots: int, matches: int) -> None:
    """Ten matches of each game are really played; the rest are stored with those results."""
    admin = factories.make_user("owner", admin=True)
    entrants = [factories.make_bot(admin, f"Bot {number}") for number in range(bots)]
    league = factories.make_league(entrants, start=False, pairs=50)
    scheduling = cost(lambda: lifecycle.start(actor=None, league=league))
    played: dict[str, list[MatchResult]] = {game: [] for game in factories.BOTH_GAMES}
    handling = []
    for _ in range(matches):
        start = time.perf_counter()
        match = claims.claim(worker="benchmark")
        if len(played[match.game]) < 10:
            played[match.game].append(factories.referee(match))
        store_result(match, random.choice(played[match.game]))
        handling.append(1000 * (time.perf_counter() - start))
    with transaction.atomic():
        ratings.refit_league(lifecycle.pause(actor=admin, league=league))

    slug, bot, first = league.slug, entrants[0].slug, league.matches.get(number=1).pk
    pages = ["", "leaderboard/", "leaderboard/?game=sueca"]
    details = [f"leagues/{slug}/", f"bots/{bot}/", f"matches/{first}/"]
    lists = [f"leagues/{slug}/standings/?game=sueca", f"matches/?league={slug}"]
    paths = [f"/{path}" for path in pages + details] + [
        f"/api/v1/{path}" for path in details + lists
    ]
    queries = {path: count_queries(path) for path in paths}
    figures = {"scheduled": league.matches.count(), "scheduling": scheduling, "queries": queries}
    print(json.dumps(figures | {"handling": statistics.mean(handling[100:])}))


def count_queries(path: str) -> int:
    with CaptureQueriesContext(connection) as queries:
        Client().get(path, headers={"host": "localhost"})
    return len(queries)


def time_full_refit() -> None:
    """As at the league's end, when every pairing has a result."""
    league = League.objects.get()
    totals = ("matches", "wins", "draws", "losses", *Pairing.PAIR_COUNTS)
    for contest in league.contests.all():
        known = list(contest.pairings.values(*totals))
        versions = sorted(contest.standings.values_list("version_id", flat=True))
        missing = (
            Pairing(contest=contest, first_id=first, second_id=second, **random.choice(known))
            for first, second in combinations(versions, 2)
        )
        Pairing.objects.bulk_create(missing, batch_size=2000, ignore_conflicts=True)
    print(json.dumps({"refitting": cost(lambda: ratings.refit_league(league))}))
