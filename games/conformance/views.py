"""Checks of what a game shows to bots and people."""

from collections.abc import Sequence
from random import Random

import msgspec

from games.cards import DECK, Card
from games.conformance.playthrough import Playthrough, play_out, refused, require
from games.errors import IllegalMove
from games.protocols import State
from games.scene import Scene

_RESHUFFLES = 5


def views_agree_with_the_state(run: Playthrough) -> None:
    game = run.game
    turns = [(state.turn, move) for state, move in zip(run.states, run.moves, strict=False)]
    for count, state in enumerate(run.states):
        for seat in run.seats:
            view = state.view(seat)
            sent = game.decode_view(run.options, game.encode_view(state, seat))
            require(sent == view, "a view changes on its way to a bot")
            legal = state.legal_moves if seat == state.turn else ()
            expected = {
                "game": game.name,
                "options": run.options,
                "seat": seat,
                "side": seat % 2,
                "hand": state.hands[seat],
                "legal_moves": legal,
                "scores": state.scores,
            }
            for name, value in expected.items():
                require(getattr(sent, name) == value, f"view.{name} differs from the state")
            require(len(sent.history) == count, "the history does not have one turn a move")
    final = run.states[-1].view(0)
    require(list(final.history) == turns, "the history is not the seats and moves played")
    for state, move, after in zip(run.states, run.moves, run.states[1:], strict=False):
        view = state.view(state.turn)
        preview = view.preview(move)
        gain = after.scores[view.side] - state.scores[view.side]
        require(preview.card in view.hand, f"the preview of {move} names a card not held")
        require(preview.points <= gain, f"the preview of {move} promises more than it scores")
        values = view.points(preview.card), view.strength(preview.card)
        require(all(isinstance(value, int) for value in values), "a card's value is no integer")


def views_are_immutable(run: Playthrough) -> None:
    for place in run.checkpoints():
        view = run.game.decode_view(run.options, run.game.encode_view(run.states[place], 0))
        for name in ("hand", "legal_moves", "scores", "history", "seat", "made_up"):
            with refused(AttributeError, f"assigning to view.{name}"):
                setattr(view, name, ())
        hash(view)  # fails if a list, dict or set hides anywhere inside


def scenes_show_only_visible_hands(run: Playthrough) -> None:
    for place in run.checkpoints():
        state = run.states[place]
        for visible in ([], [state.turn], list(run.seats)):
            scene = run.game.scene(state, visible)
            sent = msgspec.json.decode(msgspec.json.encode(scene), type=Scene)
            require(sent == scene, "the scene does not survive JSON")
            require([zone.kind for zone in scene.zones].count("main") == 1, "not one main zone")
            require(
                (scene.scores, scene.over, scene.winner, scene.turn)
                == ([*state.scores], state.over, state.winner, None if state.over else state.turn),
                "the scene's scores, turn or result differ from the state",
            )
            for seat, hand in enumerate(state.hands):
                shown = sorted(hand) if seat in visible else [None] * len(hand)
                require(sorted(scene.hands[seat], key=str) == shown, f"hand {seat} is misdrawn")
            offered = [choice.move for choice in scene.choices]
            legal = list(map(str, state.legal_moves)) if visible else []
            require(offered == legal, "the choices are not the visible seat's legal moves")
            last = scene.last.move if scene.last else None
            require(last == (str(run.moves[place - 1]) if place else None), "wrong last move")


def hidden_cards_stay_hidden(run: Playthrough) -> None:
    """With the cards that a seat has not seen dealt otherwise, it is sent the very same bytes."""
    rng, compared = Random(run.seed), 0
    for place in run.checkpoints():
        state = run.states[place]
        for seat in run.seats:
            unseen = state.view(seat).unseen
            _require_honest(run, place, seat, unseen)
            twins = (_reshuffled(run, place, unseen, rng) for _ in range(_RESHUFFLES))
            if twin := next(filter(None, twins), None):
                compared += 1
                ours, theirs = _sent_to(run, state, seat), _sent_to(run, twin, seat)
                for name, value in ours.items():
                    require(value == theirs[name], f"the {name} depends on hidden cards")
    require(compared or not run.moves, "no reshuffle of the unseen cards allows the same play")


def _require_honest(run: Playthrough, place: int, seat: int, unseen: Sequence[Card]) -> None:
    """The reshuffle trusts `unseen`, so that must cover all that the table never showed."""
    state = run.states[place]
    seen: set[str] = set(state.hands[seat])
    for earlier in run.states[: place + 1]:
        if earlier.decks_started == state.decks_started:
            scene = run.game.scene(earlier, ())
            seen.update(at.card for zone in scene.zones for at in zone.cards)
            seen.update([scene.last.card] if scene.last else [])
    require(seen | set(unseen) == set(DECK), "view.unseen leaves out cards that were never shown")


def _reshuffled(run: Playthrough, place: int, unseen: Sequence[Card], rng: Random) -> State | None:
    """The same moves on other hidden cards, or None if the table would have noticed."""
    current = run.states[place].decks_started - 1
    swap = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))
    decks = [run.decks(number) for number in range(current)]
    decks += [[swap.get(card, card) for card in run.decks(current)], rng.sample(DECK, len(DECK))]
    twin = run.game.start(run.options, decks.__getitem__)
    for step, state in enumerate(run.states[: place + 1]):
        try:
            twin = twin.play(run.moves[step - 1]) if step else twin
        except IllegalMove:
            return None
        if state.decks_started > current and _announced(run, twin) != _announced(run, state):
            return None
    return twin


def _announced(run: Playthrough, state: State) -> object:
    return state.over, [(call.seat, call.points) for call in run.game.scene(state, ()).calls]


def _sent_to(run: Playthrough, state: State, seat: int) -> dict[str, object]:
    return {
        "view": state.view(seat),
        "view's repr": repr(state.view(seat)),
        "encoded view": run.game.encode_view(state, seat),
        "player's scene": msgspec.json.encode(run.game.scene(state, [seat])),
        "spectator's scene": msgspec.json.encode(run.game.scene(state, [])),
        "sample": state.view(seat).sample(Random(0)).hands,
    }


def samples_agree_with_the_view(run: Playthrough) -> None:
    for place in run.checkpoints():
        state = run.states[place]
        for seat in run.seats:
            view = state.view(seat)
            sample = view.sample(Random(place))
            require(sample.view(seat) == view, "a sample contradicts its view")
            require(sample.hands == view.sample(Random(place)).hands, "a sample ignores its rng")
            require(
                list(map(len, sample.hands)) == list(map(len, state.hands)),
                "a sample's hands have other sizes",
            )
        play_out(sample, Random(place))
