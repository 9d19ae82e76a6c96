"""Results that can be made again, kept under a name that changes with all that went into them."""

import logging
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from semframe import files

logger = logging.getLogger(__name__)

Value = TypeVar("Value")

MOST_BYTES = 2_000_000_000
_ENTRY = re.compile(r"[0-9a-f]{24}-")
_DAY = 24 * 60 * 60


def folder() -> Path:
    import platformdirs

    return Path(os.environ.get("SEMFRAME_CACHE") or platformdirs.user_cache_dir("semframe"))


def remember(
    name: str,
    key: object,
    make: Callable[[], Value],
    save: Callable[[Value, Path], object],
    load: Callable[[Path], Value],
) -> Value:
    """Loads what was saved under `name` and `key`, or else makes and saves it."""
    path = folder() / f"{files.digest(key)}-{name}"
    # Missing or damaged: both are cured by making it again.
    with suppress(OSError, ValueError, LookupError, TypeError):
        value = load(path)
        with suppress(OSError):
            os.utime(path)
        return value
    value = make()
    try:
        with files.replacing(path) as partial:
            save(value, partial)
        _evict(keep=path)
    except OSError as error:
        logger.warning(f"Cannot cache in {folder()}: {error.strerror}. Set SEMFRAME_CACHE.")
    return value


def _evict(keep: Path) -> None:
    """Removes the entries longest unused that do not fit. Downloads are no entries, and stay."""
    entries = []
    for path in keep.parent.iterdir():
        with suppress(OSError):  # Another run may be doing the same.
            status = path.stat()
            if _ENTRY.match(path.name):
                entries.append((path == keep, status.st_mtime_ns, status.st_size, path))
            elif path.name.startswith(files.PARTIAL) and time.time() - status.st_mtime > _DAY:
                path.unlink()
    total = 0
    for is_kept, _, size, path in sorted(entries, reverse=True):
        total += size
        if total > MOST_BYTES and not is_kept:
            with suppress(OSError):
                path.unlink()
