"""A release's files, read in place from a folder or a zip archive."""

import os
from operator import attrgetter
from pathlib import Path

from semframe import files
from semframe.errors import InputError
from semframe.formats import archives

_LANDMARK = "fulltext"
# In bytes. The largest of release 1.7 has 4.4 million.
LARGEST_FILE = 50_000_000


def _is_data(name: str) -> bool:
    return name.endswith(".xml") and not name.startswith(".")


def _check_size(path: Path, size: int) -> None:
    if size > LARGEST_FILE:
        raise InputError(f"{path} has {size:,} bytes, and the limit is {LARGEST_FILE:,}")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def _entries(self, part: str) -> list[os.DirEntry[str]]:
        """Thousands of `Path`s would take longer to make than their files take to look up."""
        folder = self.path / part
        found = os.scandir(folder) if folder.is_dir() else ()
        return sorted((own for own in found if _is_data(own.name)), key=attrgetter("name"))

    def names(self, part: str) -> list[str]:
        return [f"{part}/{own.name}" for own in self._entries(part)]

    def read(self, name: str) -> bytes:
        path = self.path / name
        _check_size(path, path.stat().st_size)
        return path.read_bytes()

    def fingerprint(self, part: str) -> str | None:
        return files.fingerprint(self._entries(part))


class Archive:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._zip = archives.open_zip(path)
        archives.check_unpacked_size(path, self._zip)
        members = (f"/{member}".rsplit("/", 2) for member in self._zip.namelist())
        roots = {parts[0] for parts in members if parts[-2] == _LANDMARK and _is_data(parts[-1])}
        self._root = f"{max(roots, default='')}/"[1:]

    def names(self, part: str) -> list[str]:
        members = (member.rpartition("/") for member in self._zip.namelist())
        own = (name for folder, _, name in members if folder == self._root + part)
        return sorted(f"{part}/{name}" for name in own if _is_data(name))

    def read(self, name: str) -> bytes:
        member = self._zip.getinfo(self._root + name)
        _check_size(self.path / name, member.file_size)
        try:
            # Unlike `ZipFile.read`, this unpacks no more than the size that the archive states.
            with self._zip.open(member) as file:
                return file.read(member.file_size)
        except archives.DAMAGE as error:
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
