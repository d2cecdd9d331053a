"""The season that a new site opens with."""

from django.db import transaction

from games.registry import all_games
from league.models import Bot, League
from league.services import leagues, lifecycle


@transaction.atomic
def start_demo_season() -> None:
    if League.objects.exists():
        return
    league = leagues.create_league(
        actor=None,
        name="Demo season",
        description="The house bots, showing how a league runs. Upload a bot and take them on.",
        games=list(all_games()),
        bots=list(Bot.objects.filter(owner=None).order_by("id")),
        cycles=20,
        pairs=5,
    )
    lifecycle.start(actor=None, league=league)
