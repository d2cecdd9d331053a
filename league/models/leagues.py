"""Leagues, the games that they are played at, and their entrants."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from bots.limits import Limits
from games.registry import all_games
from league.models.bots import Bot, Version


def game_title(name: str) -> str:
    """Results outlive an uninstalled game, so its name stands in for a missing title."""
    game = all_games().get(name)
    return game.title if game else name


class League(models.Model):
    class Kind(models.TextChoices):
        ROUND_ROBIN = "round_robin", "Round robin"
        LADDER = "ladder", "Open ladder"

    class Status(models.TextChoices):
        DRAFT = "draft"
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"
        CANCELLED = "cancelled"

    class Rating(models.TextChoices):
        FITTED = "fitted", "Fitted Elo"
        CLASSIC = "classic", "Classic Elo"

    name = models.CharField(max_length=80)
    slug = models.SlugField(max_length=90, unique=True)
    description = models.TextField(blank=True)
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.ROUND_ROBIN)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    cycles = models.PositiveIntegerField(default=1)
    pairs = models.PositiveIntegerField(default=50)
    limits = models.JSONField(default=dict)
    rating = models.CharField(max_length=10, choices=Rating, default=Rating.FITTED)
    k_factor = models.FloatField(default=32)

    open_entry = models.BooleanField(default=False)
    entries_per_author = models.PositiveIntegerField(default=1)
    entries_open_at = models.DateTimeField(null=True, blank=True)
    entries_close_at = models.DateTimeField(null=True, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    start_problem = models.TextField(blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    # When a worker last took one of its matches: running leagues take turns by it.
    served_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(cycles__gte=1, pairs__gte=1), name="league_plays")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league-detail", args=[self.slug])

    @property
    def is_ladder(self) -> bool:
        return self.kind == self.Kind.LADDER

    @property
    def is_under_way(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.PAUSED)

    @property
    def takes_entrants(self) -> bool:
        return self.status == self.Status.DRAFT or (self.is_ladder and self.is_under_way)

    @property
    def is_open_to_authors(self) -> bool:
        now = timezone.now()
        opened = self.entries_open_at is None or self.entries_open_at <= now
        closed = self.entries_close_at is not None and self.entries_close_at <= now
        return self.open_entry and self.takes_entrants and opened and not closed

    @property
    def bot_limits(self) -> Limits:
        return Limits(**self.limits)


class Contest(models.Model):
    """One game of one league: what a rating belongs to."""

    league = models.ForeignKey(League, models.CASCADE, related_name="contests", db_index=False)
    game = models.CharField(max_length=40)
    options = models.JSONField(default=dict)
    # Set while results have landed that the standings do not show yet.
    stale = models.BooleanField(default=False)
    fitted_at = models.DateTimeField(null=True, blank=True)
    charted_matches = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["league", "game"], name="game_once")]

    def __str__(self) -> str:
        return f"{self.league}: {self.title}"

    @property
    def title(self) -> str:
        return game_title(self.game)


class Entry(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        WITHDRAWN = "withdrawn"
        DISQUALIFIED = "disqualified"

    league = models.ForeignKey(League, models.CASCADE, related_name="entries", db_index=False)
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    # Pinned when a round robin starts; on a ladder, the version that holds the bot's row.
    version = models.ForeignKey(Version, models.PROTECT, null=True, blank=True, related_name="+")
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE)
    reason = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["league", "bot"], name="enters_once")]

    def __str__(self) -> str:
        return f"{self.bot} in {self.league}"
