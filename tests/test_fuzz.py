"""What the fuzzers found, and that their seeds still reach the readers."""

import io
import zipfile
from pathlib import Path

import pytest

from semframe import InputError, load_model, load_vectors
from semframe.formats import model_file


def test_each_seed_is_read_without_an_error(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    from fuzz.targets import TARGETS

    for name in TARGETS.keys() - {"saved-contents"}:
        for seed in TARGETS[name].seeds:
            TARGETS[name].check(seed)


def test_each_stored_file_can_be_altered_and_used(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent.parent)
    from fuzz import saved

    monkeypatch.setattr(saved, "_altered_json", lambda value, random: value)
    monkeypatch.setattr(saved, "_altered_array", lambda array, random: array)
    for file in list(saved.FILES):
        monkeypatch.setattr(saved, "FILES", [file])
        saved.load_altered(b"")
    assert {path.name for path in Path().iterdir()} == {"saved.npz", "saved.model"}


def zipped(name, content="a 1"):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


def test_a_zip_member_without_a_name(write):
    with pytest.raises(InputError, match=r"v\.zip"):
        load_vectors(write("v.zip", zipped("name").replace(b"name", b"\0ame")))


@pytest.mark.parametrize(("at", "value"), [(0, 0), (6, 118)], ids=["magic", "version"])
def test_a_zip_whose_directory_is_damaged(write, at, value):
    content = bytearray(zipped("v.txt"))
    content[content.index(b"PK\1\2") + at] = value
    with pytest.raises(InputError, match="not a whole zip archive"):
        load_vectors(write("v.zip", content))


def test_saved_counts_whose_members_lie_before_the_file_s_start(write):
    content = bytearray((Path(__file__).parent / "stored/counts-1.npz").read_bytes())
    content[-6:-2] = (10**6).to_bytes(4, "little")
    with pytest.raises(InputError, match=r"v\.npz is damaged"):
        load_vectors(write("v.npz", content))


@pytest.mark.parametrize(
    ("kind", "key", "value"),
    [
        ("frames", "lemmas", "x"),
        ("frames", "history", {"bought": None}),
        ("frames", "thresholds", [float("nan"), []]),
        ("verbs", "verb", 3),
        ("verbs", "windows", [5]),
    ],
)
def test_a_model_with_a_right_checksum_and_a_wrong_setting(kind, key, value):
    settings, arrays = model_file.read(
        Path(__file__).parent / f"stored/{kind}-1.model", lambda _: 1
    )
    settings["parts"][0][key] = value
    model_file.write("m", kind, 1, settings, arrays)
    with pytest.raises(InputError, match="damaged"):
        load_model("m")
