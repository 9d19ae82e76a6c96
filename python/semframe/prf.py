from typing import NamedTuple


class Score(NamedTuple):
    precision: float
    recall: float
    f: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Score":
        total = precision + recall
        return cls(float(precision), float(recall), float(2 * precision * recall / (total or 1)))

    @classmethod
    def from_counts(cls, right: float, predicted: float, gold: float) -> "Score":
        """Precision is 0 where nothing is predicted."""
        return cls.of(right / (predicted or 1), right / (gold or 1))
