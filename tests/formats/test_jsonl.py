import json
import math

import pytest

from semframe import Element, Frame, InputError, Sentence
from semframe.formats import jsonl

FRAME = Frame(
    "Buy", ((4, 10),), "buy.v", (Element("Buyer", (0, 3), "She", 0.5),), 0.9, ("Get",), ()
)


@pytest.mark.parametrize(
    "sentence",
    [
        Sentence("Not\u2028annotated"),
        Sentence("No frame", (), 7, "story"),
        Sentence("She bought it", (FRAME, Frame(None, ((0, 3), (11, 13)))), "a", partial=True),
    ],
)
def test_a_sentence_comes_back_with_what_is_unknown_still_unknown(sentence):
    (line,) = jsonl.to_line(sentence).splitlines()
    assert jsonl.from_record(json.loads(line)) == sentence


def test_words_can_stand_for_offsets():
    frame = {"name": "Buy", "target": "bought", "elements": [{"name": "Goods", "text": "he"}]}
    (found,) = jsonl.from_record({"text": "She bought he", "frames": [frame]}).frames
    assert (found.target, found.elements[0].span) == (((4, 10),), (11, 13))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        ({"target": [[4, 99]]}, "within 6 characters"),
        ({"target": [[2, 2]]}, "a span is"),
        ({"name": "A"}, 'needs a "target"'),
        ({"target": "go"}, "stands 2 times"),
        (
            {"target": [0, 2], "elements": [{"name": "B", "span": [0, 1], "text": "go"}]},
            "holds 'g', not 'go'",
        ),
        ({"target": [0, 2], "elements": "none"}, '"elements" must be a list'),
        ({"target": [[False, True]]}, "a span is"),
        ({"target": [0, 2], "score": 10**400}, "too large"),
        ({"target": [0, 2], "alternatives": [["a"]]}, "must be a string"),
        ([], "expected a JSON object"),
    ],
)
def test_a_faulty_frame_is_named_with_its_line(frame, message):
    with pytest.raises(InputError, match=f"a.jsonl, line 3: .*{message}"):
        list(jsonl.read("a.jsonl", [(3, json.dumps({"text": "go, go", "frames": [frame]}))]))


def test_a_record_reads_as_typed_or_as_pandas_wrote_it():
    text = "Zoe\u0308’s\xa0aunt bought it"
    element = {"name": "Buyer ", "text": "Zoë's aunt"}
    frame = {"name": "Cafe\u0301", "target": [12.0, 18.0], "score": math.nan, "elements": [element]}
    line = json.dumps({"id": 7.0, "text": text, "document": math.nan, "frames": [frame]})
    expected = Frame("Café", ((12, 18),), elements=(Element("Buyer", (0, 11), text[:11]),))
    assert list(jsonl.read("a.jsonl", [(1, line)])) == [Sentence(text, (expected,), 7)]
