"""Takes points when they are offered, and otherwise sheds from whatever it holds most of."""

from bots import hookimpl


@hookimpl
def choose_move(view, rng):
    def appeal(move):
        preview = view.preview(move)
        card = preview.card
        alike = sum(card.suit == held.suit or card.rank == held.rank for held in view.hand)
        return preview.points > 0, -view.points(card), alike, rng.random()

    return max(view.legal_moves, key=appeal)
