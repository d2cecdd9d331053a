"""Drafting a league."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import TypedDict, Unpack

import msgspec
from django.db import transaction

from bots.limits import Limits
from league.models import Bot, Entry, League, User
from league.services import audit, entries
from league.services.errors import Refused
from league.services.inputs import check_range, clean_line, clean_options, clean_text, free_slug
from league.services.locks import Lock, hold, locked_league

RANGES = {
    "cycles": (1, 1000),
    "pairs": (1, 5000),
    "k_factor": (1, 400),
    "entries_per_author": (1, 100),
}
LIMIT_RANGES = {
    "game_seconds": (0.01, 600),
    "move_seconds": (0, 60),
    "start_seconds": (0.1, 60),
    "memory_mib": (128, 16384),
    "log_kib": (0, 1024),
}
# What may still change once a league has started: nothing that bears on a result.
ALWAYS_EDITABLE = {
    "name",
    "description",
    "open_entry",
    "entries_per_author",
    "entries_open_at",
    "entries_close_at",
}


class Details(TypedDict, total=False):
    name: str
    description: str
    kind: str
    games: Sequence[str]
    options: Mapping[str, Mapping[str, object]]  # by game
    bots: Sequence[Bot]
    cycles: int
    pairs: int
    limits: Mapping[str, float]
    rating: str
    k_factor: float
    open_entry: bool
    entries_per_author: int
    entries_open_at: datetime | None
    entries_close_at: datetime | None
    starts_at: datetime | None


@transaction.atomic
def create_league(*, actor: User | None, **details: Unpack[Details]) -> League:
    audit.require_admin(actor)
    hold(Lock.CATALOGUE)
    league = League(open_entry=details.get("kind") == League.Kind.LADDER)
    league.slug = free_slug(details.get("name", ""), League.objects.all(), fallback="league")
    _apply(league, {"games": [], **details})
    audit.record(actor, "create league", league)
    return league


@transaction.atomic
def update_league(*, actor: User, league: League, **details: Unpack[Details]) -> League:
    audit.require_admin(actor)
    league = locked_league(league.pk)
    fixed = sorted(details.keys() - ALWAYS_EDITABLE)
    if fixed and league.status != League.Status.DRAFT:
        raise Refused(f"{league} has started, so these are fixed: {', '.join(fixed)}.")
    league.start_problem = ""
    _apply(league, details)
    audit.record(actor, "edit league", league, ", ".join(details))
    return league


@transaction.atomic
def copy_league(*, actor: User, league: League, name: str = "") -> League:
    """A draft with the same settings, and the entrants that can still play."""
    contests = list(league.contests.all())
    games = [contest.game for contest in contests]
    active = league.entries.filter(status=Entry.Status.ACTIVE, bot__status=Bot.Status.READY)
    bots = [entry.bot for entry in active.select_related("bot__current").order_by("id")]
    return create_league(
        actor=actor,
        name=name or f"{league.name[:66]} (next season)",
        description=league.description,
        kind=league.kind,
        games=games,
        options={contest.game: contest.options for contest in contests},
        bots=[bot for bot in bots if set(entries.ready_version(bot).games) & set(games)],
        cycles=league.cycles,
        pairs=league.pairs,
        limits=league.limits,
        rating=league.rating,
        k_factor=league.k_factor,
        open_entry=league.open_entry,
        entries_per_author=league.entries_per_author,
    )


@transaction.atomic
def delete_draft(*, actor: User, league: League) -> None:
    audit.require_admin(actor)
    league = locked_league(league.pk)
    if league.status != League.Status.DRAFT:
        raise Refused("Only a draft can be deleted. Cancel a league that has started.")
    audit.record(actor, "delete league", league)
    league.delete()


def _apply(league: League, details: Details) -> None:
    for field, value in details.items():
        if field not in ("games", "options", "bots"):
            setattr(league, field, value)
    _validate(league)
    league.save()
    if "games" in details or "options" in details:
        games = details.get("games", [contest.game for contest in league.contests.all()])
        _set_games(league, games, details.get("options", {}))
    if "bots" in details:
        entries.set_entrants(league, details["bots"])


def _validate(league: League) -> None:
    league.name = clean_line(league.name, field="name", longest=80, required=True)
    league.description = clean_text(league.description, field="description", longest=2000)
    for field, allowed in ("kind", League.Kind.values), ("rating", League.Rating.values):
        if getattr(league, field) not in allowed:
            raise Refused(f"The {field} must be {' or '.join(allowed)}.", field=field)
    for field, (least, most) in RANGES.items():
        check_range(getattr(league, field), field=field, least=least, most=most)
    league.limits = _clean_limits(league.limits)
    opens, closes, starts = league.entries_open_at, league.entries_close_at, league.starts_at
    if opens and closes and closes <= opens:
        raise Refused("Entries must close after they open.", field="entries_close_at")
    if closes and starts and starts < closes and not league.is_ladder:
        raise Refused("A round robin cannot start before its entries close.", field="starts_at")


def _clean_limits(limits: Mapping[str, float]) -> dict[str, float]:
    if unknown := sorted(limits.keys() - LIMIT_RANGES.keys()):
        known = ", ".join(LIMIT_RANGES)
        raise Refused(f"There is no limit {unknown[0]!r}. The limits are {known}.", field="limits")
    try:
        complete = msgspec.structs.asdict(msgspec.convert(dict(limits), Limits, strict=False))
    except (msgspec.ValidationError, ValueError) as error:
        raise Refused(f"A limit is wrong: {error}", field="limits") from error
    for field, (least, most) in LIMIT_RANGES.items():
        check_range(complete[field], field=field, least=least, most=most)
    return complete


def _set_games(
    league: League, games: Sequence[str], options: Mapping[str, Mapping[str, object]]
) -> None:
    if not games:
        raise Refused("A league needs at least one game.", field="games")
    if stray := sorted(options.keys() - set(games)):
        raise Refused(f"The league has options for {stray[0]!r}, but not that game.")
    before = {contest.game: contest.options for contest in league.contests.all()}
    league.contests.all().delete()
    for game in dict.fromkeys(games):
        chosen = clean_options(game, options.get(game, before.get(game, {})))
        league.contests.create(game=game, options=chosen)
