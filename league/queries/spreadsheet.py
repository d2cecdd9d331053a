"""Standings as CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain

from league.queries.standings import Row

_FIGURES = ("version", "elo", "elo_low", "elo_high", "wins", "draws", "losses", "games")
# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA_SIGNS = tuple("=+-@\t\r\n＝＋－＠")


def standings_csv(rows: Iterable[Row]) -> Iterator[bytes]:
    heading = ("rank", "bot", "name", "owner", *_FIGURES)
    for cells in chain([heading], map(_cells, rows)):
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_text, cells))
        yield line.getvalue().encode()


def _cells(row: Row) -> tuple[object, ...]:
    owner = row.bot.owner.username if row.bot.owner else ""
    return row.rank, row.bot.slug, row.bot.name, owner, *(getattr(row, name) for name in _FIGURES)


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_SIGNS) else cell
