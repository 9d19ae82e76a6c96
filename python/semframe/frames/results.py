"""What the experiment found."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semframe.formats.framenet import FrameNet
from semframe.frames import noise, paper
from semframe.frames.examples import Examples
from semframe.frames.scores import MEASURES
from semframe.frames.settings import Settings
from semframe.prf import Score


@dataclass(frozen=True)
class Result:
    """One representation's scores.

    Attributes:
        networks: Precision and recall (the last axis) by seed, frame, fold and measure.
    """

    representation: str
    frames: list[str]
    networks: NDArray[np.float64]

    def of_measure(self, measure: str) -> NDArray[np.float64]:
        return self.networks[:, :, :, MEASURES.index(measure)]

    def score(self, measure: str, frame: str | None = None) -> Score:
        """Mean precision and recall over seeds, folds and all frames or one, and their F."""
        chosen = slice(None) if frame is None else [self.frames.index(frame)]
        return Score.of(*self.of_measure(measure)[:, chosen].mean(axis=(0, 1, 2)))

    def spread(self, measure: str) -> float | None:
        """The standard deviation of F over seeds, if there are several."""
        by_seed = [Score.of(*means).f for means in self.of_measure(measure).mean(axis=(1, 2))]
        return float(np.std(by_seed, ddof=1)) if len(by_seed) > 1 else None

    def estimate(self, measure: str, minus: "Result | None" = None) -> noise.Estimate:
        """F, or how far it is above another result's, with the noise from seeds and splits."""
        shares = noise.shares_of_f(self.of_measure(measure))
        if minus:
            shares = shares - noise.shares_of_f(minus.of_measure(measure))
        return noise.estimate(shares)


@dataclass(frozen=True)
class Experiment:
    """A `Result` for each representation. `vectors` says in words where those came from."""

    framenet: FrameNet
    settings: Settings
    examples: list[Examples]
    vectors: list[str]
    results: list[Result]

    def published(self, representation: str) -> tuple[Score, Score] | None:
        """The paper's FR and FR+FE scores, if it has that row and these are its frames."""
        has_same_frames = {own.frame for own in self.examples} == set(paper.TABLE_2)
        if not has_same_frames or representation not in paper.TABLE_3:
            return None
        frame, both = (
            Score(*(part / 100 for part in row)) for row in paper.TABLE_3[representation]
        )
        return frame, both

    def to_json(self) -> dict[str, Any]:
        return {
            "results": [self._result_json(result) for result in self.results],
            "differences": [_difference_json(*pair) for pair in combinations(self.results, 2)],
            "frames": [_frame_json(own) for own in self.examples],
            "vectors": self.vectors,
            "settings": asdict(self.settings),
            "framenet": {
                "path": str(self.framenet.path),
                "skipped": self.framenet.full_text.skipped,
            },
        }

    def _result_json(self, result: Result) -> dict[str, Any]:
        def scores(frame: str | None) -> dict[str, Any]:
            return _by_measure(lambda measure: result.score(measure, frame)._asdict())

        row = self.published(result.representation)
        return {
            "representation": result.representation,
            **scores(None),
            "spread": _by_measure(result.spread),
            "margin": _by_measure(lambda measure: result.estimate(measure).margin),
            "paper": row and {"fr": row[0]._asdict(), "fr_fe": row[1]._asdict()},
            "per_frame": {frame: scores(frame) for frame in result.frames},
        }


def _by_measure(value: Callable[[str], object]) -> dict[str, Any]:
    closed = {measure: value(measure) for measure in MEASURES if not measure.startswith("open_")}
    return {
        **closed,
        "open_text": {"frame": value("open_frame"), "elements": value("open_elements")},
    }


def _difference_json(first: Result, second: Result) -> dict[str, Any]:
    def difference(measure: str) -> dict[str, Any]:
        found = first.estimate(measure, minus=second)
        return {"f": found.value, "margin": found.margin, "beyond_noise": found.is_beyond_noise}

    return {"of": first.representation, "minus": second.representation, **_by_measure(difference)}


def _frame_json(examples: Examples) -> dict[str, Any]:
    published = paper.TABLE_2.get(examples.frame)
    return {
        "name": examples.frame,
        **examples.figures._asdict(),
        "sentences": len(examples.sentences),
        "paper": published and published._asdict(),
    }
