from dataclasses import dataclass

from semframe.kernels import checks

WIDEST_WINDOW = 100


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The paper's network. `left` and `right` are its windows, and the rest as in `kernels.FNN`."""

    left: int = 5
    right: int = 5
    hidden: int = 30
    mix: float = 0.0
    rate: float = 0.1
    batch_size: int = 5
    l2: float = 1e-4
    max_epochs: int = 100
    stop_when_fitted: bool = True

    def __post_init__(self) -> None:
        checks.whole("left", self.left, 0, WIDEST_WINDOW)
        checks.whole("right", self.right, int(self.left == 0), WIDEST_WINDOW)
        for name in ("hidden", "batch_size", "max_epochs"):
            checks.whole(name, getattr(self, name))
        checks.real("mix", self.mix, most=1)
        checks.real("rate", self.rate)
        checks.real("l2", self.l2)
