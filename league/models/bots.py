"""Bots, their immutable versions and the code that those point to."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from bots.bundle import Bundle
from league.models.accounts import User


class StoredBundle(models.Model):
    """An upload's files. They live in the database, so workers need no shared disk."""

    digest = models.CharField(max_length=64, primary_key=True)
    archive = models.BinaryField()

    def __str__(self) -> str:
        return self.digest[:12]

    def open(self) -> Bundle:
        return Bundle.from_zip(bytes(self.archive))


class Bot(models.Model):
    class Status(models.TextChoices):
        CHECKING = "checking"
        READY = "ready"
        REJECTED = "rejected"
        RETIRED = "retired"

    owner = models.ForeignKey(
        User, models.PROTECT, null=True, blank=True, related_name="bots"
    )  # house bots have none
    name = models.CharField(max_length=60)
    slug = models.SlugField(max_length=70, unique=True)
    description = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING)
    current = models.ForeignKey(
        "league.Version", models.PROTECT, null=True, blank=True, related_name="+"
    )
    plays_people = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["owner", "name"], name="one_name_per_author"),
            models.CheckConstraint(
                condition=~Q(status="ready") | Q(current__isnull=False),
                name="ready_bot_has_a_version",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("bot-detail", args=[self.slug])

    @property
    def is_house(self) -> bool:
        return self.owner_id is None

    def belongs_to(self, user: object) -> bool:
        """Source and logs reach the owner alone; being an admin is not enough."""
        return isinstance(user, User) and self.owner_id == user.pk


class Version(models.Model):
    """One upload. Its code never changes; only the check writes to it, once."""

    class Status(models.TextChoices):
        CHECKING = "checking"
        READY = "ready"
        REJECTED = "rejected"

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    bundle = models.ForeignKey(StoredBundle, models.PROTECT, related_name="+")
    note = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING, db_index=True)
    games = models.JSONField(default=list)

    # The check. All but `progress` is private to the owner.
    progress = models.CharField(max_length=200, blank=True)
    problem = models.TextField(blank=True)
    file = models.TextField(blank=True)
    line = models.PositiveIntegerField(null=True, blank=True)
    log = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["bot", "number"], name="version_numbers")]

    def __str__(self) -> str:
        return f"{self.bot.name} v{self.number}"
