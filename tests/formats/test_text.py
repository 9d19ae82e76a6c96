import gzip

import pytest

from semframe import InputError
from semframe.formats.text import read_word_list

WORDS = "café\n\n tea \n"


@pytest.mark.parametrize(
    "content",
    [
        WORDS.replace("\n", "\r\n").encode("utf-8-sig"),
        WORDS.replace("\n", "\r").encode("utf-16"),
        gzip.compress(WORDS.rstrip().encode()),
    ],
)
def test_a_word_list_reads_however_it_was_saved(write, content):
    assert read_word_list(write("words.txt", content)) == ["café", "tea"]


def test_another_encoding_is_an_error_until_it_is_named(write):
    path = write("words.txt", ("tea\n" + WORDS).encode("latin-1"))
    with pytest.raises(InputError, match=r"words\.txt, line 2: .*--encoding"):
        read_word_list(path)
    assert read_word_list(path, "latin-1") == ["tea", "café", "tea"]


def test_two_words_on_a_line_are_an_error(write):
    with pytest.raises(InputError, match="line 2: a word list has one word a line"):
        read_word_list(write("words.txt", "tea\ncafé 12"))
