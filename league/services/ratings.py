"""Keeping standings in step with results. Callers hold the league's lock."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise

import numpy as np
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from numpy.typing import NDArray

from league.maths.classic import classic_elo
from league.maths.fit import CENTRE, Fit, Results, fit
from league.models import Contest, Entry, League, Match, Pairing, RatingPoint, Standing
from league.models.matches import MatchQuerySet
from league.services import events
from league.services.locks import locked_league

# A larger field is refitted a few seconds behind its results, as a refit costs more than a match.
REFIT_AT_ONCE_UP_TO = 24
REFIT_EVERY = timedelta(seconds=3)
CHART_GROWTH = 1.04  # a chart gains a point each time the number of matches grows by this
FITTED_FIELDS = ("listed", "elo", "margin", "clear_of_next", "matches", "wins", "draws", "losses")
_RESULT = ("first_id", "second_id", "first_wins", "draws", "second_wins", "pair_counts")


def count_result(league: League, match: Match) -> None:
    (first, second), totals = _from_older_side(*(getattr(match, field) for field in _RESULT))
    key = {"contest_id": match.contest_id, "first_id": first, "second_id": second}
    if not Pairing.objects.filter(**key).update(**{f: F(f) + n for f, n in totals.items()}):
        Pairing.objects.create(**key, **totals)
    contest = league.contests.get(game=match.game)
    is_first_rating = match.priority == Match.Priority.PLACEMENT
    if is_first_rating or _is_cheap_to_refit(league, contest):
        refit(league, contest)
    elif not contest.stale:
        Contest.objects.filter(pk=contest.pk).update(stale=True)


def _is_cheap_to_refit(league: League, contest: Contest) -> bool:
    if league.rating == League.Rating.CLASSIC and contest.charted_matches > 1000:
        return False
    return contest.standings.count() <= REFIT_AT_ONCE_UP_TO


def refit_stale() -> None:
    due = Contest.objects.filter(stale=True, fitted_at__lt=timezone.now() - REFIT_EVERY)
    for league_id in set(due.values_list("league_id", flat=True)):
        with transaction.atomic():
            refit_league(locked_league(league_id))


def refit_league(league: League) -> None:
    for contest in league.contests.all():
        refit(league, contest)
    events.publish_league(league, "standings.changed", passing=True)


def rebuild(league: League) -> None:
    """Forget the running totals, and work everything out again from the finished matches."""
    for contest in league.contests.all():
        pairings: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for result in _finished(contest).values_list(*_RESULT).iterator():
            players, totals = _from_older_side(*result)
            pairings[players].update(totals)
        contest.pairings.all().delete()
        Pairing.objects.bulk_create(
            Pairing(contest=contest, first_id=first, second_id=second, **totals)
            for (first, second), totals in pairings.items()
        )
    league.contests.update(charted_matches=0)
    refit_league(league)


def pairing_table(
    contest: Contest, standings: Sequence[Standing]
) -> tuple[Results, NDArray[np.int64]]:
    """The contest's results, and each pairing's matches, wins, draws and losses.

    A player is a place in `standings`, which has all of the contest's, in order of version.
    """
    columns = ("first", "second", "matches", "wins", "draws", "losses", *Pairing.PAIR_COUNTS)
    rows = list(contest.pairings.order_by("first_id", "second_id").values_list(*columns))
    table = np.array(rows, dtype=np.int64).reshape(-1, len(columns))
    first, second = np.searchsorted([s.version_id for s in standings], table[:, :2]).T
    return Results(len(standings), first, second, table[:, 6:]), table[:, 2:6]


def refit(league: League, contest: Contest) -> None:
    standings = list(contest.standings.order_by("version_id"))
    results, counts = pairing_table(contest, standings)
    matches, wins, draws, losses = counts.T
    listed = _listed_versions(league)
    is_listed = [standing.version_id in listed for standing in standings]
    fitted = fit(results, np.array(is_listed, dtype=bool))

    values = {
        "elo": _classic(league, contest, standings) or fitted.elo.tolist(),
        "margin": fitted.margins.tolist(),
        "listed": is_listed,
    }
    for field, for_first, for_second in (
        ("matches", matches, matches),
        ("wins", wins, losses),
        ("draws", draws, draws),
        ("losses", losses, wins),
    ):
        values[field] = results.per_player(for_first, for_second).astype(int).tolist()
    for field, column in values.items():
        for standing, value in zip(standings, column, strict=True):
            setattr(standing, field, value)
    _mark_clear_gaps(standings, fitted)
    _save(standings)
    _chart(league, contest, standings, int(matches.sum()))
    contest.stale, contest.fitted_at = False, timezone.now()
    contest.save(update_fields=["stale", "fitted_at", "charted_matches"])


def _finished(contest: Contest) -> MatchQuerySet:
    return Match.objects.filter(contest=contest).finished()


def _from_older_side(
    first: int, second: int, wins: int, draws: int, losses: int, pair_counts: Sequence[int]
) -> tuple[tuple[int, int], dict[str, int]]:
    if first > second:
        first, second, wins, losses, pair_counts = second, first, losses, wins, pair_counts[::-1]
    totals = dict(zip(Pairing.PAIR_COUNTS, pair_counts, strict=True))
    return (first, second), {**totals, "matches": 1, "wins": wins, "draws": draws, "losses": losses}


def _listed_versions(league: League) -> set[int]:
    """A bot that leaves a round robin keeps its row; one that leaves a ladder gives it up."""
    entries = league.entries.exclude(status=Entry.Status.DISQUALIFIED)
    if league.is_ladder:
        entries = entries.filter(status=Entry.Status.ACTIVE)
    return set(entries.values_list("version_id", flat=True))


def _classic(league: League, contest: Contest, standings: list[Standing]) -> list[float] | None:
    if league.rating != League.Rating.CLASSIC:
        return None
    history = _finished(contest).order_by("number", "id").values_list(*_RESULT[:5])
    shares = (
        (first, second, (wins + draws / 2) / (wins + draws + losses))
        for first, second, wins, draws, losses in history
    )
    elo = classic_elo(shares, league.k_factor)
    return [elo.get(standing.version_id, CENTRE) for standing in standings]


def _mark_clear_gaps(standings: list[Standing], fitted: Fit) -> None:
    for standing in standings:
        standing.clear_of_next = False
    shown = [
        index for index, standing in enumerate(standings) if standing.listed and standing.games
    ]
    shown.sort(key=lambda index: -standings[index].elo)
    for above, below in pairwise(shown):
        lead = fitted.elo[above] - fitted.elo[below]
        standings[above].clear_of_next = bool(lead > fitted.margin_between(above, below))


def _save(standings: list[Standing]) -> None:
    """`bulk_update` builds a CASE for each field, and takes longer than the fit itself."""
    assignments = ", ".join(f"{field} = %s" for field in FITTED_FIELDS)
    rows = [[getattr(standing, f) for f in (*FITTED_FIELDS, "id")] for standing in standings]
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE {Standing._meta.db_table} SET {assignments} WHERE id = %s", rows
        )


def _chart(league: League, contest: Contest, standings: list[Standing], matches: int) -> None:
    rated = [standing for standing in standings if standing.listed and standing.games]
    points = RatingPoint.objects.filter(standing__contest=contest)
    is_final = league.status == League.Status.FINISHED
    if is_final or contest.charted_matches == 0:
        points.filter(matches__gte=matches).delete()  # a correction has made these untrue
    # A ladder has no end, so its chart also gains a point at a steady number of matches.
    due = min(contest.charted_matches * CHART_GROWTH, contest.charted_matches + 10 * len(rated))
    if is_final or matches > due:
        contest.charted_matches = matches
        RatingPoint.objects.bulk_create(
            RatingPoint(
                standing=standing, matches=matches, elo=standing.elo, margin=standing.margin
            )
            for standing in rated
        )
