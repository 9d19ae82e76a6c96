"""What the experiment found."""

from collections import Counter
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

import numpy as np

from semframe.verbs.settings import Settings

# The paper's Table 1: verbs; mean training lines, test lines and patterns; FNN's and SEB's score.
PAPER = {
    "PDEV1": (407, 373.49, 158.32, 6.53, 0.73, 0.63),
    "PDEV2": (63, 1421.22, 606.60, 9.60, 0.82, 0.64),
}


@dataclass(frozen=True)
class Variant:
    """A system under one condition.

    Attributes:
        share: How much of the training data it gets.
        words: "all", or only the arguments that are "gold" or come from a "parser".
    """

    system: str
    settings: Settings
    share: float = 1.0
    words: str = "all"


@dataclass(frozen=True)
class Run:
    """One variant on one split of one verb. `predictions` are kept for the first split."""

    micro_f: float
    bcubed_f: float
    epochs: int | None
    training_lines: int
    predictions: list[object] | None


@dataclass(frozen=True)
class Sizes:
    training_lines: int
    test_lines: int
    patterns: int


@dataclass(frozen=True)
class Result:
    """`runs` has, for each verb, a run for each seed."""

    variant: Variant
    runs: dict[str, list[Run]]

    def mean(self, figure: str, verb: str | None = None) -> float:
        """Of "micro_f", "bcubed_f", "epochs" or "training_lines", for all verbs or one."""
        chosen = self.runs.values() if verb is None else [self.runs[verb]]
        return fmean(getattr(run, figure) or 0 for runs in chosen for run in runs)

    def spread(self, figure: str) -> float | None:
        """The standard deviation over seeds of the mean over verbs, if there are several."""
        by_seed = np.mean(
            [[getattr(run, figure) for run in runs] for runs in self.runs.values()], axis=0
        )
        return float(by_seed.std(ddof=1)) if len(by_seed) > 1 else None

    def to_json(self) -> dict[str, Any]:
        scores = ("micro_f", "bcubed_f")
        return {
            "system": self.variant.system,
            **{figure: self.mean(figure) for figure in scores},
            "verbs": len(self.runs),
            "spread": {figure: self.spread(figure) for figure in scores},
            "epochs": self.mean("epochs") or None,
            "training_lines": self.mean("training_lines"),
            "mix": self.variant.settings.mix if self.variant.system == "fnn" else None,
            "words": self.variant.words,
            "per_verb": {
                verb: {figure: self.mean(figure, verb) for figure in scores} for verb in self.runs
            },
        }


@dataclass(frozen=True)
class Experiment:
    """`test_ids` name each verb's test lines in the first split, in the order of `predictions`."""

    results: list[Result]
    studies: dict[str, list[Result]]
    sizes: dict[str, Sizes]
    test_ids: dict[str, list[str]]
    left_out: Counter[str]
    vectors: list[str]
    seeds: int

    def mean_size(self, figure: str) -> float:
        return fmean(getattr(sizes, figure) for sizes in self.sizes.values())

    def clusters(self, result: Result) -> dict[str, dict[str, str]]:
        """For each verb, each answered test line's id and cluster."""
        return {
            verb: {
                id: str(cluster)
                for id, cluster in zip(ids, result.runs[verb][0].predictions or (), strict=True)
                if cluster is not None
            }
            for verb, ids in self.test_ids.items()
        }

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [result.to_json() for result in self.results],
            "studies": {
                name: [own.to_json() for own in results] for name, results in self.studies.items()
            },
            "data": {verb: asdict(sizes) for verb, sizes in self.sizes.items()},
            "left_out": dict(self.left_out),
            "vectors": self.vectors,
            "seeds": self.seeds,
            "settings": asdict(self.results[0].variant.settings),
        }
