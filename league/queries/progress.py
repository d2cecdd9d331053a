"""How far a league has come, and how long it will take."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count

from league.maths.round_robin import pairing_count
from league.models import Contest, Entry, League, Match, Version
from league.services import heartbeats

# Until the site has played a game, assume bots that think a few milliseconds a move.
ASSUMED_SECONDS_A_GAME = 0.1


@dataclass(frozen=True)
class Progress:
    done: int
    running: int
    queued: int
    time_left: timedelta | None

    @property
    def total(self) -> int:
        return self.done + self.running + self.queued


@dataclass(frozen=True)
class Preview:
    matches: int
    games: int
    workers: int
    likely: timedelta  # at the pace of the site's latest matches
    longest: timedelta  # if both bots used their whole allowance for each game


def progress(league: League) -> Progress:
    by_status = dict(league.matches.values_list("status").annotate(Count("status")))
    running, queued = by_status.get("running", 0), by_status.get("queued", 0)
    done = by_status.get("finished", 0) + by_status.get("failed", 0)
    time_left = None
    if league.status == League.Status.RUNNING and not league.is_ladder and done:
        played = league.matches.exclude(finished_at=None).order_by("-finished_at")
        latest = played.values_list("started_at", "finished_at")[:50]
        spans = [end - start for start, end in latest if start and end]
        if spans:
            each = sum(spans, timedelta()) / len(spans)
            time_left = each * (queued + running / 2) / max(heartbeats.match_workers(), 1)
    return Progress(done, running, queued, time_left)


def preview(league: League) -> Preview:
    """What starting a draft round robin would take."""
    played_by = list(league.entries.values_list("bot__current__games", flat=True))
    matches, seconds = 0, 0.0
    for contest in league.contests.all():
        field = sum(contest.game in (games or []) for games in played_by)
        count = league.cycles * pairing_count(field)
        matches += count
        seconds += count * 2 * league.pairs * _seconds_a_game(contest.game)
    games, workers = matches * 2 * league.pairs, max(heartbeats.match_workers(), 1)
    longest = games * 2 * league.bot_limits.game_seconds
    return Preview(
        matches,
        games,
        workers,
        likely=timedelta(seconds=min(seconds, longest) / workers),
        longest=timedelta(seconds=longest / workers),
    )


def byes(league: League, round_number: int) -> dict[Contest, list[Version]]:
    """Who sits out one round of a round robin, in each game that has that round."""
    return byes_by_round(league, [round_number]).get(round_number, {})


def byes_by_round(
    league: League, rounds: Collection[int]
) -> dict[int, dict[Contest, list[Version]]]:
    entered = Version.objects.filter(pk__in=Entry.objects.filter(league=league).values("version"))
    games_of = dict(entered.values_list("pk", "games"))
    idle = []
    for contest in league.contests.all():
        field = {version for version, games in games_of.items() if contest.game in games}
        if len(field) % 2:
            playing = defaultdict(set)
            paired = Match.objects.filter(contest=contest, round__in=rounds)
            for number, *players in paired.values_list("round", "first", "second"):
                playing[number].update(players)
            idle += [(number, contest, sorted(field - busy)) for number, busy in playing.items()]
    versions = Version.objects.select_related("bot").in_bulk({v for *_, ids in idle for v in ids})
    sitting_out: dict[int, dict[Contest, list[Version]]] = defaultdict(dict)
    for number, contest, ids in idle:
        sitting_out[number][contest] = [versions[version] for version in ids]
    return sitting_out


def _seconds_a_game(game: str) -> float:
    latest = Match.objects.finished().order_by("-finished_at")[:200]
    paces = [
        (s, 2 * pairs)
        for g, s, pairs in latest.values_list("game", "seconds", "pairs")
        if g == game
    ]
    if not paces:
        return ASSUMED_SECONDS_A_GAME
    return sum(seconds for seconds, _ in paces) / sum(games for _, games in paces)
