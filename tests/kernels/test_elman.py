import numpy as np
import pytest
import scipy.sparse
from hypothesis import given
from hypothesis import strategies as st

from semframe import InputError
from semframe.kernels import Elman


def logistic(x):
    return 1 / (1 + np.exp(-x))


def forward(net, weights, x):
    """The network in float64, with `weights` in the place of its own."""
    ends = np.cumsum([layer.size for layer in net.layers.values()])
    parts = zip(np.split(weights, ends[:-1]), net.layers.values(), strict=True)
    inputs, recurrent, bias, output, output_bias = (part.reshape(own.shape) for part, own in parts)
    hidden = np.zeros((len(x), bias.size))
    for half, order in enumerate([range(len(x)), reversed(range(len(x)))][: 1 + net.both_ways]):
        own, state = slice(half * net.hidden, (half + 1) * net.hidden), np.full(net.hidden, 0.5)
        for time in order:
            context = state @ recurrent[own, own] if net.recurrent else 0
            hidden[time, own] = state = logistic(x[time] @ inputs[:, own] + bias[0, own] + context)
    return logistic(hidden @ output + output_bias)


def loss(net, weights, x, targets):
    y = forward(net, weights, x)
    return -np.sum(targets * np.log(y) + (1 - targets) * np.log(1 - y))


def make(inputs=300, outputs=4, words=12, length=7, seed=0):
    random = np.random.default_rng(seed)
    table = (random.random((words, inputs)) < 0.3) * random.normal(scale=0.3, size=(words, inputs))
    table[0] = 0
    targets = (random.random((length, outputs)) < 0.3).astype(np.float32)
    return table.astype(np.float32), random.integers(words, size=length), targets


LAYOUTS = pytest.mark.parametrize("layout", [np.asarray, scipy.sparse.csr_array])


@LAYOUTS
@given(
    inputs=st.integers(1, 300),
    hidden=st.integers(1, 70),
    outputs=st.integers(1, 40),
    length=st.integers(0, 9),
    recurrent=st.booleans(),
    both_ways=st.booleans(),
)
def test_outputs_equal_numpy(
    simd_level, layout, inputs, hidden, outputs, length, recurrent, both_ways
):
    table, sentence, _ = make(inputs, outputs, length=length)
    net = Elman(inputs, outputs, hidden, recurrent=recurrent, both_ways=both_ways)
    sentences = [sentence, sentence[::-1]]
    for own, found in zip(sentences, net.predict(layout(table), sentences), strict=True):
        expected = forward(net, net.weights.astype(float), table[own])
        np.testing.assert_allclose(found, expected, atol=2e-5)


@LAYOUTS
@pytest.mark.parametrize(("recurrent", "both_ways"), [(True, False), (False, False), (True, True)])
@pytest.mark.parametrize(("hidden", "outputs"), [(25, 4), (3, 1), (37, 35)])
def test_gradient_matches_finite_differences(
    simd_level, layout, recurrent, both_ways, hidden, outputs
):
    table, sentence, targets = make(outputs=outputs)
    net = Elman(300, outputs, hidden, recurrent=recurrent, both_ways=both_ways)
    gradient, weights = net.gradient(layout(table), sentence, targets), net.weights.astype(float)
    random, start = np.random.default_rng(0), 0
    for layer in net.layers.values():
        for index in start + random.permutation(layer.size)[:25]:
            nudge = 1e-5 * (np.arange(len(weights)) == index)
            high, low = (
                loss(net, weights + own, table[sentence], targets) for own in (nudge, -nudge)
            )
            assert gradient[index] == pytest.approx((high - low) / 2e-5, abs=2e-4, rel=1e-3)
        start += layer.size


# One step on a sparse table is taken directly, and many go through the words' inner products.
@LAYOUTS
@pytest.mark.parametrize(("steps", "length"), [(1, 300), (3, 300), (30, 7), (30, 60)])
@pytest.mark.parametrize("hidden", [25, 40])
def test_training_follows_dougs_momentum(simd_level, layout, steps, length, hidden):
    table, sentence, targets = make(inputs=2000, words=400, length=length)
    net, by_hand = (Elman(2000, 4, hidden, start_range=0.2) for _ in range(2))
    net.fit(layout(table), [sentence], [targets], steps=steps, rate=0.05)
    step = 0
    for _ in range(steps):
        gradient = by_hand.gradient(table, sentence, targets)
        step = 0.9 * step - 0.05 * gradient / max(1, np.linalg.norm(gradient))
        by_hand.weights += step
    np.testing.assert_allclose(net.weights, by_hand.weights, atol=2e-4)


def test_dense_and_sparse_tables_train_alike_on_many_sentences():
    table = make(words=600)[0]
    sentences, targets = zip(*(make(words=600, seed=seed)[1:] for seed in range(60)), strict=True)
    dense = Elman(300, 4).fit(table, sentences, targets, steps=40)
    sparse = Elman(300, 4).fit(scipy.sparse.csr_array(table), sentences, targets, steps=40)
    np.testing.assert_allclose(dense.weights, sparse.weights, atol=1e-4)


