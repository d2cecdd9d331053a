"""An admin's corrections. After each, the ratings are rebuilt from the results that remain."""

from django.db import transaction
from django.db.models import Q

from league.models import Bot, Entry, League, Match, Standing, User
from league.services import audit, events, ratings, wake
from league.services.errors import Refused
from league.services.inputs import clean_line
from league.services.locks import locked_league
from league.services.results import finish_if_played_out
from league.services.schedule import new_match


@transaction.atomic
def void_match(*, actor: User, match: Match, reason: str = "") -> Match:
    """Its games can still be watched, but count for nothing."""
    league, match = _begin_on_match(actor, match)
    if match.status != Match.Status.FINISHED:
        raise Refused(f"Only a finished match can be voided, and this one is {match.status}.")
    reason = _clean_reason(reason)
    audit.record(actor, "void match", match, reason)
    _void(league, match, reason or "Voided by an admin.")
    return match


@transaction.atomic
def replay_match(*, actor: User, match: Match, reason: str = "") -> Match:
    """A new match in its place in the schedule. It has new deals, as the old seed is public."""
    league, match = _begin_on_match(actor, match)
    if match.status not in (Match.Status.FINISHED, Match.Status.VOID, Match.Status.FAILED):
        raise Refused(f"A match that is {match.status} cannot be replayed.")
    if league.matches.filter(number=match.number, id__gt=match.pk).exists():
        raise Refused("This match has been replayed already. Replay the newer one.")
    playing = league.entries.filter(status=Entry.Status.ACTIVE, version__in=match.versions)
    if playing.count() < 2:
        raise Refused("One of its two versions is no longer in the league.")
    kept = ("league", "contest", "game", "first", "second", "pairs", "number", "round")
    again = new_match(**{field: getattr(match, field) for field in kept})
    audit.record(actor, "replay match", match, _clean_reason(reason))
    wake.players(1)
    if match.status == Match.Status.FINISHED:
        _void(league, match, f"Replayed as match {again.pk}.")
    return again


@transaction.atomic
def disqualify(*, actor: User, league: League, bot: Bot, reason: str = "") -> Entry:
    league = _begin(actor, league.pk)
    entry = league.entries.filter(bot=bot).exclude(status=Entry.Status.DISQUALIFIED).first()
    if entry is None:
        raise Refused(f"{bot} is not in {league}.")
    entry.status, entry.reason = Entry.Status.DISQUALIFIED, _clean_reason(reason)
    entry.save()
    its_own = Match.objects.filter(league=league).of_bot(bot.pk)
    why = f"{bot} was disqualified."
    its_own.pending().update(status=Match.Status.CANCELLED, reason=why, **Match.UNPLAYED)
    its_own.finished().update(status=Match.Status.VOID, reason=why)
    audit.record(actor, "disqualify bot", entry, entry.reason)
    ratings.rebuild(league)
    events.publish_league(league, "entry.changed", bot=bot.slug, status=entry.status)
    finish_if_played_out(league)
    return entry


@transaction.atomic
def reinstate(*, actor: User, league: League, bot: Bot) -> None:
    """Let a bot that was set aside play its remaining matches."""
    league = _begin(actor, league.pk)
    standings = Standing.objects.filter(~Q(set_aside=""), contest__league=league, version__bot=bot)
    if not standings.update(set_aside="", failed_in_a_row=0):
        raise Refused(f"{bot} is not set aside in {league}.")
    audit.record(actor, "reinstate bot", f"{bot} in {league}")


def _begin(actor: User, league_id: int) -> League:
    audit.require_admin(actor)
    league = locked_league(league_id)
    if league.status == League.Status.FINISHED:
        raise Refused(f"The standings of {league} are final. Reopen it to correct them.")
    if not league.is_under_way:
        raise Refused(f"Nothing in {league} can be corrected: its status is {league.status}.")
    return league


def _begin_on_match(actor: User, match: Match) -> tuple[League, Match]:
    audit.require_admin(actor)
    if match.league_id is None:
        raise Refused("A challenge is unrated, so there is nothing to correct.")
    return _begin(actor, match.league_id), Match.objects.with_bots().get(pk=match.pk)


def _clean_reason(reason: str) -> str:
    return clean_line(reason, field="reason", longest=200)


def _void(league: League, match: Match, reason: str) -> None:
    match.status, match.reason = Match.Status.VOID, reason
    match.save(update_fields=["status", "reason"])
    ratings.rebuild(league)
    events.publish_match(match, "match.voided")
