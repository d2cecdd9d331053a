"""A room's ended games, in the site's replay player and as a download."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from bots.report import Output, Report
from league.models import Person, RoomGame
from league.queries.rooms import Table
from league.views.forms import asked_index, asked_number
from league.views.play.people import PRIVATE, for_anyone, table_or_404
from league.views.watch.films import Film
from league.views.watch.replay import reel_of


@require_safe
@for_anyone
def replay(request: HttpRequest, person: Person, key: str, number: int = 1) -> HttpResponse:
    table = _with_ended_game(person, key, number)
    game = table.ended_games[number - 1]
    names = [player.name for player in table.seated(game)]
    seat = asked_index(request, "seat")
    if seat not in range(len(names)):
        seat = None
    visible = None if seat is None else [seat]
    film = Film.of_record(table.record(game), game.index, names, table.forfeit(game), visible)
    context = {
        "room": table.room,
        "film": film,
        "seat": seat,
        "is_last": number == len(table.ended_games),
        "reels": [reel_of(film, _own_reports(person, table, game))],
        "replay": {
            "games": [film.for_browser()],
            "pov": (table.seat_of(person) or 0) if seat is None else seat,
            "start": asked_number(request, "move"),
        },
    }
    return render(request, "play/replay.html", context)


@require_safe
@for_anyone
def records(request: HttpRequest, person: Person, key: str) -> HttpResponse:
    table = _with_ended_game(person, key, 1)
    headers = {"Content-Disposition": content_disposition_header(True, table.file_name)}
    return HttpResponse(table.json_lines(), content_type="application/x-ndjson", headers=headers)


def _with_ended_game(person: Person, key: str, number: int) -> Table:
    table = table_or_404(key)
    if not table.admits(person):
        raise PermissionDenied(PRIVATE)
    if not 1 <= number <= len(table.ended_games):
        raise Http404
    return table


def _own_reports(person: Person, table: Table, game: RoomGame) -> list[tuple[str, Report]]:
    reports = []
    for seat, player in enumerate(table.seated(game)):
        if player.version and player.version.bot.belongs_to(person.user):
            rows = game.output.filter(seat=seat)
            output = [Output(game.index, row.turn, row.text) for row in rows]
            reports.append((player.name, Report(output=output)))
    return reports
