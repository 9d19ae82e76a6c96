"""Results that can be made again, kept under a name that changes with all that went into them."""

import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from semframe import files

logger = logging.getLogger(__name__)

Value = TypeVar("Value")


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
    try:
        return load(path)
    except (OSError, ValueError, LookupError, TypeError):
        pass  # Missing or damaged: both are cured by making it again.
    value = make()
    try:
        with files.replacing(path) as partial:
            save(value, partial)
    except OSError as error:
        logger.warning(f"Cannot cache in {folder()}: {error.strerror}. Set SEMFRAME_CACHE.")
    return value
