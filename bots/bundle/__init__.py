"""Reads a bot from a file, a folder or a zip, without ever running or compiling its code."""

from bots.bundle.contents import ENTRY, Bundle
from bots.bundle.reading import read_path, read_upload
from bots.bundle.rules import MAX_FILES, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, BundleError
from bots.bundle.source import source_text

__all__ = [
    "ENTRY",
    "MAX_FILES",
    "MAX_UNPACKED_BYTES",
    "MAX_UPLOAD_BYTES",
    "Bundle",
    "BundleError",
    "read_path",
    "read_upload",
    "source_text",
]
