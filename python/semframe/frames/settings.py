from dataclasses import dataclass

from semframe.kernels import checks


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The experiment's settings. The network's defaults are the paper's or its simulator's.

    Attributes:
        seeds: How many times to split and train, with seeds counting up from `seed`.
        open_text: Also run each row as `train_frames` trains, with its own settings.
        smoothing: With `shift`, as in `kernels.ppmi`. The rest are as in `kernels.Elman`.
    """

    seeds: int = 3
    seed: int = 0
    open_text: bool = False
    hidden: int = 25
    recurrent: bool = True
    start_range: float = 1.0
    steps: int = 1200
    rate: float = 0.1
    smoothing: float = 1.0
    shift: float = 1.0

    def __post_init__(self) -> None:
        checks.whole("seeds", self.seeds, most=1000)
        checks.whole("seed", self.seed, least=0)
        checks.whole("hidden", self.hidden)
        checks.whole("steps", self.steps, least=0)
        for name in ("start_range", "rate", "smoothing", "shift"):
            checks.real(name, getattr(self, name))
