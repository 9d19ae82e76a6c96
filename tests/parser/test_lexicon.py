import numpy as np
import pytest

from semframe import Frame, Sentence
from semframe.encoder.subwords import Subwords
from semframe.formats.framenet.markup import Definition
from semframe.parser import ParserRecipe
from semframe.parser.training.inventory import make_lexicon
from semframe.parser.training.plan import plan
from semframe.parser.words import ParserTokenizer
from tests.small_encoder import STORED_PARSER


def sentence(lemma, partial=False):
    return Sentence("They ran.", (Frame("Any", ((5, 8),), lemma),), partial=partial)


@pytest.fixture
def lexicon():
    units = ["give up.v", "give.v", "child.n", "good.a", "e-mail.n", "point of view.n"]
    definitions = {"Any": Definition("Any", "", {}, dict.fromkeys(units, ""))}
    return make_lexicon(definitions, [sentence("run.v")], "en")


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("Gave up", "give up.v"),
        ("children", "child.n"),
        ("best", "good.a"),
        ("e-mails", "e-mail.n"),
        ("points of view", "point of view.n"),
    ],
)
def test_inflected_forms_find_their_unit(lexicon, text, lemma):
    units = lexicon.candidates(ParserTokenizer().words(text))
    assert [lexicon.lemmas[unit] for unit in units] == [lemma]


def test_a_phrase_may_have_a_gap_but_stays_in_its_sentence(lexicon):
    words = ["gave", "it", "up", "gave", "up"]
    assert lexicon.match(words, np.array([0, 4, 5])).phrases == {0: [("gave up", (2,))]}


def test_headlines_are_lower_cased_and_acronyms_are_not():
    words = ParserTokenizer().words("MAN BITES DOG, said NATO's small-scale paper")
    assert " ".join(words) == "man bites dog , said NATO 's small - scale paper"


def test_an_epoch_samples_the_exemplars_of_common_units_more_often():
    sentences = [sentence("run.v")] * 30 + [sentence("run.v", True), sentence("jog.v", True)] * 100
    subwords = Subwords((STORED_PARSER / "encoder/tokenizer.json").read_text())
    steps = plan(sentences, [], subwords, ParserRecipe(epochs=3, repeats=2, sample=40, batch=2))
    seen = np.bincount(np.concatenate([step.numbers for step in steps]), minlength=230)
    assert set(seen[:30]) == {6}
    assert seen[30:].sum() == 120
    assert seen[30::2].sum() > 1.2 * seen[31::2].sum()
