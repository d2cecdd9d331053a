"""The house rules that a table can change."""

from games.options import Options, OptionSpec


class CuarentaOptions(Options, frozen=True):
    players: int
    target: int
    rule_38: bool
    caida_y_limpia: int
    four_of_a_kind_wins: bool
    under_20_bonus: bool
    forgotten_run: bool


OPTION_SPECS = (
    OptionSpec("players", 2, (2, 4), "Players", "Four play as two teams, partners opposite."),
    OptionSpec("target", 40, (40, 20), "Points to win", "Twenty makes a short game."),
    OptionSpec(
        "rule_38",
        True,
        (True, False),
        "Rule of 38",
        "From 38 points on, a side scores only caídas and limpias.",
    ),
    OptionSpec(
        "caida_y_limpia",
        4,
        (4, 2),
        "Caída with limpia",
        "The points for both in one move. Quito plays 2.",
    ),
    OptionSpec(
        "four_of_a_kind_wins",
        False,
        (False, True),
        "Four of a kind wins",
        "Being dealt all four cards of a rank wins the game.",
    ),
    OptionSpec(
        "under_20_bonus",
        False,
        (False, True),
        "Bonus under 20 cards",
        "If no pile reaches 20 cards, the larger one scores 2.",
    ),
    OptionSpec(
        "forgotten_run",
        False,
        (False, True),
        "Forgotten run",
        "Players pick the cards of a run, and the other side gets those they miss.",
    ),
)
