import gzip
from contextlib import nullcontext

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semframe import InputError, count_vectors
from semframe.kernels.resources import Resources
from semframe.vectors import parts, spread
from tests.small_corpus import assert_same

PIECES = st.sampled_from([*"abcé.,  \t\n\r\ufeff\u200b\xa0", "don't ", " a b c d ", " " * 300])
TEXTS = st.lists(PIECES, max_size=60).map(lambda pieces: "".join(pieces) + " z")
PACKERS = st.sampled_from(
    [
        str.encode,
        lambda text: text.encode() + b"\xff",
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
    ]
)


@pytest.fixture(autouse=True)
def cluster_in_this_process(monkeypatch):
    monkeypatch.setattr("semframe.cluster.connect", lambda _: nullcontext(Here()))
    monkeypatch.setattr(spread._Worker, "_resources", lambda _: Resources.within(threads=1))
    monkeypatch.setattr(parts, "_LONG_LINE", 8)


class Here:
    def threads(self):
        return 1000

    def map(self, work, jobs, ahead=1):
        return map(work, jobs)


@settings(max_examples=25)
@given(
    files=st.lists(st.tuples(PACKERS, TEXTS), min_size=1, max_size=3),
    size=st.sampled_from([20, 50, 500]),
    window=st.integers(1, 9),
    targets=st.none() | st.integers(1, 4) | st.just(["b", "absent", "a"]),
)
def test_the_parts_add_up_wherever_files_are_cut(write, monkeypatch, files, size, window, targets):
    monkeypatch.setattr(spread, "_LEAST_JOB", size)
    paths = [write(f"{number}.txt", pack(text)) for number, (pack, text) in enumerate(files)]
    options = {"window": window, "targets": targets}
    assert_same(count_vectors(paths, scheduler="here", **options), count_vectors(paths, **options))


def test_a_pipe_is_refused():
    with pytest.raises(InputError, match="cannot read a pipe"):
        count_vectors("-", scheduler="here")


def test_a_file_that_changes_between_the_passes_is_refused(write, monkeypatch):
    def rewriting(self, work, jobs, ahead=1):
        yield from map(work, jobs)
        write("a.txt", "a b c")

    monkeypatch.setattr(Here, "map", rewriting)
    with pytest.raises(InputError, match=r"a\.txt changed"):
        count_vectors(write("a.txt", "a b"), scheduler="here")
