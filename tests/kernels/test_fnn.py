import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import InputError
from semframe.kernels import FNN

MIXES = pytest.mark.parametrize("mix", [0, 0.5, 1])


def forward(net, weights, x):
    """Equations 3 and 4 in float64, and the penalised weights' squares."""
    ends = np.cumsum([layer.size for layer in net.layers.values()])[:-1]
    parts = zip(np.split(weights, ends), net.layers.values(), strict=True)
    v, w, d, u, b = (part.reshape(layer.shape) for part, layer in parts)
    scores = net.mix * (np.tanh(x @ w.T + d) @ u.T + b) if net.mix > 0 else 0
    scores = np.exp(scores + ((1 - net.mix) * x @ v.T if net.mix < 1 else 0))
    return scores / scores.sum(axis=1, keepdims=True), sum(np.sum(own**2) for own in (u, v, w))


@MIXES
@given(
    inputs=st.integers(1, 1700),
    classes=st.integers(1, 12),
    hidden=st.integers(1, 35),
    rows=st.integers(0, 13),
)
def test_probabilities_equal_numpy(simd_level, mix, inputs, classes, hidden, rows):
    net, random = FNN(inputs, classes, hidden, mix=mix), np.random.default_rng(0)
    net.weights += random.normal(scale=0.02, size=net.weights.shape)
    x = random.normal(size=(rows, inputs))
    expected, _ = forward(net, net.weights.astype(float), x)
    np.testing.assert_allclose(net.probabilities(x), expected, atol=1e-5)


@MIXES
@pytest.mark.parametrize(("inputs", "classes", "rows"), [(7, 2, 1), (801, 5, 5), (30, 4, 12)])
def test_gradient_matches_finite_differences(simd_level, mix, inputs, classes, rows):
    net, random = FNN(inputs, classes, 19, mix=mix), np.random.default_rng(0)
    x, y = random.normal(size=(rows, inputs)), random.integers(classes, size=rows)

    def loss(weights):
        probabilities, squares = forward(net, weights, x)
        return -np.log(probabilities[np.arange(rows), y]).mean() + 0.01 * squares

    gradient, weights, start = net.gradient(x, y, l2=0.01), net.weights.astype(float), 0
    for layer in net.layers.values():
        for index in start + random.permutation(layer.size)[:30]:
            nudge = 1e-5 * (np.arange(len(weights)) == index)
            assert gradient[index] == pytest.approx(
                (loss(weights + nudge) - loss(weights - nudge)) / 2e-5, abs=1e-5
            )
        start += layer.size


def test_the_unused_half_has_no_weights():
    assert FNN(100, 4, mix=0).weights.size == 400
    assert FNN(100, 4, 30, mix=1).layers["V"].size == 0


def test_only_the_hidden_layer_learns_exclusive_or_and_then_training_stops():
    x, y = np.tile([[1, 1], [1, -1], [-1, 1], [-1, -1]], (10, 1)), np.tile([0, 1, 1, 0], 10)
    linear, deep = (FNN(2, 2, mix=mix).fit(x, y, rate=0.5) for mix in (0, 1))
    assert linear.epochs == 100
    assert deep.epochs < 100
    assert deep.predict(x).tolist() == y.tolist()
    early = FNN(2, 2, mix=1).fit(x, y, rate=0.5, max_epochs=deep.epochs - 1)
    assert early.predict(x).tolist() != y.tolist()
    assert FNN(2, 2, mix=1).fit(x, y, rate=0.5, stop_when_fitted=False).epochs == 100


def test_the_rate_moves_evenly_and_the_seed_fixes_the_result():
    x, y = np.random.default_rng(0).normal(size=(20, 9)), np.arange(20) % 3
    options = {"batch_size": 20, "stop_when_fitted": False}
    net, by_hand = FNN(9, 3).fit(x, y, max_epochs=3, rate=0.3, last_rate=0.1, **options), FNN(9, 3)
    for rate in (0.3, 0.2, 0.1):
        by_hand.weights -= rate * by_hand.gradient(x, y)
    np.testing.assert_allclose(net.weights, by_hand.weights, atol=1e-6)
    first, same, other = (FNN(9, 3, seed=seed).fit(x, y).weights for seed in (1, 1, 2))
    assert np.array_equal(first, same)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (np.zeros((2, 4)), [0, 1], r"x has shape \(2, 4\)"),
        (np.full((2, 3), np.nan), [0, 1], "x holds NaN"),
        (np.zeros((2, 3)), [0], "y has shape"),
        (np.zeros((2, 3)), [0, 2], "from 0 to 1, not 2"),
        (np.zeros((2, 3)), [0, 0.5], "not 0.5"),
        (np.zeros((0, 3)), [], "no examples"),
    ],
)
def test_bad_input_is_named(x, y, message):
    with pytest.raises(InputError, match=message):
        FNN(3, 2).fit(x, y)
