"""Asking for an unrated match."""

from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from league.models import Bot, User
from league.queries.bots import catalogue
from league.services import challenges
from league.views.forms import BotField, GameOptionsForm, asked
from league.views.visitors import for_users


class ChallengeForm(GameOptionsForm):
    pairs = forms.IntegerField(
        initial=challenges.DEFAULT_PAIRS,
        min_value=1,
        max_value=challenges.MOST_PAIRS,
        help_text="A pair is two games on the same deals, with the sides swapped.",
    )

    def __init__(self, *sent: Any, user: User, **options: Any) -> None:
        super().__init__(*sent, **options)
        own = Q(owner=user) | Q(owner=None) if user.is_staff else Q(owner=user)
        self.fields["bot"] = BotField(catalogue().filter(own), label="Your bot")
        self.fields["opponent"] = BotField(catalogue())
        games = self.game_choices()
        self.fields["game"] = forms.ChoiceField(
            choices=games, initial=games[0][0], widget=forms.RadioSelect
        )


@for_users
def new_challenge(request: HttpRequest, user: User) -> HttpResponse:
    ready = user.bots.filter(status=Bot.Status.READY).order_by("-current__created_at")
    latest = ready.values_list("slug", flat=True).first()
    initial = {
        "bot": asked(request, "bot") or latest,
        "opponent": asked(request, "opponent") or "greedy",
    }
    form = ChallengeForm.of(request, user=user, initial=initial)
    if form.is_valid():
        chosen = {field: form.cleaned_data[field] for field in ("bot", "opponent", "game", "pairs")}
        with form.catching_refusals():
            options = form.options_of(chosen["game"])
            return redirect(challenges.challenge(actor=user, options=options, **chosen))
    return form.page(
        request,
        "bots/challenge.html",
        has_bot=latest or user.is_staff,
        left=challenges.challenges_left(user),
    )
