import numpy as np

from semframe import Element, Frame, Sentence
from semframe.frames.examples import AnnotatedText
from semframe.frames.scores import MEASURES, score_network
from semframe.kernels import Tokenizer

TEXT = "She bought a bike"
BUYING = Frame(
    "Buy",
    ((4, 10),),
    elements=(
        Element("Goods", (11, 17), "a bike"),
        Element("Buyer", (0, 3), "She"),
        Element("Buyer", (11, 12), "a"),
    ),
)
OTHER = Frame("Other", ((0, 1),))


def examples(*sentences):
    return AnnotatedText(sentences, Tokenizer("whitespace"), range(2, 41)).examples("Buy")


def test_targets_are_the_unit_the_switch_and_the_first_element():
    found = examples(Sentence(TEXT, (BUYING, OTHER)))
    assert found.elements == ["Buyer", "Goods"]
    assert found.targets[0].tolist() == [[0, 1, 1, 0], [1, 0, 0, 0], [0, 1, 0, 1], [0, 1, 0, 1]]


def test_repeated_long_and_unannotated_sentences_are_left_out():
    found = examples(
        Sentence(TEXT, (OTHER,)),
        Sentence(TEXT, (BUYING,)),
        Sentence(TEXT.upper(), (BUYING,)),
        Sentence(TEXT + " again" * 37, (BUYING,)),
        Sentence("Nobody annotated this"),
        Sentence("It has no frame", ()),
        Sentence("Short", (OTHER,)),
    )
    assert (len(found.sentences), len(found.counterexamples)) == (1, 1)
    assert found.figures == (1, 3, 3)


def test_what_is_not_annotated_is_unknown_and_no_counterexample():
    found = examples(
        Sentence(TEXT, (BUYING,), partial=True),
        Sentence("He bought it", (Frame("Buy", ((3, 9),)),)),
        Sentence("Only partly annotated", (OTHER,), partial=True),
    )
    assert found.unknown[0].tolist() == [[other, 0, 0, 0] for other in (1, 0, 1, 1)]
    assert found.unknown[1].tolist() == [[0, 1, 1, 1]] * 3
    assert found.counterexamples == []


def test_scores_go_by_token():
    targets = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [0, 1, 1, 0], [0, 1, 0, 1], [0, 1, 0, 1]], "f")
    # A hit, a hit, two elements at once, an element without the switch, the switch alone.
    outputs = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [1, 1, 1, 1], [0, 0, 0, 1], [0, 1, 0, 0]], "f")
    elsewhere = np.array([[1, 1, 1, 0], [1, 0, 0, 0]], "f")
    scores = score_network(0.6 * outputs, targets, elsewhere).tolist()
    assert dict(zip(MEASURES, scores, strict=True)) == {
        "frame": [1 / 2, 1],
        "elements": [1 / 2, 1 / 4],
        "frame_and_elements": [2 / 4, 2 / 5],
        "open_frame": [1 / 4, 1],
        "open_elements": [1 / 3, 1 / 4],
    }
    assert not score_network(0 * outputs, targets, 0 * elsewhere).any()
