"""The loop inside a confined child: load the bot, then answer the referee's requests.

The bot shares this process and can tamper with all of it, so the referee trusts nothing here.
"""

import reprlib
from collections.abc import Iterator
from contextlib import suppress
from os import read, write
from random import Random
from typing import Any

from bots import wire
from bots.blame import explain
from bots.hookspecs import Clock
from bots.loader import load_bot
from bots.sandbox.libraries import Libraries
from games import Move, Outcome, get_game

Request = tuple[int, int, float, bytes]


def serve(folder: str, libraries: Libraries) -> None:
    # Released on failure, so that a bot that has filled its memory can still be told so.
    reserve = bytes(1 << 20)
    write(wire.ANSWERS, wire.GREETING)
    try:
        _play(folder, libraries, _requests())
    except BaseException as error:
        del reserve
        try:
            failure, trace = explain(error, folder)
        except BaseException:  # An exception can be built to break whatever looks at it.
            failure, trace = wire.Failure("crash", "The bot raised an unreadable exception."), ""
        with suppress(OSError):
            write(2, trace.encode(errors="replace"))
        write(wire.ANSWERS, wire.encode(failure))
        read(wire.REQUESTS, 1)  # The referee ends the process once it has read the failure.


def _requests() -> Iterator[Request]:
    unpack, size = wire.HEADER.unpack_from, wire.HEADER.size
    while message := read(wire.REQUESTS, 4096):
        kind, length, seed, seconds = unpack(message)
        payload = message[size:]
        while len(payload) < length:
            payload += read(wire.REQUESTS, length - len(payload))
        yield kind, seed, seconds, payload


def _play(folder: str, libraries: Libraries, requests: Iterator[Request]) -> None:
    _, first_seed, _, payload = next(requests)
    load = wire.decode_load(payload)
    libraries.activate(folder, first_seed)
    bot = load_bot(folder)
    loaded = wire.Loaded(bot.games, "game_started" in bot.hooks, "game_ended" in bot.hooks)
    if load.game is None:
        write(wire.ANSWERS, wire.encode(loaded))
        next(requests)
        return
    game = get_game(load.game)
    options = game.parse_options(load.options)
    mover = bot.mover(game.name)
    write(wire.ANSWERS, wire.encode(loaded))

    decode_view, encode, wants_clock = game.decode_view, wire.encode, "clock" in mover.arguments
    rng, game_seed = Random(0), None
    for kind, seed, seconds, payload in requests:
        if seed != game_seed:
            rng.seed(game_seed := seed)
        answer: wire.Answer = None
        if kind == wire.MOVE:
            view = decode_view(options, payload)
            clock = Clock(seconds) if wants_clock else None
            answer = name_move(mover.call(view=view, rng=rng, clock=clock), view.legal_moves)
        elif kind == wire.GAME_STARTED:
            view = decode_view(options, payload)
            bot.hooks["game_started"].call(view=view, rng=rng, clock=Clock(seconds))
        else:
            end = wire.decode_ending(payload)
            outcome = Outcome(end.scores, end.winner, end.ending)
            bot.hooks["game_ended"].call(view=decode_view(options, end.view), outcome=outcome)
        write(wire.ANSWERS, encode(answer))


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
