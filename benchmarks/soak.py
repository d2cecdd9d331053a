"""One worker over 10,000 matches: nothing that it holds may grow."""

import json
from collections.abc import Iterator

import psutil

from benchmarks.common import Row, family, new_site
from tests.league.site import Site
from tests.needs import wait_for

CYCLES = 500  # of 10 pairings in 2 games


def holdings(site: Site, slug: str) -> tuple[float, int, int]:
    """Megabytes, descriptors and processes of the match worker and its zygote, between matches."""
    site.admin.request("POST", f"leagues/{slug}/pause/")
    wait_for(lambda: not site.admin.everything(f"matches/?league={slug}&status=running"))
    children = psutil.Process(site.process.pid).children()
    processes = family(next(child for child in children if child.cmdline()[-1] == "worker"))
    megabytes = sum(process.memory_info().rss for process in processes) / 1e6
    descriptors = sum(process.num_fds() for process in processes)
    site.admin.request("POST", f"leagues/{slug}/resume/")
    return megabytes, descriptors, len(processes)


def measure() -> Iterator[Row]:
    with new_site() as site:
        site.start("--workers", "1")
        bots = [site.admin.upload(f"random {number}")["slug"] for number in range(5)]
        slug = site.admin.start_league(bots, cycles=CYCLES, pairs=1)
        samples = []
        with site.socket(f"/ws/leagues/{slug}/") as socket:
            for matches in 1000, 9000:
                while matches:
                    matches -= json.loads(socket.recv(600))["type"] == "match.finished"
                samples.append(holdings(site, slug))
    early, late = samples
    described = "{:.1f} MB, {} descriptors, {} processes"
    yield Row(
        "A worker after 10,000 matches",
        described.format(*late),
        f"after 1,000: {described.format(*early)}",
        "flat",
        late[0] < 1.05 * early[0] and late[1] <= early[1] and late[2] <= early[2],
    )
