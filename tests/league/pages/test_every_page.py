"""What holds for all of these pages alike."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.models import User
from league.services import accounts, bots, entries, tokens, uploads
from league.services.site import update_site
from tests.league import factories
from tests.league.pages.reading import zipped
from tests.league.site import RANDOM_BOT

MARKUP = "\"'><img src=x>"
PRINTS_MARKUP = f"""from bots import hookimpl

@hookimpl
def choose_move(view):
    print({MARKUP!r})
    raise ValueError({MARKUP!r})
"""


def pages(bot, league, draft, match):
    own = ["", "settings/", "upload/?edit=1", "versions/1/", "versions/2/", "versions/2/diff/"]
    console = ["", "leagues/new/", "matches/", f"matches/{match.pk}/", "users/", "invitations/"]
    console += ["settings/", "audit/"]
    console += [f"leagues/{each.slug}/{part}" for each in (league, draft) for part in ("", "edit/")]
    return [
        *("/account/", "/bots/", "/challenges/new/", f"/matches/{match.pk}/log/"),
        *("/admin/league/match/", "/admin/league/standing/", f"/leagues/{draft.slug}/entries/"),
        *(f"/bots/{bot.slug}/{page}" for page in own),
        *(f"/console/{page}" for page in console),
    ]


def test_names_notes_and_output_stay_text(as_admin, admin, other):
    update_site(actor=admin, name=MARKUP)
    bot = factories.make_bot(admin, MARKUP, PRINTS_MARKUP)
    bots.update_bot(actor=admin, bot=bot, description=MARKUP)
    data = zipped({"bot.py": f"# {MARKUP}", f"{MARKUP}.txt": MARKUP})
    uploads.add_version(actor=admin, bot=bot, filename="bot.zip", data=data, note=MARKUP)
    factories.pass_check(problem=MARKUP)
    tokens.create_token(user=admin, name=MARKUP)
    accounts.create_invitation(actor=admin, note=MARKUP)
    named = {"name": MARKUP, "description": MARKUP, "pairs": 1}
    league = factories.make_league([bot, other], **named)
    draft = factories.make_league([bot], start=False, **named)
    for path in pages(bot, league, draft, factories.play_next()):
        page = as_admin.get(path, {"q": MARKUP} if "?" not in path and "bots/" in path else None)
        assert page.status_code == 200, path
        assert "&lt;img src=x&gt;" in page.text and "<img src=x" not in page.text, path


def test_more_data_takes_no_more_queries(as_admin, admin, other):
    bot = factories.make_bot(admin, "Ana")
    factories.make_version(bot, RANDOM_BOT + "# again")
    league = factories.make_league([bot, other], pairs=8, cycles=9)
    draft = factories.make_league([bot], start=False, open_entry=True)
    accounts.create_invitation(actor=admin)
    paths = pages(bot, league, draft, factories.play_next())

    def counts():
        counted = {}
        for path in paths:
            with CaptureQueriesContext(connection) as queries:
                assert as_admin.get(path).status_code == 200, path
            counted[path] = len(queries)
        return counted

    before = counts()
    for number in range(3):
        owner = User.objects.create(username=f"pupil{number}")
        more = [factories.make_bot(user, f"More {number}") for user in (owner, admin)]
        for each in more:
            entries.enter(actor=admin, league=draft, bot=each)
        factories.make_version(bot)
        factories.make_league([bot, more[0]], pairs=1)
        factories.make_league([], start=False, open_entry=True)
        tokens.create_token(user=admin, name="another")
        accounts.create_invitation(actor=admin)
    for _ in range(8):
        factories.play_next()
    assert {path: count for path, count in counts().items() if count > before[path]} == {}


def test_mangled_query_strings_break_no_page(as_admin, admin, other):
    bot = factories.make_bot(admin, "Ana")
    factories.make_version(bot)
    league = factories.make_league([bot, other], pairs=1)
    mangled = dict.fromkeys(("q", "league", "bot", "opponent", "status"), "\0")
    mangled |= dict.fromkeys(("page", "against", "edit"), "9" * 30)
    for path in pages(bot, league, league, factories.play_next()):
        if not path.startswith("/admin/"):
            assert as_admin.get(path, mangled).status_code == 200, path
