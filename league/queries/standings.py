"""The tables of a league."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from league.models import Bot, League, SiteSettings, Standing
from league.models.ratings import Rated


@dataclass(frozen=True)
class Row(Rated):
    """`rank` is None for a bot without a game yet, or in the overall table without every game."""

    rank: int | None
    bot: Bot
    version: int
    version_id: int
    elo: float
    margin: float
    wins: int
    draws: int
    losses: int
    clear_of_next: bool
    set_aside: bool
    by_game: dict[str, float]


def featured_league() -> League | None:
    """The one that an admin chose, or else the one started last."""
    started = League.objects.exclude(started_at=None).order_by("-started_at")
    chosen = SiteSettings.objects.exclude(featured=None).values("featured")
    return (
        started.filter(pk__in=chosen).first()
        or started.exclude(status=League.Status.CANCELLED).first()
        or started.first()
    )


def standings(league: League, game: str | None = None) -> list[Row]:
    """One game's table, or the overall one: the mean of a bot's ratings in the league's games."""
    listed = Standing.objects.filter(contest__league=league, listed=True)
    if game:
        listed = listed.filter(contest__game=game)
    by_version: dict[int, list[_Part]] = defaultdict(list)
    for part in map(_Part._make, listed.values_list(*_PART_COLUMNS)):
        by_version[part.version_id].append(part)
    bot_ids = [parts[0].bot_id for parts in by_version.values()]
    named = Bot.objects.select_related("owner").in_bulk(bot_ids)

    # A game that has no results yet ranks nobody, and so holds nobody back.
    games = {part.game for parts in by_version.values() for part in parts if part.games}
    bots = [_Combined(named[parts[0].bot_id], parts, games) for parts in by_version.values()]
    bots.sort(key=lambda each: (not each.ranked, -each.elo, each.bot.slug))
    below = [*bots[1:], None] if bots else []
    return [
        bot.row(rank, next_bot)
        for rank, (bot, next_bot) in enumerate(zip(bots, below, strict=True), start=1)
    ]


class _Part(NamedTuple):
    """A standing as plain values: models would take most of a page's time with 200 bots."""

    game: str
    bot_id: int
    number: int
    version_id: int
    elo: float
    margin: float
    wins: int
    draws: int
    losses: int
    clear_of_next: bool
    set_aside: str

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses


_PART_COLUMNS = ("contest__game", "version__bot", "version__number", *_Part._fields[3:])


class _Combined:
    def __init__(self, bot: Bot, parts: list[_Part], games: set[str]) -> None:
        self.bot = bot
        rated = [part for part in parts if part.games]
        self.parts = rated or parts
        self.ranked = bool(rated) and len(rated) == len(games)
        self.alone = len(games) == 1
        self.elo = sum(part.elo for part in self.parts) / len(self.parts)
        self.margin = math.hypot(*(part.margin for part in self.parts)) / len(self.parts)

    def is_clear_of(self, below: "_Combined | None") -> bool:
        if below is None or not below.ranked:
            return False
        if self.alone:
            return self.parts[0].clear_of_next
        return self.elo - below.elo > math.hypot(self.margin, below.margin)

    def row(self, rank: int, below: "_Combined | None") -> Row:
        return Row(
            rank=rank if self.ranked else None,
            bot=self.bot,
            version=self.parts[0].number,
            version_id=self.parts[0].version_id,
            elo=self.elo,
            margin=self.margin,
            wins=sum(part.wins for part in self.parts),
            draws=sum(part.draws for part in self.parts),
            losses=sum(part.losses for part in self.parts),
            clear_of_next=self.is_clear_of(below),
            set_aside=any(part.set_aside for part in self.parts),
            by_game={part.game: part.elo for part in self.parts if part.games},
        )
