"""Parsing, with a tiny stored parser. None of this needs PyTorch or a network."""

import json
import os
import shutil
import socket
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semframe import Frame, InputError, Sentence, load_model
from tests.small_encoder import STORED_PARSER, write_encoder
from tests.small_framenet import raw_text

BUYING = "The farmer bought a bike."
BOUGHT = ("Commerce_buy", ["bought"], [("Buyer", "The farmer"), ("Goods", "a bike")])


def labels(sentence):
    def words(frame):
        return [sentence.text[start:end] for start, end in frame.target]

    return [
        (frame.name, words(frame), [(own.name, own.text) for own in frame.elements])
        for frame in sentence.frames
    ]


@pytest.fixture
def parser():
    return load_model(STORED_PARSER)


def test_format_1_still_opens(parser, simd_level):
    assert labels(parser.parse(BUYING + "  The doctor who gave some bread up.")) == [
        BOUGHT,
        (
            "Giving_up",
            ["gave", "up"],
            [("Loser", "The doctor"), ("Loser", "who"), ("Loss", "some bread")],
        ),
    ]


def test_a_sentence_gets_the_same_scores_in_any_batch(parser):
    texts = [*raw_text().splitlines()[:150], "", "?", "a bike " * 300]
    assert list(parser.parse_many(texts)) == list(map(parser.parse, texts))


@given(st.lists(st.sampled_from([*BUYING.split(), "gave", "up", "-", "é", "😀", "\t", "’s"])))
def test_spans_quote_the_text_and_do_not_overlap(parser, words):
    parsed = parser.parse(" ".join(words))
    for frame in parsed.frames:
        assert 0 < frame.score <= 1
        assert all(parsed.text[slice(*own.span)] == own.text for own in frame.elements)
        edges = [edge for own in frame.elements for edge in own.span]
        assert edges == sorted(edges)


def test_a_line_without_punctuation_is_parsed_to_its_end(parser):
    text = "the farmer bought a bike " * 1000
    assert parser.parse(text).frames[-1].target[0][0] > len(text) - 600


def test_spacing_and_capitals_change_nothing(parser):
    scores = [
        [(frame.name, frame.score) for frame in parser.parse(text).frames]
        for text in (
            "the farmer bought ann's car, didn't he?",
            "the farmer bought ann 's car , did n't he ?",
            "THE FARMER BOUGHT ANN’S CAR, DIDN’T HE?",
        )
    ]
    assert scores[0]
    assert scores[0] == scores[1] == scores[2]


def test_given_targets_and_frames_are_kept_in_order(parser):
    frames = (Frame("Arriving", ((11, 17),), "reach.v"), Frame("Nothing", ((4, 10),)))
    record = Sentence(BUYING, frames)
    by_lemma, unlisted = parser.parse(record, given="targets").frames
    assert (by_lemma.name, by_lemma.target) == ("Arriving", ((11, 17),))
    assert unlisted.name in parser.lexicon.names
    assert parser.parse(record, given="frames").frames[1] == frames[1]
    no_lemma = Sentence(BUYING, (replace(frames[0], lemma=None),))
    assert labels(parser.parse(no_lemma, given="targets")) == [BOUGHT]


def test_an_exported_folder_works_anywhere(cli):
    cli("export-model", STORED_PARSER, "-o", "first")
    assert "exists" in cli.error("export-model", STORED_PARSER, "-o", "first")
    Path("first").rename("moved")
    found = cli("parse", "--model", "moved", "--offline", "--text", BUYING, "--format", "jsonl")
    assert json.loads(found.out)["frames"][0]["name"] == "Commerce_buy"


@pytest.mark.parametrize("options", [[], ["--offline"]])
def test_without_a_network_the_error_says_what_to_put_where(cli, monkeypatch, options):
    words = ["parse", "--model", STORED_PARSER / "parser.model", "--text", BUYING, *options]
    monkeypatch.setenv("HF_HOME", "hub")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{refusing.getsockname()[1]}")
        message = cli.error(*words)
        assert "config.json, tokenizer.json, model.safetensors" in message
        folder = message.rpartition(" in ")[2]
        assert folder.startswith(os.environ["SEMFRAME_CACHE"])
        shutil.copytree(STORED_PARSER / "encoder", folder)
        assert "Commerce_buy" in cli(*words).out


def test_another_or_a_damaged_encoder_is_refused(tmp_path):
    other = write_encoder(tmp_path / "other", "roberta", seed=1)

    def parse():
        load_model(STORED_PARSER / "parser.model", encoder=other).parse(BUYING)

    with pytest.raises(InputError, match="not the encoder that the model stands on"):
        parse()
    (other / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(InputError, match="does not hold a whole"):
        parse()


@pytest.mark.slow
def test_the_spacy_component():
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("semframe", config={"model": str(STORED_PARSER)})
    empty, doc = nlp.pipe(["", BUYING])
    assert empty._.frames == ()
    assert doc._.frames == nlp(BUYING)._.frames == load_model(STORED_PARSER).parse(BUYING).frames
    assert [(own.label_, own.text) for own in (*doc.spans["frames"], *doc.spans["elements"])] == [
        ("Commerce_buy", "bought"),
        ("Commerce_buy.Buyer", "The farmer"),
        ("Commerce_buy.Goods", "a bike"),
    ]
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.frames == doc._.frames
