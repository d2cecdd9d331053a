"""Opening, filling and closing rooms and exhibitions. `turns` has the play itself."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.registry import get_game
from league.models import Bot, Person, Player, Room, Version
from league.queries.rooms import Table, bots_for
from league.services import heartbeats
from league.services.bots import version_for
from league.services.errors import Forbidden, Refused, Throttled
from league.services.inputs import check_range, clean_line, clean_options
from league.services.locks import Lock, hold
from league.services.throttle import Rate
from league.services.turns import announce, close, deal, locked_table, require_seat

LONGEST_NAME = 24
IDLE_LIFETIME = timedelta(hours=24)
KEPT_FOR = timedelta(days=30)

ROOMS_OF_A_PERSON = Rate("new games", 100, 600)
# A guest can shed a cookie but not an address. 200 pupils would each need a game a minute.
ROOMS_OF_AN_ADDRESS = Rate("new games from this address", 2000, 600)

PACES = {"slow": 3.0, "normal": 1.6, "fast": 0.5}  # seconds between moves
DEFAULT_GAMES, MOST_GAMES = 2, 10
# An exhibition keeps a worker's attention whether or not anyone is watching.
EXHIBITIONS_OF_A_PERSON, EXHIBITIONS_AT_ONCE = 5, 40

# The likeliest to give a beginner a good game comes first.
HOUSE_OPPONENTS = ("greedy", "search", "random")


def open_room(
    *,
    actor: Person,
    game: str,
    others: Sequence[Bot | None],
    options: Mapping[str, object] | None = None,
    name: str = "",
) -> Room:
    """The actor takes seat 0. `others` fills the rest in order, with None for a friend."""
    chosen = clean_options(game, options or {})
    seats = count_seats(game, chosen)
    if len(others) != seats - 1:
        raise Refused(
            f"This game has {seats} seats, so name {seats - 1} besides yours, not {len(others)}.",
            field="others",
        )
    players = [Player(seat=0)]
    for seat, bot in enumerate(others, 1):
        players.append(_bot_at(seat, _opponent(bot, game)) if bot else Player(seat=seat))
    _sit(players[0], actor, name, beside=players)
    _spend_a_room(actor)
    return _create(Room(game=game, options=chosen, host=actor.identity), players)


def play_the_house(*, actor: Person, game: str) -> Room:
    """The usual rules, with a house bot in every other seat."""
    seats = count_seats(game, clean_options(game, {}))
    return open_room(actor=actor, game=game, others=[house_opponent(game)] * (seats - 1))


def house_opponent(game: str) -> Bot:
    house = {bot.slug: bot for bot in bots_for(game, against_people=True) if bot.is_house}
    for slug in HOUSE_OPPONENTS:
        if slug in house:
            return Bot.objects.select_related("current").get(slug=slug)
    raise Refused(f"No house bot plays {get_game(game).title}.")


def count_seats(game: str, options: Mapping[str, object]) -> int:
    rules = get_game(game)
    return rules.seats(rules.parse_options(options))


def join(*, actor: Person, room: Room, seat: int | None = None, name: str = "") -> None:
    """Take `seat`, or the first that is open. The cards are dealt when the last is taken."""
    with locked_table(room) as table:
        if table.seat_of(actor) is not None:
            return
        if not table.open_seats:
            raise Forbidden("This room has no open seat.")
        if seat is not None and seat not in table.open_seats:
            raise Refused("That seat is not open. Choose another.", field="seat")
        player = table.players[table.open_seats[0] if seat is None else seat]
        _sit(player, actor, name, beside=table.players)
        player.save()
        if table.open_seats:
            announce(table.room)
        else:
            deal(table)


def call_off(*, actor: Person, room: Room) -> None:
    """Close a room that is still waiting, or stop an exhibition."""
    with locked_table(room) as table:
        room = table.room
        if not room.is_exhibition:
            name = table.players[require_seat(table, actor)].name
            if room.status != Room.Status.WAITING:
                raise Refused("Only a game that has not started can be called off.")
            close(room, f"{name} called this game off.")
        elif not may_stop(actor, room):
            raise Forbidden("Only whoever started an exhibition, or an admin, can stop it.")
        elif room.status == Room.Status.PLAYING:
            close(room, "This exhibition was stopped.")


def may_stop(actor: Person, exhibition: Room) -> bool:
    return exhibition.host == actor.identity or _is_admin(actor)


def ask_rematch(*, actor: Person, room: Room) -> Room | None:
    """The new room, once every person at the table has asked. The seats move round one place."""
    with locked_table(room) as table:
        asker, room = table.players[require_seat(table, actor)], table.room
        if room.status != Room.Status.FINISHED:
            raise Refused("A rematch can follow only a finished game.")
        if room.rematch:
            return room.rematch
        players = [_moved_round(player, table) for player in table.players]
        asker.wants_rematch = True
        asker.save()
        if all(player.wants_rematch for player in table.players if player.is_person):
            _spend_a_room(actor)
            again = Room(game=room.game, options=room.options, host=actor.identity)
            room.rematch = _create(again, players)
        announce(room)
        return room.rematch


def start_exhibition(
    *,
    actor: Person,
    game: str,
    first: Bot,
    second: Bot,
    options: Mapping[str, object] | None = None,
    games: int = DEFAULT_GAMES,
    pace: str = "normal",
) -> Room:
    chosen = clean_options(game, options or {})
    check_range(games, field="games", least=1, most=MOST_GAMES)
    if pace not in PACES:
        raise Refused(f"The pace must be one of {', '.join(PACES)}.", field="pace")
    if first.pk == second.pk:
        raise Refused("An exhibition needs two different bots.", field="second")
    versions = _runnable(first, game), _runnable(second, game)
    players = [_bot_at(seat, versions[seat % 2]) for seat in range(count_seats(game, chosen))]
    room = Room(game=game, options=chosen, host=actor.identity, length=games, pace=PACES[pace])
    _spend_a_room(actor)
    with transaction.atomic():
        hold(Lock.CATALOGUE)
        if not _is_admin(actor):
            _check_exhibition_quota(actor)
        return _create(room, players)


def expire_idle() -> None:
    now = timezone.now()
    for room in Room.objects.filter(status__in=Room.OPEN, changed_at__lt=now - IDLE_LIFETIME):
        with transaction.atomic():
            untouched = Room.objects.filter(pk=room.pk, revision=room.revision)
            if untouched.select_for_update(no_key=True).first():
                close(room, "Nobody played here for a day, so this room has expired.")
    ended = [Room.Status.FINISHED, Room.Status.CLOSED]
    Room.objects.filter(status__in=ended, changed_at__lt=now - KEPT_FOR).delete()


@transaction.atomic
def _create(room: Room, players: list[Player]) -> Room:
    room.save()
    for player in players:
        player.room = room
    Player.objects.bulk_create(players)
    table = Table(room)
    if not table.open_seats:
        deal(table)
        room.refresh_from_db()
    return room


def _sit(player: Player, person: Person, name: str, *, beside: list[Player]) -> None:
    if not (person.user or person.guest):
        raise Forbidden("A seat needs an account, or a browser that keeps cookies.")
    name = clean_line(name, field="name", longest=LONGEST_NAME)
    name = name or (person.user.username if person.user else "Guest")
    taken = {other.name for other in beside}
    player.name = f"{name} {player.seat + 1}" if name in taken else name
    # An account's seat is not also the browser's, or it would outlast signing out.
    player.user, player.guest = person.user, "" if person.user else person.guest


def _bot_at(seat: int, version: Version) -> Player:
    return Player(seat=seat, version=version, name=version.bot.name)


def _moved_round(player: Player, table: Table) -> Player:
    seat = (player.seat + 1) % len(table.players)
    if player.version:
        return _bot_at(seat, _opponent(player.version.bot, table.room.game))
    return Player(seat=seat, name=player.name, user_id=player.user_id, guest=player.guest)


def _opponent(bot: Bot, game: str) -> Version:
    if not bot.plays_people:
        raise Refused(f"The owner of {bot} does not let it play against people.")
    return _runnable(bot, game)


def _runnable(bot: Bot, game: str) -> Version:
    version = version_for(bot, game)
    if not bot.is_house:
        heartbeats.require_confinement()
    return version


def _is_admin(actor: Person) -> bool:
    return actor.user is not None and actor.user.is_staff


def _spend_a_room(actor: Person) -> None:
    if not _is_admin(actor):
        ROOMS_OF_A_PERSON.spend(actor.identity)
    if not actor.user:
        ROOMS_OF_AN_ADDRESS.spend(actor.address)


def _check_exhibition_quota(actor: Person) -> None:
    running = Room.objects.filter(status=Room.Status.PLAYING, pace__gt=0)
    if running.filter(host=actor.identity).count() >= EXHIBITIONS_OF_A_PERSON:
        raise Throttled(
            f"You have {EXHIBITIONS_OF_A_PERSON} exhibitions running. Stop one, or let it finish."
        )
    if running.count() >= EXHIBITIONS_AT_ONCE:
        raise Throttled(f"{EXHIBITIONS_AT_ONCE} exhibitions are running. Try again in a minute.")
