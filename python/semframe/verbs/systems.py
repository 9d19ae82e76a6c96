"""The systems that the experiment compares."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from semframe.kernels.checks import Floats
from semframe.verbs import classifier, clustering, features
from semframe.verbs.contexts import Contexts
from semframe.verbs.encoding import VerbEncoder
from semframe.verbs.settings import Settings

SYSTEMS = ("fnn", "best", "svm", "clustering", "seb", "mfs")
WITHOUT_VECTORS = ("seb", "mfs")


@dataclass(frozen=True)
class Prediction:
    """A system that only groups lines names each group by its commonest training pattern."""

    patterns: Sequence[str | None]
    clusters: Sequence[Hashable | None]
    epochs: int | None = None


def inputs(
    system: str, contexts: Contexts, settings: Settings, encoder: VerbEncoder | None
) -> Floats:
    if system == "clustering":
        return features.for_clustering(contexts)
    return classifier.inputs(
        contexts, None if system == "best" else (settings.left, settings.right), encoder
    )


def predict(
    system: str,
    x: Floats,
    patterns: list[str],
    test: Floats,
    settings: Settings,
    seed: int,
    encoder: VerbEncoder | None,
) -> Prediction:
    if not patterns:
        return Prediction([None] * len(test), [None] * len(test))
    if system in ("fnn", "best"):
        trained = classifier.train(
            x, patterns, settings if system == "fnn" else None, seed, encoder
        )
        found = trained.predict(test)
        return Prediction(found, found, trained.network.epochs)
    if system == "clustering":
        return _cluster(x, patterns, test)
    found = [_commonest(patterns)] * len(test)
    if system == "svm" and len(set(patterns)) > 1:
        from sklearn.svm import SVC

        # With far fewer lines than inputs, a linear SVM is quickest on the lines' products.
        found = SVC(kernel="precomputed").fit(x @ x.T, patterns).predict(test @ x.T).tolist()
    return Prediction(found, found)


def _commonest(patterns: Sequence[str]) -> str:
    return Counter(sorted(patterns)).most_common(1)[0][0]


def _cluster(x: Floats, patterns: list[str], test: Floats) -> Prediction:
    groups = clustering.find_groups(test)
    nearest = (x @ clustering.centres(test, groups).T).argmax(axis=1)
    names = [
        _commonest(np.array(patterns)[nearest == group].tolist() or patterns)
        for group in range(groups.max() + 1)
    ]
    return Prediction([names[group] for group in groups], groups.tolist())
