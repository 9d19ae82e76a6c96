"""Downloading FrameNet 1.7, from NLTK's data repository or else from conda-forge."""

import logging
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from semframe import progress
from semframe.errors import InputError

logger = logging.getLogger(__name__)

NAME = "framenet_v17"
URL = f"https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/{NAME}.zip"
SIZE = 99_207_152
MD5 = "aaef1cfdcf37000cf2a5c562407fbddb"


def fetch(folder: Path, *, offline: bool) -> Path:
    """Puts the release in `folder`, whole or not at all, and returns its path."""

    def failure(cause: str) -> InputError:
        return InputError(
            f"FrameNet is not on this machine, and {cause}. Download {URL} and save it as "
            f"{folder / NAME}.zip, or name a copy with --framenet"
        )

    if offline:
        raise failure("downloading is turned off")
    url = os.environ.get("SEMFRAME_FRAMENET_URL") or URL
    # A mirror's address may hold a password or a token, which must not reach a log.
    parts = urlsplit(url)
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
    logger.warning(
        f"Fetching FrameNet 1.7 ({SIZE / 1e6:.0f} MB) from {shown} into {folder}. "
        "It is the work of the Berkeley FrameNet project, under the licence CC BY 3.0."
    )
    folder.mkdir(parents=True, exist_ok=True)

    import requests

    try:
        return _download(url, folder)
    except requests.RequestException as error:
        status = "" if error.response is None else f" {error.response.status_code}"
        cause = f"{shown} cannot be reached ({type(error).__name__}{status})"
    except ValueError as error:
        raise failure(f"what {shown} sent is not release 1.7: its MD5 differs") from error

    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        raise failure(cause)
    logger.warning(
        f"{cause}, so {Path(program).stem} will take FrameNet from conda-forge's nltk_data "
        "package (500 MB). This takes a few minutes, and only FrameNet is kept."
    )
    try:
        return _from_conda_forge(program, folder)
    except subprocess.CalledProcessError as error:
        last_line = (error.stdout.strip() or "no output").splitlines()[-1]
        raise failure(f"{cause}, nor can conda-forge ({last_line.strip()})") from error


def _download(url: str, folder: Path) -> Path:
    import pooch
    import requests

    def stream(url: str, output: str, _: object) -> None:
        with (
            requests.get(url, stream=True, timeout=(10, 60)) as response,
            Path(output).open("wb") as file,
            progress.task("Fetching FrameNet", SIZE) as report,
        ):
            response.raise_for_status()
            for piece in response.iter_content(1 << 16):
                file.write(piece)
                report(file.tell())
                if file.tell() > SIZE:
                    break  # The checksum will refuse it.

    pooch.get_logger().setLevel(logging.WARNING)
    return Path(pooch.retrieve(url, f"md5:{MD5}", f"{NAME}.zip", folder, downloader=stream))


def _from_conda_forge(program: str, folder: Path) -> Path:
    # Beside the result, so that moving it is one rename.
    with tempfile.TemporaryDirectory(prefix=".conda-", dir=folder) as scratch:
        prefix = Path(scratch, "prefix")
        own_folders = {
            "CONDA_PKGS_DIRS": str(Path(scratch, "packages")),
            "MAMBA_ROOT_PREFIX": str(Path(scratch, "root")),
            "XDG_CACHE_HOME": str(Path(scratch, "cache")),
        }
        options = ["--yes", "--quiet", "--no-deps", "--override-channels", "-c", "conda-forge"]
        run = partial(
            subprocess.run,
            env={**os.environ, **own_folders},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        with progress.task("Fetching FrameNet", None):
            try:
                run([program, "create", "--prefix", str(prefix), *options, "nltk_data"], check=True)
                # Another run may have finished first.
                if not (folder / NAME).exists():
                    (prefix / "lib/nltk_data/corpora" / NAME).rename(folder / NAME)
            finally:
                # This takes the prefix off the user's list of environments.
                run([program, "env", "remove", "--yes", "--prefix", str(prefix)])
    return folder / NAME
