"""Matches: the queue of work, and what came of it."""

import zlib

import msgspec
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from bots.limits import Limits
from bots.referee import Report
from games.dealing import commitment
from league.models.accounts import User
from league.models.bots import Version
from league.models.leagues import Contest, League, game_title


class MatchQuerySet(models.QuerySet["Match"]):
    def with_bots(self) -> "MatchQuerySet":
        """All that naming a match needs, in one query."""
        unused = [f"{side}__{text}" for side in ("first", "second") for text in ("log", "problem")]
        return self.select_related("league", "first__bot", "second__bot").defer(*unused)

    def pending(self) -> "MatchQuerySet":
        return self.filter(status__in=[Match.Status.QUEUED, Match.Status.RUNNING])

    def finished(self) -> "MatchQuerySet":
        return self.filter(status=Match.Status.FINISHED)

    def of_bot(self, bot_id: int) -> "MatchQuerySet":
        versions = Version.objects.filter(bot_id=bot_id).values("id")
        return self.filter(Q(first__in=versions) | Q(second__in=versions))


class Match(models.Model):
    """Mirrored pairs between two pinned versions. One without a league is a challenge."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        VOID = "void"  # played, then struck from the ratings
        FAILED = "failed"  # the site could not play it; nobody lost

    class Priority(models.IntegerChoices):
        PLACEMENT = 0  # a newcomer's short first match on a ladder
        USUAL = 1
        LAST = 2  # one of its bots holds a worker for long

    # What a match goes back to when it is taken from a worker.
    UNPLAYED = {"lease_until": None, "first_wins": 0, "second_wins": 0, "draws": 0}

    league = models.ForeignKey(
        League, models.PROTECT, null=True, blank=True, related_name="matches", db_index=False
    )
    contest = models.ForeignKey(
        Contest, models.PROTECT, null=True, blank=True, related_name="matches"
    )
    challenger = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    game = models.CharField(max_length=40)
    challenge_options = models.JSONField(null=True, blank=True)
    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    pairs = models.PositiveIntegerField()
    number = models.PositiveIntegerField(default=0)  # its place in the league's schedule, from 1
    round = models.PositiveIntegerField(default=0)  # from 1, counted on through the cycles
    # Never shown to anyone: `revealed_seed` is the only way out.
    seed = models.BinaryField(max_length=32)
    created_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    priority = models.PositiveSmallIntegerField(choices=Priority, default=Priority.USUAL)
    attempt = models.PositiveIntegerField(default=0)
    setbacks = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, blank=True)
    worker = models.CharField(max_length=100, blank=True)
    reason = models.CharField(max_length=200, blank=True)
    started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    # The running score while it plays, then the result.
    first_wins = models.PositiveIntegerField(default=0)
    second_wins = models.PositiveIntegerField(default=0)
    draws = models.PositiveIntegerField(default=0)
    first_faults = models.PositiveIntegerField(default=0)
    second_faults = models.PositiveIntegerField(default=0)
    pair_counts = models.JSONField(null=True, blank=True)
    moves = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["league", "status", "priority", "number"], name="match_queue"),
            models.Index(fields=["league", "number"], name="match_schedule"),
            models.Index(fields=["league", "finished_at"], name="match_league_results"),
            models.Index(fields=["status", "finished_at"], name="match_results"),
        ]
        constraints = [
            models.CheckConstraint(condition=~Q(first=F("second")), name="two_versions"),
            models.CheckConstraint(
                condition=~Q(status="running") | Q(lease_until__isnull=False),
                name="running_match_has_a_lease",
            ),
            models.CheckConstraint(
                condition=~Q(status="finished")
                | Q(draws=2 * F("pairs") - F("first_wins") - F("second_wins")),
                name="finished_match_has_every_game",
            ),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match-detail", args=[self.pk])

    @property
    def title(self) -> str:
        return game_title(self.game)

    @property
    def options(self) -> dict[str, object]:
        return self.contest.options if self.contest else self.challenge_options or {}

    @property
    def bot_limits(self) -> Limits:
        return self.league.bot_limits if self.league else Limits()

    @property
    def versions(self) -> tuple[Version, Version]:
        return self.first, self.second

    @property
    def wins(self) -> tuple[int, int]:
        return self.first_wins, self.second_wins

    @property
    def faults(self) -> tuple[int, int]:
        return self.first_faults, self.second_faults

    @property
    def games_played(self) -> int:
        return self.first_wins + self.second_wins + self.draws

    @property
    def was_played(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.VOID)

    @property
    def commitment(self) -> str:
        return commitment(bytes(self.seed))

    @property
    def revealed_seed(self) -> str | None:
        return bytes(self.seed).hex() if self.was_played else None


class MatchArchive(models.Model):
    """A match's games, packed by `games.archive`. Its key allows one result a match."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="archive")
    games = models.BinaryField()

    def __str__(self) -> str:
        return f"Games of match {self.pk}"


class Participant(models.Model):
    """One bot's side of a played match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="participants", db_index=False)
    version = models.ForeignKey(Version, models.PROTECT, related_name="+", db_index=False)
    position = models.PositiveSmallIntegerField()  # 0 for the match's first version
    # Its heaviest defeat among the games that were played out.
    worst_game = models.PositiveIntegerField(null=True, blank=True)
    worst_margin = models.PositiveIntegerField(default=0)
    packed_report = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["version", "-worst_margin"], name="worst_losses")]
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_a_side")]

    def __str__(self) -> str:
        return f"{self.version} in match {self.match_id}"

    @property
    def report(self) -> Report:
        """Output, tracebacks and time used: for the bot's owner alone."""
        return msgspec.msgpack.decode(zlib.decompress(self.packed_report), type=Report)

    @staticmethod
    def pack(report: Report) -> bytes:
        return zlib.compress(msgspec.msgpack.encode(report))
