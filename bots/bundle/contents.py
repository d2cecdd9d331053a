"""A bot's files, once they have been read and checked."""

import hashlib
import io
import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Self

ENTRY = "bot.py"
TEN_YEARS = 10 * 365 * 86400


class Bundle:
    """`files` has the entry at bot.py, whatever the author called it; `entry_name` is that name."""

    def __init__(self, files: Mapping[str, bytes], entry_name: str = ENTRY) -> None:
        self.files: Mapping[str, bytes] = MappingProxyType(dict(sorted(files.items())))
        self.entry_name = entry_name

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the paths and contents, so the same for every way of sending one bot."""
        digest = hashlib.sha256()
        for path, data in self.files.items():
            digest.update(b"%s\0%d\0" % (path.encode(), len(data)))
            digest.update(data)
        return digest.hexdigest()

    def to_zip(self) -> bytes:
        """The same bytes each time. The zip's comment keeps the entry's own name."""
        import zipfile  # Slow to import, and a local match needs none.

        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.comment = self.entry_name.encode()
            for path, data in self.files.items():
                archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    @classmethod
    def from_zip(cls, data: bytes) -> Self:
        """Undo `to_zip`. An upload goes through `read_upload` instead."""
        from bots.bundle.zips import read_zip

        files, comment = read_zip(data)
        return cls(files, comment or ENTRY)

    def unpack(self, cache: Path) -> Path:
        """The bundle as a folder in `cache`. Others see it whole or not at all."""
        folder = cache / self.digest
        if folder.is_dir():
            return folder
        cache.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(prefix=".unpacking-", dir=cache))
        try:
            for path, data in self.files.items():
                (draft / path).parent.mkdir(parents=True, exist_ok=True)
                (draft / path).write_bytes(data)
            # Reading leaves an access time in the future as it is, so one process of the
            # bot cannot signal to another by which files it opens.
            now = time.time()
            for unpacked in (draft, *draft.rglob("*")):
                os.utime(unpacked, (now + TEN_YEARS, now))
            draft.rename(folder)
        except OSError:
            if not folder.is_dir():  # Otherwise another worker was quicker.
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        return folder

    def __repr__(self) -> str:
        return f"<Bundle {self.entry_name}, {len(self.files)} files, {self.digest[:12]}>"
