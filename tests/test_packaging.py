"""Trunfo as its users install it: outside the checkout, with nothing of ours beside it."""

import re
import subprocess
import sys
import venv
from pathlib import Path

import pytest
import requests

from tests.league.site import Site, unique
from tests.needs import program, wait_for

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parent.parent


def wheel(folder):
    build = [sys.executable, "-m", "build", "--outdir", folder, ROOT]  # by way of the sdist
    subprocess.run(build, check=True, capture_output=True)
    return str(next(folder.glob("*.whl")))


def git_url(_):
    program("git")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_trunfo_serves_a_demo_season(source, tmp_path):
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / "bin"
    install = [programs / "pip", "install", "--quiet", "-c", ROOT / "constraints.txt"]
    subprocess.run([*install, source(tmp_path)], check=True, cwd=tmp_path)
    (tmp_path / "bots.py").write_text("raise SystemExit('an author has a file of this name')")
    site = Site(tmp_path, command=[programs / "trunfo"])
    try:
        site.start("--demo")
        wait_for(lambda: site.api().get("matches/?status=finished")["results"], "a result")
        assert site.api("author").upload(unique("mine"))["status"] == "ready"
        for path in "/", "/docs/rules/", "/play/", "/api/v1/docs/":
            page = requests.get(site.url + path, timeout=60)
            assert page.status_code == 200
            for asset in re.findall(r'"(/static/[^"#]+)', page.text):
                assert requests.get(site.url + asset, timeout=60).status_code == 200
        assert requests.get(site.admin_link, timeout=60).history[0].cookies["sessionid"]
    finally:
        site.stop()
    assert site.process.returncode == 0
    assert "Traceback" not in site.log
