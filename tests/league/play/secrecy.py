"""Checks frames against the record of the game, which shows what was hidden at each move."""

import json
import re

from games.records import replay

CARD = re.compile(r"(?<![A-Za-z0-9])[A2-7JQK][CDHS](?![A-Za-z0-9])")


def assert_nothing_hidden(frames, records, seat):
    """`seat` is None for a spectator, who may know only what every seat knows."""
    games = [replay(record) for record in records]
    seed = records[0].seed
    assert len(seed) == 64
    cards_seen = 0
    for frame in frames:
        text = json.dumps({**frame, "rematch": None})
        assert seed not in text
        named = set(CARD.findall(text))
        cards_seen += len(named)
        hidden = (
            _hidden(games[frame["number"] - 1], frame["ply"], seat) if frame["number"] else named
        )
        assert not named & hidden, f"after {frame['ply']} moves of game {frame['number']}"
    assert cards_seen > len(frames) / 2, "the frames should at least show the cards played"


def _hidden(states, ply, seat):
    state = states[ply]
    seats = range(len(state.hands)) if seat is None else [seat]
    hidden = {str(card) for each in seats for card in state.view(each).unseen}
    if ply and state.decks_started > states[ply - 1].decks_started:
        # The move that ended a deck names cards of that deck, which say nothing of the next.
        before = {str(card) for each in seats for card in states[ply - 1].view(each).unseen}
        hidden &= before - set(CARD.findall(str(state.view(0).history[-1].move)))
    return hidden
