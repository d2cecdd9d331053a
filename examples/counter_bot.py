"""Step 2: count the cards. The view has already done the remembering."""

from collections import Counter

from bots import hookimpl
from games.sueca import beats


@hookimpl
def sueca_move(view):
    def is_safe(lead):
        following = [card for card in view.opponent_hand if card.suit == lead.suit]
        return not any(beats(card, lead, view.trump) for card in following or view.opponent_hand)

    def appeal(card):
        if view.led is None:
            gain = view.points(card) if is_safe(card) else -view.points(card) - 1
        else:
            gain = view.preview(card).points or -view.points(card)
        return gain, -view.strength(card)

    return max(view.legal_moves, key=appeal)


@hookimpl
def cuarenta_move(view):
    still_out = Counter(card.rank for card in view.unseen)

    def appeal(move):
        # Only a card that stays on the table can suffer a caída.
        risk = 0 if move.takes else still_out[move.card.rank]
        return view.preview(move).points, len(move.takes), -risk

    return max(view.legal_moves, key=appeal)
