"""The ways in: an upload's bytes, or a path on the author's machine."""

import os
from pathlib import Path

from bots.bundle import rules
from bots.bundle.contents import ENTRY, Bundle
from bots.bundle.layout import arrange
from bots.bundle.rules import BundleError

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")


def read_upload(filename: str, data: bytes) -> Bundle:
    """One Python file under any name, or a zip. Raises BundleError."""
    name = filename.replace("\\", "/").rpartition("/")[2] or ENTRY
    rules.check_upload_size(len(data))
    if data.startswith(_ZIP_STARTS) or (data and name.lower().endswith(".zip")):
        from bots.bundle.zips import read_zip  # zipfile is slow to import.

        return arrange(read_zip(data)[0])
    if name.lower().endswith(_OTHER_ARCHIVES):
        raise BundleError(f"{rules.shown(name)} is not a zip. Send a .zip or a single .py file.")
    if name.lower().endswith(".ipynb"):
        raise BundleError(f"{rules.shown(name)} is a notebook. Export its code as a .py file.")
    return arrange({ENTRY: data}, name)


def read_path(path: Path | str) -> Bundle:
    """A Python file, a zip, or a folder, which is held to the limits of its zip."""
    path = Path(path)
    try:
        if not path.is_dir():
            with path.open("rb") as file:
                return read_upload(path.name, file.read(rules.MAX_UPLOAD_BYTES + 1))
        bundle = arrange(_read_folder(path.resolve()))
    except OSError as error:
        raise BundleError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
    if sum(map(len, bundle.files.values())) > rules.MAX_UPLOAD_BYTES // 2:
        rules.check_upload_size(len(bundle.to_zip()))
    return bundle


def _read_folder(root: Path) -> dict[str, bytes]:
    def fail(error: OSError) -> None:
        raise error

    found: dict[str, Path] = {}
    size = 0
    for folder, folders, names in os.walk(root, onerror=fail):
        folders[:] = [name for name in folders if not _is_tool_folder(Path(folder, name))]
        for name in sorted(name for name in (*folders, *names) if not rules.is_litter(name)):
            path = Path(folder, name)
            inside = str(path.relative_to(root))
            if path.is_symlink() and not (path.is_file() and path.resolve().is_relative_to(root)):
                raise rules.link_error(inside)
            if path.is_file():
                found[rules.clean_path(inside)] = path
                size += path.stat().st_size
                rules.check_totals(len(found), size)
    return {name: path.read_bytes() for name, path in found.items()}


def _is_tool_folder(folder: Path) -> bool:
    return rules.is_litter(folder.name) or (folder / "pyvenv.cfg").exists()
