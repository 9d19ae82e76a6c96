import argparse
import io
import logging
import os
import subprocess
import sys
import tempfile
import time
import traceback
from contextlib import redirect_stderr
from itertools import count
from pathlib import Path

import atheris

# Without this, Atheris names each module.
with redirect_stderr(io.StringIO()), atheris.instrument_imports(include=["semframe"]):
    import semframe.loading  # noqa: F401
    from fuzz.targets import TARGETS, attempt

FINDINGS = Path(__file__).parent.resolve() / "findings"


def fuzz(name: str, seconds: int, scratch: Path) -> None:
    """Never returns. Keeps one input for each place that raises, and carries on."""
    corpus, places, inputs = scratch / "corpus", set(), count()
    corpus.mkdir()
    for number, seed in enumerate(TARGETS[name].seeds):
        (corpus / str(number)).write_bytes(seed)

    def run(data: bytes) -> None:
        # libFuzzer's own limit is by the clock, which says little on a busy machine.
        if (tried := next(inputs)) and time.process_time() > end:
            print(f"{name}: {tried:,} inputs", flush=True)
            os._exit(0)
        try:
            attempt(name, data)
        except Exception as error:
            last = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{Path(last.filename).stem}-{last.lineno}") not in places:
                places.add(place)
                (FINDINGS / f"{name}-{place}").write_bytes(data)
                print("".join(traceback.format_exception(error, limit=-3)), flush=True)

    os.chdir(scratch)
    logging.disable()
    end = time.process_time() + seconds
    options = "-timeout=300 -report_slow_units=300 -rss_limit_mb=2000 -verbosity=0"
    kept = f"-artifact_prefix={FINDINGS}/{name}-"
    atheris.Setup(["fuzz", str(corpus), *options.split(), kept], run)
    atheris.Fuzz()


parser = argparse.ArgumentParser("python -m fuzz", description="Fuzz the readers with Atheris.")
parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS))
parser.add_argument("--seconds", type=int, default=30, help="of CPU time for each target")
parser.add_argument("--scratch", type=Path, help=argparse.SUPPRESS)
arguments = parser.parse_args()
if arguments.scratch:
    fuzz(arguments.only[0], arguments.seconds, arguments.scratch)

FINDINGS.mkdir(exist_ok=True)
has_failed = False
for name in arguments.only:
    # libFuzzer ends its process, so each target has its own.
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--only", name, "--seconds", str(arguments.seconds), "--scratch", scratch]
        done = subprocess.run([sys.executable, "-m", "fuzz", *options], stderr=subprocess.PIPE)
    if done.returncode:
        print(*done.stderr.decode(errors="replace").splitlines()[-30:], sep="\n", flush=True)
        has_failed = True
if any(FINDINGS.iterdir()) or has_failed:
    sys.exit(f"There are faults. Their inputs are in {FINDINGS}")
