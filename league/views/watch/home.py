"""The front page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from games.registry import all_games
from league.live.log import latest_seq
from league.queries.season import latest_results
from league.queries.standings import featured_league
from league.views.watch.crowd import shared_by_viewers
from league.views.watch.tables import Table

RESULTS = 6
LEADERS = 8


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    context = {"last_event_seq": latest_seq(), "games": all_games().values(), **_news(request)}
    return render(request, "watch/home.html", context)


@require_safe
@shared_by_viewers
def live(request: HttpRequest) -> str:
    return render_to_string("watch/live/home.html", _news(request))


def _news(request: HttpRequest) -> dict[str, Any]:
    league = featured_league()
    return {
        "league": league,
        "lines": Table.asked_for(request, league).lines(0, LEADERS) if league else [],
        "results": latest_results(RESULTS),
    }
