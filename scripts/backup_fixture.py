"""Make this release's backup fixture: a site with a few of everything.

Run `python -m scripts.backup_fixture` for each release that adds a migration. The tests restore
every fixture, so the one of a published release is never made again.
"""

import os
import tempfile
from importlib.metadata import version
from pathlib import Path

import django

FIXTURES = Path(__file__).parents[1] / "tests/league/operations/fixtures"
PASSWORD = "only for this fixture"
TALKATIVE_BOT = b"""from bots import hookimpl

@hookimpl
def choose_move(view, rng):
    print("thinking")
    return rng.choice(view.legal_moves)
"""


def fill_site() -> None:
    from league.management.startup import prepare_site
    from league.models import Bot, Match, Person, User
    from league.queries.rooms import Table
    from league.services import (
        accounts,
        challenges,
        claims,
        corrections,
        leagues,
        lifecycle,
        operator,
        rooms,
        site,
        tokens,
        turns,
        uploads,
    )
    from league.work import checking, playing, tables

    prepare_site()
    admin = operator.ensure_user(username="organiser", admin=True)
    author = User.objects.create_user("author", password=PASSWORD)
    tokens.create_token(user=author, name="laptop")
    tokens.create_sign_in_link(user=admin)
    accounts.create_invitation(actor=admin, note="A class")
    site.update_site(actor=admin, name="Caída e Trunfo")

    upload = {"actor": author, "filename": "bot.py"}
    bot = uploads.create_bot(name="Caída", data=TALKATIVE_BOT, **upload).bot
    uploads.add_version(bot=bot, data=b"def broken(:", note="It is rejected", **upload)
    checking.check_waiting()
    bot.refresh_from_db()
    house = list(Bot.objects.filter(slug__in=["random", "greedy"]))

    def start(name: str, **details: object) -> None:
        league = leagues.create_league(
            actor=admin, name=name, games=["sueca", "cuarenta"], bots=[bot, *house], **details
        )
        lifecycle.start(actor=admin, league=league)

    start("Spring", pairs=2)
    challenges.challenge(actor=author, bot=bot, opponent=house[0], game="sueca", pairs=1)
    playing.play_queued()
    start("Summer", pairs=1, rating="classic")
    for _ in range(2):
        playing.play(claims.claim(worker="fixture"))
    corrections.void_match(actor=admin, match=Match.objects.finished().latest("finished_at"))
    claims.claim(worker="fixture")  # still running when the backup is taken

    person = Person(user=author)
    room = rooms.play_the_house(actor=person, game="sueca")
    tables.take_due_turns()
    states = Table(room).states
    turns.play_move(
        actor=person, room=room, ply=len(states) - 1, move=str(states[-1].legal_moves[0])
    )
    rooms.open_room(actor=Person(guest="0" * 64), game="cuarenta", others=[None])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DATABASE_URL="", REDIS_URL="", TRUNFO_DATA=folder)
        os.environ["DJANGO_SETTINGS_MODULE"] = "league.config.settings"
        django.setup()
        from league.backup.saving import save_to_file

        fill_site()
        path = FIXTURES / f"{version('trunfo')}.backup"
        print(f"Saved {save_to_file(path, overwrite=True).summary()} in {path}")


if __name__ == "__main__":
    main()
