import os
import subprocess
import sys
import time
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


def test_a_fingerprint_sees_a_change_that_keeps_the_size_and_the_time(write):
    path = write("a.txt", "old")
    first, status = files.fingerprint([path]), path.stat()
    time.sleep(0.02)
    os.utime(write("a.txt", "new"), ns=(status.st_atime_ns, status.st_mtime_ns))
    assert files.fingerprint([path]) != first
    assert files.portable(files.fingerprint([path])) == files.portable(first)


def test_the_cache_drops_what_was_longest_unused_and_no_download(write, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 10)
    others = [
        write(cache.folder() / name, "x" * 100)
        for name in ("framenet_v17.zip", "models/" + "0" * 24 + "-weights", ".partial-running")
    ]
    orphan = write(cache.folder() / ".partial-killed", "")
    os.utime(orphan, (0, 0))
    for key in "abac":
        remember(key, 1000)
        time.sleep(0.02)
    assert [remember(key, 0) for key in "acb"] == [1000, 1000, 0]
    assert [remember("large", 10**20), remember("large", 0)] == [10**20, 10**20]
    assert all(map(Path.exists, others))
    assert not orphan.exists()


def test_runs_share_a_cache_while_they_evict_from_it():
    script = """
import logging
from pathlib import Path
from semframe import cache

logging.basicConfig()
cache.MOST_BYTES = 250_000
for number in range(300):
    value = bytes([number % 7]) * 100_000
    save = lambda value, path: path.write_bytes(value)
    assert cache.remember("bytes", number % 7, lambda: value, save, Path.read_bytes) == value
"""
    words = [sys.executable, "-c", script]
    runs = [subprocess.Popen(words, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    assert [run.communicate()[1] for run in runs] == ["", "", ""]
    assert len(list(cache.folder().iterdir())) <= 2
