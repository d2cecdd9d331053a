"""Leases on work. They run on the database's clock, so workers' clocks need not agree."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Expression
from django.db.models.functions import Now

# After this many failures of ours, a piece of work is given up instead of retried for ever.
MOST_SETBACKS = 8


def fresh_lease() -> Expression:
    return Now() + timedelta(seconds=settings.LEASE_SECONDS)
