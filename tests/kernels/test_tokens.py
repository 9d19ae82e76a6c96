import re
import unicodedata
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from semframe.kernels import Corpus, Tokenizer

WHITE_SPACE = "\t-\r \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
PIECES = [
    *"aZ9.,;:'\"-()’“…é\u0301 \n\t\r\xa0\xadΣİ/&!?",
    *"жЖςẞ日\u094d\u05b4\u200c",
    "слово" * 2,
    "n't",
    "Mr",
    "CANNOT",
    "x" * 15,
    "y" * 70,
]
TRICKY = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
# Characters that Python's tables know, since Rust's may be newer.
ANY = st.text(st.characters(exclude_categories=["Cs", "Cn"], exclude_characters="\0\ufeff"))
TOKENIZERS = st.builds(Tokenizer, st.sampled_from(["words", "whitespace"]), st.booleans())


@given(TRICKY | ANY)
def test_whitespace_tokens_are_python_s_in_nfc_and_lower_case(text):
    pieces = re.findall(f"[^{WHITE_SPACE}]+", text)
    expected = [unicodedata.normalize("NFC", piece.lower()) for piece in pieces]
    assert Tokenizer("whitespace").words(text) == expected


@settings(max_examples=150)
@given(TRICKY | ANY, TOKENIZERS)
def test_a_corpus_gets_the_same_tokens_as_a_string(simd_level, write, text, tokenizer):
    text = "start " + text
    corpus = Corpus(write("corpus.txt", text), tokenizer=tokenizer, threads=1)
    assert dict(zip(corpus.words(), corpus.frequencies, strict=True)) == Counter(
        tokenizer.words(text)
    )


@given(TRICKY, TOKENIZERS)
def test_composed_and_decomposed_accents_give_the_same_tokens(text, tokenizer):
    composed, decomposed = (unicodedata.normalize(form, text) for form in ("NFC", "NFD"))
    assert tokenizer.words(composed) == tokenizer.words(decomposed)


@given(TRICKY | ANY, TOKENIZERS)
def test_spans_are_in_order_and_leave_out_nothing_visible(text, tokenizer):
    _, spans = tokenizer.words_and_spans(text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    gaps = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert all(gap.isspace() or unicodedata.category(gap) == "Cf" for gap in gaps)


def test_raw_text_is_split_as_framenet_is():
    text = "“She didn’t sell Mary's car.”"
    words, spans = Tokenizer().words_and_spans(text)
    assert " ".join(words) == "`` she did n't sell mary 's car . ''"
    assert text[slice(*spans[3])] == "n’t"
