"""Runs axe-core in a Playwright page. npm fetches it into .cache/ on first use."""

import functools
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

VERSION = "4.10.3"
CACHED = Path(__file__).parents[2] / ".cache" / f"axe-core-{VERSION}.js"

SERIOUS_FAULTS = """async () => {
  const finite = (animation) => animation.effect.getComputedTiming().endTime !== Infinity;
  document.getAnimations().filter(finite).forEach((animation) => animation.finish());
  const { violations } = await axe.run({ resultTypes: ["violations"], preload: false });
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((n) => `${id} at ${n.target}: ${n.failureSummary}`));
}"""


def serious_faults(page):
    """The serious and critical faults of the page as it stands, one sentence each."""
    page.evaluate(f"() => {{ if (!window.axe) {{ {_source()} }} }}")
    return page.evaluate(SERIOUS_FAULTS)


@functools.cache
def _source():
    if not CACHED.exists():
        _fetch()
    return CACHED.read_text(encoding="utf-8")


def _fetch():
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if not shutil.which("npm"):
        give_up("npm is needed to fetch axe-core")
    CACHED.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHED.parent) as folder:
        command = ["npm", "pack", "--silent", f"axe-core@{VERSION}"]
        packed = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
        if packed.returncode:
            give_up(f"npm could not fetch axe-core: {packed.stderr}")
        script = Path(folder, "axe.js")
        with tarfile.open(Path(folder, f"axe-core-{VERSION}.tgz")) as package:
            script.write_bytes(package.extractfile("package/axe.min.js").read())
        script.replace(CACHED)  # atomic, for parallel test runs
