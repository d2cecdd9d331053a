"""The list of bots, a bot's page, and what its owner can change there."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from league.live.log import latest_seq
from league.models import User, Version
from league.queries.bots import catalogue
from league.queries.sources import Source
from league.services import bots
from league.views.bots.finding import any_bot, own_bot
from league.views.bots.highlighting import excerpt
from league.views.bots.record import record_of
from league.views.forms import ServiceForm, asked, page_of, pressed, reporting, whole_number
from league.views.visitors import for_users

VERSIONS_SHOWN = 6
NEW_FOR = timedelta(minutes=10)


class SettingsForm(ServiceForm):
    name = forms.CharField(max_length=60, help_text="Its address stays the same.")
    description = forms.CharField(
        required=False, max_length=1000, widget=forms.Textarea({"rows": 4})
    )
    plays_people = forms.BooleanField(label="People may play against it", required=False)


@require_safe
def bot_list(request: HttpRequest) -> HttpResponse:
    search = asked(request, "q")
    page = page_of(request, catalogue(search))
    return render(request, "bots/list.html", {"search": search, "page_obj": page})


@require_safe
def bot_detail(request: HttpRequest, slug: str) -> HttpResponse:
    last_event_seq = latest_seq()
    bot = any_bot(slug)
    is_owner = bot.belongs_to(request.user)
    versions = bot.versions.defer("log", "problem").order_by("-number")
    context: dict[str, Any] = {
        "last_event_seq": last_event_seq,
        "bot": bot,
        "is_owner": is_owner,
        "versions": versions if "all-versions" in request.GET else versions[:VERSIONS_SHOWN],
    }
    if is_owner:
        context |= _latest_check(bot.versions.latest("number"))
    # Following a check asks often, and needs none of the results.
    if "versions-only" not in request.GET:
        context |= record_of(request, bot, is_owner=is_owner)
    return render(request, "bots/detail.html", context)


def _latest_check(version: Version) -> dict[str, object]:
    if version.status != Version.Status.REJECTED:
        return {"latest": version, "is_new": timezone.now() - version.created_at < NEW_FOR}
    source = Source(version)
    path = source.path_of(version.file)
    text = source.file(path).text if path else None
    return {
        "latest": version,
        "faulty_path": path,
        "excerpt": excerpt(path, text, version.line) if text and version.line else "",
        "is_editable": bool(source.editable_text()),
    }


@for_users
def bot_settings(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    bot = own_bot(user, slug)
    initial = {field: getattr(bot, field) for field in SettingsForm.base_fields}
    form = SettingsForm.of(request, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            bots.update_bot(actor=user, bot=bot, **form.cleaned_data)
            messages.success(request, "The settings are saved.")
            return redirect(bot)
    return form.page(request, "bots/settings.html", bot=bot)


@require_POST
@for_users
def change_bot(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    bot = any_bot(slug) if user.is_staff else own_bot(user, slug)
    button, value = pressed(request, ("use", "retire", "bring-back"))
    if button == "use":
        number = whole_number(value)
        with reporting(request, f"Version {number} now plays for {bot}."):
            bots.roll_back(actor=user, bot=bot, number=number)
    elif button == "retire":
        with reporting(request, f"{bot} is retired. Its matches and ratings stay."):
            bots.retire(actor=user, bot=bot)
    else:
        with reporting(request, f"{bot} is back. Enter it again in the leagues it should play."):
            bots.bring_back(actor=user, bot=bot)
    return redirect(bot)
