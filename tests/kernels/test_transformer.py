from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import InputError
from semframe.kernels.transformer import Linear, Stack, likely_spans, quantise


def random_linear(random, name, inputs, outputs):
    return {
        f"{name}.weight": random.normal(0, inputs**-0.5, (outputs, inputs)).astype("f"),
        f"{name}.bias": random.normal(0, 0.1, outputs).astype("f"),
    }


def quantised(weights):
    own = dict(weights)
    for name, array in weights.items():
        if array.ndim == 2:
            quantise(own, name.removesuffix(".weight"))
    return own


def error(found, wanted):
    return np.linalg.norm(found - wanted) / np.linalg.norm(wanted)


@given(st.integers(1, 160), st.integers(1, 9), st.integers(1, 9))
def test_linear_is_near_numpy(simd_level, rows, inputs, outputs):
    random = np.random.default_rng(rows)
    weights = random_linear(random, "a", 16 * inputs, 16 * outputs)
    x = random.normal(size=(rows, 16 * inputs))
    wanted = x @ weights["a.weight"].T + weights["a.bias"]
    assert error(Linear(quantised(weights), "a")(x), wanted) < 0.03


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_sums_do_not_overflow(simd_level, sign):
    matrix = sign * np.random.default_rng(0).uniform(0.9, 1, (64, 64)).astype("f")
    x = np.ones((1, 64), "f")
    x[0, 0] = 0
    layer = Linear(quantised({"a.weight": matrix, "a.bias": np.zeros(64, "f")}), "a")
    assert error(layer(x), x @ matrix.T) < 0.02


def test_evening_out_tames_an_outlying_input():
    random = np.random.default_rng(0)
    weights, x = random_linear(random, "a", 64, 64), random.normal(size=(50, 64))
    x[:, 3] = 200 + 20 * x[:, 3]
    weights["a.weight"][:, 3] /= 100
    wanted = x @ weights["a.weight"].T + weights["a.bias"]
    measured = weights | {"a.centre": x.mean(0), "a.spread": x.std(0)}
    plain, evened = (error(Linear(quantised(own), "a")(x), wanted) for own in (weights, measured))
    assert evened < 0.02 < 0.1 < plain


def random_stack(width=64, inner=96):
    random, weights = np.random.default_rng(0), {}
    norms = ["s.norm"]
    for layer in ("s.layers.0", "s.layers.1"):
        shapes = {"attend": (width, 3 * width), "mix": (width, width)}
        for name, shape in (shapes | {"widen": (width, inner), "narrow": (inner, width)}).items():
            weights |= random_linear(random, f"{layer}.{name}", *shape)
        norms += [f"{layer}.mix_norm", f"{layer}.narrow_norm"]
    for name in norms:
        weights[f"{name}.weight"] = random.normal(1, 0.1, width).astype("f")
        weights[f"{name}.bias"] = random.normal(0, 0.1, width).astype("f")
    return weights


def numpy_layers(weights, x, heads=2):
    def linear(name, x):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(name, x):
        x = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    x = norm("s.norm", x)
    for layer in ("s.layers.0", "s.layers.1"):
        q, k, v = linear(f"{layer}.attend", x).reshape(len(x), 3, heads, -1).transpose(1, 2, 0, 3)
        odds = np.exp(q @ k.mT / np.sqrt(q.shape[2]))
        mixed = (odds / odds.sum(2, keepdims=True) @ v).transpose(1, 0, 2).reshape(x.shape)
        x = norm(f"{layer}.mix_norm", x + linear(f"{layer}.mix", mixed))
        y = linear(f"{layer}.widen", x)
        y = y / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (y + 0.044715 * y**3)))
        yield (x := norm(f"{layer}.narrow_norm", x + linear(f"{layer}.narrow", y)))


@given(st.lists(st.integers(1, 150), min_size=1, max_size=4), st.integers(1, 2))
def test_stack_is_near_numpy_and_ignores_the_batch(simd_level, lengths, last):
    weights, starts = random_stack(), np.cumsum([0, *lengths])
    stack = Stack(quantised(weights), "s", layers=2, heads=2, epsilon=1e-12)
    x = np.random.default_rng(1).normal(size=(starts[-1], 64))
    found = stack(x, starts, last)
    for first, end in pairwise(starts):
        assert error(found[first:end], sum([*numpy_layers(weights, x[first:end])][-last:])) < 0.04
        assert (found[first:end] == stack(x[first:end], np.array([0, end - first]), last)).all()


def test_stack_refuses_what_does_not_fit():
    weights = quantised(random_stack())
    with pytest.raises(InputError, match="attention head"):
        Stack(weights, "s", layers=2, heads=8, epsilon=0)
    with pytest.raises(InputError, match="differ in size"):
        Stack(
            weights | {"s.layers.1.mix.bias": np.zeros(3, "f")}, "s", layers=2, heads=2, epsilon=0
        )
    stack = Stack(weights, "s", layers=2, heads=2, epsilon=0)
    for starts in ([0, 5], [1, 4], [0, 3, 2, 4], []):
        with pytest.raises(InputError, match="starts"):
            stack(np.ones((4, 64)), np.array(starts, np.int64))
    assert stack(np.ones((0, 64)), np.array([0, 0])).shape == (0, 64)


def labellings(first, length, roles):
    if first == length:
        yield ()
        return
    yield from labellings(first + 1, length, roles)
    for last in range(first, length):
        for role in range(roles):
            yield from (
                ((role, first, last), *rest) for rest in labellings(last + 1, length, roles)
            )


@given(st.integers(1, 5), st.integers(1, 3), st.integers(0, 9))
def test_span_probabilities_are_sums_over_all_labellings(simd_level, length, roles, seed):
    random = np.random.default_rng(seed)
    words, queries = random.normal(0, 0.5, (length, 5 * 16)), random.normal(0, 0.5, (1 + roles, 16))
    opens, closes, inside, firsts, lasts = np.split(words, 5, axis=1)

    def score(role, first, last):
        query = queries[1 + role]
        within = 2 * np.tanh(inside[first : last + 1] @ query / 2).sum()
        return (opens[first] + closes[last]) @ query + within + firsts[first] @ lasts[last] - 1

    wanted, total = np.zeros((roles, length, length)), 0
    for spans in labellings(0, length, roles):
        total += (odds := np.exp(sum(score(*span) for span in spans)))
        for span in spans:
            wanted[span] += odds
    starts, rows = np.array([0, length]), np.array([[1, 1 + roles]])
    found = likely_spans(words, starts, queries, rows, pair=16, inside=2, opening=-1, least=0.05)
    assert len(found) == (wanted.max(0) / total > 0.05).sum()
    for _, role, first, last, probability in found:
        assert role == wanted[:, first, last].argmax()
        assert probability == pytest.approx(wanted[role, first, last] / total, rel=1e-3)
