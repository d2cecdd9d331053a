"""Sending a new bot or a new version. The bot's own page then follows the check."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bots.bundle import MAX_UPLOAD_BYTES
from league.models import Bot, User
from league.queries.sources import Source
from league.services import uploads
from league.views.bots.finding import own_bot
from league.views.forms import ServiceForm, asked_number
from league.views.visitors import for_users

EXAMPLE = """from bots import hookimpl

@hookimpl
def choose_move(view, rng):
    return rng.choice(view.legal_moves)"""


class VersionForm(ServiceForm):
    most_mib = MAX_UPLOAD_BYTES // 2**20

    file = forms.FileField(
        required=False,
        allow_empty_file=True,  # the service has better words for it
        widget=forms.FileInput({"data-most-bytes": MAX_UPLOAD_BYTES}),
    )
    code = forms.CharField(
        label="Or paste the code",
        required=False,
        strip=False,
        help_text="A file, if you choose one, is used instead.",
        widget=forms.Textarea(
            {
                "class": "code",
                "rows": 12,
                "placeholder": EXAMPLE,
                "spellcheck": "false",
                "autocapitalize": "none",
            }
        ),
    )
    note = forms.CharField(
        label="Note (optional)",
        required=False,
        max_length=200,
        help_text="What is new in this version. Everyone can read it.",
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if not (self.errors or data["file"] or data["code"].strip()):
            self.add_error("file", "Choose a file, or paste the code.")

    def upload(self) -> dict[str, Any]:
        sent = dict(self.cleaned_data)
        file, code = sent.pop("file"), sent.pop("code")
        if file:
            return {**sent, "filename": file.name, "data": file.read()}
        return {**sent, **uploads.pasted(code)}


class BotForm(VersionForm):
    name = forms.CharField(max_length=60, help_text="As it will stand on the leaderboard.")


@for_users
def upload_bot(request: HttpRequest, user: User) -> HttpResponse:
    form = BotForm.of(request)
    if form.is_valid():
        with form.catching_refusals():
            return redirect(uploads.create_bot(actor=user, **form.upload()).bot)
    return form.page(request, "bots/upload.html")


@for_users
def upload_version(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    bot = own_bot(user, slug)
    form = VersionForm.of(request, initial={"code": _code_of(bot, asked_number(request, "edit"))})
    if form.is_valid():
        with form.catching_refusals():
            uploads.add_version(actor=user, bot=bot, **form.upload())
            return redirect(bot)
    return form.page(request, "bots/upload.html", bot=bot)


def _code_of(bot: Bot, number: int) -> str:
    version = bot.versions.filter(number=number).first()
    return Source(version).editable_text() if version else ""
