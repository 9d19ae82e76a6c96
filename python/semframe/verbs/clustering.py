"""Grouping a verb's lines without tags, into as many groups as they themselves suggest."""

import numpy as np
from numpy.typing import NDArray

from semframe.errors import InputError
from semframe.formats.verbs import Instance, VerbData
from semframe.kernels import checks
from semframe.kernels.checks import Floats
from semframe.parallel import run_all
from semframe.vectors.word_vectors import Vectors, unit_rows
from semframe.verbs import features
from semframe.verbs.contexts import Contexts

MOST_GROUPS = 12
# The tree of merges takes quadratic memory. Further lines join the nearest group.
_MOST_MERGED = 3000

Groups = NDArray[np.intp]
Group = list[Instance]


def centres(x: Floats, groups: Groups) -> Floats:
    return unit_rows(np.array([x[groups == own].mean(axis=0) for own in range(groups.max() + 1)]))


def find_groups(x: Floats, count: int | None = None) -> Groups:
    """Ward's clustering, cut into `count` groups or as PK2 says. The largest is number 0."""
    sample = x
    if len(x) > _MOST_MERGED:
        sample = x[np.random.default_rng(0).permutation(len(x))[:_MOST_MERGED]]
    most = min(count or MOST_GROUPS, len({row.tobytes() for row in sample}))
    if most == 1:
        return np.zeros(len(x), np.intp)
    merges = _ward(sample)
    cut = (
        _cut(merges, most)
        if count
        else _by_pk2(sample, [_cut(merges, own) for own in range(1, most + 1)])
    )
    groups = cut if len(x) == len(sample) else (x @ centres(sample, cut).T).argmax(axis=1)
    by_size: Groups = np.argsort(-np.bincount(groups), kind="stable").argsort()[groups]
    return by_size


def _ward(x: Floats) -> NDArray[np.intp]:
    """The pair that each step merges. One matrix product finds distances far faster than SciPy."""
    from scipy.cluster.hierarchy import ward
    from scipy.spatial.distance import squareform

    # Equal lines get one row, so that rounding cannot set them apart.
    numbers: dict[bytes, int] = {}
    firsts = [numbers.setdefault(row.tobytes(), at) for at, row in enumerate(x)]
    wide = x.astype(np.float64)
    products = (wide @ wide.T)[np.ix_(firsts, firsts)]
    squares = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
    return ward(np.sqrt(squareform(squares, checks=False).clip(0)))[:, :2].astype(np.intp)


def _by_pk2(x: Floats, cuts: list[Groups]) -> Groups:
    """The stopping rule PK2 of Pedersen's SenseClusters, over cuts into 1, 2, 3... groups.

    It takes the last cut whose gain in cohesion is a standard deviation above the mean gain.
    """
    cohesion = np.array(
        [sum(np.linalg.norm(x[cut == own].sum(axis=0)) for own in set(cut)) for cut in cuts]
    )
    gains = cohesion[1:] / np.maximum(cohesion[:-1], 1e-9)
    return cuts[1 + int(np.flatnonzero(gains > gains.mean() + gains.std()).max(initial=-1))]


def _cut(merges: NDArray[np.intp], count: int) -> Groups:
    lines = len(merges) + 1
    roots = np.arange(2 * lines - 1)
    for merge in reversed(range(lines - count)):
        roots[merges[merge]] = roots[lines + merge]
    return np.unique(roots[:lines], return_inverse=True)[1]


def cluster_verbs(
    data: VerbData, vectors: Vectors, *, groups: int | None = None, threads: int | None = None
) -> dict[str, list[Group]]:
    """For each verb, its groups, the largest first, each with its most typical lines first.

    Any tags are ignored. A line comes back tagged with its group's number, and its score is its
    cosine with the group's centre.

    Args:
        groups: How many to make. By default from 1 to 12, as the lines suggest.
    """
    if groups is not None:
        checks.whole("groups", groups)
    if not data.verbs:
        raise InputError("the data holds answers, but no lines to group")

    def cluster(instances: list[Instance]) -> list[Group]:
        x = features.for_clustering(Contexts.of(instances, vectors))
        numbers = find_groups(x, groups)
        cosines = np.sum(x * centres(x, numbers)[numbers], axis=1)
        order = np.argsort(-cosines, kind="stable")
        members = (order[numbers[order] == own] for own in range(numbers.max() + 1))
        return [
            [instances[row].tagged(str(number), float(cosines[row])) for row in rows]
            for number, rows in enumerate(members, 1)
        ]

    verbs = sorted(data.verbs)
    found = run_all(cluster, [data.verbs[verb] for verb in verbs], "Clustering", threads)
    return dict(zip(verbs, found, strict=True))
