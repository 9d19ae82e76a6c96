"""Opening zip archives, which may be damaged or unpack to far more than any data does."""

import zipfile
import zlib
from pathlib import Path

from semframe.errors import InputError
from semframe.files import StrPath, check_readable

# What `zipfile` raises for damage. A wrong offset is an OSError.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError, OSError)
# The same as for compressed text, in `_native`.
MOST_RATIO = 200
MOST_EXCESS = 250_000_000


def open_zip(path: StrPath) -> zipfile.ZipFile:
    check_readable(path)
    try:
        return zipfile.ZipFile(path)
    except DAMAGE:
        raise InputError(f"{path} is not a whole zip archive") from None


def check_unpacked_size(path: StrPath, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    # `zipfile` keeps to a member's stated size only for these two.
    if {own.compress_type for own in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise InputError(f"{path} is not compressed in zip's usual way (deflate); unpack it first")
    size = sum(member.file_size for member in members)
    if size > max(MOST_EXCESS, MOST_RATIO * Path(path).stat().st_size):
        raise InputError(
            f"{path} unpacks to more than {MOST_RATIO} times its size, and the limit for that is "
            f"{MOST_EXCESS // 1_000_000} MB; if it is sound, unpack it first"
        )
