"""Writing a long output so that the same command, run again, goes on where it stopped.

Two hidden files lie beside the output until it is whole: the text so far, and a note of how much
of that is good. Their names hold a digest of all that went into the text.
"""

import json
import logging
import shutil
import sys
import time
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import BinaryIO

from semframe import files
from semframe.errors import InputError

logger = logging.getLogger(__name__)

_VERSION = 1
# Less work than this is not worth leaving files behind for.
_LEAST_SECONDS = 1


@dataclass(frozen=True)
class _Note:
    version: int = _VERSION
    parts: int = 0
    records: int = 0
    size: int = 0
    checksum: int = 0


def write(
    path: Path,
    key: object,
    margins: tuple[str, str],
    bodies: Callable[[int], Iterable[tuple[int, str]]],
) -> None:
    """Writes the bodies between the margins. The file takes the place of `path` once it is whole.

    Args:
        key: Must change with anything that changes the text.
        bodies: Given how many parts to skip, yields each later one's text after the number of
            records done with it.
    """
    final = path.resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".resume-{files.digest(final.name)}-"
    partial = final.with_name(prefix + files.digest(_VERSION, key))
    note_path = partial.with_suffix(".json")
    note, worth_keeping_at = _Note(), time.monotonic() + _LEAST_SECONDS
    with files.errors_about(path, partial, note_path):
        note_path.touch()
        with note_path.open("r+b", buffering=0) as note_file:
            if not _lock(note_file):
                raise InputError(f"another run of this command is writing {path}")
            try:
                partial.touch()
                if final.exists():
                    shutil.copymode(final, partial)
                note = _checked_note(note_file, partial)
                if note.parts:
                    worth_keeping_at = 0
                    logger.info(f"Going on after the {note.records:,} records of an earlier run.")
                with partial.open("r+b") as file:
                    file.truncate(file.seek(note.size))
                    head = "" if note.parts else margins[0]
                    for records, body in bodies(note.parts):
                        note, head = _append(file, head + body, records, note), ""
                        note_file.seek(0)
                        note_file.write(json.dumps(asdict(note)).ljust(200).encode())
                    file.write((head + margins[1]).encode())
                partial.replace(final)
            except BaseException:
                if note.parts and time.monotonic() > worth_keeping_at:
                    logger.info(f"{note.records:,} records are kept. The same command goes on.")
                else:
                    _remove(note_path)
                raise
    for other in final.parent.glob(f"{prefix}*.json"):
        with suppress(OSError):
            with other.open("r+b") as note_file:
                is_abandoned = _lock(note_file)
            if is_abandoned:
                _remove(other)


def _append(file: BinaryIO, text: str, records: int, note: _Note) -> _Note:
    data = text.encode()
    file.write(data)
    file.flush()
    checksum = zlib.crc32(data, note.checksum)
    return _Note(_VERSION, note.parts + 1, records, note.size + len(data), checksum)


def _checked_note(note_file: BinaryIO, partial: Path) -> _Note:
    """The stored note if the text bears it out, which after a power cut it may not."""
    try:
        note = _Note(**json.loads(note_file.read()))
    except (ValueError, TypeError):
        return _Note()
    checksum, left = 0, note.size
    with partial.open("rb") as file:
        while piece := file.read(min(left, 1 << 22)):
            checksum, left = zlib.crc32(piece, checksum), left - len(piece)
    return note if (checksum, left) == (note.checksum, 0) else _Note()


def _lock(file: BinaryIO) -> bool:
    """False if another run has it. The system unlocks it when this one ends, even by a kill."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # Other errors mean that the file system has no locks.
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def _remove(note_path: Path) -> None:
    for path in (note_path.with_suffix(""), note_path):
        with suppress(OSError):
            path.unlink()
