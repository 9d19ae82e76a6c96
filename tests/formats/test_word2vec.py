import bz2
import gzip
import struct
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from semframe import InputError, Vectors, load_vectors

WORDS = ["the", "café", "7"]
MATRIX = np.array([[0.5, -1e-05, 2], [1, 0.25, -3.5], [0, 1e10, 0.1]], np.float32)
TEXT = "the 0.5 -1e-05 2\ncafé 1 .25 -3.5\n7 0 1E+10 0.1\n"


def binary(words=WORDS, end=b"\n", rows=3):
    words = [word if isinstance(word, bytes) else word.encode() for word in words]
    body = (word + b" " + row.tobytes() + end for word, row in zip(words, MATRIX, strict=False))
    return b"%d 3\n" % rows + b"".join(body)


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.rstrip(),
        "3 3\n" + TEXT,
        "3 3 \r\n" + TEXT.replace("\n", " \r\n"),
        "\n3 3\r" + TEXT.replace("\n", "\r\r"),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", "  "),
        ("3 3\n" + TEXT).encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
        binary(),
        binary(end=b""),
        bz2.compress(binary()),
    ],
    ids=range(13),
)
def test_every_form_gives_the_same_vectors(write, content):
    vectors = load_vectors(write("vectors", content))
    assert vectors.words == WORDS
    assert np.array_equal(vectors.matrix, MATRIX)
    assert load_vectors("vectors", limit=2).words == WORDS[:2]


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_a_word_may_hold_spaces(write, header):
    words = [". . .", "at a@b.org", "1\xa01/2", "\x85", "to infinity"]
    path = write("glove.txt", header + "".join(f"{word} 0.5 1\n" for word in words))
    assert load_vectors(path).words == words


@pytest.mark.parametrize("content", [binary([b"caf\xc3", "a", "b"]), b"caf\xc3 1 2\na 3 4\nb 5 6"])
def test_a_word_cut_inside_a_character_loads_and_is_counted(write, caplog, content):
    assert load_vectors(write("cut", content)).words == ["caf\ufffd", "a", "b"]
    assert "1 word(s) are not valid UTF-8" in caplog.text


def test_a_tab_lets_a_word_end_in_a_number(write):
    assert load_vectors(write("tabs.txt", "a\t1 2\nroute 66\t3 4\n")).words == ["a", "route 66"]


def test_the_first_of_a_repeated_word_is_kept(write, caplog):
    vectors = load_vectors(write("twice.vec", "4 1\na 1\nb 2\na 3\nc 4\n"))
    assert (vectors.words, vectors.matrix.ravel().tolist()) == (["a", "b", "c"], [1, 2, 4])
    assert "1 repeated word" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("5 3\n" + TEXT, "line 1 promises 5 vectors, but there are 3 up to line 4"),
        ("2 3\n" + TEXT, "promises 2 vectors, but there are 3"),
        (binary()[:-5], "promises 3 vectors, but there are 2"),
        (binary(rows=10**15), "promises 1000000000000000 vectors"),
        (TEXT + "x 1 2\n", "line 4: the row has 2 numbers, but the file's vectors have 3"),
        (TEXT + "x 1 2 3 4\n", "line 4: the row has 4 numbers"),
        ("3 4\n" + TEXT, "line 2: the row has 3 numbers, but the file's vectors have 4"),
        (TEXT + "x 1 2,5 3\n", 'line 4: "2,5" is not a number'),
        (TEXT + "x 1 nan 3\n", "line 4: the vector holds NaN"),
        (struct.pack("<ii", 793712314, 12) + bytes(50), r"fastText model.*\.vec"),
        (struct.pack("<8i", 100, 5, 5, 5, 5, 1, 2, 2), r"fastText model.*\.vec"),
        ("1 999999999\nx 1", "the limit is"),
        ("Just some text.\n", "not a vector file"),
        ("0.5\t1\n-1e-05\t2\n", "has numbers but no words"),
        ("", "is empty"),
    ],
    ids=range(15),
)
def test_a_faulty_file_is_refused_with_the_cause(write, content, message):
    with pytest.raises(InputError, match=f"bad.vec.*{message}"):
        load_vectors(write("bad.vec", content))


def test_lines_are_counted_across_blocks(write):
    rows = "".join(f"w{number} 0.125 0.25 0.5\r\n" for number in range(400_000))
    with pytest.raises(InputError, match="line 400001: "):
        load_vectors(write("large.txt", rows + "x 1"))


@given(
    st.binary(max_size=60) | st.text(" \n\r\t1.e-a", max_size=30), st.sampled_from([b"", b"2 2\n"])
)
def test_any_bytes_load_or_are_refused(write, content, header):
    path = write("noise", header + (content.encode() if isinstance(content, str) else content))
    try:
        vectors = load_vectors(path)
    except InputError:
        return
    assert np.isfinite(vectors.matrix).all()


def test_a_zip_is_read_in_place_and_one_of_several_files_is_named():
    with zipfile.ZipFile("glove.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("README", "Vectors")
        archive.writestr("3d.txt", TEXT)
    assert load_vectors("glove.zip").words == WORDS
    with zipfile.ZipFile("glove.zip", "a") as archive:
        archive.writestr("1d.txt", "a 1")
    with pytest.raises(InputError, match=r"glove.zip/NAME: .*3d.txt, 1d.txt"):
        load_vectors("glove.zip")
    assert load_vectors("glove.zip/1d.txt").words == ["a"]


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.xz", "v.npz"])
@given(
    matrix=arrays(
        np.float32, (3, 2), elements=st.floats(width=32, allow_nan=False, allow_infinity=False)
    )
)
def test_saved_vectors_come_back_exactly(name, matrix):
    Vectors(WORDS, matrix).save(name)
    loaded = load_vectors(name)
    assert loaded.words == WORDS
    assert np.array_equal(loaded.matrix, matrix)


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.bin.gz"])
def test_gensim_opens_exported_vectors(name):
    from gensim.models import KeyedVectors

    Vectors(["the", "café", "new york"], MATRIX).save(name)
    opened = KeyedVectors.load_word2vec_format(name, binary="bin" in name)
    assert opened.index_to_key == ["the", "café", "new_york"]
    assert np.array_equal(opened.vectors, MATRIX)
