"""Running leagues: their controls, their progress and their entrants."""

from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.registry import all_games
from league.live.log import latest_seq
from league.models import Contest, Entry, League, Standing, User
from league.queries.bots import catalogue
from league.queries.corrections import unresolved_failures
from league.queries.progress import preview, progress
from league.queries.standings import featured_league
from league.services import corrections, leagues, lifecycle, site
from league.views.bots.entries import change_entry
from league.views.bots.finding import any_bot
from league.views.forms import option_label, page_of, pressed, reporting
from league.views.visitors import for_admins
from league.views.watch.leagues import roughly

STEPS = {
    "start": (lifecycle.start, "has started"),
    "pause": (lifecycle.pause, "is paused. Matches in play will finish"),
    "resume": (lifecycle.resume, "is resumed"),
    "cancel": (lifecycle.cancel, "is cancelled"),
    "close": (lifecycle.close_ladder, "is closed, and its standings are final"),
    "reopen": (lifecycle.reopen, "is reopened and paused. Resume it after your corrections"),
}


@require_safe
@for_admins
def overview(request: HttpRequest, user: User) -> HttpResponse:
    last_event_seq = latest_seq()
    entrants = Count("entries", filter=Q(entries__status=Entry.Status.ACTIVE))
    listed = League.objects.annotate(entrants=entrants).prefetch_related("contests")
    context = {
        "last_event_seq": last_event_seq,
        "page_obj": page_of(request, listed.order_by("-id"), 25),
        "featured": featured_league(),
        "failures": unresolved_failures().count(),
        "blocked": League.objects.filter(status=League.Status.DRAFT).exclude(start_problem=""),
    }
    return render(request, "console/overview.html", context)


@for_admins
def league_page(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    last_event_seq = latest_seq()
    league = get_object_or_404(League, slug=slug)
    if request.method == "POST":
        return _act(request, user, league)
    is_draft = league.status == League.Status.DRAFT
    context = {
        "last_event_seq": last_event_seq,
        "league": league,
        "games": [(contest.title, _options(contest)) for contest in league.contests.all()],
        "preview": _preview(league) if is_draft and not league.is_ladder else None,
        "progress": None if is_draft else progress(league),
        "failures": unresolved_failures().filter(league=league).count(),
        "is_featured": featured_league() == league,
        **_entrants(request, league),
    }
    return render(request, "console/league.html", context)


def _act(request: HttpRequest, user: User, league: League) -> HttpResponse:
    button, _ = pressed(request, (*STEPS, "feature", "copy", "delete"))
    if button in STEPS:
        step, outcome = STEPS[button]
        with reporting(request, f"{league} {outcome}."):
            step(actor=user, league=league)
    elif button == "feature":
        with reporting(request, f"The leaderboard now shows {league}."):
            site.update_site(actor=user, featured=league)
    elif button == "copy":
        with reporting(request, f"This draft is a copy of {league}."):
            copy = leagues.copy_league(actor=user, league=league)
            return redirect("console-league-edit", copy.slug)
    else:
        with reporting(request, f"The draft {league} is deleted."):
            leagues.delete_draft(actor=user, league=league)
            return redirect("console")
    return redirect("console-league", league.slug)


def _preview(league: League) -> dict[str, object]:
    plan = preview(league)
    return {**vars(plan), "likely": roughly(plan.likely), "longest": roughly(plan.longest)}


def _options(contest: Contest) -> list[tuple[str, str]]:
    game = all_games().get(contest.game)
    labels = {spec.name: spec.label for spec in game.option_specs} if game else {}
    return [(labels.get(name, name), option_label(v)) for name, v in contest.options.items()]


def _entrants(request: HttpRequest, league: League) -> dict[str, object]:
    aside = Standing.objects.filter(contest__league=league, listed=True).exclude(set_aside="")
    causes = dict(aside.values_list("version__bot", "set_aside"))
    entries = league.entries.select_related("bot__owner", "version")
    entries = entries.defer("version__log", "version__problem")
    # Those that need an admin's attention come first.
    page = page_of(
        request,
        entries.alias(is_aside=Q(bot__in=aside.values("version__bot"))).order_by(
            "-is_aside", Lower("bot__name"), "id"
        ),
    )
    inside = league.entries.exclude(status=Entry.Status.WITHDRAWN).values("bot")
    judged = league.entries.exclude(status=Entry.Status.DISQUALIFIED).values("bot")
    names = ("slug", "name", "owner__username")
    return {
        "page_obj": page,
        "entrants": [(entry, causes.get(entry.bot_id)) for entry in page],
        "outsiders": catalogue().filter(status="ready").exclude(pk__in=inside).values_list(*names),
        "insiders": catalogue().filter(pk__in=judged).values_list(*names),
    }


@require_POST
@for_admins
def change_entrant(request: HttpRequest, user: User, slug: str) -> HttpResponse:
    league = get_object_or_404(League, slug=slug)
    button, bot_slug = pressed(request, ("enter", "withdraw", "reinstate", "disqualify"))
    bot = any_bot(bot_slug)
    if button == "reinstate":
        with reporting(request, f"{bot} plays its remaining matches again."):
            corrections.reinstate(actor=user, league=league, bot=bot)
    elif button == "disqualify":
        reason = request.POST.get("reason", "")
        with reporting(request, f"{bot} is disqualified, and the ratings are rebuilt."):
            corrections.disqualify(actor=user, league=league, bot=bot, reason=reason)
    else:
        change_entry(request, user, league, bot, is_entering=button == "enter")
    return redirect("console-league", slug)
