"""How soon the command and the site are of use, and what the site weighs."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import GAMES, Row, family, new_site


def one_pair_seconds(game: str) -> float:
    command = [Path(sys.executable).with_name("trunfo"), "match", game, "random", "greedy"]
    start = time.perf_counter()
    subprocess.run([*command, "--pairs", "1"], check=True, capture_output=True)
    return time.perf_counter() - start


def pss_megabytes(pid: int) -> float:
    total = 0
    for process in family(psutil.Process(pid)):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e6


def measure() -> Iterator[Row]:
    for game in GAMES:
        seconds = statistics.median(one_pair_seconds(game) for _ in range(9))
        yield Row(
            f"`trunfo match` of one pair, {game}", f"{seconds:.2f} s", "", "0.5 s", seconds < 0.5
        )

    with new_site() as site:
        start = time.perf_counter()
        site.start("--demo", "--workers", "2")
        with site.socket("/ws/site/") as socket:
            while json.loads(socket.recv(60))["type"] != "match.finished":
                pass
        seconds = time.perf_counter() - start
        yield Row(
            "First live result of `serve --demo`", f"{seconds:.1f} s", "", "15 s", seconds < 15
        )

        peak = 0.0
        for _ in range(20):
            site.api().request("GET", site.url)
            peak = max(peak, pss_megabytes(site.process.pid))
            time.sleep(0.5)
        yield Row(
            "The whole embedded site, playing", f"{peak:.0f} MB PSS", "", "600 MB", peak < 600
        )