def test_only_a_recurrent_network_learns_the_word_before():
    sentences = np.random.default_rng(0).integers(4, size=(100, 8))
    targets = (np.roll(sentences, 1, axis=1) == 0)[..., None]
    targets[:, 0] = False

    def accuracy(recurrent):
        net = Elman(4, 1, recurrent=recurrent).fit(np.eye(4), sentences, targets)
        return np.mean((np.array(net.predict(np.eye(4), sentences)) > 0.5) == targets)

    assert accuracy(True) > 0.99
    assert accuracy(False) < 0.85


def test_only_reading_both_ways_learns_the_word_after():
    sentences = np.random.default_rng(0).integers(4, size=(100, 8))
    targets = (np.roll(sentences, -1, axis=1) == 0)[..., None]
    targets[:, -1] = False
    for both_ways in (True, False):
        net = Elman(4, 1, both_ways=both_ways).fit(np.eye(4), sentences, targets)
        accuracy = np.mean((np.array(net.predict(np.eye(4), sentences)) > 0.5) == targets)
        assert (accuracy > 0.99) == both_ways


def test_masked_targets_add_nothing_to_the_gradient():
    table, sentence, targets = make()
    net, unknown = Elman(300, 4), np.random.default_rng(0).random(targets.shape) < 0.5
    as_predicted = np.where(unknown, net.predict(table, [sentence])[0], targets)
    masked = net.gradient(table, sentence, np.ma.array(targets, mask=unknown))
    np.testing.assert_allclose(masked, net.gradient(table, sentence, as_predicted), atol=1e-6)


def test_noise_reaches_the_inputs_of_a_dense_table_only():
    zeros, data = np.zeros((1, 40)), ([[0]], [[[1]]])
    start = Elman(40, 1).layers["input"]
    assert np.array_equal(Elman(40, 1).fit(zeros, *data, steps=5).layers["input"], start)
    assert (Elman(40, 1).fit(zeros, *data, steps=5, noise=1).layers["input"] != start).mean() > 0.9
    with pytest.raises(InputError, match="dense"):
        Elman(40, 1).fit(scipy.sparse.csr_array(zeros), *data, noise=1)


def test_the_seed_fixes_the_result():
    table, sentence, targets = make()
    data = table, [sentence, sentence[:3]], [targets, targets[:3]]
    first, same, other = (Elman(300, 4, seed=seed).fit(*data, steps=20) for seed in (1, 1, 2))
    assert np.array_equal(first.weights, same.weights)
    assert not np.array_equal(first.weights, other.weights)


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda table: table.astype(">f8"),
        lambda table: np.repeat(table, 2, axis=1)[:, ::2],
        scipy.sparse.coo_array,
        scipy.sparse.csc_matrix,
    ],
)
def test_any_layout_gives_the_same_outputs(layout):
    table, sentence, _ = make()
    net = Elman(300, 4)
    expected = net.predict(table, [sentence])
    np.testing.assert_allclose(net.predict(layout(table), [list(sentence)]), expected, atol=1e-5)


def test_a_table_of_zeros_and_an_empty_sentence_train():
    net = Elman(5, 1).fit(
        scipy.sparse.csr_array((2, 5)), [[0, 1], []], [np.ones((2, 1)), np.ones((0, 1))]
    )
    assert net.predict(np.zeros((2, 5)), [[0]])[0] > 0.9


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"table": np.zeros((12, 7))},
            r"table has shape \(12, 7\), but must have shape \(any, 300\)",
        ),
        ({"table": np.zeros(300)}, "table has shape"),
        ({"table": np.full((12, 300), np.nan)}, "table holds NaN"),
        ({"table": scipy.sparse.csr_array(np.full((12, 300), np.inf))}, "table holds NaN"),
        ({"table": np.full((12, 300), "a")}, "real numbers"),
        ({"sentences": [np.full(7, 12)]}, "word 12, but the table has 12 rows"),
        ({"sentences": [np.full(7, -1)]}, "word -1"),
        ({"sentences": [np.zeros(7)]}, "row numbers"),
        ({"sentences": [], "targets": []}, "no sentences"),
        ({"targets": [np.zeros((6, 4))]}, r"targets\[0\] has shape \(6, 4\)"),
        ({"targets": [np.full((7, 4), np.nan)]}, "targets holds NaN"),
        ({"targets": [np.full((7, 4), 2)]}, "from 0 to 1"),
        ({"targets": []}, "1 sentences but 0 targets"),
        ({"rate": float("nan")}, "rate must be"),
        ({"steps": -1}, "steps must be"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(change, message):
    table, sentence, targets = make()
    net = Elman(300, 4)
    with pytest.raises(InputError, match=message):
        net.fit(**{"table": table, "sentences": [sentence], "targets": [targets], **change})
    assert np.array_equal(net.weights, Elman(300, 4).weights)
