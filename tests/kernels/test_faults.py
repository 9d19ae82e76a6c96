"""What every kernel promises: it can be stopped, shared, forked, and given anything."""

import hashlib
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st

from semframe import InputError, Sources, _native, load_model
from semframe.formats.verbs import read_verb_data
from semframe.kernels import FNN, Corpus, Elman, Word2vec, bcubed, checks, ppmi, svd_rows
from semframe.parallel import aside, run_all
from semframe.verbs import train_verbs
from tests import small_concordance
from tests.small_encoder import STORED_PARSER

TABLE = np.random.default_rng(0).integers(0, 4, (40, 12)).astype(np.float32)
WORDS = np.arange(40) * 7 % 40


def run_each(layout=np.asarray):
    table, words, labels = layout(TABLE), layout(WORDS), layout(WORDS % 3)
    elman, fnn = Elman(12, 2), FNN(12, 3, mix=0.5)
    for network in (elman, fnn):
        network.weights = layout(network.weights)
    return [
        elman.fit(table, [words], [layout(TABLE[:, :2] / 4)], steps=5).predict(table, [words])[0],
        fnn.fit(table, labels, max_epochs=2).probabilities(table),
        ppmi(table, context_totals=layout(TABLE[0] + 1), threads=2).toarray(),
        svd_rows(table, 3, threads=2),
        bcubed(gold=labels, predicted=layout(WORDS % 5)).f,
    ]


