"""Takes the files out of a zip that anyone may have made."""

import io
import posixpath
import stat
import zipfile
import zlib
from contextlib import suppress

from bots.bundle import rules
from bots.bundle.rules import BundleError

ENCRYPTED, UTF8_NAME = 0x1, 0x800
DIRECTORY_ENTRY = b"PK\x01\x02"
MAX_ENTRIES = 20 * rules.MAX_FILES
"""Folders and litter are not counted as files, but listing them takes time all the same."""

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    ValueError,
)


def read_zip(data: bytes) -> tuple[dict[str, bytes], str]:
    """The files by path, without litter, and the zip's comment."""
    if data.count(DIRECTORY_ENTRY) > MAX_ENTRIES:
        rules.check_totals(MAX_ENTRIES, 0)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = _follow_links(archive, _members(archive))
            rules.check_totals(len(members), sum(each.file_size for each in members.values()))
            files = {path: _read(archive, member) for path, member in members.items()}
            return files, archive.comment.decode(errors="replace")
    except BundleError:
        raise
    except _DAMAGE as error:
        raise BundleError(
            f"The zip is damaged ({rules.shown(str(error))}). Make it again and send the new one."
        ) from None


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members: dict[str, zipfile.ZipInfo] = {}
    for member in archive.infolist():
        name = _name(member)
        if name.endswith(("/", "\\")) and not name.strip("/\\"):
            continue
        path = rules.clean_path(name)
        if not path or name.endswith(("/", "\\")) or any(map(rules.is_litter, path.split("/"))):
            continue
        if path in members:
            raise BundleError(f"The zip holds {rules.shown(path)} twice. Make it again.")
        members[path] = member
        rules.check_totals(len(members), 0)
    return members


def _name(member: zipfile.ZipInfo) -> str:
    if not member.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            return member.filename.encode("cp437").decode()
    return member.filename


def _is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def _follow_links(
    archive: zipfile.ZipFile, members: dict[str, zipfile.ZipInfo]
) -> dict[str, zipfile.ZipInfo]:
    """A link to a file in the zip becomes a copy of it. No link is ever unpacked."""
    followed = dict(members)
    for path, member in members.items():
        if _is_link(member):
            if member.file_size > rules.MAX_PATH_BYTES:
                raise rules.link_error(path)
            leads_to = _read(archive, member).decode(errors="replace")
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), leads_to))
            if target not in members or _is_link(members[target]):
                raise rules.link_error(path)
            followed[path] = members[target]
    return followed


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & ENCRYPTED:
        raise BundleError("The zip has a password. Make it again without one.")
    # zipfile inflates bzip2 and LZMA without bound, whatever size the zip declares.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BundleError("The zip uses an unusual compression. Make it again with Deflate.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
