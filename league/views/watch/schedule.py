"""A league's schedule, a page at a time."""

from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from league.models import League, Match
from league.queries.progress import byes_by_round
from league.views.watch.crowd import shared_by_viewers

MATCHES_A_PAGE = 24


@require_safe
@shared_by_viewers
def live(request: HttpRequest, slug: str) -> str:
    league = get_object_or_404(League, slug=slug)
    context = {"league": league, **schedule_of(request, league)}
    return render_to_string("watch/live/schedule.html", context, request)


def schedule_of(request: HttpRequest, league: League, opening_at: int = 0) -> dict[str, Any]:
    """A round robin under way opens after `opening_at` matches. A ladder has its newest first."""
    order = "-number" if league.is_ladder else "number"
    # Paging through ids alone stays inside an index, however deep the page is.
    ids = league.matches.order_by(order).values_list("pk", flat=True)
    follows_play = league.is_under_way and not league.is_ladder
    current = opening_at // MATCHES_A_PAGE + 1 if follows_play else 1
    shown = Paginator(ids, MATCHES_A_PAGE).get_page(request.GET.get("page") or current)
    matches = list(Match.objects.with_bots().filter(pk__in=list(shown)).order_by(order, "pk"))
    numbers = {match.round for match in matches if match.round}
    sitting_out = byes_by_round(league, numbers) if numbers else {}
    rounds = [
        (number, list(fixtures), sitting_out.get(number, {}).items())
        for number, fixtures in groupby(matches, lambda match: match.round)
    ]
    return {"page_obj": shown, "rounds": rounds}
