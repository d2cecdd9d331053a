"""A throwaway Python that has everything this one has, and the Bisca example installed too."""

import shutil
import site
import sysconfig
import tomllib
import venv
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "examples" / "bisca"


def layered_python(folder):
    """Make a virtual environment that also sees this one's packages. Returns its `python`."""
    venv.create(folder, symlinks=True)
    layers = "".join(f"import site; site.addsitedir({path!r})\n" for path in site.getsitepackages())
    (_site_packages(folder) / "layers.pth").write_text(layers)
    python = Path(folder, "bin", "python")
    command = python.with_name("trunfo")
    command.write_text(f"#!{python}\nfrom league.cli import main\nraise SystemExit(main())\n")
    command.chmod(0o755)
    return python


def python_with_bisca(folder):
    """The same with Bisca in it. A `trunfo` command stands beside the `python` that is returned.

    This lays out what pip would from the package's pyproject.toml, without needing a registry.
    """
    python, packages = layered_python(folder), _site_packages(folder)
    settings = tomllib.loads((SOURCE / "pyproject.toml").read_text())
    for package in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(SOURCE / package, packages / package)
    project = settings["project"]
    metadata = packages / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    with (metadata / "entry_points.txt").open("w") as file:
        for group, entries in project["entry-points"].items():
            file.writelines([f"[{group}]\n", *(f"{k} = {v}\n" for k, v in entries.items())])
    return python


def _site_packages(folder):
    return Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
