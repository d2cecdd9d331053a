"""A league's standings, ready to draw."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.safestring import SafeString

from league.charts import Scale, interval_bar
from league.models import Contest, League
from league.queries.standings import Row, standings


class Line(NamedTuple):
    row: Row
    bar: SafeString
    level_with_next: bool  # the games so far cannot say which of the two is stronger
    by_game: list[float | None]


@dataclass(frozen=True)
class Table:
    contests: list[Contest]
    chosen: Contest | None  # None for the overall table
    rows: list[Row]

    @classmethod
    def asked_for(cls, request: HttpRequest, league: League) -> "Table":
        contests = list(league.contests.all())
        named = [contest for contest in contests if contest.game == request.GET.get("game")]
        choices = named or contests
        chosen = choices[0] if len(choices) == 1 else None
        return cls(contests, chosen, standings(league, chosen.game if chosen else None))

    @property
    def counted(self) -> list[Contest]:
        return [self.chosen] if self.chosen else self.contests

    @property
    def columns(self) -> list[Contest]:
        """The games that get a column of their own."""
        return [] if self.chosen else self.contests

    def lines(self, start: int, stop: int) -> list[Line]:
        rows, below = self.rows[start:stop], self.rows[start + 1 : stop + 1]
        scale = Scale.covering(end for r in rows if r.games for end in (r.elo_low, r.elo_high))
        return [
            Line(
                row,
                interval_bar(row.elo, row.margin, scale),
                level_with_next=bool(next_row and next_row.rank and not row.clear_of_next),
                by_game=[row.by_game.get(contest.game) for contest in self.columns],
            )
            for row, next_row in zip_longest(rows, below)
        ]
