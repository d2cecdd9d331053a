"""Matches through Celery, stored and rated: their speed, and the room that they take."""

import json
from collections.abc import Iterator

from benchmarks.common import GAMES, READING_BOT, STACKS, Row, inside, new_site
from benchmarks.moves import confined_moves
from tests.league.site import Site

PAIRS = 50
BOTS = 6
CYCLES = {"sueca": 8, "cuarenta": 3}
BYTES_A_GAME = {"sueca": 150, "cuarenta": 300}


def play_league(site: Site, bots: list[str], game: str) -> tuple[float, float]:
    """Moves a second from the league's start to its end, and bytes stored for each game."""
    before = int(inside(site, "print_database_bytes"))
    slug = site.admin.start_league(bots, games=[game], cycles=CYCLES[game], pairs=PAIRS)
    with site.socket(f"/ws/leagues/{slug}/") as socket:
        while json.loads(socket.recv(600))["type"] != "league.finished":
            pass
    played = json.loads(inside(site, "print_league_work", slug))
    grown = int(inside(site, "print_database_bytes")) - before
    return played["moves"] / played["seconds"], grown / played["games"]


def play_leagues(stack: str, workers: int) -> dict[str, tuple[float, float]]:
    with new_site(stack) as site:
        site.start("--workers", str(workers))
        bots = [site.admin.upload(f"reader {n}", READING_BOT)["slug"] for n in range(BOTS)]
        return {game: play_league(site, bots, game) for game in GAMES}


def measure() -> Iterator[Row]:
    direct = {game: confined_moves(game)[0] for game in GAMES}
    for stack in STACKS:
        alone, together = play_leagues(stack, 1), play_leagues(stack, 2)
        for game in GAMES:
            (one, stored), (two, _) = alone[game], together[game]
            yield Row(
                f"Through Celery, {game}, {stack}",
                f"{one:,.0f} moves/s, {one / direct[game]:.2f} of direct; "
                f"two workers {two / one:.2f} times one",
                f"direct {direct[game]:,.0f} moves/s",
                "0.50 of direct; 1.6 times",
                one >= direct[game] / 2 and two >= 1.6 * one,
            )
            most = BYTES_A_GAME[game]
            yield Row(
                f"Storage, {game}, {stack}",
                f"{stored:.0f} B a game",
                "",
                f"{most} B",
                stored < most,
            )
