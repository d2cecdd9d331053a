"""A real full disk: a small tmpfs under the data folder."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager, suppress

import pytest

from tests.faults.conftest import serving
from tests.faults.season import Season
from tests.faults.stacks import Cluster, Embedded
from tests.league.site import RANDOM_BOT, Site
from tests.needs import wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("mounting a tmpfs needs root; tests/league/operations uses a file size limit")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def full(folder):
    ballast = folder / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    try:
        yield
    finally:
        ballast.unlink()


def test_a_start_on_a_full_disk_says_so_and_the_next_one_works(data, tmp_path):
    site = Site(tmp_path)
    with full(data):
        brand_new = site.run("serve", "--port", site.port)
    site.last_line("token", "ana")
    with full(data):
        existing = site.run("serve", "--port", site.port)
        doctor = site.run("doctor")
    assert (brand_new.returncode, existing.returncode, doctor.returncode) == (1, 1, 1)
    assert "No space left" in brand_new.stderr
    assert "disk is full" in existing.stderr
    assert "Free some space" in doctor.stdout
    assert "Traceback" not in brand_new.stderr + existing.stderr + doctor.stderr
    assert "1 user" in site.last_line("backup", tmp_path / "after.backup")


def test_sqlite_fills_its_disk_in_mid_league(data, tmp_path):
    with serving(tmp_path, Embedded) as (site, stack, bots):
        season = Season(site, stack, bots)
        season.fresh_match()
        with closing(sqlite3.connect(stack.database, timeout=30)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would reuse its room
            with season.recovering("the disk is full, then freed"), full(data):
                source = f"{RANDOM_BOT}# {os.urandom(200_000).hex()}"
                sent = site.admin.request(
                    "POST", "bots/", data={"name": "late"}, files={"file": ("bot.py", source)}
                )
                assert (sent.status_code, "disk is full" in sent.json()["detail"]) == (503, True)
                wait_for(lambda: "cannot be stored yet. The disk is full" in site.log, "a worker")
                checks = site.admin.get("status/")["checks"]
                assert {check["name"]: check["level"] for check in checks}["disk"] == "fault"
            season.assert_unharmed()
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert site.admin.upload("late", source)["status"] == "ready"
        assert "Traceback" not in site.log


def test_workers_whose_own_disk_is_full_give_no_work_up(data, tmp_path):
    with serving(tmp_path, Cluster) as (site, stack, bots):
        season = Season(site, stack, bots)
        season.pause()
        shutil.rmtree(data / "bundles")
        with season.recovering("the workers' disk is full, then freed"), full(data):
            season.resume()
            late = site.admin.request(
                "POST", "bots/", data={"name": "late"}, files={"file": ("bot.py", RANDOM_BOT)}
            )
            # With any other cause, this many retries would have given a match up.
            wait_for(lambda: len(season.viewer.of_type("match.requeued")) > 20, "many retries")
        season.assert_unharmed()
        assert (
            site.admin.wait(f"bots/{late.json()['slug']}/", "ready", "rejected")["status"]
            == "ready"
        )
        assert "The disk is full" in site.log
        assert "Traceback" not in site.log
