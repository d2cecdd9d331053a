"""Lets a crowd of viewers share one rendering of a live fragment.

Every viewer of a league asks for the same fragment after the same event. Those who ask while it
is being drawn wait, and all get the next drawing, so nobody is sent anything older than their
request.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

# After a drawing the fragment rests this many times as long, leaving time for other requests.
REST_FACTOR = 2
LONGEST_REST = 0.5


@dataclass
class _Drawing:
    lock: threading.Lock = field(default_factory=threading.Lock)
    started: float = float("-inf")
    rests_until: float = float("-inf")
    html: str = ""


@lru_cache(maxsize=128)
def _drawing_of(address: str) -> _Drawing:
    return _Drawing()


def shared_by_viewers(draw: Callable[..., str]) -> Callable[..., HttpResponse]:
    """Makes a view of `draw`, whose HTML must not depend on who asks."""

    @wraps(draw)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        asked = time.monotonic()
        drawing = _drawing_of(request.get_full_path())
        with drawing.lock:
            if drawing.started <= asked:
                time.sleep(max(0, drawing.rests_until - time.monotonic()))
                started = time.monotonic()
                drawing.html, drawing.started = draw(request, **arguments), started
                ended = time.monotonic()
                drawing.rests_until = ended + min(REST_FACTOR * (ended - started), LONGEST_REST)
            return HttpResponse(drawing.html)

    return view
