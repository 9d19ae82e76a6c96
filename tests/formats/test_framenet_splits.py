from pathlib import Path

import pytest

from semframe import load_framenet
from semframe.formats.framenet.splits import part_of
from tests.small_framenet import clause, document, sentence, write_release


def test_no_sentence_of_dev_or_test_is_in_train_or_the_exemplars():
    bought, other = (
        clause(who, "bought", "a bike", "Commerce_buy") for who in ("TOM  & Ann", "Jo")
    )
    documents = {
        "KBEval__atm": document(bought),
        "Other__story": document(bought, other, sentence("Bare .")),
    }
    framenet = load_framenet(write_release(Path("fn"), documents))
    texts = {
        name: [own.text for own in part_of(framenet, name)]
        for name in ("test", "train", "exemplars")
    }
    assert texts == {
        "test": ["TOM  & Ann bought a bike ."],
        "train": ["Jo bought a bike ."],
        "exemplars": ["Tom & Ann reached the town ."],
    }


@pytest.mark.slow
def test_the_real_splits_have_the_usual_sizes(real_framenet):
    framenet = load_framenet(real_framenet)
    sizes = [len(part_of(framenet, name)) for name in ("train", "dev", "test")]
    assert sizes == pytest.approx([3425, 328, 1354], rel=0.02)
