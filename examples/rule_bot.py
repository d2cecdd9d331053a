"""Step 1: a few rules of thumb for each game."""

from bots import hookimpl


@hookimpl
def sueca_move(view):
    def price(card):
        return view.points(card), view.strength(card)

    if view.led is None:
        # An ace only loses to a trump. Without one, risk as little as possible.
        aces = [card for card in view.hand if card.rank == "A" and card.suit != view.trump]
        return aces[0] if aces else min(view.hand, key=price)
    winners = [card for card in view.legal_moves if view.preview(card).points > 0]
    return min(winners or view.legal_moves, key=price)


@hookimpl
def cuarenta_move(view):
    def appeal(move):
        # Laying one of a pair leaves the opponent fewer cards to make a caída with.
        alike = sum(card.rank == move.card.rank for card in view.hand)
        return view.preview(move).points, len(move.takes), alike

    return max(view.legal_moves, key=appeal)
