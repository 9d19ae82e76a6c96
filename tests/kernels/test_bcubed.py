import bcubed as package
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import InputError
from semframe.kernels import bcubed, bcubed_overlapping

LABELS = st.sampled_from([0, 1, 2, -(2**70), "a", "1", None, (1, 2), 0.5])
SETS = st.sets(LABELS, min_size=1, max_size=4)


def reference(gold, predicted):
    gold, predicted = dict(enumerate(gold)), dict(enumerate(predicted))
    precision, recall = package.precision(predicted, gold), package.recall(predicted, gold)
    return pytest.approx((precision, recall, package.fscore(precision, recall)))


@given(st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=30))
def test_any_labels_score_as_in_the_bcubed_package(pairs):
    gold, predicted = zip(*pairs, strict=True)
    expected = reference([{label} for label in gold], [{label} for label in predicted])
    assert bcubed(gold=gold, predicted=predicted) == expected


@given(st.lists(st.tuples(SETS, SETS), min_size=1, max_size=20))
def test_overlapping_clusters_score_as_in_the_bcubed_package(pairs):
    gold, predicted = zip(*pairs, strict=True)
    assert bcubed_overlapping(gold=gold, predicted=predicted) == reference(gold, predicted)


@pytest.mark.parametrize(
    "convert", [lambda own: own * 10**17, lambda own: own.astype(str), np.uint8]
)
def test_arrays_score_as_lists_do(convert):
    gold, predicted = np.random.default_rng(0).integers(7, size=(2, 99))
    expected = bcubed(gold=gold.tolist(), predicted=predicted.tolist())
    assert bcubed(gold=convert(gold), predicted=predicted - 3) == pytest.approx(expected)


def test_unanswered_items_count_against_the_score():
    assert bcubed(gold=["a"], predicted=[1], unanswered="b" * 10) == pytest.approx([1 / 11] * 3)
    assert bcubed(gold=[], predicted=[], unanswered=["a"]) == (0, 0, 0)
    assert bcubed_overlapping(gold=[{1}, {2}], predicted=[{1}, set()]) == (0.5, 0.5, 0.5)


def test_dicts_are_paired_by_key():
    assert bcubed(gold={"a": 1, "b": 1, "c": 2}, predicted={"b": 1, "a": 2})[:2] == (2 / 3, 1 / 3)
    assert (
        bcubed_overlapping(gold={"a": {1}, "b": {1}}, predicted={"b": {1}, "a": {2}}).recall == 0.5
    )


def test_gold_and_predicted_cannot_be_swapped_by_position():
    with pytest.raises(TypeError):
        bcubed([1], [1])


@pytest.mark.parametrize(
    ("gold", "message"),
    [([1, 2], "2 gold items but 1"), ([float("nan")], "NaN"), ([[1]], "hashable")],
)
def test_bad_labels_are_named(gold, message):
    with pytest.raises(InputError, match=message):
        bcubed(gold=gold, predicted=[1])
