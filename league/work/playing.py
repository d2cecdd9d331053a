"""Playing queued matches, outside any transaction."""

import logging
import threading
import time
from contextlib import suppress

from django.db import connection
from django.db.models import Q

from bots.referee import MatchResult, MatchSpec, play_match, walkover
from bots.sandbox import pin_to_core
from games.archive import PlayedGame
from games.registry import all_games, get_game
from league import outages
from league.models import Match, Standing
from league.services import claims, heartbeats
from league.services.results import store_result
from league.work import runtime

logger = logging.getLogger(__name__)

SCORE_EVERY_SECONDS = 1.0
STORE_ATTEMPTS = 10
_placing = threading.Semaphore(2)


class Interrupted(Exception):
    """The worker is stopping, or the match is no longer its own."""


def play_queued(only: Q | None = None) -> None:
    able = Q(game__in=list(all_games())) & (only or Q())
    if not runtime.may_run_uploads():
        able &= Q(first__bot__owner=None, second__bot__owner=None)
    while not runtime.stopping.is_set():
        match = claims.claim(worker=runtime.name(), only=able)
        if match is None:
            return
        if (place := heartbeats.place_among_match_workers(runtime.name())) is not None:
            pin_to_core(place)
        if not play(match):
            return


def play_placements() -> None:
    """A newcomer's first match is short, and need not wait for a match worker to come free."""
    if _placing.acquire(blocking=False):
        try:
            play_queued(Q(priority=Match.Priority.PLACEMENT))
        finally:
            _placing.release()


def play(match: Match) -> bool:
    """False after a failure of ours. The scheduler's next call is then the pause before a retry."""
    try:
        if _store(match, _referee(match)):
            bots = " v ".join(version.bot.slug for version in match.versions)
            logger.debug("Match %d, %s: %s, %d to %d", match.pk, match.game, bots, *match.wins)
    except Interrupted:
        claims.give_back(match)
    except runtime.DATABASE_DOWN:
        raise  # the lease runs out by itself
    except Exception as error:
        if outages.is_disk_full(error):  # it says nothing about this match, so it is no setback
            claims.give_back(match)
            raise
        logger.exception("Match %d could not be played", match.pk)
        claims.give_back(match, setback=f"The worker failed: {type(error).__name__}.")
        return False
    return True


def _referee(match: Match) -> MatchResult:
    game = get_game(match.game)
    spec = MatchSpec(
        game=game,
        options=game.parse_options(match.options),
        entrants=(runtime.entrant(match.first), runtime.entrant(match.second)),
        pairs=match.pairs,
        seed=bytes(match.seed),
        limits=match.bot_limits,
    )
    standings = Standing.objects.filter(contest=match.contest_id, version__in=match.versions)
    causes = dict(standings.exclude(set_aside="").values_list("version", "set_aside"))
    if causes:
        absent = (match.first_id in causes, match.second_id in causes)
        return walkover(spec, absent, min(causes.values()))
    score = _RunningScore(match)
    with runtime.repeating(score.report, seconds=SCORE_EVERY_SECONDS):
        return play_match(runtime.sandbox(), spec, on_game=score.count)


def _store(match: Match, result: MatchResult) -> bool:
    """Trying again is safe, and cheaper than playing again. A full disk is waited out."""
    attempts = 0
    while True:
        try:
            return store_result(match, result)
        except runtime.DATABASE_DOWN as error:
            attempts += not outages.is_disk_full(error)
            if attempts >= STORE_ATTEMPTS or runtime.stopping.is_set():
                raise
            logger.warning("Match %d cannot be stored yet. %s", match.pk, outages.explain(error))
        connection.close()
        time.sleep(1)
        with suppress(*runtime.DATABASE_DOWN):  # a small write may fit where the result did not
            claims.renew(match, announce=False)


class _RunningScore:
    def __init__(self, match: Match) -> None:
        self.match = match
        self.announced = 0
        self.ours = True

    def count(self, index: int, played: PlayedGame) -> None:
        if runtime.stopping.is_set() or not self.ours:
            raise Interrupted
        if played.winner is None:
            self.match.draws += 1
        elif played.winner == index % 2:
            self.match.first_wins += 1
        else:
            self.match.second_wins += 1

    def report(self) -> None:
        played = self.match.games_played
        self.ours = claims.renew(self.match, announce=played > self.announced)
        self.announced = played
