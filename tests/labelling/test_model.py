import itertools
import pickle
import threading
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from semframe import Frame, InputError, Sentence, Sources, load_framenet, load_model
from semframe.frames import FrameModel, Recipe, train_frames
from semframe.labelling.sentences import split_record
from tests.small_framenet import small_vectors

BUYING, ARRIVING = "The farmer bought a bike.", "My sister reached the town"
STORED = Path(__file__).parent.parent / "stored"


@pytest.fixture(scope="module")
def model(frame_model):
    return load_model(frame_model)


def labels(sentence):
    return [
        (frame.name, sentence.text[slice(*frame.target[0])], *(own.text for own in frame.elements))
        for frame in sentence.frames
    ]


BOTH = [
    ("Commerce_buy", "bought", "The farmer", "a bike"),
    ("Arriving", "reached", "My sister", "the town"),
]


@pytest.mark.parametrize("end", ["", "."])
def test_a_paragraph_is_split_inside_and_offsets_refer_to_all_of_it(model, end):
    parsed = model.parse(f"{BUYING} {ARRIVING}{end}")
    assert labels(parsed) == BOTH
    assert parsed.frames[1].target == ((36, 43),)
    assert parsed.frames[0].lemma == "buy.v"


@pytest.mark.parametrize(
    "before", ["😀👩‍👩‍👧. ", "Cafe\u0301 İß. ", "日本語。", "“Hm.”  ", "\t\ufeff \xa0"]
)
def test_what_comes_before_a_target_does_not_shift_it(model, before):
    text = before + BUYING.replace(" ", "  ")
    parsed = model.parse(text)
    assert parsed.text == text
    assert labels(parsed)[-1] == ("Commerce_buy", "bought", "The  farmer", "a  bike")


@settings(max_examples=200)
@given(
    st.lists(
        st.text() | st.sampled_from([f" {BUYING} ", " bought ", " reached ", ". ", '"']), max_size=8
    ).map("".join)
)
def test_offsets_slice_back_to_the_text_for_any_unicode(model, text):
    parsed = model.parse(text)
    assert parsed.text == text
    for frame in parsed.frames:
        assert len(model.tokenizer.words(text[slice(*frame.target[0])])) >= 1
        assert all(
            text[slice(*own.span)] == own.text == own.text.strip(" \t\n") for own in frame.elements
        )
    assert [labels(own) for own in model.parse_many([BUYING, text, text])][2] == labels(parsed)
    assert labels(model.parse(f"{text} . {BUYING}"))[-1][:2] == BOTH[0][:2]


def test_each_text_gets_one_record_in_order(model):
    texts = ["", BUYING, "   ", "they did .", ARRIVING] * 30
    parsed = list(model.parse_many(texts))
    assert [own.text for own in parsed] == texts
    assert [len(own.frames) for own in parsed] == [0, 1, 0, 0, 1] * 30


def test_5000_words_without_punctuation_are_parsed_to_the_end(model):
    text = "the farmer bought a bike " * 1000
    frames = model.parse(text).frames
    assert len(frames) == 1000
    assert frames[-1].target[0][0] == text.rindex("bought")


@pytest.mark.parametrize("live", [False, True])
def test_an_endless_generator_is_read_only_a_little_ahead(model, live):
    numbers = itertools.count()
    parsed = model.parse_many((f"{BUYING} {number}" for number in numbers), live=live)
    assert [own.text for own in itertools.islice(parsed, 100)][-1] == f"{BUYING} 99"
    parsed.close()
    assert next(numbers) < 13_000


def test_live_reading_answers_before_the_next_text_comes_and_passes_errors_on(model):
    answered = threading.Event()

    def texts():
        yield from [BUYING] * 3
        assert answered.wait(10)
        raise OSError("the line went dead")

    parsed = model.parse_many(texts(), live=True)
    assert len(list(itertools.islice(parsed, 3))) == 3
    answered.set()
    with pytest.raises(OSError, match="went dead"):
        next(parsed)


