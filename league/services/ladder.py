"""The open ladder: it has no schedule, and picks each match as it goes."""

from collections.abc import Iterable
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from league.maths.fit import fit
from league.maths.ladder import Matchmaker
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
    """Queue a first match for each newcomer, and a further one for each free worker."""
    standings = list(
        contest.standings.order_by("version_id").annotate(author=F("version__bot__owner"))
    )
    playing = {place: s for place, s in enumerate(standings) if s.listed and not s.set_aside}
    pending = Match.objects.filter(league=league, contest=contest).pending()
    pairings = list(pending.values_list("first", "second"))
    busy = {version for pairing in pairings for version in pairing}
    free = {place for place, standing in playing.items() if standing.version_id not in busy}
    newcomers = [place for place in sorted(free) if playing[place].matches == 0]
    room = max(heartbeats.match_workers(), 1) - len(pairings)
    if _is_resting(league, (standing.margin for standing in playing.values())):
        room = 0
    if len(playing) < 2 or (not newcomers and room <= 0):
        return
    fitted = fit(
        ratings.pairing_table(contest, standings)[0], np.isin(range(len(standings)), list(playing))
    )
    # The stored margins also carry the doubt about bots that are set aside, which never shrinks.
    if _is_resting(league, fitted.margins[list(playing)]):
        room = 0
    authors = {place: standing.author for place, standing in playing.items()}
    matchmaker = Matchmaker(fitted, authors, games=2 * league.pairs)

    def queue(pairing: tuple[int, int], pairs: int, priority: Match.Priority) -> None:
        free.difference_update(pairing)
        new_match(
            league=league,
            contest=contest,
            game=contest.game,
            first_id=playing[pairing[0]].version_id,
            second_id=playing[pairing[1]].version_id,
            pairs=pairs,
            number=next_number(league),
            priority=priority,
        )

    for newcomer in newcomers:
        if newcomer in free and (pairing := matchmaker.best([newcomer], playing)):
            queue(pairing, min(PLACEMENT_PAIRS, league.pairs), Match.Priority.PLACEMENT)
            wake.placers()
    while room > 0 and (pairing := matchmaker.best(free, free)):
        queue(pairing, league.pairs, Match.Priority.USUAL)
        wake.players(1)
        room -= 1


def _is_resting(league: League, margins: Iterable[float]) -> bool:
    settled = all(margin < SETTLED_MARGIN for margin in margins)
    return settled and timezone.now() - league.served_at < REST
