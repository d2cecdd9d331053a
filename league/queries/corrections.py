"""What waits for an admin."""

from django.db.models import Exists, OuterRef

from league.models import League, Match
from league.models.matches import MatchQuerySet


def unresolved_failures() -> MatchQuerySet:
    """League matches that the site could not play, and that nobody has had replayed."""
    replays = Match.objects.filter(
        league=OuterRef("league"), number=OuterRef("number"), id__gt=OuterRef("id")
    )
    failed = Match.objects.filter(status=Match.Status.FAILED, league__isnull=False)
    return failed.filter(~Exists(replays)).exclude(league__status=League.Status.CANCELLED)
