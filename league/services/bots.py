"""A bot's life after its upload."""

from django.db import transaction

from league.models import Bot, Entry, League, Match, SiteSettings, User, Version
from league.models.leagues import game_title
from league.services import audit, entries, ladder
from league.services.errors import Forbidden, Refused
from league.services.inputs import clean_line, clean_text
from league.services.locks import Lock, hold, locked_bot, locked_league


def require_owner(actor: User, bot: Bot) -> None:
    if not bot.belongs_to(actor):
        raise Forbidden(f"Only the owner of {bot} can do that.")


def check_name(*, owner: User, name: str) -> None:
    if owner.bots.filter(name=name).exists():
        raise Refused(
            f"You already have a bot called {name}. Upload a new version of it, or pick another "
            "name.",
            field="name",
        )


def version_for(bot: Bot, game: str) -> Version:
    """The version that would play `game` now, or the reason why there is none."""
    version = entries.ready_version(bot)
    if game not in version.games:
        raise Refused(f"{bot} does not play {game_title(game)}.")
    return version


@transaction.atomic
def update_bot(
    *,
    actor: User,
    bot: Bot,
    name: str | None = None,
    description: str | None = None,
    plays_people: bool | None = None,
) -> Bot:
    """A new name keeps the slug, so links and records stay good."""
    require_owner(actor, bot)
    hold(Lock.CATALOGUE)
    bot = locked_bot(bot.pk)
    if name is not None:
        name = clean_line(name, field="name", longest=60, required=True)
        if name != bot.name:
            check_name(owner=actor, name=name)
        bot.name = name
    if description is not None:
        bot.description = clean_text(description, field="description", longest=1000)
    if plays_people is not None:
        bot.plays_people = plays_people
    bot.save()
    return bot


@transaction.atomic
def roll_back(*, actor: User, bot: Bot, number: int) -> Bot:
    """Make any version that passed its check the one that plays."""
    require_owner(actor, bot)
    bot = locked_bot(bot.pk)
    version = bot.versions.filter(number=number).first()
    if version is None:
        raise Refused(f"{bot} has no version {number}.")
    if version.status != Version.Status.READY:
        raise Refused(f"Version {number} is {version.status}; only a ready version can play.")
    make_current(bot, version)
    return bot


def make_current(bot: Bot, version: Version) -> None:
    """Round robins keep the version that they pinned; ladders follow at once."""
    bot.current = version
    if bot.status != Bot.Status.RETIRED:
        bot.status = Bot.Status.READY
    bot.save(update_fields=["current", "status"])
    for league, entry in _lock_open_entries(bot):
        if league.is_ladder and league.is_under_way:
            ladder.seat(league, entry, version)


@transaction.atomic
def retire(*, actor: User, bot: Bot) -> Bot:
    """What deleting a bot means: it plays no more, and all that it played stays."""
    if bot.is_house:
        raise Forbidden("A house bot cannot be retired.")
    if not actor.is_staff:
        require_owner(actor, bot)
    bot = locked_bot(bot.pk)
    bot.status = Bot.Status.RETIRED
    bot.save(update_fields=["status"])
    reason = f"{bot} was retired."
    open_entries = _lock_open_entries(bot)
    challenges = Match.objects.of_bot(bot.pk).filter(league=None, status=Match.Status.QUEUED)
    challenges.update(status=Match.Status.CANCELLED, reason=reason)
    for league, entry in open_entries:
        entries.leave(league, entry, reason=reason)
    if not bot.belongs_to(actor):
        audit.record(actor, "retire bot", bot)
    return bot


@transaction.atomic
def bring_back(*, actor: User, bot: Bot) -> Bot:
    require_owner(actor, bot)
    hold(Lock.CATALOGUE)
    bot = locked_bot(bot.pk)
    if bot.status != Bot.Status.RETIRED:
        raise Refused(f"{bot} is not retired.")
    check_bot_quota(actor)
    bot.status = working_status(bot)
    bot.save(update_fields=["status"])
    return bot


def working_status(bot: Bot) -> str:
    if bot.current_id:
        return Bot.Status.READY
    checking = bot.versions.filter(status=Version.Status.CHECKING).exists()
    return Bot.Status.CHECKING if checking else Bot.Status.REJECTED


def counted_bots(author: User) -> int:
    """A bot that has never passed its check takes no place."""
    return author.bots.filter(status__in=[Bot.Status.READY, Bot.Status.CHECKING]).count()


def check_bot_quota(author: User) -> None:
    most = SiteSettings.load().bots_per_author
    if not author.is_staff and counted_bots(author) >= most:
        raise Refused(f"An author can have {most} bots here. Retire one to make room.")


def _lock_open_entries(bot: Bot) -> list[tuple[League, Entry]]:
    """All at once and in order, before any event is published."""
    ended = [League.Status.FINISHED, League.Status.CANCELLED]
    active = bot.entries.filter(status=Entry.Status.ACTIVE).exclude(league__status__in=ended)
    leagues = [locked_league(key) for key in sorted(active.values_list("league_id", flat=True))]
    return [(league, entry) for league in leagues for entry in active.filter(league=league)]
