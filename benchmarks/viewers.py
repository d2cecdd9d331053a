"""A crowd of live viewers on one web process, with one among them that never reads."""

import asyncio
import json
import resource
import socket
import time
from collections.abc import Iterator
from datetime import datetime

import uvloop
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from benchmarks.common import STACKS, Row, inside, new_site, percentile
from tests.league.site import Site

VIEWERS = 2000
EVENTS = 150
EVENTS_A_SECOND = 10


def handshake(port: int, path: str) -> bytes:
    headers = [
        f"GET {path} HTTP/1.1",
        f"Host: 127.0.0.1:{port}",
        "Connection: Upgrade",
        "Upgrade: websocket",
        "Sec-WebSocket-Version: 13",
        f"Sec-WebSocket-Key: {'A' * 22}==",
    ]
    return "\r\n".join([*headers, "", ""]).encode()


class Viewer(asyncio.Protocol):
    """Notes when bytes arrive and reads them later, so that the crowd costs the machine little."""

    def __init__(self) -> None:
        self.arrivals: list[tuple[float, bytes]] = []
        self.accepted = asyncio.Event()

    def data_received(self, data: bytes) -> None:
        self.arrivals.append((time.time(), data))
        self.accepted.set()

    def events(self) -> Iterator[tuple[int, float]]:
        """Each event's number, and the seconds from its writing to its arrival."""
        parser = ClientProtocol(parse_uri("ws://127.0.0.1/"), state=State.OPEN)
        for arrived, data in self.arrivals[1:]:
            parser.receive_data(data)
            for frame in parser.events_received():
                if frame.opcode is Opcode.TEXT:
                    event = json.loads(bytes(frame.data))
                    yield event["number"], arrived - datetime.fromisoformat(event["at"]).timestamp()


async def watch(site: Site, slug: str, after: int, count: int) -> list[Viewer]:
    loop, viewers = asyncio.get_running_loop(), []
    for _ in range(count):
        transport, viewer = await loop.create_connection(Viewer, "127.0.0.1", site.port)
        transport.write(handshake(site.port, f"/ws/leagues/{slug}/?after={after}"))
        await viewer.accepted.wait()
        viewers.append(viewer)
    await asyncio.to_thread(inside, site, "publish_steadily", slug, EVENTS, EVENTS_A_SECOND)
    await asyncio.sleep(2)
    return viewers


def crowd(stack: str, count: int) -> tuple[bool, float]:
    with new_site(stack) as site, socket.socket() as stalled:
        site.start("--workers", "1")
        slug = site.admin.post("leagues/", name="Crowd", games=["sueca"], bots=[])["slug"]
        after = int(inside(site, "publish_backlog", slug))
        # It asks for the whole backlog, which is more than the buffers on the way can hold.
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", site.port))
        stalled.sendall(handshake(site.port, f"/ws/leagues/{slug}/"))
        seen = [list(viewer.events()) for viewer in uvloop.run(watch(site, slug, after, count))]
    in_order = all([number for number, _ in events] == list(range(EVENTS)) for events in seen)
    return in_order, 1000 * percentile([delay for events in seen for _, delay in events], 99)


def measure() -> Iterator[Row]:
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 2 * VIEWERS), hard))
    for stack in STACKS:
        (_, few), (in_order, p99) = crowd(stack, VIEWERS // 10), crowd(stack, VIEWERS)
        yield Row(
            f"{VIEWERS:,} viewers and a stalled one, {stack}",
            f"{'all' if in_order else 'NOT all'} in order, p99 {p99:.0f} ms",
            f"{VIEWERS // 10} viewers: p99 {few:.0f} ms",
            "all in order, 500 ms",
            in_order and p99 < 500,
        )
