"""Trains the search bot's Sueca network, and overwrites its weights.

    python -m bots.house.search_bot_training [ROUNDS]

The bot meets opponents with random habits, looks one trick ahead, and learns to predict what that
look ahead finds. The default takes about a minute on one core; more rounds play better.
"""

import sys

import numpy as np

from bots.house.search_bot import sueca_network as network
from bots.house.search_bot.sueca_habits import ANSWER_RULES, LEAD_RULES, back_up
from bots.house.search_bot.sueca_tricks import Floats, Groups, Ints, next_tricks

ROUNDS = 180
GAMES_A_ROUND = 256
BATCH = 128
LEARNING_RATE = 0.003
NOISE = 1.5  # in points; makes the bot try moves other than the best
CARRY = 0.6  # how much of a later misjudgement is blamed on the trick before

_SHAPES = {
    "trump1": (20, 48),
    "trump2": (48, 24),
    "plain1": (20, 96),
    "plain2": (96, 40),
    "head1": (24 + 40 + 2 * (LEAD_RULES + ANSWER_RULES), 96),
    "head2": (96, 32),
}


def play_round(weights: network.Weights, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
    """The positions of a round of games, their contexts, and what each turned out to be worth."""
    leader = rng.permuted(np.tile(np.arange(40) < 20, (GAMES_A_ROUND, 1)), axis=1)
    positions = np.stack([leader, ~leader], axis=1).reshape(-1, 2, 4, 10) @ (1 << np.arange(10))
    i_lead = rng.random(GAMES_A_ROUND) < 0.5
    habits = _random_habits(rng)
    seen, contexts, steps = [], [], []
    for tricks_left in reversed(range(20)):
        tricks = next_tricks(positions)
        my_lead = i_lead[tricks.by_position.owner]
        i_lead_next = tricks.to_rows(i_lead) == (tricks.sign > 0)
        guesses = network.evaluate(weights, tricks.after, tricks.to_rows(habits), i_lead_next)
        guesses *= tricks_left > 0
        rows = (tricks.sign * (tricks.points + guesses)).astype(np.float32)
        worth = back_up(tricks, rows, habits, i_lead)
        lead_scores = np.where(my_lead, worth.leads / NOISE, _log(worth.lead_chances))
        answer_scores = np.where(tricks.to_rows(i_lead), _log(worth.answer_chances), -rows / NOISE)
        leads = _draw(tricks.by_position, lead_scores, rng)
        chosen = _draw(tricks.by_lead, answer_scores, rng)[leads]
        seen.append(positions)
        contexts.append(network.context(habits, i_lead))
        steps.append((worth.positions, tricks.sign[chosen], guesses[chosen]))
        positions, i_lead = tricks.after[chosen], i_lead_next[chosen]
    targets = [steps[-1][0]]
    for value, sign, guess in reversed(steps[:-1]):
        targets.append(value + CARRY * sign * (targets[-1] - guess))
    return np.concatenate(seen), np.concatenate(contexts), np.concatenate(targets[::-1])


def _random_habits(rng: np.random.Generator) -> Floats:
    """Most opponents keep mainly to one rule for leading and one for answering."""
    parts = [rng.dirichlet([0.15] * rules, GAMES_A_ROUND) for rules in (LEAD_RULES, ANSWER_RULES)]
    skill = rng.beta(0.15, 0.85, (GAMES_A_ROUND, 1))  # good leads go with good answers
    parts = [(1 - skill) * part + skill * np.eye(part.shape[1])[0] for part in parts]
    return np.hstack(parts).astype(np.float32)


def _log(chances: Floats) -> Floats:
    return np.log(chances + 1e-12)


def _draw(groups: Groups, scores: Floats, rng: np.random.Generator) -> Ints:
    """One index from each group, with odds of e to the score."""
    noisy = scores + rng.gumbel(size=len(scores))
    return np.flatnonzero(noisy == groups.largest(noisy)[groups.owner])


def gradients(
    weights: network.Weights, positions: Ints, contexts: Floats, targets: Floats
) -> dict[str, Floats]:
    """Of the mean squared error, by backpropagation."""
    seen: dict[str, tuple[Floats, Floats]] = {}
    found: dict[str, Floats] = {}

    def forward(name: str, inputs: Floats) -> Floats:
        seen[name] = inputs, network.layer(weights, name, inputs)
        return seen[name][1]

    def backward(name: str, error: Floats) -> Floats:
        inputs, outputs = seen[name]
        error = error * (outputs > 0)
        found[name], found[name + "_bias"] = inputs.T @ error, error.sum(axis=0)
        return error @ weights[name].T

    codes, count = network.suit_codes(positions), len(positions)
    trump = forward("trump2", forward("trump1", network.suit_inputs(weights, codes[:, 0])))
    plain = forward("plain2", forward("plain1", network.suit_inputs(weights, codes[:, 1:].ravel())))
    plain = plain.reshape(count, 3, -1).sum(axis=1)
    head = forward("head2", forward("head1", np.hstack([trump, plain, contexts])))
    error = (head @ weights["out"] - targets[:, None].astype(np.float32) / network.SCALE) / count
    found["out"] = head.T @ error
    to_all = backward("head1", backward("head2", error @ weights["out"].T))
    to_trump, to_plain, _ = np.hsplit(to_all, np.cumsum([trump.shape[1], plain.shape[1]]))
    backward("trump1", backward("trump2", to_trump))
    backward("plain1", backward("plain2", to_plain.repeat(3, axis=0)))
    return found


def train(rounds: int) -> network.Weights:
    rng = np.random.default_rng(0)
    weights: dict[str, Floats] = {"out": np.zeros((_SHAPES["head2"][1], 1), np.float32)}
    for name, shape in _SHAPES.items():
        weights[name] = rng.normal(0, shape[0] ** -0.5, shape).astype(np.float32)
        weights[name + "_bias"] = np.zeros(shape[1], np.float32)
    # Adam's two running averages. The second starts high, which makes the first steps gentle.
    drift: dict[str, Floats] = {name: np.zeros_like(value) for name, value in weights.items()}
    spread: dict[str, Floats] = {name: np.full_like(value, 1e-3) for name, value in weights.items()}
    for done in range(rounds):
        positions, contexts, targets = play_round(weights, rng)
        if done % 100 == 0:
            print(f"Round {done} of {rounds}", flush=True)
        rate = LEARNING_RATE * (1 - done / rounds)
        for batch in rng.permutation(len(targets)).reshape(-1, BATCH):
            slopes = gradients(weights, positions[batch], contexts[batch], targets[batch])
            for name, slope in slopes.items():
                drift[name] += 0.1 * (slope - drift[name])
                spread[name] += 0.005 * (slope**2 + 1e-16 - spread[name])
                weights[name] -= rate * drift[name] / np.sqrt(spread[name])
    return weights


if __name__ == "__main__":
    trained = train(int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
    halved = {name: value.astype(np.float16) for name, value in trained.items()}
    np.savez(network.WEIGHTS, allow_pickle=False, **halved)
