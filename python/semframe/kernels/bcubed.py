"""B-cubed. The arguments are keyword-only, so that gold and predicted cannot be swapped."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from functools import partial
from itertools import count

import numpy as np
from numpy.typing import NDArray

from semframe import _native
from semframe.errors import InputError
from semframe.kernels import checks, sparse
from semframe.parallel import aside
from semframe.prf import Score


def bcubed(
    *,
    gold: Collection[Hashable],
    predicted: Collection[Hashable],
    unanswered: Iterable[Hashable] = (),
) -> Score:
    """Precision and recall of a clustering, averaged over items with self-pairs, and their F.

    Args:
        gold: A label for each item, in order or in a dict. Only the grouping matters.
        unanswered: The gold labels of further items, which got no prediction and score zero.
    """
    missing = list(unanswered)
    if isinstance(gold, Mapping) and isinstance(predicted, Mapping):
        missing += [label for item, label in gold.items() if item not in predicted]
        items = [item for item in gold if item in predicted]
        gold, predicted = [gold[item] for item in items], [predicted[item] for item in items]
    _check_lengths(gold, predicted, len(missing))
    everything = [*gold, *missing] if missing else gold
    score = partial(
        _native.bcubed, _numbered("gold", everything), _numbered("predicted", predicted)
    )
    return Score.of(*aside(score, is_long=len(everything) > checks.MANY))


def bcubed_overlapping(
    *, gold: Collection[Iterable[Hashable]], predicted: Collection[Iterable[Hashable]]
) -> Score:
    """The extended B-cubed of Amigó et al. (2009), where each item has a set of labels.

    An item with no label on a side scores zero.
    """
    if isinstance(gold, Mapping) and isinstance(predicted, Mapping):
        gold, predicted = list(gold.values()), [predicted.get(item, ()) for item in gold]
    _check_lengths(gold, predicted)
    return Score.of(*_native.bcubed_overlapping(_sets("gold", gold), _sets("predicted", predicted)))


def _check_lengths(gold: Collection[object], predicted: Collection[object], more: int = 0) -> None:
    if any(isinstance(side, Mapping | Set) for side in (gold, predicted)):
        raise InputError("gold and predicted must both be sequences, or both be dicts by item")
    if len(gold) != len(predicted):
        raise InputError(f"there are {len(gold)} gold items but {len(predicted)} predicted ones")
    if len(gold) + more == 0:
        raise InputError("there are no items to score")


def _numbered(name: str, labels: Collection[Hashable]) -> NDArray[np.int64]:
    if hasattr(labels, "__array__"):
        array = np.asarray(labels)
        checks.check_shape(name, array.shape, (None,))
        if array.dtype.kind in "biu":
            return checks.packed(array, np.int64)
        labels = array.tolist()
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    try:
        numbered = np.fromiter(map(numbers.__getitem__, labels), np.int64, len(labels))
    except TypeError as error:
        raise InputError(f"{name} must hold hashable labels ({error})") from None
    if any(isinstance(label, float | np.floating) and np.isnan(label) for label in numbers):
        raise InputError(f"{name} holds NaN, which equals no label")
    return numbered


def _sets(name: str, items: Collection[Iterable[Hashable]]) -> sparse.Borrowed:
    if any(isinstance(item, str) or not isinstance(item, Iterable) for item in items):
        raise InputError(f"{name} must hold a set of labels for each item")
    sets = [list(dict.fromkeys(item)) for item in items]
    labels = _numbered(name, [label for own in sets for label in own])
    lengths = np.array(list(map(len, sets)), np.int64)
    columns = labels[np.lexsort((labels, np.repeat(np.arange(len(sets)), lengths)))]
    starts = np.concatenate([[0], np.cumsum(lengths)])
    return (
        np.ones(len(labels), bool),
        columns.astype(np.int32),
        starts,
        int(labels.max(initial=0)) + 1,
    )
