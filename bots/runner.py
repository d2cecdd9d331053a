"""The loop inside a confined child: load the bot, then answer the referee's requests.

The bot shares this process and can tamper with all of it, so the referee trusts nothing here.
"""

import reprlib
from contextlib import suppress
from os import read, write
from random import Random
from typing import Any, NoReturn, cast

from bots import wire
from bots.blame import explain
from bots.hookspecs import Clock, hook_arguments
from bots.loader import Bot, Hook, load_bot
from bots.sandbox.libraries import Libraries
from bots.wire import ANSWERS, HEADER_BYTES, MOVE, REQUESTS, encode, unpack_header
from games import Game, Move, Options, Outcome, get_game


def warm_up() -> None:
    """Pay in the zygote for the first-use costs that each child would otherwise pay again."""
    hook_arguments()
    compile("pass", "", "exec")


def serve(folder: str, libraries: Libraries) -> None:
    # Released on failure, so that a bot that has filled its memory can still be told so.
    reserve = bytes(1 << 20)
    write(ANSWERS, wire.GREETING)
    try:
        _load(folder, libraries)
    except BaseException as error:
        del reserve
        try:
            failure, trace = explain(error, folder)
        except BaseException:  # An exception can be built to break whatever looks at it.
            failure, trace = wire.Failure("crash", "The bot raised an unreadable exception."), ""
        with suppress(OSError):
            write(2, trace.encode(errors="replace"))
        write(ANSWERS, encode(failure))
    read(REQUESTS, 1)  # The referee ends the process once it has read the last answer.


def _receive() -> tuple[int, int, float, bytes]:
    """The next request's kind, seed, seconds and payload."""
    message = read(REQUESTS, 4096)
    kind, length, seed, seconds = unpack_header(message)
    payload = message[HEADER_BYTES:]
    while len(payload) < length:
        payload += read(REQUESTS, length - len(payload))
    return kind, seed, seconds, payload


def _load(folder: str, libraries: Libraries) -> None:
    _, seed, _, payload = _receive()
    load = wire.decode_load(payload)
    libraries.activate(folder, seed)
    bot = load_bot(folder)
    mover = bot.mover(load.game) if load.game else None
    loaded = wire.Loaded(bot.games, "game_started" in bot.hooks, "game_ended" in bot.hooks)
    write(ANSWERS, encode(loaded))
    if load.game and mover:
        game = get_game(load.game)
        _play(bot, mover, game, game.parse_options(load.options))


def _play(bot: Bot, mover: Hook, game: Game, options: Options) -> NoReturn:
    rng, game_seed = Random(0), None
    # This loop runs for every move, so it fills in one set of arguments instead of Hook.call.
    choose, arguments = mover.function, dict.fromkeys(mover.arguments, cast(object, rng))
    wants_view, wants_clock = "view" in arguments, "clock" in arguments
    decode_view = game.decode_view
    while True:
        kind, seed, seconds, payload = _receive()
        if seed != game_seed:
            rng.seed(game_seed := seed)
        answer: wire.Answer = None
        if kind == MOVE:
            view = decode_view(options, payload)
            if wants_view:
                arguments["view"] = view
            if wants_clock:
                arguments["clock"] = Clock(seconds)
            answer = name_move(choose(**arguments), view.legal_moves)
        elif kind == wire.GAME_STARTED:
            view = decode_view(options, payload)
            bot.hooks["game_started"].call(view=view, rng=rng, clock=Clock(seconds))
        else:
            end = wire.decode_ending(payload)
            outcome = Outcome(end.scores, end.winner, end.ending)
            bot.hooks["game_ended"].call(view=decode_view(options, end.view), outcome=outcome)
        write(ANSWERS, encode(answer))


def name_move(returned: Any, legal: tuple[Move, ...]) -> int | str | wire.Failure:
    """A hook's result as an answer. The referee says why a notation is not legal."""
    if type(returned) is type(legal[0]):
        try:
            return legal.index(returned)
        except ValueError:
            return wire.clip(str(returned))
    if issubclass(type(returned), str):
        return wire.clip(str.__str__(returned))
    if any(type(returned) is type(move) for move in legal):
        return wire.clip(str(returned))
    advice = "Is a `return` missing?" if returned is None else "Return one of view.legal_moves."
    shown = wire.clip(reprlib.repr(returned), 200)
    return wire.Failure("illegal", f"The hook returned {shown}, which is not a move. {advice}")
