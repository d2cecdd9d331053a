"""Looks ahead. It does a fixed amount of work a move, so a slow machine plays the same moves."""

from random import Random

from bots import Clock, hookimpl
from games import Card, Move, View
from games.cuarenta import CuarentaMove, CuarentaView
from games.sueca import SuecaView

from . import any_game, cuarenta, sueca

# With less than this on the clock, the bot does a small part of its usual work.
LOW_SECONDS = 0.25


@hookimpl
def sueca_move(view: SuecaView, clock: Clock) -> Card:
    return sueca.best_card(view, hurry=clock.remaining < LOW_SECONDS)


@hookimpl
def cuarenta_move(view: CuarentaView, clock: Clock) -> CuarentaMove:
    return cuarenta.best_move(view, hurry=clock.remaining < LOW_SECONDS)


@hookimpl
def choose_move(view: View, rng: Random, clock: Clock) -> Move:
    return any_game.best_move(view, rng, hurry=clock.remaining < LOW_SECONDS)
