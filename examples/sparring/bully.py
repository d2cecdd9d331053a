"""Grabs what it can, with its strongest card."""

from bots import hookimpl


@hookimpl
def choose_move(view):
    def appeal(move):
        preview = view.preview(move)
        return len(preview.takes), view.strength(preview.card)

    return max(view.legal_moves, key=appeal)
