"""Runs the author's own bot on one turn of a record, in this process, so a debugger reaches it."""

import contextlib
import io
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bots import wire
from bots.blame import BotError
from bots.bundle import ENTRY
from bots.cli.finding import Found
from bots.cli.terminal import Refusal, located, say
from bots.hookspecs import Clock
from bots.limits import Limits
from bots.loader import Bot, load_bot
from bots.runner import name_move
from bots.seat import rng_seed
from games import State
from games.records import Record, replay

CLOCK_SECONDS = Limits().game_seconds


def rerun(found: Found, record: Record, move: int, match_seed: bytes, index: int) -> int:
    """Ask the bot for move number `move`, counted from 1, of game `index` of its match."""
    states = replay(record)
    last = len(record.moves) + (not states[-1].over)
    if move > last:
        raise Refusal(f"There is no move {move}: the game's last turn is {last}.")
    state = states[move - 1]
    seed = rng_seed(match_seed, index, state.turn)
    say(f"Move {move}, seat {state.turn}: {state.view(state.turn)!r}")
    try:
        with _imported(found, seed) as bot:
            returned = _ask(bot, record.game, states[:move], random.Random(seed))
    except BotError as error:
        raise Refusal(located(str(error), error.file, error.line)) from None
    except (Exception, SystemExit):
        raise Refusal(f"{traceback.format_exc()}The bot crashed on this turn.") from None
    answer = name_move(returned, state.legal_moves)
    if isinstance(answer, wire.Failure):
        raise Refusal(answer.detail)
    chosen = str(state.legal_moves[answer]) if isinstance(answer, int) else answer
    state.play(chosen)
    recorded = (
        record.moves[move - 1] if move <= len(record.moves) else f"a forfeit ({record.ending})"
    )
    say(f"{found.name} plays {chosen}. The record has {recorded}.")
    return 0


def _ask(bot: Bot, game: str, states: Sequence[State], rng: random.Random) -> object:
    """The seat's earlier turns come first, so that its memory and `rng` are as they were."""
    *earlier, now = states
    mover, seat = bot.mover(game), now.turn
    with _unobserved():
        if started := bot.hooks.get("game_started"):
            started.call(view=states[0].view(seat), rng=rng, clock=Clock(CLOCK_SECONDS))
        for state in earlier:
            if state.turn == seat:
                mover.call(view=state.view(seat), rng=rng, clock=Clock(CLOCK_SECONDS))
    return mover.call(view=now.view(seat), rng=rng, clock=Clock(CLOCK_SECONDS))


@contextlib.contextmanager
def _unobserved() -> Iterator[None]:
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            yield
    finally:
        sys.breakpointhook = hook


@contextlib.contextmanager
def _imported(found: Found, seed: int) -> Iterator[Bot]:
    """From the author's own files where Python can read them, since editors break by path."""
    with TemporaryDirectory(prefix="trunfo-") as cache:
        folder = found.bundle.unpack(Path(cache))
        entry = folder / ENTRY
        if found.path and found.path.is_dir():
            if all(_is_plain(found.path / name, data) for name, data in found.bundle.files.items()):
                folder = found.path.resolve()
                entry = folder / ENTRY
        elif (
            found.path and found.path.suffix == ".py" and _is_plain(found.path, entry.read_bytes())
        ):
            entry = found.path.resolve()
        sys.dont_write_bytecode = True
        sys.path.insert(0, str(folder))
        random.seed(seed)
        with contextlib.chdir(folder):
            yield load_bot(str(entry.parent), entry.name)


def _is_plain(file: Path, clean: bytes) -> bool:
    if not file.is_file():
        return False
    data = file.read_bytes()
    return clean in (data, data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n"))
