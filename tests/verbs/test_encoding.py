import logging

import numpy as np
import pytest

from semframe import Sources, Vectors, load_model
from semframe.formats.verbs import read_verb_data
from semframe.verbs import train_verbs
from semframe.verbs.contexts import Contexts
from semframe.verbs.encoding import encoder_for
from tests.small_concordance import concordance, vectors
from tests.small_encoder import STORED_PARSER

TEXT = "Then we answered for it. Then she answered the door."


@pytest.fixture
def data(write):
    return read_verb_data(write("answer", concordance()))


def test_the_vector_is_that_of_the_verb_among_its_neighbours(write):
    lines = read_verb_data(
        write("answer", f"1\t{'a ' * 20}\tanswered\tit\n1\t\tanswered\t{'b ' * 20}")
    )
    encoder = encoder_for([], STORED_PARSER, "en", True)
    found, engine = encoder(Contexts.of(lines.verbs["answer"], vectors())), encoder.engine
    for own, words in zip(
        found, (["a"] * 16 + ["answered", "it"], ["answered"] + ["b"] * 16), strict=True
    ):
        states = engine(engine.subwords.cut(words, np.array([0, len(words)])), 4)
        np.testing.assert_array_equal(own, states[words.index("answered")])


def test_the_encoder_alone_tells_patterns_apart_and_is_saved_with_the_model(data):
    blank = Vectors(vectors().words, np.ones_like(vectors().matrix))
    train_verbs(data, sources=Sources(vectors=blank), encoder_of=STORED_PARSER).save("m")
    parsed = load_model("m", encoder=STORED_PARSER / "encoder").parse(TEXT)
    assert [frame.name for frame in parsed.frames] == ["2", "1"]


def test_format_2_still_opens():
    model = load_model(STORED_PARSER.with_name("verbs-2.model"), encoder=STORED_PARSER / "encoder")
    assert model.verb_encoder.weights
    assert [frame.name for frame in model.parse(TEXT).frames] == ["2", "1"]


def test_the_parser_s_own_labels_get_the_untuned_encoder(data, write, caplog):
    framed = read_verb_data(write("buy", "Commerce_buy\tshe\tbought\tit\n"))
    with caplog.at_level(logging.INFO, "semframe"):
        assert not encoder_for(framed.verbs["buy"], STORED_PARSER, "en", True).weights
    assert "untuned" in caplog.text
    assert encoder_for(data.verbs["answer"], STORED_PARSER, "en", True).weights


def test_another_language_gets_no_encoder(data):
    assert encoder_for(data.verbs["answer"], STORED_PARSER, "de", True) is None
