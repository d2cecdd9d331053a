"""A league of 200 bots with a million games stored, beside one with a tenth of the work."""

import json
import time
from collections.abc import Iterator
from typing import Any

import requests

from benchmarks.common import STACKS, Row, inside, new_site, percentile

FULL, TENTH = (200, 10_000), (63, 1_000)  # bots, and matches of 100 games
REQUESTS = 40


def p95_milliseconds(url: str) -> float:
    with requests.Session() as session:
        session.get(url).raise_for_status()
        seconds = []
        for _ in range(REQUESTS):
            start = time.perf_counter()
            session.get(url).raise_for_status()
            seconds.append(time.perf_counter() - start)
    return 1000 * percentile(seconds, 95)


def figures_at(stack: str, bots: int, matches: int) -> dict[str, Any]:
    with new_site(stack) as site:
        site.last_line("token", "organiser")  # which migrates
        figures: dict[str, Any] = json.loads(inside(site, "fill_league", bots, matches))
        site.start("--workers", "1")
        figures["p95"] = {path: p95_milliseconds(site.url + path) for path in figures["queries"]}
        site.stop()
        return figures | json.loads(inside(site, "time_full_refit"))


def measure() -> Iterator[Row]:
    for stack in STACKS:
        small, large = figures_at(stack, *TENTH), figures_at(stack, *FULL)
        work = large["scheduled"] / small["scheduled"]
        yield Row(
            f"Claiming a match and storing its result, {stack}",
            f"{large['handling']:.1f} ms",
            f"a tenth: {small['handling']:.1f} ms",
        )
        for job, most in ("scheduling", 5), ("refitting", 0.5):
            (seconds, memory), (few_seconds, little_memory) = large[job], small[job]
            yield Row(
                f"{job.capitalize()} {large['scheduled']:,} matches, {stack}",
                f"{seconds:.2f} s, {memory:.1f} MB",
                f"{small['scheduled']:,} matches: {few_seconds:.2f} s, {little_memory:.1f} MB",
                f"{most} s; no faster growth than the work",
                seconds < most and seconds <= work * few_seconds and memory <= work * little_memory,
            )
        for (path, p95), few_p95, queries, few_queries in zip(
            large["p95"].items(),
            small["p95"].values(),
            large["queries"].values(),
            small["queries"].values(),
            strict=True,
        ):
            yield Row(
                f"`{path}`, {stack}",
                f"p95 {p95:.0f} ms, {queries} queries",
                f"a tenth: {few_p95:.0f} ms, {few_queries} queries",
                "100 ms; no more queries",
                p95 < 100 and queries <= few_queries,
            )
