"""Generated requests, valid and not, to every route of a real site of our own."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.league.site import RANDOM_BOT

# Real names half of the time, so that requests get past the 404.
CONFIGURATION = """
[dictionaries.slugs]
values = ["alpha", "random", "greedy", "ladder", "draft", "{league}"]
[dictionaries.games]
values = ["sueca", "cuarenta"]
[dictionaries.numbers]
values = [1, 2, 3]

[parameters]
"path.slug" = {{ dictionary = "slugs", probability = 0.9 }}
"path.bot" = {{ dictionary = "slugs", probability = 0.9 }}
"path.id" = {{ dictionary = "numbers", probability = 0.8 }}
"path.number" = {{ dictionary = "numbers", probability = 0.8 }}
"query.game" = {{ dictionary = "games", probability = 0.7 }}
"body.game" = {{ dictionary = "games", probability = 0.7 }}
"body.games[*]" = {{ dictionary = "games", probability = 0.9 }}
"body.bot" = {{ dictionary = "slugs", probability = 0.8 }}
"body.bots[*]" = {{ dictionary = "slugs", probability = 0.9 }}
"body.opponent" = {{ dictionary = "slugs", probability = 0.8 }}
"""
CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"


@pytest.mark.slow
def test_no_request_breaks_the_site(own_site):
    site = own_site.start("--workers", "1")
    author, admin = site.api("author"), site.admin
    author.upload("alpha")
    author.post("bots/alpha/versions/", code=RANDOM_BOT + "# again\n")
    league = admin.start_league(["alpha", "random", "greedy"])
    admin.wait(f"leagues/{league}/", "finished")
    admin.post("leagues/", name="draft", games=["sueca"], bots=["alpha", "random"], pairs=1)
    admin.post("leagues/", name="ladder", games=["sueca"], kind="ladder", pairs=1)
    (site.folder / "schemathesis.toml").write_text(CONFIGURATION.format(league=league))

    for token in (None, author.token, admin.token):
        fuzz(site, token)
    assert "Traceback" not in site.log
    assert admin.get("me/")["is_admin"]


def fuzz(site, token):
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/v1/schema/"]
    command += ["--url", site.url, "--checks", CHECKS, "--phases", "fuzzing", "--mode", "all"]
    command += ["--max-examples", "10", "--seed", "1", "--generation-database", "none"]
    command += ["--request-timeout", "60", "--suppress-health-check", "all", "--no-shrink"]
    command += ["--exclude-operation-id", "tokens_destroy"]  # it would sign the fuzzer out
    command += ["--header", f"Authorization: Token {token}"] if token else []
    done = subprocess.run(
        command, cwd=site.folder, capture_output=True, text=True, timeout=900, check=False
    )
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr
