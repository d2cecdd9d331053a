"""Takes the best immediate gain, and otherwise gives up its cheapest card."""

from bots import hookimpl
from games import Move, View
from games.cuarenta import CuarentaMove, CuarentaView


@hookimpl
def choose_move(view: View) -> Move:
    def appeal(move: Move) -> tuple[int, int, int]:
        preview = view.preview(move)
        return preview.points, -view.points(preview.card), -view.strength(preview.card)

    return max(view.legal_moves, key=appeal)


@hookimpl
def cuarenta_move(view: CuarentaView) -> CuarentaMove:
    """Here cards are a gain too, since the larger pile scores."""
    return max(
        view.legal_moves,
        key=lambda move: (view.preview(move).points, len(move.takes), -move.card.order),
    )
