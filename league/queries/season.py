"""How a league's standings came about: who beat whom, and how the ratings moved."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import hypot
from statistics import fmean

from league.charts import Point
from league.models import Contest, League, Match, Pairing, RatingPoint


@dataclass(frozen=True)
class HeadToHead:
    wins: int
    draws: int
    losses: int

    @property
    def percent(self) -> float:
        return 100 * (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)


def latest_results(count: int, league: League | None = None) -> list[Match]:
    ended = Match.objects.filter(league=league) if league else Match.objects.all()
    # Naming finished_at in the filter steers SQLite to the index that is already in this order.
    newest = ended.finished().filter(finished_at__isnull=False).order_by("-finished_at")
    return list(newest.with_bots()[:count])


def head_to_head(
    contests: Sequence[Contest], versions: Sequence[int]
) -> dict[tuple[int, int], HeadToHead]:
    """What each of `versions` has scored against each other one that it has met."""
    totals: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    met = Pairing.objects.filter(contest__in=contests, first__in=versions, second__in=versions)
    columns = ("first", "second", "wins", "draws", "losses")
    for first, second, wins, draws, losses in met.values_list(*columns):
        totals[first, second].update(wins=wins, draws=draws, losses=losses)
        totals[second, first].update(wins=losses, draws=draws, losses=wins)
    return {players: HeadToHead(**total) for players, total in totals.items()}


def rating_histories(
    contests: Sequence[Contest], versions: Sequence[int]
) -> dict[int, list[Point]]:
    """Each version's mean rating over `contests`, by the number of matches played in them."""
    points = RatingPoint.objects.filter(
        standing__contest__in=contests, standing__version__in=versions
    )
    columns = ("standing__version", "standing__contest", "matches", "elo", "margin")
    played: dict[int, int] = {}
    latest: dict[int, dict[int, tuple[float, float]]] = defaultdict(dict)
    histories: dict[int, list[Point]] = defaultdict(list)
    for version, contest, matches, elo, margin in points.order_by("id").values_list(*columns):
        played[contest] = matches
        latest[version][contest] = elo, margin
        elos, margins = zip(*latest[version].values(), strict=True)
        point = Point(sum(played.values()), fmean(elos), hypot(*margins) / len(margins))
        histories[version].append(point)
    return histories
