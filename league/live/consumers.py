"""The sockets that stream events."""

import asyncio
import re
from contextlib import aclosing, suppress
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from channels.generic.websocket import AsyncWebsocketConsumer

from league.live import topics
from league.live.relay import read, relay
from league.models import Bot, League

BAD_REQUEST, NOT_FOUND = 4400, 4404


class StreamConsumer(AsyncWebsocketConsumer):
    """Runs `stream` for as long as the socket is open."""

    _streaming: asyncio.Task[None] | None = None

    async def stream(self) -> None:
        raise NotImplementedError

    async def start_streaming(self) -> None:
        await self.accept()
        self._streaming = asyncio.create_task(self._stream_until_closed())

    async def _stream_until_closed(self) -> None:
        # Sending fails with OSError or RuntimeError when the viewer has just left.
        with suppress(OSError, RuntimeError):
            try:
                await self.stream()
            except Exception:
                await self.close(1011)  # the browser reconnects and catches up
                raise

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            if self._streaming:
                self._streaming.cancel()


class EventConsumer(StreamConsumer):
    """Sends one topic's events, starting after `?after=SEQ`."""

    def find_topic(self, **route: str) -> str | None:
        raise NotImplementedError

    async def connect(self) -> None:
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        if not re.fullmatch("[0-9]{1,18}", after):
            await self.close(BAD_REQUEST)
        elif topic := await read(partial(self.find_topic, **self.scope["url_route"]["kwargs"])):
            self.topic, self.after = topic, int(after)
            await self.start_streaming()
        else:
            await self.close(NOT_FOUND)

    async def stream(self) -> None:
        async with aclosing(relay().follow(self.topic, self.after)) as frames:
            async for frame in frames:
                await self.send(frame.text)


class SiteConsumer(EventConsumer):
    def find_topic(self, **route: str) -> str | None:
        return topics.SITE


class LeagueConsumer(EventConsumer):
    def find_topic(self, **route: str) -> str | None:
        found = League.objects.filter(**route).values_list("pk", flat=True).first()
        return topics.league(found) if found else None


class BotConsumer(EventConsumer):
    def find_topic(self, **route: str) -> str | None:
        found = Bot.objects.filter(**route).values_list("pk", flat=True).first()
        return topics.bot(found) if found else None
