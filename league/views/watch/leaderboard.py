"""The leaderboard: standings, crosstable and the season's chart."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from league.charts import LINE_STYLES, Series, line_chart
from league.live.log import latest_seq
from league.models import League
from league.queries.season import HeadToHead, head_to_head, rating_histories
from league.queries.standings import Row, featured_league
from league.views.forms import asked_index
from league.views.watch.crowd import shared_by_viewers
from league.views.watch.parameters import chosen_league
from league.views.watch.tables import Table

ROWS_A_PAGE = 50
CROSSTABLE_SIZE = 16
MOST_BANDS = 4  # more intervals than this hide the lines
LEAGUES_IN_SWITCH = 50


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    started = League.objects.exclude(started_at=None).order_by("-started_at")
    context = {
        "last_event_seq": latest_seq(),
        "leagues": list(started.only("name", "slug")[:LEAGUES_IN_SWITCH]),
        **_board(request),
    }
    return render(request, "watch/leaderboard.html", context)


@require_safe
@shared_by_viewers
def live(request: HttpRequest) -> str:
    return render_to_string("watch/live/leaderboard.html", _board(request), request)


def _board(request: HttpRequest) -> dict[str, Any]:
    league = chosen_league(request) or featured_league()
    if league is None:
        return {}
    table = Table.asked_for(request, league)
    sought = request.GET.get("find", "").strip()
    found = _find(table.rows, sought)
    pages = Paginator(table.rows, ROWS_A_PAGE)
    shown = pages.get_page(request.GET.get("page") or (found or 0) // ROWS_A_PAGE + 1)
    start = (shown.number - 1) * ROWS_A_PAGE

    # A large field is compared a few neighbours at a time.
    rated = [row for row in table.rows if row.games]
    first = asked_index(request, "from")
    if first is None:
        first = start if found is None else found - LINE_STYLES // 2
    first = max(0, min(first, len(rated) - CROSSTABLE_SIZE))
    neighbours = rated[first : first + CROSSTABLE_SIZE]
    return {
        "league": league,
        "table": table,
        "page_obj": shown,
        "lines": table.lines(start, start + ROWS_A_PAGE),
        "is_large": len(table.rows) > CROSSTABLE_SIZE,
        "sought": sought,
        "found": None if found is None else table.rows[found],
        "crosstable": _crosstable(table, neighbours),
        "higher": max(0, first - CROSSTABLE_SIZE // 2) if first else None,
        "lower": first + CROSSTABLE_SIZE // 2 if first + CROSSTABLE_SIZE < len(rated) else None,
        "chart": _season_chart(table, neighbours[:LINE_STYLES]),
    }


def _find(rows: list[Row], text: str) -> int | None:
    """The place of the bot with this name or author, or else of the first whose name holds it."""
    if not text:
        return None
    text = text.casefold()
    names = [(row.bot.name.casefold(), str(row.bot.owner or "").casefold()) for row in rows]
    exact = [place for place, both in enumerate(names) if text in both]
    partial = [place for place, (name, _) in enumerate(names) if text in name]
    return next(iter(exact + partial), None)


def _crosstable(table: Table, rows: list[Row]) -> list[tuple[Row, list[SafeString]]]:
    results = head_to_head(table.counted, [row.version_id for row in rows])
    return [
        (row, [_cell(results.get((row.version_id, other.version_id))) for other in rows])
        for row in rows
    ]


def _cell(result: HeadToHead | None) -> SafeString:
    """Built here because a template takes several times as long over 256 cells."""
    if result is None:
        return SafeString("<td></td>")
    shade = round((result.percent - 50) / 15)
    return format_html(
        '<td class="shade{}" title="{} won, {} drawn, {} lost">{}</td>',
        shade,
        result.wins,
        result.draws,
        result.losses,
        round(result.percent),
    )


def _season_chart(table: Table, rows: list[Row]) -> SafeString:
    histories = rating_histories(table.counted, [row.version_id for row in rows])
    series = [
        Series(row.bot.name, histories[row.version_id], row.bot.get_absolute_url()) for row in rows
    ]
    title = "Elo over the season. The table of standings gives the latest figures."
    return line_chart(series, title=title, x_title="Matches played", bands=len(rows) <= MOST_BANDS)
