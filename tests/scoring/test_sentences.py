from dataclasses import replace

import pytest

from semframe import Element, Frame, InputError, Sentence, load_framenet
from semframe.scoring.sentences import score_sentences

TEXT = "She bought a bike and left"
BUYER, GOODS = Element("Buyer", (0, 3), "She"), Element("Goods", (11, 17), "a bike")
BUYING, LEAVING = (
    Frame("Commerce_buy", ((4, 10),), None, (BUYER, GOODS)),
    Frame("Departing", ((22, 26),), None, ()),
)
GOLD = Sentence(TEXT, (BUYING, LEAVING))


def score(*frames, gold=(GOLD,), **options):
    return score_sentences(gold=gold, predicted=[Sentence(TEXT, frames)], **options)


def test_each_level_is_scored_on_its_own(release):
    wrong = replace(LEAVING, name="Quitting", elements=(BUYER,)), Frame("Vehicle", ((13, 17),))
    frames = (
        replace(BUYING, target=((4, 12),), elements=(BUYER, replace(GOODS, name="Money"))),
        *wrong,
    )
    found = score(*frames)
    assert found.targets.score[:2] == (2 / 3, 1)
    assert found.frames.score[:2] == (1 / 3, 1 / 2)
    assert found.elements.score[:2] == (1 / 2, 1 / 2)
    assert found.end_to_end.score[:2] == (1 / 3, 1 / 2)
    assert found.frame_confusions == {("Departing", "Quitting"): 1, ("(none)", "Vehicle"): 1}
    assert found.element_confusions == {("Commerce_buy.Goods", "Commerce_buy.Money"): 1}
    assert score(*frames, lexicon=load_framenet(release).frames).elements.score.recall == 1 / 1.5


def test_an_element_needs_all_of_its_spans():
    gold = Sentence(TEXT, (replace(BUYING, elements=(BUYER, replace(GOODS, name="Buyer"))),))
    assert score(replace(BUYING, elements=(BUYER,)), gold=[gold]).elements.score.f == 0


def test_missing_predictions_count_and_unknown_gold_does_not():
    found = score(BUYING, LEAVING, gold=[GOLD, replace(GOLD, text=TEXT + "!"), Sentence("Bare")])
    assert (found.targets.score[:2], found.missing, found.sentences) == ((1, 0.5), 1, 2)
    assert (
        score(BUYING, LEAVING, gold=[Sentence(TEXT, (BUYING,), partial=True)]).targets.score.f == 1
    )
    assert score(BUYING, frames=["Commerce_buy"]).frames.score.f == 1
    with pytest.raises(InputError, match="no predicted sentence has the text"):
        score(gold=[replace(GOLD, text="Another text, just as long as it")])
