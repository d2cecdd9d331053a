"""Rate limits that hold across web processes."""

import hashlib
import math
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from league.models import RateCount
from league.services.errors import Throttled


@dataclass(frozen=True)
class Rate:
    what: str  # plural, as in "Too many uploads"
    most: int
    seconds: int

    def spend(self, who: object) -> None:
        """Count one use, or raise. Call it outside a transaction that may roll the count back."""
        now = timezone.now()
        window_end = now + timedelta(seconds=self.seconds)
        with transaction.atomic():
            tally, _ = RateCount.objects.select_for_update().get_or_create(
                key=self._key(who), defaults={"resets_at": window_end}
            )
            if tally.resets_at <= now:
                tally.count, tally.resets_at = 0, window_end
            if tally.count >= self.most:
                wait = math.ceil((tally.resets_at - now).total_seconds())
                raise Throttled(
                    f"Too many {self.what}: the limit is {self.most} in {_span(self.seconds)}. "
                    f"Try again in {_span(wait)}.",
                    retry_after=wait,
                )
            tally.count += 1
            tally.save()

    def refund(self, who: object) -> None:
        RateCount.objects.filter(key=self._key(who), count__gt=0).update(count=F("count") - 1)

    def used(self, who: object) -> int:
        tally = RateCount.objects.filter(key=self._key(who), resets_at__gt=timezone.now()).first()
        return tally.count if tally else 0

    def forget(self, who: object) -> None:
        RateCount.objects.filter(key=self._key(who)).delete()

    def _key(self, who: object) -> str:
        return hashlib.sha256(f"{self.what}:{who}".encode(errors="replace")).hexdigest()


def _span(seconds: int) -> str:
    minutes = math.ceil(seconds / 60)
    if minutes > 90:
        return f"{math.ceil(minutes / 60)} hours"
    return "a minute" if minutes == 1 else f"{minutes} minutes"


def prune() -> None:
    RateCount.objects.filter(resets_at__lt=timezone.now()).delete()
