"""One match: its score, its games and the proof of its deals."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from bots.stats import elo_lead
from games.archive import PlayedGame
from league.live.log import latest_seq
from league.models import Match
from league.queries.records import played_games
from league.views.watch.films import forfeit_of, position_of
from league.views.watch.leagues import changed_options

PAIRS_A_PAGE = 50


class GameLine(NamedTuple):
    """A game with the match's first bot named first, whichever side it had."""

    number: int
    scores: tuple[int, int]
    winner: int | None
    forfeit: str


def find_match(pk: int) -> Match:
    return get_object_or_404(Match.objects.with_bots().select_related("contest"), pk=pk)


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    last_event_seq = latest_seq()
    match = find_match(pk)
    context = {
        "last_event_seq": last_event_seq,
        "match": match,
        "house_rules": changed_options(match.game, match.options),
        "is_pending": match.status in (Match.Status.QUEUED, Match.Status.RUNNING),
        "has_log": any(version.bot.belongs_to(request.user) for version in match.versions),
    }
    if match.was_played:
        context |= _result(request, match, played_games(match))
    return render(request, "watch/match.html", context)


def _result(request: HttpRequest, match: Match, games: Sequence[PlayedGame]) -> dict[str, Any]:
    lines = [_line(match, index, played) for index, played in enumerate(games)]
    pairs = list(enumerate(zip(lines[::2], lines[1::2], strict=True), start=1))
    forfeits = [line for line in lines if line.forfeit]
    first_game = {line.forfeit: line.number for line in reversed(forfeits)}
    counts = Counter(line.forfeit for line in forfeits)
    return {
        "page_obj": Paginator(pairs, PAIRS_A_PAGE).get_page(request.GET.get("page")),
        "forfeits": [(what, count, first_game[what]) for what, count in counts.items()],
        "lead": elo_lead(tuple(match.pair_counts or ())),
    }


def _line(match: Match, index: int, played: PlayedGame) -> GameLine:
    first_side = position_of(0, index)
    return GameLine(
        number=index + 1,
        scores=(played.scores[first_side], played.scores[1 - first_side]),
        winner=None if played.winner is None else position_of(played.winner, index),
        forfeit=forfeit_of(match, index, played),
    )
