"""The event log that every live page follows."""

from django.db import models
from django.utils import timezone


class Event(models.Model):
    seq = models.BigAutoField(primary_key=True)
    topic = models.CharField(max_length=60)
    type = models.CharField(max_length=30)
    data = models.JSONField(default=dict)
    # Results are kept for good; news of the moment, such as a running score, is pruned.
    expires_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["topic", "seq"], name="event_topic"),
            models.Index(
                fields=["expires_at"],
                condition=models.Q(expires_at__isnull=False),
                name="event_expiry",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.seq} {self.type}"
