"""What the fuzzers found, and that their seeds still reach the readers."""

import io
import zipfile
from pathlib import Path

import pytest

from semframe import InputError, load_vectors


def test_each_seed_is_read_without_an_error(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    from fuzz.targets import TARGETS

    del TARGETS["saved-contents"]  # Its seeds are those of a random generator.
    for target in TARGETS.values():
        for seed in target.seeds:
            target.check(seed)


def zipped(name, content="a 1"):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_a_zip_member_without_a_name(write):
    with pytest.raises(InputError, match=r"v\.zip"):
        load_vectors(write("v.zip", zipped("name").replace(b"name", b"\0ame")))
