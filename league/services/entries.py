"""Entering a league and leaving it."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q

from league.models import Bot, Entry, League, Match, User, Version
from league.services import audit, events, ladder, ratings
from league.services.errors import Forbidden, Refused
from league.services.locks import locked_bot, locked_league
from league.services.results import finish_if_played_out

NOT_READY = {
    Bot.Status.CHECKING.value: "its upload is still being checked",
    Bot.Status.REJECTED.value: "its upload was rejected",
    Bot.Status.RETIRED.value: "it is retired",
}


def ready_version(bot: Bot) -> Version:
    if bot.status != Bot.Status.READY or bot.current is None:
        raise Refused(f"{bot} cannot play: {NOT_READY[bot.status]}.")
    return bot.current


def version_to_enter(league: League, bot: Bot, games: set[str]) -> Version:
    version = ready_version(bot)
    if not games & set(version.games):
        raise Refused(f"{bot} plays none of the games of {league}.")
    return version


def games_of(league: League) -> set[str]:
    return set(league.contests.values_list("game", flat=True))


def set_entrants(league: League, bots: Sequence[Bot]) -> None:
    """Make these the entrants of a draft."""
    games = games_of(league)
    wanted = {bot.pk: bot for bot in bots}
    for bot in wanted.values():
        version_to_enter(league, bot, games)
    league.entries.exclude(bot__in=wanted).delete()
    present = set(league.entries.values_list("bot_id", flat=True))
    Entry.objects.bulk_create(
        Entry(league=league, bot=bot) for key, bot in wanted.items() if key not in present
    )


@transaction.atomic
def enter(*, actor: User, league: League, bot: Bot) -> Entry:
    bot, league = locked_bot(bot.pk), locked_league(league.pk)
    if not league.takes_entrants:
        raise Refused(f"{league} is {league.status}, and takes no more entrants.")
    if not actor.is_staff:
        _check_own_entry(actor, league, bot)
    version = version_to_enter(league, bot, games_of(league))
    entry, is_new = Entry.objects.get_or_create(league=league, bot=bot)
    if entry.status == Entry.Status.DISQUALIFIED:
        raise Refused(f"{bot} was disqualified from {league}.")
    if not is_new and entry.status == Entry.Status.ACTIVE:
        raise Refused(f"{bot} is already in {league}.")
    entry.status, entry.reason = Entry.Status.ACTIVE, ""
    entry.save()
    if actor.is_staff:
        audit.record(actor, "enter bot", entry)
    if league.is_under_way:
        ladder.seat(league, entry, version)
    events.publish_league(league, "entry.changed", passing=True, bot=bot.slug, status=entry.status)
    return entry


@transaction.atomic
def withdraw(*, actor: User, league: League, bot: Bot) -> None:
    if not (actor.is_staff or bot.belongs_to(actor)):
        raise Forbidden(f"Only its owner or an admin can withdraw {bot}.")
    league = locked_league(league.pk)
    if league.ended_at:
        raise Refused(f"{league} is {league.status}, so its entrants are fixed.")
    entry = league.entries.filter(bot=bot, status=Entry.Status.ACTIVE).first()
    if entry is None:
        raise Refused(f"{bot} is not in {league}.")
    if actor.is_staff:
        audit.record(actor, "withdraw bot", entry)
    leave(league, entry, reason=f"{bot} was withdrawn.")


def leave(league: League, entry: Entry, *, reason: str) -> None:
    """Its played matches stay rated, its running one ends normally, and the rest are off."""
    if league.status == League.Status.DRAFT:
        entry.delete()
    elif league.is_under_way:
        entry.status, entry.reason = Entry.Status.WITHDRAWN, reason
        entry.save()
        its_own = Q(first=entry.version_id) | Q(second=entry.version_id)
        queued = league.matches.filter(its_own, status=Match.Status.QUEUED)
        queued.update(status=Match.Status.CANCELLED, reason=reason)
        ratings.refit_league(league)
        finish_if_played_out(league)
    events.publish_league(
        league, "entry.changed", passing=True, bot=entry.bot.slug, status=Entry.Status.WITHDRAWN
    )


def _check_own_entry(author: User, league: League, bot: Bot) -> None:
    if not bot.belongs_to(author):
        raise Forbidden(f"Only its owner or an admin can enter {bot}.")
    if not league.open_entry:
        raise Forbidden(f"Only an admin can enter bots in {league}.")
    if not league.is_open_to_authors:
        raise Refused(f"Entries to {league} are not open now.")
    others = league.entries.filter(bot__owner=author, status=Entry.Status.ACTIVE).exclude(bot=bot)
    if others.count() >= league.entries_per_author:
        raise Refused(
            f"{league} takes {league.entries_per_author} from each author. Withdraw a bot first."
        )
