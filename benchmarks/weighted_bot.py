"""A bot made of rules of thumb. `weights.json` says how much it trusts each, or distrusts it."""

import json
from pathlib import Path

from bots import hookimpl
from games import Card
from games.cuarenta import CuarentaMove, CuarentaView
from games.sueca import SuecaView

WEIGHTS = json.loads(Path("weights.json").read_text())


def weigh(*rules: float) -> float:
    return sum(weight * rule for weight, rule in zip(WEIGHTS, rules, strict=True))


@hookimpl
def sueca_move(view: SuecaView) -> Card:
    def appeal(card: Card) -> float:
        points, is_trump = view.points(card) / 11, card.suit == view.trump
        if view.led is None:
            return weigh(0, 0, 0, card.rank == "A", -points, -is_trump)
        preview = view.preview(card)
        given_away = 0 if preview.takes else points
        return weigh(preview.points / 11, -given_away, -view.strength(card) / 19, 0, 0, 0)

    return max(view.legal_moves, key=appeal)


@hookimpl
def cuarenta_move(view: CuarentaView) -> CuarentaMove:
    unseen = [card.rank for card in view.unseen]

    def appeal(move: CuarentaMove) -> float:
        card, lays = move.card, not move.takes
        return weigh(
            view.preview(move).points / 2,
            len(move.takes) / 2,
            -lays * unseen.count(card.rank) / 3,
            lays * (sum(held.rank == card.rank for held in view.hand) - 1),
            -(len(view.table) - len(move.takes) == 1),
            lays * card.order / 9,
        )

    return max(view.legal_moves, key=appeal)
