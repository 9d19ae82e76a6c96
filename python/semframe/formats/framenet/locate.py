"""Finding FrameNet on this machine."""

import os
import sys
from pathlib import Path

from semframe import cache
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.framenet.release import FrameNet
from semframe.formats.framenet.storage import release_in


def load_framenet(path: StrPath | None = None, *, offline: bool = False) -> FrameNet:
    """Opens FrameNet 1.5 or 1.7.

    Args:
        path: A release's folder, the folder above it, or NLTK's zip. By default, the variable
            SEMFRAME_FRAMENET, then NLTK's usual folders and semframe's cache. Failing those,
            release 1.7 is downloaded into the cache.
        offline: Raise an error with instructions instead of downloading.
    """
    if found := find_framenet(path):
        return found

    from semframe.formats.framenet.fetch import fetch

    return _open(fetch(cache.folder(), offline=offline))


def find_framenet(path: StrPath | None = None) -> FrameNet | None:
    """As `load_framenet`, but None where that would download."""
    if named := path or os.environ.get("SEMFRAME_FRAMENET"):
        return _open(Path(named).expanduser())
    for folder in (*_nltk_folders(), cache.folder()):
        if os.access(folder, os.R_OK) and (storage := release_in(folder)):
            return FrameNet(storage)
    return None


def is_release(path: Path) -> bool:
    return (path.is_dir() or path.suffix.lower() == ".zip") and release_in(path) is not None


def _open(path: Path) -> FrameNet:
    path.stat()
    if storage := release_in(path):
        return FrameNet(storage)
    raise InputError(f"{path} holds no FrameNet release: it has no fulltext folder of XML files")


def _nltk_folders() -> list[Path]:
    named = [Path(folder) for folder in os.environ.get("NLTK_DATA", "").split(os.pathsep) if folder]
    return [*named, *(parent / "nltk_data" for parent in _nltk_parents())]


def _nltk_parents() -> list[Path]:
    parents = [Path.home(), *(Path(sys.prefix, part) for part in ("", "share", "lib"))]
    if sys.platform == "win32":
        parents += map(Path, (os.environ.get("APPDATA", "C:/"), "C:/", "D:/", "E:/"))
    else:
        parents += map(Path, ("/usr/share", "/usr/local/share", "/usr/lib", "/usr/local/lib"))
    return parents
