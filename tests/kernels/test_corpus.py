import bz2
import gzip
import lzma
import os
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
import zstandard

from semframe import InputError, count_vectors

TEXT = "The café opens, doesn't it?\nA second line of text.\n" * 3
COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstandard.compress]


def contents(*paths, **options):
    counts = count_vectors(paths, **options)
    return counts.words, counts.contexts, counts.matrix.toarray().tolist()


@pytest.fixture
def clean(write):
    return contents(write("clean.txt", TEXT))


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        TEXT.replace("é", "e\u0301").replace("'", "’").replace(" ", "\xa0\t"),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("The", "\ufeffThe"),
        TEXT.encode("utf-16"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        f'<doc id="1" url="u" title="A title">\n{TEXT}\n</doc>\n',
    ],
)
def test_the_way_a_file_was_saved_does_not_matter(write, clean, content):
    assert contents(write("other.txt", content)) == clean


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_every_member_of_a_compressed_file_is_read(write, clean, compress):
    data = TEXT.encode()
    assert contents(write("no-extension", compress(data[:8]) + compress(data[8:]))) == clean


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_a_compressed_file_cut_short_is_refused(write, compress):
    data = compress(" ".join(map(str, range(9999))).encode())
    with pytest.raises(InputError, match=r"cut\.z"):
        count_vectors(write("cut.z", data[: len(data) // 2]))


def test_folders_and_zips_are_read_without_hidden_files(write, clean):
    files = {"a.txt": "", "b/c.txt": TEXT[:27], "d.txt": TEXT[28:], ".DS_Store": "\0\1"}
    with zipfile.ZipFile("corpus.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.write(write(f"folder/{name}", content))
    Path("folder/b/loop").symlink_to("..")
    assert contents("folder") == clean
    assert contents("corpus.zip") == clean


def test_a_named_pipe_is_read_once(write, clean):
    os.mkfifo("pipe")
    threading.Thread(target=write, args=("pipe", TEXT), daemon=True).start()
    assert contents("pipe") == clean


@pytest.mark.parametrize("encoding", ["latin-1", "cp1252", "utf-16-le", "utf_16_be"])
def test_a_named_encoding_is_used(write, clean, encoding):
    assert contents(write("other.txt", TEXT.encode(encoding)), encoding=encoding) == clean


def test_stray_invalid_bytes_are_counted(write, caplog):
    assert "end" in count_vectors(write("web.txt", TEXT.encode() + b"x\xff\xfe end")).words
    assert "web.txt: 2 invalid" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT.encode("utf-16-le"), "UTF-16"),
        (np.random.default_rng(0).bytes(9999), "binary"),
        ("это русский текст\n".encode("cp1251"), "--encoding"),
        (TEXT.encode("latin-1") * 50, "--encoding"),
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"x" * 3_000_000, "without white space"),
    ],
    ids=range(7),
)
def test_what_is_not_text_is_refused(write, content, message):
    with pytest.raises(InputError, match=f"bad.txt.*{message}"):
        count_vectors([write("good.txt", TEXT), write("bad.txt", content)])


def test_a_missing_file_is_named():
    with pytest.raises(FileNotFoundError, match="nowhere"):
        count_vectors("nowhere")
