"""Locks held until the transaction ends. Take them in this order: catalogue, bot, league, events.

SQLite lets one transaction write at a time, so there they cost nothing.
"""

from enum import IntEnum

from django.db import connection

from league.models import Bot, League


class Lock(IntEnum):
    CATALOGUE = 0x7472_0001  # names, slugs and quotas
    EVENTS = 0x7472_0002
    MIGRATIONS = 0x7472_0003


def hold(lock: Lock) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(lock)])


def locked_bot(bot_id: int) -> Bot:
    return Bot.objects.select_for_update(no_key=True).get(pk=bot_id)


def locked_league(league_id: int) -> League:
    """Whatever changes a league's matches, entries or ratings holds this."""
    return League.objects.select_for_update(no_key=True).get(pk=league_id)
