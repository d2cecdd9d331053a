"""A position of Cuarenta written by hand."""

from collections.abc import Collection, Sequence
from itertools import chain

from games.cards import Card, parse_card, parse_cards, require_distinct
from games.cardsets import ALL_CARDS, ranks_of, set_of
from games.cuarenta.options import OPTION_SPECS, CuarentaOptions
from games.cuarenta.scoring import HAND_SIZE, MAX_DECKS, ronda_size
from games.cuarenta.state import CuarentaState, Deal, with_legal_moves
from games.dealing import decks_for
from games.errors import NotationError
from games.options import read_options


def position(
    hands: Sequence[str],
    *,
    table: str = "",
    last_laid: str | None = None,
    stock: str = "",
    turn: int = 0,
    piles: tuple[int, int] = (0, 0),
    scores: tuple[int, int] = (0, 0),
    rondas: Collection[int] = (),
    decks_started: int = 1,
    **options: object,
) -> CuarentaState:
    """A state from notation, for tests. Cards that are not named count as already played.

    `position(["5C KD", "6S"], table="2C 5H", last_laid="5H")` offers seat 0 a caída. The dealer
    is the seat that will play the last card. Further keywords are the game's options.
    """
    chosen = read_options("Cuarenta", OPTION_SPECS, {"players": len(hands)} | options)
    rules = CuarentaOptions(**chosen)  # type: ignore[arg-type]
    cards = [parse_cards(hand) for hand in hands]
    laid, undealt = parse_cards(table), parse_cards(stock)
    last = None if last_laid is None else parse_card(last_laid)
    require_distinct(chain(*cards, laid, undealt))
    dealer = _dealer(cards, turn, rules.players)
    if ranks_of(set_of(laid)).bit_count() != len(laid):
        raise NotationError("The table cannot hold a rank twice")
    if last is not None and last not in laid:
        raise NotationError(f"{last} was laid last, so it must be on the table")
    if len(undealt) % (HAND_SIZE * rules.players):
        raise NotationError(f"The stock must hold whole deals of {HAND_SIZE * rules.players} cards")
    if not all(0 <= score < rules.target for score in scores):
        raise NotationError(f"The scores must be from 0 to {rules.target - 1}")
    if min(piles) < 0 or sum(piles) > 40 or not 1 <= decks_started <= MAX_DECKS:
        raise NotationError(f"The piles hold up to 40 cards, and a game up to {MAX_DECKS} decks")
    for seat in range(rules.players):
        alike = ronda_size(set_of(cards[seat]))
        if seat in rondas and alike < 3:
            raise NotationError(f"Seat {seat} holds no ronda to announce")
        if alike == 4 and rules.four_of_a_kind_wins:
            raise NotationError(f"Seat {seat} holds four of a kind, and would have won")
    announced = sum(1 << seat for seat in range(rules.players) if seat in rondas)
    silent = (1 << rules.players) - 1 - announced  # nothing is known about the other hands
    state = CuarentaState(
        rules,
        Deal(decks_for(b"position", 0), decks_started, dealer, undealt, announced, silent),
        turn,
        tuple(map(set_of, cards)),
        laid=set_of(laid),
        played=ALL_CARDS ^ set_of(chain(*cards, undealt)),
        last_laid=last,
        piles=(piles[0], piles[1]),
        scores=(scores[0], scores[1]),
    )
    return with_legal_moves(state)


def _dealer(hands: list[tuple[Card, ...]], turn: int, players: int) -> int:
    if len(hands) != players or turn not in range(players):
        raise NotationError(f"Give {players} hands, and a turn from 0 to {players - 1}")
    sizes = [len(hand) for hand in hands[turn:] + hands[:turn]]
    most = sizes[0]
    if not 1 <= most <= HAND_SIZE or sizes != sorted(sizes, reverse=True) or sizes[-1] < most - 1:
        raise NotationError(
            "The seat on turn must hold one to five cards. The others hold as many, "
            "or one fewer if they have played in this round"
        )
    return (turn + sizes.count(most) - 1) % players
