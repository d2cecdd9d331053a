"""The page of a room or an exhibition, and its buttons. Moves travel on the room's socket."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from league.models import Person, Room
from league.queries.rooms import Table
from league.services import rooms, turns
from league.services.errors import Forbidden, Refused
from league.views.forms import option_label, pressed
from league.views.play.forms import JoinForm
from league.views.play.people import PRIVATE, for_anyone, table_or_404
from league.views.visitors import link_to_share

BUTTONS: dict[str, Callable[..., Room | None]] = {
    "resign": turns.resign,
    "rematch": rooms.ask_rematch,
    "call-off": rooms.call_off,
}


@require_http_methods(["GET", "HEAD", "POST"])
@for_anyone
def room(request: HttpRequest, person: Person, key: str) -> HttpResponse:
    table = table_or_404(key, exhibition=False)
    seat = table.seat_of(person)
    if table.room.status == Room.Status.CLOSED:
        return render(request, "play/closed.html", {"room": table.room}, status=410)
    if seat is None:
        return _invitation(request, person, table)
    if request.method == "POST":
        return _press(request, person, table.room)
    template = "play/lobby.html" if table.open_seats else "play/room.html"
    return render(request, template, {**_context(request, table), "frame": table.frame(seat)})


@require_http_methods(["GET", "HEAD", "POST"])
@for_anyone
def exhibition(request: HttpRequest, person: Person, key: str) -> HttpResponse:
    table = table_or_404(key, exhibition=True)
    if request.method == "POST":
        return _press(request, person, table.room)
    context = {"frame": table.frame(None), "may_stop": rooms.may_stop(person, table.room)}
    return render(request, "play/exhibition.html", {**_context(request, table), **context})


def _invitation(request: HttpRequest, person: Person, table: Table) -> HttpResponse:
    """Only a POST takes a seat, so a chat program that previews the link does not."""
    if not table.open_seats:
        raise PermissionDenied(PRIVATE)
    form = JoinForm.of(request)
    if form.is_valid():
        with form.catching_refusals():
            rooms.join(actor=person, room=table.room, **form.cleaned_data)
            return redirect(table.room)
    return form.page(request, "play/invitation.html", **_context(request, table))


def _press(request: HttpRequest, person: Person, room: Room) -> HttpResponse:
    # `seat` is the second half of a double tap on the invitation.
    button, _ = pressed(request, [*BUTTONS, "seat"])
    try:
        if button in BUTTONS and (rematch := BUTTONS[button](actor=person, room=room)):
            return redirect(rematch)
    except Forbidden:
        raise
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(room)
    return redirect("play" if button == "call-off" and not room.is_exhibition else room)


def _context(request: HttpRequest, table: Table) -> dict[str, object]:
    options = table.room.options
    return {
        "room": table.room,
        "table": table,
        "link": link_to_share(request, table.room.get_absolute_url()),
        "rules_page": f"rules-{table.room.game}" if table.rules.rules else "rules",
        "house_rules": [
            f"{spec.label}: {option_label(options[spec.name]).lower()}"
            for spec in table.rules.option_specs
            if options.get(spec.name, spec.default) != spec.default
        ],
    }
