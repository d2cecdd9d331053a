"""What a bundle may hold."""

import re
import unicodedata

MAX_UPLOAD_BYTES = 10 << 20
MAX_UNPACKED_BYTES = 50 << 20
MAX_FILES = 1000
MAX_NAME_BYTES, MAX_PATH_BYTES, MAX_DEPTH = 255, 1024, 32

_LITTER = {
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
    "venv",
    "node_modules",
    "trunfo-data",  # Of a site that was started in the bot's folder.
}


class BundleError(ValueError):
    """The upload is refused. The message gives the cause and what to change."""

    def __init__(self, message: str, too_large: bool = False) -> None:
        super().__init__(message)
        self.message, self.too_large = message, too_large


def check_upload_size(size: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise BundleError(
            f"The upload is larger than the limit of {MAX_UPLOAD_BYTES >> 20} MiB. "
            "Leave out what the bot does not need.",
            too_large=True,
        )


def check_totals(files: int, size: int) -> None:
    if files > MAX_FILES:
        excess = f"has more than the limit of {MAX_FILES:,} files"
    elif size > MAX_UNPACKED_BYTES:
        excess = f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB"
    else:
        return
    raise BundleError(f"The bot {excess}. Leave out what it does not need.", too_large=True)


def is_litter(name: str) -> bool:
    """What systems and tools leave in a folder. Hidden files often hold secrets, too."""
    return name.startswith(".") or name in _LITTER or name.endswith(".pyc")


def shown(name: str) -> str:
    """A name from an upload, made fit for a message."""
    return "".join(char if char.isprintable() else "?" for char in name[:120])


def clean_path(name: str) -> str:
    """The path with forward slashes and composed accents, provided that it stays inside."""
    path = unicodedata.normalize("NFC", name).replace("\\", "/")
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if ".." in parts or re.match(r"/|[A-Za-z]:", path):
        raise BundleError(
            f"The path {shown(name)} leads outside the bundle. "
            "Zip the bot's folder itself, with relative paths."
        )
    if any(unicodedata.category(char) in ("Cc", "Cs") for char in path):
        raise BundleError(f"The name {shown(name)} has a character that is not text. Rename it.")
    too_long = len(path.encode()) > MAX_PATH_BYTES or len(parts) > MAX_DEPTH
    if too_long or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise BundleError(f"The path {shown(name)}… is too long. Shorten it.")
    return "/".join(parts)


def link_error(name: str) -> BundleError:
    return BundleError(
        f"{shown(name)} is a link that does not lead to a file inside the bundle. "
        "Put a copy of the file in its place."
    )
