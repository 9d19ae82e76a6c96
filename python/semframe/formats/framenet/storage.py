"""A release's files, read in place from a folder or a zip archive."""

import os
import zipfile
import zlib
from pathlib import Path

from semframe import files
from semframe.errors import InputError

_LANDMARK = "fulltext"


def _is_data(name: str) -> bool:
    return name.endswith(".xml") and not name.startswith(".")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def names(self, part: str) -> list[str]:
        folder = self.path / part
        found = os.listdir(folder) if folder.is_dir() else []  # noqa: PTH208
        return sorted(f"{part}/{name}" for name in found if _is_data(name))

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def fingerprint(self, part: str) -> str | None:
        return files.fingerprint(self.path / name for name in self.names(part))


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._zip = zipfile.ZipFile(path)
        except zipfile.BadZipFile:
            raise InputError(f"{path} is not a folder or a whole zip archive") from None
        members = (f"/{member}".rsplit("/", 2) for member in self._zip.namelist())
        roots = {parts[0] for parts in members if parts[-2] == _LANDMARK and _is_data(parts[-1])}
        self._root = f"{max(roots, default='')}/"[1:]

    def names(self, part: str) -> list[str]:
        members = (member.rpartition("/") for member in self._zip.namelist())
        own = (name for folder, _, name in members if folder == self._root + part)
        return sorted(f"{part}/{name}" for name in own if _is_data(name))

    def read(self, name: str) -> bytes:
        try:
            return self._zip.read(self._root + name)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise InputError(f"{self.path} is damaged at {name}: {error}") from error

    def fingerprint(self, part: str) -> str | None:
        return files.fingerprint([self.path])


Storage = Folder | Archive


def release_in(path: Path) -> Storage | None:
    """The release at `path`, or the newest one in it or in its `corpora` folder."""
    if path.is_file():
        archive = Archive(path)
        return archive if archive.names(_LANDMARK) else None
    inside = [*path.glob(f"*/{_LANDMARK}"), *path.glob(f"corpora/*/{_LANDMARK}")]
    folders = [path, *sorted((landmark.parent for landmark in inside), reverse=True)]
    found: list[Storage] = [own for own in map(Folder, folders) if own.names(_LANDMARK)]
    if found and found[0].path == path:
        return found[0]
    archives = [*path.glob("framenet_v1?.zip"), *path.glob("corpora/framenet_v1?.zip")]
    newest = max(archives, key=lambda archive: archive.name, default=None)
    if newest and not any(own.path.name >= newest.stem for own in found):
        return release_in(newest)
    return next(iter(found), None)
