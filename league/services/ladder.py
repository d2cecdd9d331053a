"""The open ladder: it has no schedule, and picks each match as it goes."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from league.maths.ladder import Rung, most_informative
from league.models import Contest, Entry, League, Match, Standing, Version
from league.services import heartbeats, ratings, wake
from league.services.locks import locked_league
from league.services.schedule import new_match, next_number

PLACEMENT_PAIRS = 2
# Once every rating is this sure, the ladder rests between matches instead of filling the disk.
SETTLED_MARGIN = 10
REST = timedelta(minutes=1)


def seat(league: League, entry: Entry, version: Version) -> None:
    """Give `version` its bot's row. The caller holds the league's lock."""
    outgoing = Q(first=entry.version_id) | Q(second=entry.version_id)
    if entry.version_id not in (None, version.pk):
        queued = league.matches.filter(outgoing, status=Match.Status.QUEUED)
        queued.update(status=Match.Status.CANCELLED, reason="Another version took its place.")
    entry.version = version
    entry.save(update_fields=["version"])
    for contest in league.contests.filter(game__in=version.games):
        Standing.objects.get_or_create(contest=contest, version=version)
    ratings.refit_league(league)
    if league.status == League.Status.RUNNING:
        top_up(league)


def top_up_all() -> None:
    running = League.objects.filter(kind=League.Kind.LADDER, status=League.Status.RUNNING)
    for league_id in running.values_list("pk", flat=True):
        with transaction.atomic():
            league = locked_league(league_id)
            if league.status == League.Status.RUNNING:
                top_up(league)


def top_up(league: League) -> None:
    for contest in league.contests.all():
        _top_up_contest(league, contest)


def _top_up_contest(league: League, contest: Contest) -> None:
    standings = contest.standings.filter(listed=True, set_aside="")
    rows = list(standings.values_list("version", "version__bot__owner", "elo", "margin", "matches"))
    rungs = [Rung(*row[:4]) for row in rows]
    pending = list(Match.objects.filter(league=league, contest=contest).pending())
    busy = {player for match in pending for player in (match.first_id, match.second_id)}
    newcomers = [player for player, *_, matches in rows if matches == 0 and player not in busy]
    room = 0 if _is_resting(league, rungs) else max(heartbeats.match_workers(), 1) - len(pending)
    if not newcomers and room <= 0:
        return
    totals = contest.pairings.values_list("first", "second", "matches")
    met = {(first, second): matches for first, second, matches in totals}

    def queue(among: list[Rung], pairs: int, including: int | None = None) -> bool:
        pairing = most_informative(among, met, 2 * pairs, including)
        if pairing:
            busy.update(pairing)
            new_match(
                league=league,
                contest=contest,
                game=contest.game,
                first_id=pairing[0],
                second_id=pairing[1],
                pairs=pairs,
                number=next_number(league),
                priority=Match.Priority.PLACEMENT if including else Match.Priority.USUAL,
            )
        return pairing is not None

    placement_pairs = min(PLACEMENT_PAIRS, league.pairs)
    for newcomer in newcomers:
        if newcomer not in busy and queue(rungs, placement_pairs, newcomer):
            wake.placers()
    for _ in range(room):
        if not queue([rung for rung in rungs if rung.player not in busy], league.pairs):
            break
        wake.players(1)


def _is_resting(league: League, rungs: list[Rung]) -> bool:
    settled = all(rung.margin < SETTLED_MARGIN for rung in rungs)
    return settled and timezone.now() - league.served_at < REST
