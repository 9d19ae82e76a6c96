"""Timing commands and functions, and printing the results."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
_PATH = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
# A child's peak memory starts from its parent's, so a small process does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], "w"))
sys.exit(status)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None
    output: str = ""


@dataclass(frozen=True)
class Bench:
    data: Path
    scratch: Path
    glove: Path | None
    with_peers: bool

    def command(self, *words: object, runs: int = 5) -> Timing:
        """The run of median wall time, in the scratch folder."""
        timings = sorted((self._run(words) for _ in range(runs)), key=lambda own: own.seconds)
        return timings[runs // 2]

    def _run(self, words: tuple[object, ...]) -> Timing:
        os.sync()  # What an earlier run wrote should not be flushed on this one's time.
        record = self.scratch / "timing"
        done = subprocess.run(
            [sys.executable, "-S", "-c", _MEASURE, record, *map(str, words)],
            cwd=self.scratch,
            env={**os.environ, "PYTHONPATH": _PATH},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"{words} failed:\n{done.stderr}")
        seconds, peak = map(float, record.read_text().split())
        return Timing(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stdout)

    def semframe(self, *words: object, runs: int = 5) -> Timing:
        return self.command(sys.executable, "-m", "semframe", *words, runs=runs)

    def peer(self, module: str, *words: object, runs: int = 1) -> Timing:
        return self.command(sys.executable, "-m", f"benches.peers.{module}", *words, runs=runs)


def function(work: Callable[[], object], runs: int = 5, per: int = 1) -> Timing:
    """The median wall time of `work`, divided by `per`."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return Timing(statistics.median(seconds) / per)


def heading(title: str) -> None:
    print(f"\n{title}\n\n| Job | Time | Against the first row | Peak memory |\n|---|--:|--:|--:|")


def settled(measure: Callable[[], Timing]) -> Timing:
    """The median of three runs, or the first if it takes over two seconds."""
    first = measure()
    if first.seconds > 2:
        return first
    return sorted([first, measure(), measure()], key=lambda own: own.seconds)[1]


def row(job: str, timing: Timing, first: Timing | None = None) -> Timing:
    ratio = f"{timing.seconds / first.seconds:.1f}×" if first else ""
    memory = f"{timing.megabytes:,.0f} MB" if timing.megabytes else ""
    print(f"| {job} | {_time(timing)} | {ratio} | {memory} |", flush=True)
    return timing


def comparisons(title: str, first: str, second: str) -> None:
    print(f"\n{title}\n\n| Job | {first} | {second} | Peer or bound | Its time | Over ours |")
    print("|---|--:|--:|---|--:|--:|")


def comparison(job: str, first: Timing, second: Timing, name: str, peer: Timing | None) -> None:
    """The peer stands beside `second`."""
    beside = f"{name} | {_time(peer)} | {peer.seconds / second.seconds:.2f}×" if peer else "| |"
    print(f"| {job} | {_time(first)} | {_time(second)} | {beside} |", flush=True)


def _time(timing: Timing) -> str:
    seconds = timing.seconds
    scale, unit = (1, "s") if seconds >= 0.1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"
