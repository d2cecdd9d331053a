"""Unrated matches that authors ask for."""

from collections.abc import Mapping
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from league.models import Bot, Match, SiteSettings, User
from league.services import wake
from league.services.bots import require_owner, version_for
from league.services.errors import Refused, Throttled
from league.services.inputs import check_range, clean_options
from league.services.locks import Lock, hold
from league.services.schedule import new_match

DEFAULT_PAIRS = 10
MOST_PAIRS = 100
# Challenges jump the queue, so one author's must not fill it.
MOST_PENDING = 3


@transaction.atomic
def challenge(
    *,
    actor: User,
    bot: Bot,
    opponent: Bot,
    game: str,
    pairs: int = DEFAULT_PAIRS,
    options: Mapping[str, object] | None = None,
) -> Match:
    if not (actor.is_staff and bot.is_house):
        require_owner(actor, bot)
    if bot.pk == opponent.pk:
        raise Refused("A bot cannot challenge itself.", field="opponent")
    check_range(pairs, field="pairs", least=1, most=MOST_PAIRS)
    chosen = clean_options(game, options or {})
    first, second = version_for(bot, game), version_for(opponent, game)
    hold(Lock.CATALOGUE)
    if not actor.is_staff:
        _check_quota(actor)
    wake.players(1)
    return new_match(
        challenger=actor,
        game=game,
        challenge_options=chosen,
        first=first,
        second=second,
        pairs=pairs,
    )


def challenges_left(author: User) -> int:
    today = Match.objects.filter(
        challenger=author, created_at__gt=timezone.now() - timedelta(days=1)
    )
    return max(SiteSettings.load().challenges_per_day - today.count(), 0)


def _check_quota(author: User) -> None:
    if not challenges_left(author):
        most = SiteSettings.load().challenges_per_day
        raise Throttled(f"An author has {most} challenges in 24 hours here.", retry_after=3600)
    if Match.objects.filter(challenger=author).pending().count() >= MOST_PENDING:
        raise Throttled(f"You have {MOST_PENDING} challenges waiting. Let one finish first.")
