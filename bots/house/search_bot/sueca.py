"""Sueca hides no card, so what is uncertain is the opponent.

The bot reads its habits from the tricks so far, searches as many whole tricks as fit against such
a player, and lets a network judge the positions at the end.
"""

from collections.abc import Iterable

import numpy as np

from games import Card
from games.cards import SUITS
from games.sueca import SuecaView, strength

from .sueca_habits import ANSWER_RULES, LEAD_RULES, answer_rules, back_up, fit_shares, lead_rules
from .sueca_network import evaluate, load_weights
from .sueca_tricks import Flags, Floats, Ints, Tricks, next_tricks

WORK = 4000  # about the most positions judged for one decision
WIN = 40  # the worth of a certain win, on the scale of points

_WEIGHTS = load_weights()
_UNKNOWN = np.repeat([1 / LEAD_RULES, 1 / ANSWER_RULES], [LEAD_RULES, ANSWER_RULES])


def best_card(view: SuecaView, hurry: bool) -> Card:
    if len(view.legal_moves) == 1:
        return view.legal_moves[0]
    return Search(view, work=0 if hurry else WORK).best_card()


class Search:
    def __init__(self, view: SuecaView, work: int) -> None:
        self.view, self.work = view, work
        self.suits = sorted(SUITS, key=lambda suit: suit != view.trump)
        self.habits = self._read_habits() if work else _UNKNOWN

    def best_card(self) -> Card:
        view = self.view
        mine, theirs = self._hand(view.hand), self._hand(view.opponent_hand)
        ahead = np.array([view.scores[view.side] - view.scores[1 - view.side]])
        i_lead = np.array([view.led is None])
        if view.led is None:
            tricks = next_tricks(np.array([[mine, theirs]]))
            rows = self._rows(tricks, ahead, i_lead, len(view.hand) - 1)
            cards, values = tricks.leads, back_up(tricks, rows, self.habits[None], i_lead).leads
        else:
            position = np.array([[theirs | self._hand([view.led]), mine]])
            tricks = next_tricks(position, self._number(view.led))
            cards, values = tricks.answers, -self._rows(tricks, -ahead, i_lead, len(view.hand) - 1)
        best = cards[values.round(5).argmax()]
        return next(card for card in view.legal_moves if self._number(card) == best)

    def _rows(self, tricks: Tricks, ahead: Ints, i_lead: Flags, tricks_left: int) -> Floats:
        """What each row is worth to its leader, who is `ahead` by so many points before it."""
        ahead = tricks.sign * tricks.to_rows(ahead) + tricks.points
        i_lead = tricks.to_rows(i_lead) == (tricks.sign > 0)
        ways_to_play_a_trick = tricks_left * (1 + tricks_left / 10)  # roughly
        if tricks_left and len(ahead) * ways_to_play_a_trick <= self.work:
            later = next_tricks(tricks.after)
            rows = self._rows(later, ahead, i_lead, tricks_left - 1)
            habits = np.broadcast_to(self.habits, (len(ahead), len(self.habits)))
            return tricks.sign * back_up(later, rows, habits, i_lead).positions
        to_come = evaluate(_WEIGHTS, tricks.after, self.habits, i_lead) if tricks_left else 0
        # Only winning counts, so a margin matters as far as the tricks left could overturn it.
        margin, doubt = ahead + to_come, 1 + 7 * tricks_left**0.5
        return tricks.sign * (WIN * np.tanh(margin / doubt) + margin / 10)

    def _read_habits(self) -> Floats:
        positions, i_led, leads, answers = self._past_tricks()
        if not len(positions):
            return _UNKNOWN
        tricks = next_tricks(positions)
        i_lead_next = tricks.to_rows(i_led) == (tricks.sign > 0)
        to_come = evaluate(_WEIGHTS, tricks.after, _UNKNOWN, i_lead_next)
        rows = tricks.sign * (tricks.points + to_come)
        # A card that is not listed does the same as the nearest one below it that is.
        listed = tricks.by_position.owner * 40 + tricks.leads
        lead = listed.searchsorted(np.arange(len(leads)) * 40 + leads, "right") - 1
        listed = tricks.by_lead.owner * 40 + tricks.answers
        row = listed.searchsorted(lead * 40 + answers, "right") - 1
        leading = lead_rules(tricks, -tricks.by_lead.largest(-rows))[:, lead[~i_led]]
        answering = answer_rules(tricks, rows)[:, row[i_led]]
        had_choice = answering.min(axis=0) < 1
        return np.concatenate([fit_shares(leading), fit_shares(answering[:, had_choice])])

    def _past_tricks(self) -> tuple[Ints, Flags, Ints, Ints]:
        """The position before each finished trick, whether I led it, and its two cards."""
        view, turns = self.view, list(self.view.history)
        hands = {view.seat: self._hand(view.hand), 1 - view.seat: self._hand(view.opponent_hand)}
        positions = []
        for place, (seat, card) in reversed(list(enumerate(turns))):
            hands[seat] = hands[seat] | self._hand([card])
            if place % 2 == 0 and place + 1 < len(turns):
                positions.append([hands[seat], hands[1 - seat]])
        finished = turns[: 2 * len(positions)]
        cards = np.array([self._number(turn.move) for turn in finished])
        i_led = np.array([turn.seat == view.seat for turn in finished[::2]])
        return np.array(positions[::-1]), i_led, cards[::2], cards[1::2]

    def _number(self, card: Card) -> int:
        return 10 * self.suits.index(card.suit) + strength(card)

    def _hand(self, cards: Iterable[Card]) -> Ints:
        members = sum(1 << self._number(card) for card in cards)
        return np.array([members >> first & 1023 for first in (0, 10, 20, 30)])
