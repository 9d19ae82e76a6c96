"""From the options that several commands share to what the library takes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from semframe import files
from semframe.annotation import Sentence
from semframe.cli import options
from semframe.errors import InputError

if TYPE_CHECKING:
    from semframe import Sources
    from semframe.formats.verbs import VerbData


def sources(
    vectors: Path | None,
    corpus: list[Path] | None,
    framenet: Path | None,
    offline: bool,
    encoding: str | None,
    threads: int | None,
) -> Sources:
    from semframe import Sources

    return Sources(
        vectors=vectors,
        corpus=corpus or (),
        framenet=framenet,
        offline=offline,
        encoding=encoding,
        threads=threads,
    )


def releases_and_files(paths: list[Path] | None) -> tuple[list[Path], list[Path]]:
    """The FrameNet releases among `paths`, and the files under the others."""
    from semframe.formats.framenet.locate import is_release

    releases = list(filter(is_release, paths or ()))
    if len(releases) > 1:
        raise InputError(f"name one FrameNet release, not both {releases[0]} and {releases[1]}")
    others = (path for path in paths or () if path not in releases)
    return releases, [file for path in others for file in files.files_in(path)]


def sentences(paths: list[Path], encoding: str | None) -> list[Sentence]:
    """From files of JSON Lines."""
    from semframe.formats import jsonl
    from semframe.formats.text import unchecked_lines

    return [own for path in paths for own in jsonl.read(path, unchecked_lines(path, encoding))]


def verb_data(
    paths: Path | list[Path], format: str | None, encoding: str | None, columns: str | None
) -> VerbData:
    from semframe.formats.verbs import read_verb_data

    return read_verb_data(paths, format=format, encoding=encoding, columns=options.roles(columns))


def apply_keys(keys: list[Path] | None, encoding: str | None, *sets: VerbData | None) -> None:
    """Each key is read once, since it may be a pipe."""
    for key in keys or ():
        format = "key" if key.is_file() and key.suffix != ".clust" else None
        answers = verb_data(key, format, encoding, None).answers
        for data in filter(None, sets):
            data.apply(answers)
