from dataclasses import dataclass

from semframe.kernels import checks


@dataclass(frozen=True, kw_only=True)
class ParserRecipe:
    """How to train a parser. What is None is chosen to suit the data and the encoder.

    Attributes:
        epochs: Passes over the data. By default 4, or enough for 600 steps.
        repeats: How often in an epoch a fully annotated sentence is seen, if most are partial.
        sample: How many of the partial sentences an epoch has. By default all. Those of lexical
            units that are common in the fully annotated ones are drawn more often.
        batch: Sentences of average length in a step.
        rate: The encoder's highest learning rate.
        head_rate: The heads'.
        rank: Of the encoder's adapters. With 0, the default for small encoders, all of its
            layers are trained.
        frozen: How many of the encoder's lowest layers stay as they are, to save time.
        width: Of the layers that find elements.
        layers: How many of those there are.
        dropout: In the encoder and the heads.
        masking: The share of subwords that is hidden.
        lessons: With a teacher, how many unlabelled sentences there are to each labelled one.
    """

    epochs: int | None = None
    repeats: int = 4
    sample: int | None = None
    batch: int = 32
    rate: float | None = None
    head_rate: float = 1e-3
    rank: int | None = None
    frozen: int = 0
    width: int = 192
    layers: int = 2
    dropout: float = 0.1
    masking: float = 0.08
    lessons: float = 2
    seed: int = 0

    def __post_init__(self) -> None:
        checks.whole("epochs", 1 if self.epochs is None else self.epochs, 1, 10_000)
        checks.whole("repeats", self.repeats, 1, 1000)
        checks.whole("sample", 1 if self.sample is None else self.sample, 1)
        checks.whole("frozen", self.frozen, 0)
        checks.whole("batch", self.batch, 1, 4096)
        checks.real("rate", self.rate or 0, 0, 1)
        checks.real("head_rate", self.head_rate, 0, 1)
        checks.whole("rank", self.rank or 0, 0, 1024)
        checks.whole("width / 32", self.width // 32 if self.width % 32 == 0 else 0, 1, 32)
        checks.whole("layers", self.layers, 1, 12)
        checks.real("dropout", self.dropout, 0, 0.9)
        checks.real("masking", self.masking, 0, 0.9)
        checks.real("lessons", self.lessons, 0.01, 1000)
        checks.whole("seed", self.seed, 0)
