"""People, and the secrets that let them in. Only a secret's digest is ever stored."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractUser):
    """`is_staff` marks an admin of the league."""

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_ignores_case")]


class HashedSecret(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True


class ApiToken(HashedSecret):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    prefix = models.CharField(max_length=8)
    last_used_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.name} ({self.prefix}…)"


class SignInLink(HashedSecret):
    """Signs its user in once, to choose a password."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class Invitation(HashedSecret):
    note = models.CharField(max_length=100, blank=True)
    uses_left = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.note or f"Invitation {self.pk}"
