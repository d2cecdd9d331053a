"""A match's games in a few bytes each. Decks are left out: the match's seed gives them back.

Layout 1 is a version byte, then zlib over MessagePack. It stores notation, never an engine's own
numbering, so an engine can change freely. The tables here must not: stored matches depend on them.
"""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import msgspec

from games.dealing import deck_for
from games.errors import RecordError
from games.options import Options
from games.protocols import Game
from games.records import FORMAT, Record

_VERSION = b"\x01"
_MAX_UNPACKED = 256 * 2**20

# One byte stands for a card and what follows it: the move's end, a colon or a comma.
_END = "\n"
_TOKENS = [rank + suit + then for then in _END + ":," for suit in "CDHS" for rank in "A234567JQK"]
_CODES = {token: code for code, token in enumerate(_TOKENS)}
# Any other notation stands between these two bytes, which UTF-8 never uses.
_OPEN, _CLOSE = b"\xfe", b"\xff"
_SPELT_OUT = re.compile(_OPEN + b"(.*?)" + _CLOSE, re.DOTALL)


class PlayedGame(msgspec.Struct):
    """One game of a match. Scores and winner are by side."""

    moves: list[str]
    scores: tuple[int, int]
    winner: int | None
    ending: str
    decks_started: int


# Moves apart from results, as each compresses better among its own kind.
_Stored = tuple[list[bytes], list[tuple[tuple[int, int], int | None, str, int]]]


def pack(games: Sequence[PlayedGame]) -> bytes:
    moves = [b"".join(map(_pack_move, game.moves)) for game in games]
    results = [(game.scores, game.winner, game.ending, game.decks_started) for game in games]
    return _VERSION + zlib.compress(msgspec.msgpack.encode((moves, results)))


def unpack(blob: bytes) -> list[PlayedGame]:
    if blob[:1] != _VERSION:
        raise RecordError("This is not a match archive that this version can read")
    try:
        inflater = zlib.decompressobj()
        packed = inflater.decompress(blob[1:], _MAX_UNPACKED)
        if not inflater.eof:
            raise ValueError("it is cut short or too large")
        moves, results = msgspec.msgpack.decode(packed, type=_Stored)
        return [
            PlayedGame(_unpack_moves(codes), *result)
            for codes, result in zip(moves, results, strict=True)
        ]
    except (zlib.error, msgspec.DecodeError, ValueError, IndexError) as error:
        raise RecordError(f"The match archive is damaged: {error}") from None


@lru_cache(maxsize=2**14)
def _pack_move(move: str) -> bytes:
    text = move + _END
    tokens = [text[at : at + 3] for at in range(0, len(text), 3)]
    if _END not in move and all(token in _CODES for token in tokens):
        return bytes(_CODES[token] for token in tokens)
    return _OPEN + move.encode() + _CLOSE


def _unpack_moves(codes: bytes) -> list[str]:
    moves = []
    for place, part in enumerate(_SPELT_OUT.split(codes)):
        if place % 2:
            moves.append(part.decode())
        else:
            moves += "".join([_TOKENS[code] for code in part]).splitlines()
    return moves


def to_record(
    played: PlayedGame,
    *,
    game: Game,
    options: Options,
    names: tuple[str, str],
    seed: bytes,
    index: int,
) -> Record:
    """Game `index` of a match as a record. The first name has side 0 in the even games."""
    pair, leg = divmod(index, 2)
    decks = [deck_for(seed, pair, number) for number in range(played.decks_started)]
    return Record(
        format=FORMAT,
        game=game.name,
        options=dict(options),
        players=[names[(seat + leg) % 2] for seat in range(game.seats(options))],
        decks=[list(map(str, deck)) for deck in decks],
        moves=list(map(str, played.moves)),
        scores=list(played.scores),
        winner=played.winner,
        ending=played.ending,
        pair=pair,
        leg=leg,
    )
