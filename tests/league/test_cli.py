import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        ([], 2, "usage: trunfo"),
        (["--help"], 0, "Run a league"),
        (["mtach"], 2, "no command 'mtach'"),
    ],
)
def test_asking_for_help_or_mistyping_leaves_nothing_behind(tmp_path, arguments, status, says):
    command = [sys.executable, "-m", "league", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == status
    assert says in done.stdout + done.stderr
    assert list(tmp_path.iterdir()) == []
