"""The shipped models, whose encoders come from the model hub."""

import pytest

import semframe
from semframe.encoder.tuned import locate
from semframe.formats.framenet.splits import part_of
from semframe.scoring.sentences import score_sentences
from tests.parser.test_parser import labels


@pytest.mark.parametrize("name", ["small", "base"])
def test_it_has_all_frames_and_a_pinned_encoder_in_under_20_mb(name):
    model = semframe.load_model(name)
    assert len(model.lexicon.names) == 1221
    assert len(model.origin.revision) == 40
    assert locate(name)[0].stat().st_size < 20e6


@pytest.mark.slow
@pytest.mark.parametrize(("name", "least"), [("small", 0.73), ("base", 0.75)])
def test_it_parses_as_documented(real_framenet, name, least):
    model, framenet = semframe.load_model(name), semframe.load_framenet(real_framenet)
    passive = labels(model.parse("The house was bought by my sister."))
    assert (
        "Commerce_buy",
        ["bought"],
        [("Goods", "The house"), ("Buyer", "by my sister")],
    ) in passive
    dev = part_of(framenet, "dev")
    found = model.parse_many(dev, given="frames")
    assert (
        score_sentences(gold=dev, predicted=found, lexicon=framenet.frames).elements.score.f > least
    )
