"""Finding input files, and writing output so that a failure damages nothing."""

import errno
import hashlib
import io
import os
import re
import shutil
import socket
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from semframe.errors import InputError

StrPath = str | os.PathLike[str]
STDIN = Path("-")
PARTIAL = ".partial-"

_partials = set[Path]()


def as_paths(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    is_one = isinstance(paths, str | os.PathLike | io.IOBase) or not isinstance(paths, Iterable)
    given: list[object] = [paths] if is_one else list(paths)  # type: ignore[arg-type]
    found = [Path(path) for path in given if isinstance(path, str | os.PathLike)]
    if len(found) < len(given) or any("\n" in str(path) for path in found):
        raise InputError("expected the paths of files or folders, and not their contents")
    return found


def name_of(path: StrPath) -> str:
    return "standard input" if Path(path) == STDIN else str(path)


def files_in(path: Path) -> list[Path]:
    """The file itself, or all under the folder, in order and without hidden ones or our own."""
    if path == STDIN:
        return [path]
    if not path.is_dir():
        path.stat()
        return [path]
    found = []
    for entry in sorted(path.iterdir()):
        leads_back = entry.is_symlink() and path.resolve().is_relative_to(entry.resolve())
        if not (entry.name.startswith(".") or entry.suffix == ".npz" or leads_back):
            found += files_in(entry)
    return found


def check_readable(path: StrPath) -> None:
    """Raises the system's own error, which a library would report as damage."""
    Path(path).open("rb").close()


def total_size(files: Iterable[Path]) -> int | None:
    """None if a pipe is among them."""
    sizes = [file.stat().st_size if file != STDIN and file.is_file() else None for file in files]
    return None if None in sizes else sum(filter(None, sizes))


def fingerprint(files: Iterable[Path | os.DirEntry[str]]) -> str | None:
    """Changes when a file is added, removed, replaced or written to. A pipe has none."""
    stamps, changes = [], []
    for file in files:
        if file == STDIN or not stat.S_ISREG((status := file.stat()).st_mode):
            return None
        stamps.append((file.name, status.st_size, status.st_mtime_ns))
        # `cp -p`, `tar` and `rsync` set the time above, and nothing can set this one.
        changes.append(status.st_ctime_ns)
    return f"{digest(stamps)}-{digest(changes)}"


def portable(fingerprint: str | None) -> str | None:
    """The part of a fingerprint that a moved file keeps. Too weak for a cache's key."""
    return fingerprint and fingerprint.partition("-")[0]


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:24]


def check_output(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    """Refuses, before any long work, an output that cannot be written or is one of the inputs.

    Inputs that do not exist, such as the name of a built-in model, are passed over.
    """
    if path == STDIN:
        raise InputError("this output cannot go to standard output; name a file")
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file for the output")
    # An input may also be a file inside an archive.
    present = (
        next(filter(Path.is_file, own.parents), own) for own in inputs if own and own != STDIN
    )
    read = (file for given in present if given.exists() for file in files_in(given))
    if path.exists() and any(map(path.samefile, read)):
        raise InputError(f"{path} is an input; writing the output there would destroy it")
    existing = next(place for place in (path, *path.absolute().parents) if place.exists())
    if existing != path and not existing.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(existing))
    if not os.access(existing, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(existing))


def check_replaceable(path: Path, kind: str, start: bytes) -> None:
    """Refuses to put `kind` in the place of a file whose first bytes do not match `start`.

    A forgotten name, as in `-o chapter*.txt`, would otherwise cost the user a text.
    """
    if path.is_file() and path.suffix.lower() not in (".npz", ".bin", ".model"):
        with path.open("rb") as file:
            head = file.read(64)
        if head and not re.match(start, head, re.DOTALL):
            raise InputError(
                f"{path} exists and does not hold {kind}; remove it or choose another name"
            )


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yields a path to write to, which takes the place of `path` only once it is whole."""
    if is_device(path) or Path(path) in _partials:
        yield Path(path)
        return
    final = Path(path).resolve()
    final.parent.mkdir(parents=True, exist_ok=True)
    prefix = f"{PARTIAL}{digest(final.name, socket.gethostname())}-"
    _remove_orphans(final.parent, prefix)
    partial = final.with_name(f"{prefix}{os.getpid()}-{os.urandom(8).hex()}{final.suffix[:20]}")
    try:
        _partials.add(partial)
        with errors_about(path, partial):
            partial.touch()
            with suppress(FileNotFoundError):
                shutil.copymode(final, partial)
            yield partial
            partial.replace(final)
    finally:
        partial.unlink(missing_ok=True)
        _partials.discard(partial)


def is_device(path: StrPath) -> bool:
    """A device or pipe, such as /dev/stdout, must be written to and never replaced."""
    try:
        return not stat.S_ISREG(Path(path).stat().st_mode)
    except OSError:
        return False


@contextmanager
def errors_about(path: StrPath, *hidden: Path) -> Iterator[None]:
    """Makes the system's errors name the user's `path`, and not the files that stand in for it."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, *hidden, *map(str, hidden)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def discard_partials() -> None:
    """For a process that is about to end without unwinding."""
    for partial in list(_partials):
        partial.unlink(missing_ok=True)


def _remove_orphans(folder: Path, prefix: str) -> None:
    """Removes what killed processes left of this output."""
    for partial in folder.glob(f"{prefix}*") if os.name == "posix" else ():
        with suppress(OSError, ValueError):
            try:
                os.kill(int(partial.name.removeprefix(prefix).partition("-")[0]), 0)
            except ProcessLookupError:
                partial.unlink()


@contextmanager
def writing_text(path: StrPath | None, *, for_spreadsheet: bool = False) -> Iterator[TextIO]:
    """As `replacing`, for UTF-8. Without a path, or for "-", it yields standard output."""
    if path is None or Path(path) == STDIN:
        yield sys.stdout
        return
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    encoding = "utf-8-sig" if for_spreadsheet else "utf-8"
    with replacing(path) as partial, partial.open("w", encoding=encoding, newline="") as file:
        yield file
