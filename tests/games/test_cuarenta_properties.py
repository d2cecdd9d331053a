"""What holds for every table, and for every sample of the hidden cards."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import DECK, get_game
from games.cards import RANKS
from games.conformance import play_through
from games.cuarenta import position
from tests.games.test_cuarenta import FOUR, OTHER_RONDA, PLAIN, RONDA, start

CUARENTA = get_game("cuarenta")


def moves_by_the_book(rank, table, forgotten_run):
    """The capture rules once more, slowly, with none of the engine's bit arithmetic."""
    value = {rank: number for number, rank in enumerate("A234567", 1)}
    numbers = [other for other in table if other in value]
    bases = [[rank]] if rank in table else []
    for size in range(2, len(numbers) + 1):
        bases += [
            list(parts)
            for parts in combinations(numbers, size)
            if sum(value[part] for part in parts) == value.get(rank)
        ]
    run = []
    for above in RANKS[RANKS.index(rank) + 1 :]:
        if above not in table:
            break
        run.append(above)
    lengths = range(len(run) + 1) if forgotten_run else [len(run)]
    takes = [",".join(r + "H" for r in base + run[:length]) for base in bases for length in lengths]
    return sorted(f"{rank}C:{taken}" for taken in takes) or [f"{rank}C"]


@pytest.mark.parametrize("forgotten_run", [False, True])
def test_captures_on_every_possible_table(forgotten_run):
    for members in range(1024):
        table = [rank for place, rank in enumerate(RANKS) if members >> place & 1]
        for half in (RANKS[:5], RANKS[5:]):
            state = position(
                [[rank + "C" for rank in half], [rank + "D" for rank in half]],
                table=" ".join(rank + "H" for rank in table),
                forgotten_run=forgotten_run,
            )
            expected = [m for rank in half for m in moves_by_the_book(rank, table, forgotten_run)]
            assert sorted(state.legal_moves) == sorted(expected)


options = st.fixed_dictionaries({s.name: st.sampled_from(s.choices) for s in CUARENTA.option_specs})


@settings(derandomize=True, max_examples=40, deadline=None)
@given(options, st.integers(0, 10**6))
def test_any_options_give_a_lawful_game(options, seed):
    run = play_through(CUARENTA, options, seed)
    totals = [0, 0]
    for state in run.states:
        for award in state.awards:
            totals[award.side] += award.points
        assert list(state.scores) == totals
        assert len({card.rank for card in state.table}) == len(state.table)
        assert state.view(0).hand_sizes == tuple(map(len, state.hands))
        assert state.over or max(totals) < options["target"]
    final = run.states[-1]
    assert totals[final.winner] >= options["target"] or final.awards[-1].name == "Four of a kind"
    assert totals[1 - final.winner] < options["target"]


def alike(cards):
    return max(Counter(card.rank for card in cards).values())


def samples(state, seat, count=200):
    rng = Random(0)
    return [state.view(seat).sample(rng) for _ in range(count)]


def test_an_announced_ronda_is_dealt_at_any_possible_rank():
    hands = [sample.hands[1] for sample in samples(start(PLAIN[0], RONDA), 0)]
    ranks = {Counter(card.rank for card in hand).most_common(1)[0][0] for hand in hands}
    assert min(map(alike, hands)) == 3
    assert ranks == set(RANKS)


def test_an_unannounced_ronda_is_never_dealt():
    assert max(alike(sample.hands[1]) for sample in samples(start(*PLAIN), 0)) == 2


def test_a_side_silenced_at_38_may_hold_a_ronda_or_not():
    stock = " ".join([*PLAIN, RONDA, OTHER_RONDA])
    state = position(["", "7S"], turn=1, stock=stock, scores=(0, 38)).play("7S")
    assert {alike(sample.hands[1]) >= 3 for sample in samples(state, 0)} == {True, False}


def test_cards_already_played_count_towards_the_ronda():
    state = start("2S 3S 4S 5S JS", RONDA)
    for move in ("JS", "6C", "2S", "7C", "3S", "KC"):
        state = state.play(move)
    pairs = {"".join(card.rank for card in sample.hands[1]) for sample in samples(state, 0)}
    assert pairs == {"66", "77", "KK"}


def test_three_rondas_at_once_are_dealt():
    for sample in samples(start(PLAIN[0], RONDA, OTHER_RONDA, FOUR), 0, 50):
        assert min(map(alike, sample.hands[1:])) >= 3
        assert sorted(sum(sample.hands, sample.deal.stock)) == sorted(DECK)


def test_nobody_holds_four_in_a_game_that_they_would_have_won():
    state = start(PLAIN[0], RONDA, four_of_a_kind_wins=True)
    assert {alike(sample.hands[1]) for sample in samples(state, 0, 400)} == {3}


def test_every_unseen_card_is_about_as_likely_as_any_other():
    state = position(["AC 2C", "3C 4C"], stock=" ".join(DECK[10:20]))
    counts = Counter(card for sample in samples(state, 0, 1200) for card in sample.hands[1])
    assert len(counts) == 12
    assert all(150 < count < 250 for count in counts.values())


def test_later_decks_come_from_the_rng_and_not_from_the_game():
    state = start(*PLAIN)
    decks = {sample.deal.decks(1) for sample in samples(state, 0, 5)}
    assert len(decks) == 5
    assert tuple(state.deal.decks(1)) not in decks


@pytest.mark.parametrize("seed", range(4))
def test_samples_honour_the_rondas_all_through_a_game(seed):
    rng = Random(seed)
    for state in play_through(CUARENTA, {"players": 4}, seed).states[:-1]:
        view = state.view(state.turn)
        played = 20 - sum(view.hand_sizes)
        turns = view.history[len(view.history) - played :]
        for seat, hand in enumerate(view.sample(rng).hands):
            five = [*hand, *(move.card for player, move in turns if player == seat)]
            assert seat in view.silent or (alike(five) >= 3) == (seat in view.rondas)
