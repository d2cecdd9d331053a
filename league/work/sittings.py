"""Bots' processes, kept between their turns at a table.

Losing one costs only time: a new Sitting catches its bot up from the game's moves.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from bots.sitting import Sitting
from league.models import Room, RoomGame

MOST_KEPT = 100
IDLE_SECONDS = 600


class Place(NamedTuple):
    game: int  # a RoomGame's id
    seat: int


class Sittings:
    """Holds only those at rest, so a Sitting in use is never closed or lent twice."""

    def __init__(self, most: int = MOST_KEPT, idle_seconds: float = IDLE_SECONDS) -> None:
        self._most, self._idle_seconds = most, idle_seconds
        self._lock = threading.Lock()
        self._resting: dict[Place, tuple[Sitting, float]] = {}  # the longest at rest first

    @contextmanager
    def lend(self, place: Place, start: Callable[[], Sitting]) -> Iterator[Sitting]:
        with self._lock:
            kept = self._resting.pop(place, None)
        sitting = kept[0] if kept else start()
        try:
            yield sitting
        except BaseException:
            sitting.close()
            raise
        with self._lock:
            twin = self._resting.pop(place, None)  # lent meanwhile, after a lease ran out
            self._resting[place] = sitting, time.monotonic()
            surplus = list(self._resting)[: -self._most]
        if twin:
            twin[0].close()
        self._close(surplus)

    def sweep(self) -> None:
        """End the processes of games that are over, or whose people have wandered off."""
        with self._lock:
            rested_since = {place: since for place, (_, since) in self._resting.items()}
        games = RoomGame.objects.filter(pk__in=[place.game for place in rested_since])
        in_play = games.filter(ending="", room__status=Room.Status.PLAYING)
        wanted = set(in_play.values_list("pk", flat=True))
        stale = time.monotonic() - self._idle_seconds
        self._close(
            [p for p, since in rested_since.items() if since < stale or p.game not in wanted]
        )

    def close(self) -> None:
        self._close(list(self._resting))

    def _close(self, places: list[Place]) -> None:
        for place in places:
            with self._lock:
                kept = self._resting.pop(place, None)
            if kept:
                kept[0].close()
