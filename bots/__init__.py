"""Write a Trunfo bot: mark its hooks with `hookimpl`.

from bots import hookimpl

@hookimpl
def choose_move(view, rng):
    return rng.choice(view.legal_moves)
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bots.hookspecs import Clock, hookimpl

__all__ = ["Clock", "hookimpl"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the commands and the referee start without pluggy.
    if name in __all__:
        from bots import hookspecs

        return getattr(hookspecs, name)
    raise AttributeError(f"module 'bots' has no attribute {name!r}")
