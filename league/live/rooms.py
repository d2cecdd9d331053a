"""The socket of a room or an exhibition. docs/playing.md describes its frames."""

import asyncio
import json
import time
from collections import deque
from contextlib import aclosing
from functools import lru_cache, partial
from typing import Annotated, Literal

import msgspec
from channels.db import database_sync_to_async

from league.live import log, topics
from league.live.consumers import NOT_FOUND, StreamConsumer
from league.live.relay import read, relay
from league.models import Person, User
from league.queries.rooms import Moment, Table, find_table
from league.services import tokens, turns
from league.services.errors import Refused
from league.services.guests import guest_in

FORBIDDEN, TOO_LARGE, TOO_MANY = 4403, 1009, 1008
LONGEST_MESSAGE = 512
# Moves that are played need no cap: each waits for the other seats.
MOST_WASTED, WASTE_SECONDS = 30, 10
MALFORMED = 'Send {"type": "move", "ply": NUMBER, "move": NOTATION}.'


class MoveMessage(msgspec.Struct):
    type: Literal["move"]
    ply: Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
    move: str


class Snapshot:
    """One reading of a room, whose frames are encoded once for all who see the same."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._texts: dict[tuple[int | None, Moment], str] = {}

    def text(self, seat: int | None, at: Moment) -> str:
        if (seat, at) not in self._texts:
            self._texts[seat, at] = json.dumps(self.table.frame(seat, at), separators=(",", ":"))
        return self._texts[seat, at]


def _read_snapshot(key: str) -> Snapshot | None:
    table = find_table(key)
    return Snapshot(table) if table else None


@lru_cache(maxsize=256)
def _snapshot_after(key: str, seq: int) -> asyncio.Future[Snapshot | None]:
    """However many watch a room, this process reads it once for each event."""
    return asyncio.ensure_future(read(partial(_read_snapshot, key)))


class RoomConsumer(StreamConsumer):
    """Sends the table as this viewer may see it, at once and after each change, and takes moves."""

    seat: int | None = None

    async def connect(self) -> None:
        self.key = self.scope["url_route"]["kwargs"]["key"]
        self.wasted: deque[float] = deque(maxlen=MOST_WASTED)
        self.played = -1
        self.person = await read(self._identify)
        self.after = await read(log.latest_seq)
        snapshot = await read(partial(_read_snapshot, self.key))
        if snapshot and snapshot.table.admits(self.person):
            self.shown, self.seat = snapshot, snapshot.table.seat_of(self.person)
            await self.start_streaming()
        else:
            await self.accept()  # a browser is told a close code only once it has been let in
            await self.close(FORBIDDEN if snapshot else NOT_FOUND)

    def _identify(self) -> Person:
        user = self.scope["user"]
        scheme, _, secret = dict(self.scope["headers"]).get(b"authorization", b"").partition(b" ")
        if scheme.lower() == b"token":
            token = tokens.use_token(secret.decode("latin-1").strip())
            return Person(token.user if token else None)
        return Person(user if isinstance(user, User) else None, guest_in(self.scope["cookies"]))

    async def stream(self) -> None:
        await self.send(self.shown.text(self.seat, self.shown.table.moment))
        changes = relay().follow(topics.room(self.shown.table.room.pk), self.after)
        async with aclosing(changes):
            async for change in changes:
                snapshot = await asyncio.shield(_snapshot_after(self.key, change.seq))
                if snapshot and snapshot.table.room.revision > self.shown.table.room.revision:
                    await self._catch_up(snapshot)

    async def _catch_up(self, now: Snapshot) -> None:
        """A frame for each move, so that each can be animated."""
        before, self.shown = self.shown, now
        for moment in now.table.moments_after(before.table.moment) or [now.table.moment]:
            await self.send(now.text(self.seat, moment))

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if len(self.wasted) == MOST_WASTED and time.monotonic() - self.wasted[0] < WASTE_SECONDS:
            await self.close(TOO_MANY)
            return
        data = text_data or bytes_data or ""
        if len(data) > LONGEST_MESSAGE:
            await self.close(TOO_LARGE)
            return
        try:
            message = msgspec.json.decode(data, type=MoveMessage)
        except (msgspec.MsgspecError, UnicodeDecodeError):
            await self._refuse(None, MALFORMED)
        else:
            await self._move(message)

    async def _move(self, message: MoveMessage) -> None:
        if self.seat is None:
            await self._refuse(message.ply, turns.NO_SEAT)
            return
        play = database_sync_to_async(turns.play_move, thread_sensitive=False)
        try:
            room = self.shown.table.room
            await play(actor=self.person, room=room, ply=message.ply, move=message.move)
        except Refused as refusal:
            await self._refuse(message.ply, refusal.message)
            return
        if message.ply <= self.played:
            self.wasted.append(time.monotonic())
        self.played = max(self.played, message.ply)

    async def _refuse(self, ply: int | None, detail: str) -> None:
        self.wasted.append(time.monotonic())
        await self.send(json.dumps({"type": "refused", "ply": ply, "detail": detail}))
