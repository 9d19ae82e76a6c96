"""The figures in Ágoston Tóth (2018), "Recognizing semantic frames using neural networks and
distributional word representations"."""

from typing import NamedTuple


class FrameFigures(NamedTuple):
    rank: int
    instances: int
    element_types: int


TABLE_2 = {
    "Leadership": FrameFigures(5, 499, 13),
    "Buildings": FrameFigures(7, 420, 12),
    "Manufacturing": FrameFigures(14, 277, 13),
    "Natural_features": FrameFigures(16, 269, 9),
    "Possession": FrameFigures(17, 260, 7),
    "Capability": FrameFigures(18, 259, 8),
    "People": FrameFigures(19, 257, 8),
    "Discussion": FrameFigures(81, 87, 12),
    "Organization": FrameFigures(89, 79, 8),
    "Certainty": FrameFigures(93, 74, 7),
    "Commerce_sell": FrameFigures(95, 73, 8),
    "Commerce_buy": FrameFigures(145, 50, 9),
}

# Precision, recall and F in per cent: for FR, then for FR+FE.
TABLE_3 = {
    "1hot": ((91, 65, 76), (54, 40, 46)),
    "log": ((91, 86, 89), (56, 43, 48)),
    "ppmi": ((93, 85, 88), (56, 47, 51)),
    "rnd-ppmi": ((90, 76, 82), (54, 43, 48)),
    "cbow": ((88, 84, 86), (56, 49, 53)),
    "skipgram": ((89, 83, 86), (57, 49, 53)),
    "rnd-skipgram": ((81, 68, 74), (50, 40, 44)),
    "1hot+ppmi": ((92, 85, 88), (58, 46, 51)),
    "1hot+skipgram": ((90, 86, 88), (56, 49, 53)),
}
