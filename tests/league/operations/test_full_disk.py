"""A disk that takes no more, by way of a file size limit. tests/faults has a really full one."""

import io
import os
import zipfile

import pytest
from django.db import connection

from league.models import Match, Version
from league.services import tokens, uploads
from league.services.leases import MOST_SETBACKS
from league.tasks import check_uploads, play_matches
from tests.league import factories
from tests.league.operations.limits import file_size_limit
from tests.league.site import RANDOM_BOT

pytestmark = pytest.mark.django_db(transaction=True)

ROOM = 8 * 1024**2  # more than SQLite's files need here


def bot_with(data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr("bot.py", RANDOM_BOT)
        bundle.writestr("weights.bin", data)
    return file.getvalue()


def test_workers_wait_for_room_and_give_nothing_up(author, settings, tmp_path, caplog):
    settings.DATA_DIR = tmp_path
    bulky = {"actor": author, "filename": "bot.zip", "data": bot_with(bytes(ROOM + 1))}
    bot = uploads.create_bot(name="playing", **bulky).bot
    factories.pass_check()
    bot.refresh_from_db()
    factories.make_league([bot, factories.house_bots()[0]], games=["sueca"], pairs=1)
    waiting = uploads.create_bot(name="waiting", **bulky)

    with file_size_limit(ROOM):
        for _ in range(MOST_SETBACKS + 1):
            play_matches()
            check_uploads()
    assert "The disk is full" in caplog.text
    assert Match.objects.values_list("status", "setbacks").get() == ("queued", 0)

    play_matches()
    check_uploads()
    assert (Match.objects.get().status, Match.objects.get().faults) == ("finished", (0, 0))
    assert Version.objects.get(pk=waiting.pk).status == "ready"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="the limit does not reach a server")
def test_a_request_is_told_that_nothing_was_saved(client, author):
    headers = {"Authorization": f"Token {tokens.create_token(user=author, name='test')[1]}"}

    def upload():
        file = io.BytesIO(bot_with(os.urandom(2**20)))
        file.name = "bot.zip"
        return client.post("/api/v1/bots/", {"name": "big", "file": file}, headers=headers)

    with file_size_limit(2**19):
        refused = upload()
    assert (refused.status_code, "disk is full" in refused.json()["detail"]) == (503, True)
    assert not Version.objects.exists()
    assert upload().status_code == 201
