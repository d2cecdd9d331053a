"""Round robins by the circle method."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

Player = TypeVar("Player")


def pairing_count(players: int) -> int:
    return players * (players - 1) // 2


def rounds(players: Sequence[Player], cycles: int) -> Iterator[list[tuple[Player, Player]]]:
    """Everyone meets everyone once a cycle. In an odd field each sits out one round of it."""
    if len(players) < 2:
        return
    circle: list[Player | None] = [*players, None] if len(players) % 2 else [*players]
    half = len(circle) // 2
    for cycle in range(cycles):
        for _ in range(len(circle) - 1):
            facing = zip(circle[:half], reversed(circle[half:]), strict=True)
            yield [
                (b, a) if cycle % 2 else (a, b)
                for a, b in facing
                if a is not None and b is not None
            ]
            circle.insert(1, circle.pop())