def unaligned(array):
    return np.frombuffer(b"-" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "columns first": np.asfortranarray,
    "backwards": lambda array: np.flip(np.flip(array).copy()),
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "big-endian": lambda array: array.astype(array.dtype.newbyteorder(">")),
    "wide": lambda array: array.astype(np.float64 if array.dtype.kind == "f" else np.uint64),
    "unaligned and read-only": unaligned,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_same_result(layout):
    np.testing.assert_equal(run_each(LAYOUTS[layout]), run_each())


def test_threads_and_a_forked_child_give_the_same_result():
    expected = run_each()
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_equal(list(pool.map(run_each, [np.asarray] * 8)), [expected] * 8)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_equal(run_each(), expected), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.fixture
def ctrl_c():
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    signal.signal(signal.SIGINT, handler)


def endless_elman():
    Elman(12, 2, 500).fit(TABLE, [WORDS], [TABLE[:, :2] / 4], steps=10**6)


def endless_fnn():
    FNN(12, 3).fit(TABLE, WORDS % 3, max_epochs=10**9, stop_when_fitted=False)


def endless_word2vec():
    Word2vec(epochs=10_000, negative=10_000, subsample=0).train([Corpus("text")])


@pytest.mark.parametrize("kernel", [endless_elman, endless_fnn, endless_word2vec])
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_kernel_on_any_thread(ctrl_c, write, kernel, threads):
    """The signal comes from a Python thread, which can run only if the GIL is free."""
    write("text", small_concordance.concordance())

    def work(_):
        # Nested, as when a pool's job labels a batch.
        run_all(lambda _: kernel(), [0], None, threads)

    before = set(threading.enumerate())
    threading.Timer(0.15, ctrl_c).start()
    with pytest.raises(KeyboardInterrupt):
        run_all(work, range(threads), None, threads)
    for thread in set(threading.enumerate()) - before:
        thread.join(5)
        assert not thread.is_alive()


def test_ctrl_c_ends_the_wait_for_a_call_that_cannot_be_stopped(ctrl_c):
    finished = threading.Event()

    def call():
        ctrl_c()
        hashlib.pbkdf2_hmac("sha512", b"", b"", 500_000)
        finished.set()

    with pytest.raises(KeyboardInterrupt):
        aside(call, is_long=True)
    assert not finished.is_set()
    assert finished.wait(60)


def test_long_calls_give_the_same_result(monkeypatch):
    expected = run_each()
    monkeypatch.setattr(checks, "MANY", 0)
    np.testing.assert_equal(run_each(), expected)


def test_models_can_be_pickled(frame_model, write):
    data = read_verb_data(write("answer", small_concordance.concordance()))
    verbs = train_verbs(
        data, sources=Sources(vectors=small_concordance.vectors()), encoder_of=STORED_PARSER
    )
    text = "The farmer bought a bike. Then she answered the door."
    for model in (load_model(frame_model), load_model(STORED_PARSER), verbs):
        expected = model.parse(text)
        assert expected.frames
        assert pickle.loads(pickle.dumps(model)).parse(text) == expected


@pytest.mark.parametrize("format", ["csr", "csc", "coo", "bsr"])
@pytest.mark.parametrize("value", [-7, 10**9, 2**32 + 1])
@pytest.mark.parametrize("part", [0, 1])
def test_a_damaged_sparse_matrix_is_refused(format, value, part):
    def damaged():
        matrix = scipy.sparse.coo_array(TABLE).asformat(format)
        parts = matrix.coords if format == "coo" else (matrix.indices, matrix.indptr)
        parts = [own.astype(np.int64 if value > 2**31 else np.int32) for own in parts]
        parts[part][3] = value
        if format == "coo":
            matrix.coords = tuple(parts)
        else:
            matrix.indices, matrix.indptr = parts
        return matrix

    for kernel in (
        ppmi,
        lambda table: svd_rows(table, 2),
        lambda table: Elman(12, 2).predict(table, [WORDS]),
        lambda table: Elman(12, 2).fit(table, [WORDS], [TABLE[:, :2] / 4]),
    ):
        with pytest.raises(InputError, match="damaged"):
            kernel(damaged())


def test_a_matrix_that_is_wrongly_marked_as_sorted_is_refused():
    table = scipy.sparse.csr_array(([1.0, 1.0], [100, 129], [0, 2]))
    assert table.has_canonical_format
    table.indices[:] = [129, 100]
    with pytest.raises(InputError, match="marked as sorted"):
        Elman(130, 2).predict(table, [[0]])


def test_a_result_too_large_for_memory_is_an_error_and_no_abort():
    script = """
import resource, numpy as np, pytest
from semframe.kernels import FNN, Elman

resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
with pytest.raises(MemoryError):
    Elman(1, 10_000).predict([[1]], [np.zeros(10**6, int)])
with pytest.raises(MemoryError):
    FNN(1, 10_000).predict(np.zeros((10**6, 1)))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


class Nearly:
    """Draws arguments that mostly fit each other, so that calls get past the first check."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def size(self):
        return int(self.random.choice([0, 1, 1, 2, 3, 5, 32, 33, 130]))

    def flag(self):
        return bool(self.random.integers(2))

    def near(self, value):
        return max(0, value + int(self.random.choice([-1, *[0] * 30, 1])))

    def floats(self, *shape, dtype=np.float32):
        values = self.random.normal(size=tuple(map(self.near, shape))).astype(dtype)
        if values.size and not self.near(1):
            values.flat[0] = self.random.choice([np.nan, np.inf, 3e38])
        return values

    def below(self, end, count, dtype):
        return self.random.integers(max(1, self.near(end)), size=self.near(count)).astype(dtype)

    def starts(self, parts, end, dtype):
        inner = np.sort(self.below(end + 1, max(parts - 1, 0), int))
        return np.array([self.near(0), *inner, self.near(end)], dtype)

    def sparse(self, rows, columns, dtype):
        cells = self.size()
        data, indices = self.floats(cells) * 9, self.below(columns, cells, np.int32)
        return data.astype(dtype), indices, self.starts(rows, cells, np.int64), columns


def call_elman(draw):
    inputs, hidden, outputs, rows, tokens, sentences = (draw.size() for _ in range(6))
    recurrent = draw.flag()
    job = SimpleNamespace(
        weights=draw.floats((inputs + hidden * recurrent + 1 + outputs) * hidden + outputs),
        hidden=hidden,
        outputs=outputs,
        recurrent=recurrent,
        both_ways=draw.flag(),
        table=draw.floats(rows, inputs) if draw.flag() else draw.sparse(rows, inputs, np.float32),
        words=draw.below(rows, tokens, np.uint32),
        starts=draw.starts(sentences, tokens, np.uintp),
    )
    targets, order = draw.floats(tokens * outputs), draw.below(sentences, draw.size(), np.uintp)
    noise = draw.floats(inputs * draw.flag())
    return [
        lambda: _native.elman_predict(job),
        lambda: _native.elman_gradient(job, targets),
        lambda: _native.elman_fit(job, targets, order, ((0.1, 0.1), 0.9), noise, None),
    ]


def call_fnn(draw):
    inputs, hidden, classes, rows = (draw.size() for _ in range(4))
    mix = float(draw.random.choice([0, 0.5, 1, np.nan]))
    size = (mix < 1) * classes * inputs + (mix > 0) * ((inputs + 1 + classes) * hidden + classes)
    net = SimpleNamespace(
        weights=draw.floats(size), inputs=inputs, hidden=hidden, classes=classes, mix=mix
    )
    x, y = draw.floats(rows, inputs), draw.below(classes, rows, np.uint32)
    schedule = draw.near(2), draw.size(), (0.1, 0.1), 0.0, draw.flag(), 0
    return [
        lambda: _native.fnn_probabilities(net, x),
        lambda: _native.fnn_fit(net, x, y, schedule, None),
    ]


def call_others(draw):
    rows, columns, width = (draw.size() for _ in range(3))
    counts = draw.sparse(rows, columns, np.float64 if draw.flag() else np.int64)
    labels = [draw.below(draw.size(), rows, np.int64) << 60 * draw.flag() for _ in range(2)]
    sets = [draw.sparse(rows, draw.size(), bool) for _ in range(2)]
    matrix, dense = draw.sparse(rows, columns, np.float32), draw.floats(columns, width)
    return [
        lambda: _native.column_totals(counts),
        lambda: _native.ppmi(counts, draw.floats(columns, dtype=float), 1),
        lambda: _native.bcubed(*labels),
        lambda: _native.bcubed_overlapping(gold=sets[0], predicted=sets[1]),
        lambda: _native.sparse_product(matrix, dense, draw.flag(), 1),
        lambda: _native.text_rows(["word"] * columns, dense, 1),
    ]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("calls", [call_elman, call_fnn, call_others])
@settings(max_examples=300)
@given(st.integers(0, 2**32))
def test_the_extension_itself_refuses_or_answers_and_never_panics(calls, seed):
    # A panic is a BaseException, and would fail the test.
    for call in calls(Nearly(seed)):
        with suppress(InputError):
            assert call() is not None
