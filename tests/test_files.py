from pathlib import Path

import pytest

from semframe import cache, files


def test_a_failed_write_leaves_the_old_file_and_nothing_else(write):
    path = write("out.txt", "old")

    def fill_the_disk():
        with files.replacing(path) as partial:
            partial.write_text("half")
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match=r"No space.*out\.txt"):
        fill_the_disk()
    assert [file.read_text() for file in Path().iterdir()] == ["old"]


def test_replacing_keeps_a_link_and_the_permissions(write):
    real = write("real.txt", "old")
    real.chmod(0o600)
    Path("link").symlink_to(real)
    with files.replacing("link") as partial:
        partial.write_text("new")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def remember(key, value):
    def save(value, path):
        path.write_text(str(value))

    return cache.remember("number", key, lambda: value, save, lambda path: int(path.read_text()))


def test_the_cache_answers_only_for_the_same_key_and_mends_itself():
    assert [remember("a", 1), remember("a", 2), remember("b", 3)] == [1, 1, 3]
    for path in cache.folder().iterdir():
        path.write_text("damaged")
    assert [remember("a", 4), remember("a", 5)] == [4, 4]


def test_a_cache_that_cannot_be_written_only_costs_time(write, monkeypatch, caplog):
    monkeypatch.setenv("SEMFRAME_CACHE", str(write("file", "") / "cache"))
    assert remember("a", 1) == 1
    assert "SEMFRAME_CACHE" in caplog.text
