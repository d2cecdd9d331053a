"""What the site adds to a bot's thinking time at a person's table, while a league is running."""

import time
from collections.abc import Iterator

from benchmarks.common import STACKS, Row, new_site, percentile
from tests.league.play.sockets import frames_of, send_move, sit
from tests.league.site import Site

GAMES = 5
TARGET_SECONDS = 1


def added_seconds(site: Site) -> list[float]:
    """For each move, from sending it to hearing the answer of a bot that does not think.

    Each game's first answer includes starting the bot.
    """
    waits = []
    for _ in range(GAMES):
        key = site.admin.post("rooms/", game="cuarenta", others=["random"])["key"]
        with sit(site, site.admin, key) as socket:
            sent_at, answer = 0.0, None
            for frame in frames_of(socket):
                if frame["ply"] == answer and frame["scene"]["last"]["seat"] == 1:
                    waits.append(time.perf_counter() - sent_at)
                if frame["status"] == "finished":
                    break
                if frame["scene"]["choices"]:
                    sent_at, answer = time.perf_counter(), frame["ply"] + 2
                    send_move(socket, frame)
    return waits


def measure() -> Iterator[Row]:
    for stack in STACKS:
        with new_site(stack) as site:
            site.start()
            idle = added_seconds(site)
            league = site.admin.start_league(["random", "greedy", "search"], cycles=100, pairs=50)
            busy = added_seconds(site)
            if site.admin.get(f"leagues/{league}/")["status"] != "running":
                raise RuntimeError("The league ended before the measurement did.")
        yield Row(
            f"A bot's answer at a table, during a league ({stack})",
            _summary(busy),
            f"idle site: {_summary(idle)}",
            f"at most {TARGET_SECONDS} s",
            max(busy) <= TARGET_SECONDS,
        )


def _summary(waits: list[float]) -> str:
    return f"median {percentile(waits, 50) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms"
