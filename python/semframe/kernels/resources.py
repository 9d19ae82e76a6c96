"""The memory and the temporary folder that a pass over a corpus may use."""

import logging
import os
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from semframe.errors import InputError
from semframe.parallel import thread_count

logger = logging.getLogger(__name__)

# Bytes, or a text such as "500M".
Size = int | str

LEAST_MEMORY = 200_000_000
# Python with its libraries, and buffers of a fixed size.
_RESERVED = 110_000_000
# The rest is for what the allocator keeps of freed memory.
_USABLE_SHARE = 0.65
_THREAD_MEMORY = 16_000_000
_GROUPS, _GROUP_FOLDER = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


@dataclass(frozen=True)
class Resources:
    """`memory` is what the kernels may hold, in bytes."""

    threads: int
    memory: int
    folder: Path

    @classmethod
    def within(cls, memory: Size | None = None, threads: int | None = None) -> Self:
        """Keeps the whole process within `memory`, by default half of what it may have."""
        limit = machine_memory() // 2 if memory is None else parse_size(memory)
        if memory is not None and limit < LEAST_MEMORY:
            logger.warning(f"Counting needs {LEAST_MEMORY // 10**6}M of memory, and takes that.")
        usable = int((max(limit, LEAST_MEMORY) - _RESERVED) * _USABLE_SHARE)
        return cls(min(thread_count(threads), usable // _THREAD_MEMORY), usable, spill_folder())


def parse_size(size: Size) -> int:
    """Bytes in "500M", "1.5 GB" or "2GiB"."""
    found = re.fullmatch(r"(\d+(?:\.\d*)?|\.\d+)\s*(?:([kmgt])(i?))?b?", str(size).strip().lower())
    # A bare "8" is more likely meant as gigabytes than as bytes.
    if not found or float(found[1]) == 0 or (not found[2] and float(found[1]) < 1e6):
        raise InputError(f"memory must be a size such as 500M or 4G, not {size!r}")
    unit: int = (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " ")
    return int(min(float(found[1]) * unit, 2**60))


def machine_memory() -> int:
    """The machine's memory, or a container's or batch job's limit. On Windows, a guess."""
    limits = []
    if os.name == "posix":
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for line in _lines(_GROUPS):
        group = Path(line.split(":", 2)[2].lstrip("/"))
        for own in (group, *group.parents):
            # Versions 2 and 1 of Linux's control groups.
            for file in (own / "memory.max", "memory" / own / "memory.limit_in_bytes"):
                limits += map(int, filter(str.isdigit, _lines(_GROUP_FOLDER / file)))
    return min(limits, default=8 * 10**9)


def spill_folder() -> Path:
    """`TMPDIR`, or else /var/tmp, since many systems hold /tmp in memory."""
    if "TMPDIR" not in os.environ and os.access("/var/tmp", os.W_OK):
        return Path("/var/tmp")
    return Path(tempfile.gettempdir())


def _lines(path: Path) -> list[str]:
    try:
        return os.fsdecode(path.read_bytes()).splitlines()
    except OSError:
        return []
