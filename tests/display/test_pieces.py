import io

import pytest

from semframe import Element, Frame, Sentence
from semframe.display import outputs
from semframe.display.pieces import Layout
from semframe.kernels import Tokenizer

FRAME = Frame("Buying", ((4, 10),), "buy.v", (Element("Buyer", (0, 3), "She", 0.5),), 0.9)
RECORDS = [
    Sentence("She bought it.", (FRAME,)),
    Sentence("", ()),
    Sentence("Two\r\nlines </main>", (), id="x"),
    Sentence("She bought more.", (FRAME, FRAME)),
]


@pytest.mark.parametrize("format", ["text", "jsonl", "csv", "html", "conllu"])
def test_the_pieces_make_the_whole_wherever_they_are_cut(format):
    whole, layout = io.StringIO(newline=""), Layout(format, Tokenizer(), "en")
    outputs.write(RECORDS, format, whole, Tokenizer(), "en")
    for cut in range(len(RECORDS) + 1):
        bodies = layout.body(RECORDS[:cut], 0) + layout.body(RECORDS[cut:], cut)
        assert bodies.join(layout.margins) == whole.getvalue()
