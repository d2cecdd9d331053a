"""Creating matches. Each gets its secret seed here, which fixes its deals before any play."""

import secrets
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from django.db import connection
from django.db.models import Max

from league.maths.round_robin import pairing_count, rounds
from league.models import Contest, League, Match, Version
from league.services.errors import Refused

MOST_MATCHES = 500_000
SEED_BYTES = 32
_VARYING = ("contest", "game", "first", "second", "round", "number", "seed")


def new_match(**fields: object) -> Match:
    return Match.objects.create(seed=secrets.token_bytes(SEED_BYTES), **fields)


def next_number(league: League) -> int:
    return int(league.matches.aggregate(last=Max("number", default=0))["last"]) + 1


def field_of(contest: Contest, versions: Sequence[Version]) -> list[int]:
    return [version.pk for version in versions if contest.game in version.games]


def schedule_round_robin(league: League, versions: Sequence[Version]) -> None:
    fields = {contest: field_of(contest, versions) for contest in league.contests.all()}
    total = league.cycles * sum(pairing_count(len(field)) for field in fields.values())
    if total == 0:
        raise Refused(f"No two entrants of {league} play the same game.")
    if total > MOST_MATCHES:
        raise Refused(f"That makes {total:,} matches, and a league can have {MOST_MATCHES:,}.")
    _insert(Match(league=league, pairs=league.pairs), _fixtures(fields, league.cycles))


def _fixtures(fields: dict[Contest, list[int]], cycles: int) -> Iterator[tuple[Any, ...]]:
    """The games take turns round by round, so that all their tables fill together."""
    number = 0
    by_round = zip_longest(*(rounds(field, cycles) for field in fields.values()), fillvalue=())
    for round_number, by_contest in enumerate(by_round, start=1):
        for contest, pairings in zip(fields, by_contest, strict=True):
            for first, second in pairings:
                number += 1
                seed = secrets.token_bytes(SEED_BYTES)
                yield contest.pk, contest.game, first, second, round_number, number, seed


def _insert(template: Match, rows: Iterator[tuple[Any, ...]]) -> None:
    """`bulk_create` prepares every default again for each row, which dominates a large league."""
    meta = Match._meta
    shared = [f for f in meta.concrete_fields if f.name not in _VARYING and not f.primary_key]
    values = tuple(f.get_db_prep_save(getattr(template, f.attname), connection) for f in shared)
    column_of = {field.name: str(field.column) for field in meta.concrete_fields}
    names = [*_VARYING, *(field.name for field in shared)]
    columns = ", ".join(connection.ops.quote_name(column_of[name]) for name in names)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {meta.db_table} ({columns}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + values)
            # Until autovacuum comes round, the planner would take the queue for an empty table.
            cursor.execute(f"ANALYZE {meta.db_table}")
        else:
            marks = ", ".join(["%s"] * len(names))
            statement = f"INSERT INTO {meta.db_table} ({columns}) VALUES ({marks})"
            cursor.executemany(statement, (row + values for row in rows))  # type: ignore[arg-type]