def test_one_frame_comes_out_for_each_that_is_given(model):
    text = f"{BUYING} {ARRIVING}"
    frames = (
        Frame("Unknown", ((36, 43),)),
        Frame("Commerce_buy", ((11, 17),)),
        Frame("Arriving", ((11, 17),), "reach.v"),
    )
    named = model.parse(Sentence(text, frames), given="frames").frames
    assert [(own.name, own.elements is None) for own in named] == [
        ("Unknown", True),
        ("Commerce_buy", False),
        ("Arriving", False),
    ]
    chosen = model.parse(Sentence(text, frames), given="targets")
    assert labels(chosen)[:2] == BOTH[::-1]
    assert chosen.frames[2].name == "Arriving"


def test_a_gap_of_one_token_is_bridged_unless_it_is_a_target_or_between_sentences(model):
    element, nothing, target = [0, 1, 1, 0], [0, 0, 0, 0], [1, 0, 0, 0]
    outputs = np.array([element, nothing, element, target, element, nothing, element], "f")
    numbers = model.recognizers[0].element_numbers(outputs, np.array([0] * 6 + [1]))
    assert numbers.tolist() == [0, 0, 0, -1, 0, -1, 0]


def test_a_moved_or_pickled_model_gives_the_same_output(model):
    model.save("a/model")
    Path("a").rename("b")
    for other in (load_model("b/model"), pickle.loads(pickle.dumps(model))):
        assert other.parse(BUYING) == model.parse(BUYING)


def test_format_1_still_opens():
    assert labels(load_model(STORED / "frames-1.model").parse(BUYING)) == BOTH[:1]
    parsed = load_model(STORED / "verbs-1.model").parse(
        "Then we answered for it. She answers the door."
    )
    assert [frame.name for frame in parsed.frames] == ["2", "1"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: b"",
        lambda data: data[:-999] + bytes([data[-999] ^ 1]) + data[-998:],
        lambda data: data.replace(b"Buyer", b"Buyes"),
        lambda data: pickle.dumps("a model"),
        lambda data: safetensors.numpy.save({}),
    ],
)
def test_a_damaged_file_is_named(frame_model, write, damage):
    with pytest.raises(InputError, match=r"bad\.model is damaged"):
        load_model(write("bad.model", damage(frame_model.read_bytes())))


def test_a_newer_file_is_named(model, monkeypatch):
    monkeypatch.setattr(model, "VERSION", FrameModel.VERSION + 1)
    model.save("new.model")
    with pytest.raises(InputError, match="newer semframe"):
        load_model("new.model")


@pytest.mark.parametrize(
    ("texts", "message"),
    [("one", "use parse"), ([float("nan")], "text 0 must be"), (["\ud800"], "surrogate")],
)
def test_what_is_not_text_is_named(model, texts, message):
    with pytest.raises(InputError, match=message):
        list(model.parse_many(texts))


def test_training_does_not_read_unknown_as_none(release):
    annotated = load_framenet(release).full_text.sentences
    # Each has "bought" unmarked, and they outnumber the sentences that mark it.
    unknown = [
        Sentence(f"{own.text} {number}", (), partial=True)
        for number in range(4)
        for own in annotated
    ]
    unknown += [Sentence(f"{own.text} again") for own in annotated]
    options = {
        "sources": Sources(vectors=small_vectors()),
        "recipe": Recipe(steps=2000),
        "frames": ["Commerce_buy"],
    }
    assert train_frames([*annotated, *unknown], **options).parse(BUYING).frames[0].score > 0.9
    with pytest.raises(InputError, match="no sentence is fully annotated"):
        train_frames(unknown, **options)


def test_training_records_are_split_unless_a_frame_reaches_across():
    text = "It rained. She left. He came."
    frames = Frame("A", ((3, 9), (11, 14))), Frame("B", ((24, 28),))
    assert [
        (own.text, own.frames[0].target) for own in split_record(Sentence(text, frames), "en")
    ] == [
        ("It rained. She left. ", ((3, 9), (11, 14))),
        ("He came.", ((3, 7),)),
    ]
