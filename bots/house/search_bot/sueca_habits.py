"""An opponent at Sueca as a mixture of rules of thumb, and what a trick is worth against one.

Habits are two lists of shares: how often it follows each rule for leading, then for answering.
A rule scores every card, and picks with odds of e to the score. The first rule of each list is
to play well, so against a strong opponent the search becomes minimax.
"""

from typing import NamedTuple

import numpy as np

from .sueca_tricks import POINTS, Flags, Floats, Tricks

LEAD_RULES, ANSWER_RULES = 8, 8

# Facts about the forty cards, by number.
_RANK = np.arange(40, dtype=np.float32) % 10
_TRUMP = (np.arange(40) < 10).astype(np.float32)
_POINTS = np.tile(POINTS, 4).astype(np.float32)
_CHEAP = -(4 * _POINTS + 2 * _TRUMP + 0.4 * _RANK)  # loosely, as players break ties differently
_CHEAPEST = -(32 * _POINTS + 20 * _TRUMP + 4 * _RANK)
_FIRST = 1000  # puts the cards that meet a condition before all others


class Worth(NamedTuple):
    """Values are the leader's. Chances are those of the opponent, wherever it is to play."""

    positions: Floats
    leads: Floats
    lead_chances: Floats
    answer_chances: Floats


def lead_rules(tricks: Tricks, worth: Floats) -> Floats:
    """For each rule, the chance of each lead."""
    cards = tricks.leads
    is_safe = tricks.by_lead.largest(-tricks.sign) < 0
    scores = [
        worth,
        np.zeros(len(cards)),  # any card
        _CHEAP[cards],
        _CHEAPEST[cards],
        -2 * _RANK[cards],  # the lowest, trump or not
        (2 * _RANK - _TRUMP)[cards],  # the highest
        np.where(is_safe, _FIRST + _POINTS[cards], _CHEAP[cards]),  # a sure winner
        np.where((_RANK == 9) & (_TRUMP == 0), _FIRST, _CHEAP)[cards],  # a plain ace
    ]
    return tricks.by_position.softmax(np.array(scores, worth.dtype))


def answer_rules(tricks: Tricks, rows: Floats) -> Floats:
    """For each rule, the chance of each answer."""
    cards, led = tricks.answers, tricks.leads[tricks.by_lead.owner]
    wins, cheap = tricks.sign < 0, _CHEAP[cards]
    follows = cards // 10 == led // 10
    worth_a_trump = wins & (_POINTS[led] > 0)
    scores = [
        -rows,
        np.zeros(len(cards)),  # any card
        cheap,
        2 * _RANK[cards],  # the highest
        _CHEAPEST[cards] + _FIRST * wins * tricks.points,  # the most points at once
        cheap + _FIRST * wins,  # win cheaply
        cheap + _FIRST * worth_a_trump,  # but only if points were led
        np.where(wins & follows, _FIRST - cheap, cheap + _FIRST * worth_a_trump),  # cash a winner
    ]
    return tricks.by_lead.softmax(np.array(scores, rows.dtype))


def back_up(tricks: Tricks, rows: Floats, habits: Floats, i_lead: Flags) -> Worth:
    """From the worth of each row: I choose the best, and the opponent as its habits say."""
    position = tricks.by_position.owner
    answers = (tricks.to_rows(habits[:, LEAD_RULES:]).T * answer_rules(tricks, rows)).sum(axis=0)
    leads = np.where(
        i_lead[position], tricks.by_lead.total(answers * rows), -tricks.by_lead.largest(-rows)
    )
    chances = (habits[position, :LEAD_RULES].T * lead_rules(tricks, leads)).sum(axis=0)
    positions = np.where(
        i_lead, tricks.by_position.largest(leads), tricks.by_position.total(chances * leads)
    )
    return Worth(positions, leads, chances, answers)


def fit_shares(likelihoods: Floats) -> Floats:
    """The mixture that explains the moves seen, from each rule's chance of each of them."""
    rules, moves = likelihoods.shape
    prior = np.full(rules, 1 / rules)  # weighs as much as one move
    shares = prior
    for _ in range(8):  # expectation-maximisation
        blame = shares[:, None] * likelihoods
        shares = (prior + (blame / blame.sum(axis=0)).sum(axis=1)) / (1 + moves)
    return shares
