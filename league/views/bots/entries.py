"""Where authors enter their own bots in a league, and withdraw them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from league.models import Bot, League, User
from league.queries.bots import catalogue
from league.services import entries
from league.views.bots.finding import own_bot
from league.views.forms import pressed, reporting
from league.views.visitors import for_users


@for_users
def league_entries(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    if request.method == "POST":
        button, bot_slug = pressed(request, ("enter", "withdraw"))
        change_entry(request, user, league, own_bot(user, bot_slug), is_entering=button == "enter")
        return redirect("league-entries", slug)
    entered = {entry.bot_id: entry for entry in league.entries.filter(bot__owner=user)}
    games = entries.games_of(league)
    rows = [
        (bot, entered.get(bot.pk), bot.current and games & set(bot.current.games))
        for bot in catalogue().filter(owner=user)
        if bot.pk in entered or bot.status != Bot.Status.RETIRED
    ]
    return render(
        request, "bots/entries.html", {"league": league, "rows": rows, "now": timezone.now()}
    )


def change_entry(
    request: HttpRequest, user: User, league: League, bot: Bot, *, is_entering: bool
) -> None:
    with reporting(request, f"{bot} is {'entered in' if is_entering else 'out of'} {league}."):
        (entries.enter if is_entering else entries.withdraw)(actor=user, league=league, bot=bot)
