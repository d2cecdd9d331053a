from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from league.models import League, User
from league.services import leagues
from league.views.console.league_form import LeagueForm
from league.views.visitors import for_admins


@for_admins
def new_league(request: HttpRequest, user: User) -> HttpResponse:
    form = LeagueForm.of(request, league=League())
    if form.is_valid():
        with form.catching_refusals():
            league = leagues.create_league(actor=user, **form.details())
            messages.success(request, "The draft is saved. Nothing plays until it starts.")
            return redirect("console-league", league.slug)
    return form.page(request, "console/league_form.html")


@for_admins
def edit_league(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    form = LeagueForm.of(request, league=league)
    if form.is_valid():
        with form.catching_refusals():
            leagues.update_league(actor=user, league=league, **form.details())
            messages.success(request, "The changes are saved.")
            return redirect("console-league", slug)
    return form.page(request, "console/league_form.html", league=league)
