"""A Trunfo bot. It has a hook for each game, which gets a view and returns a legal move."""

from random import Random

from bots import hookimpl
from games import Card
from games.cuarenta import CuarentaMove, CuarentaView
from games.sueca import SuecaView


@hookimpl
def sueca_move(view: SuecaView) -> Card:
    def cost(card: Card) -> tuple[int, int]:
        return view.points(card), view.strength(card)

    # preview() tells what a card would take and score. When you lead, that is nothing yet.
    winners = [card for card in view.legal_moves if view.preview(card).takes]
    if winners:
        return max(winners, key=view.points)
    # An idea: view.opponent_hand tells you which of your leads cannot be beaten.
    return min(view.legal_moves, key=cost)


@hookimpl
def cuarenta_move(view: CuarentaView, rng: Random) -> CuarentaMove:
    def gain(move: CuarentaMove) -> tuple[int, int, float]:
        # Points first (caída, limpia), then cards for the pile, then chance.
        return view.preview(move).points, len(move.takes), rng.random()

    # An idea: lay the rank that is rarest in view.unseen, and fewer caídas will hit you.
    # Whatever you print() goes to your own log.
    return max(view.legal_moves, key=gain)
