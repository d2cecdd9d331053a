import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
README = (ROOT / "README.md").read_text()


def test_the_first_bot_runs_with_the_commands_shown(tmp_path):
    (tmp_path / "first.py").write_text(re.search("```python\n(.*?)```", README, re.DOTALL)[1])
    printed = {}
    for line in re.findall("^trunfo (.*)", README, re.MULTILINE):
        command = [sys.executable, ROOT / "manage.py", *shlex.split(line), "--json"]
        printed[line.split()[0]] = json.loads(subprocess.check_output(command, cwd=tmp_path))

    assert printed["validate"]["ok"]
    assert printed["match"]["faults"] == [0, 0]
    assert printed["match"]["elo"] > 0
    assert printed["compare"]["verdict"] == "stronger"


def test_it_links_to_every_page_of_the_docs_and_to_nothing_missing():
    links = set(re.findall(r"\]\(([^)]+)\)", README))
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} <= links
    assert [link for link in links if not (ROOT / link).exists()] == []
