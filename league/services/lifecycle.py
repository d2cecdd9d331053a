"""Starting, pausing and ending a league."""

from django.db import transaction
from django.utils import timezone

from league.models import Bot, Entry, League, Match, Standing, User
from league.services import audit, entries, events, ladder, ratings, wake
from league.services.errors import Refused
from league.services.inputs import clean_options
from league.services.locks import locked_league
from league.services.results import finish_if_played_out, mark_finished
from league.services.schedule import schedule_round_robin

Status = League.Status


@transaction.atomic
def start(*, actor: User | None, league: League) -> League:
    league = _begin(actor, league, "start", allowed=[Status.DRAFT])
    contests = list(league.contests.all())
    for contest in contests:
        clean_options(contest.game, contest.options)  # the game may have been uninstalled
    entered = list(league.entries.select_related("bot__current").order_by("id"))
    if len(entered) < 2 and not league.is_ladder:
        raise Refused(f"A round robin needs at least 2 entrants, and {league} has {len(entered)}.")
    versions = [entries.ready_version(entry.bot) for entry in entered]
    for entry, version in zip(entered, versions, strict=True):
        entry.version = version
    Entry.objects.bulk_update(entered, ["version"])
    Standing.objects.bulk_create(
        Standing(contest=contest, version=version)
        for contest in contests
        for version in versions
        if contest.game in version.games
    )
    league.started_at, league.start_problem = timezone.now(), ""
    for contest in contests:
        ratings.refit(league, contest)
    if league.is_ladder:
        ladder.top_up(league)
    else:
        schedule_round_robin(league, versions)
    wake.players()
    return _become(league, Status.RUNNING, "league.started")


@transaction.atomic
def pause(*, actor: User, league: League) -> League:
    """Matches that are being played still finish; no other starts."""
    league = _begin(actor, league, "pause", allowed=[Status.RUNNING])
    return _become(league, Status.PAUSED, "league.paused")


@transaction.atomic
def resume(*, actor: User, league: League) -> League:
    league = _begin(actor, league, "resume", allowed=[Status.PAUSED])
    wake.players()
    _become(league, Status.RUNNING, "league.resumed")
    finish_if_played_out(league)
    return league


@transaction.atomic
def cancel(*, actor: User, league: League) -> League:
    """Finished matches and their ratings stay; all others are dropped, even in mid-play."""
    league = _begin(actor, league, "cancel", allowed=[Status.DRAFT, Status.RUNNING, Status.PAUSED])
    _drop_pending(league, "The league was cancelled.")
    ratings.refit_league(league)
    league.ended_at = timezone.now()
    return _become(league, Status.CANCELLED, "league.cancelled")


@transaction.atomic
def close_ladder(*, actor: User, league: League) -> League:
    """End a ladder with today's standings as the final ones."""
    league = _begin(actor, league, "close", allowed=[Status.RUNNING, Status.PAUSED])
    if not league.is_ladder:
        raise Refused("A round robin finishes with its last match. Cancel it to stop it sooner.")
    _drop_pending(league, "The ladder was closed.")
    mark_finished(league)
    return league


@transaction.atomic
def reopen(*, actor: User, league: League) -> League:
    """Unfix the final standings, in the open, so that a result can be corrected."""
    league = _begin(actor, league, "reopen", allowed=[Status.FINISHED])
    league.ended_at = None
    _become(league, Status.PAUSED, "league.reopened")
    for entry in league.entries.filter(status=Entry.Status.ACTIVE, bot__status=Bot.Status.RETIRED):
        entries.leave(league, entry, reason=f"{entry.bot} was retired.")
    return league


def start_due_leagues() -> None:
    due = League.objects.filter(status=Status.DRAFT, starts_at__lte=timezone.now())
    for league in due.filter(start_problem=""):
        try:
            start(actor=None, league=league)
        except Refused as refusal:
            if due.filter(pk=league.pk).update(start_problem=refusal.message):
                audit.record(None, "could not start league", league, refusal.message)


def _begin(actor: User | None, league: League, verb: str, *, allowed: list[Status]) -> League:
    audit.require_admin(actor)
    league = locked_league(league.pk)
    if league.status not in allowed:
        raise Refused(f"Cannot {verb} {league}: its status is {league.status}.")
    audit.record(actor, f"{verb} league", league)
    return league


def _become(league: League, status: Status, event: str) -> League:
    league.status = status
    league.save()
    events.publish_league(league, event)
    return league


def _drop_pending(league: League, reason: str) -> None:
    pending = Match.objects.filter(league=league).pending()
    pending.update(status=Match.Status.CANCELLED, reason=reason, **Match.UNPLAYED)
