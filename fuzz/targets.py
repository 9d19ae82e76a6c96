"""What is fuzzed. Any input must be refused with an `InputError`, or give a sound result."""

import gzip
import io
import json
import lzma
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fuzz import saved
from semframe import InputError, Sentence, load_vectors
from semframe.display import outputs
from semframe.formats import jsonl
from semframe.formats.framenet import markup
from semframe.formats.records import RecordReader, open_records
from semframe.formats.spreadsheet import meta_names
from semframe.formats.verbs import read_verb_data
from semframe.formats.word_tests import read_word_test
from semframe.kernels import Tokenizer


class Target(NamedTuple):
    check: Callable[[bytes], object]
    seeds: list[bytes]


def attempt(name: str, data: bytes) -> None:
    """Writes in the working folder."""
    with suppress(InputError):
        TARGETS[name].check(data)


def _file(data: bytes, name: str = "answer") -> Path:
    Path(name).write_bytes(data)
    return Path(name)


def _check_sentences(sentences: list[Sentence]) -> None:
    """Spans lie in their text, and every format can be written."""
    for sentence in sentences:
        for frame in sentence.frames or ():
            assert all(0 <= start < end <= len(sentence.text) for start, end in frame.target)
            assert all(sentence.text[slice(*own.span)] == own.text for own in frame.elements or ())
        json.loads(jsonl.to_line(sentence).encode(), parse_constant=int)
    meta = meta_names(sentences)
    for format in ("text", "csv", "html", "conllu"):
        outputs.write(sentences[:2], format, io.StringIO(), Tokenizer(), "en", meta)


def records(name: str, given: str | None, data: bytes) -> None:
    path, reader = _file(data, name), RecordReader(given=given, on_error=lambda error: None)
    _check_sentences(list(reader.read(path, *open_records(path, None, None))))


def verbs(format: str | None, data: bytes) -> None:
    found = read_verb_data(_file(data), format=format)
    _check_sentences([own.alone() for instances in found.verbs.values() for own in instances])


def word_test(data: bytes) -> None:
    test = read_word_test(_file(data))
    assert {len(item) for item in test.items} == {4 if test.similarities is None else 2}
    assert np.isfinite(test.similarities or []).all()


def tokens(data: bytes) -> None:
    text = data.decode(errors="ignore")
    for tokenizer in (Tokenizer(), Tokenizer(lowercase=False), Tokenizer("whitespace")):
        words, spans = tokenizer.words_and_spans(text)
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert words == tokenizer.words(text)
        assert all(words)
        assert edges == sorted(edges)


def vectors(data: bytes) -> None:
    found = load_vectors(_file(data, "v.zip" if data.startswith(b"PK") else "v"), threads=1)
    assert np.isfinite(found.matrix).all()
    assert len(set(found.words)) == len(found.matrix)


def framenet(data: bytes) -> None:
    markup.definition(data, "a.xml")
    markup.texts(data, "a.xml")
    _check_sentences(markup.sentences(data, "a.xml")[0])


def _zipped(content: bytes) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("v.txt", content)
    return file.getvalue()


_TABLES = [
    'News;;\n\nid;text;year\n1;"Zoë said ""no"";\nand left";1999\n;;\n2; "Hi" he said;\n'.encode(),
    b'sep=,\ndoc_id, Sentence\n1, "a, b"\n',
    b'text\tid\n"a\tb"\t1\n"open\t2\r\n',
]
_CONCORDANCES = [
    b"1\tThen we\tanswered\tit\n2.0\tHe\tanswers\tfor it\nNA\tI\tanswer\t\n3\ta\tanswer\tb\n",
    b"Title\n<p>We &amp; I\tanswered\t1.a\tit\nHe\tanswers\tx\tfor it\nTotal\t\t3\t\n",
    b'id,left,kwic,right,sense,lemma\n7,"Well, we",went,home,Move,go\n8,I,go,on,move,go\n',
    b"Sentence;Verb;Tag\nWe answered it;answer;1\n",
]
_JSON = (
    '{"id": 7, "text": "Zoë bought it.", "partial": true, "document": "a", "frames": [{"name": '
    '"Buy", "lemma": "buy.v", "target": [[4, 10]], "score": 0.9e1, "alternatives": ["Get", 2], '
    '"elements": [{"name": "A", "span": [0, 3], "text": "Zoë"}, {"name": "B", "text": "it"}], '
    '"dependents": []}, {"target": "it", "score": NaN}]}\n'
    '{"text": "\\ud83d\\ude00", "meta": {"a": [1e9]}, "b": "c"}\n'
).encode()
_SENSEVAL = (
    b'<lexelt item="add.v"><!-- a --><instance id="add.v.1"><answer senseid=\'4\'/>\n<context>'
    b"We <head>add</head> &#189; &amp; <b>it</b></context></instance></lexelt>\n"
)
_CONLLU = (
    b"# sent_id = 1\n1\tWe\twe\tPRON\t_\t_\t2\tnsubj\t_\t_\t_\tARG0\n"
    b"2-3\tsankit\t_\t_\t_\t_\t_\t_\t_\t_\n2\tsank\tsink\tVERB\t_\t_\t0\troot\t_\t_\tsink.01\tV\n\n"
)
_TASK_15 = b"1\tZo\xeb\tsubj\tHuman\n2\tanswered\tv\t\n3\tit\n\n4\tAnswer\tv\n"
_KEYS = [b"add.v add.v.1 7/0.1 9/.9 !! a note\nadd.v add.v.2 U\n", b"1\t2\n2\t-1\n3\tx\n"]
_PAIRS = [b"# a\nw1,w2,Mean\ncat,dog,7.5\nsun,car,1\n", b": a\na b c d\n", b"cat dog 7,5\n"]
_TEXT = "Mr. O'Neil didn't pay $3.50 (U.S.) -- “İt’s” e\u0301\u00a0ﬁ a@b.org... 日本語 cannot\r\n"
_ROWS = b"2 2\nthe 0.5 -1e-5\nto caf\xc3\xa9\t1 .25 \r\n"
_BINARY = b"2 2\na \0\0\x80?\0\0\0@\nb \0\0\0?\0\0\0\0"
_XML = (
    b'<lexUnit xmlns="http://framenet.icsi.berkeley.edu" name="go.v" frame="Go"><FE name="A"/>'
    b'<sentence ID="1"><text>We go</text><annotationSet><layer name="Target"><label start="3" '
    b'end="4"/></layer><layer rank="1" name="FE"><label name="A" start="0" end="1"/></layer>'
    b"</annotationSet></sentence></lexUnit>"
)

TARGETS = {
    "tables": Target(partial(records, "a.csv", None), _TABLES),
    "jsonl": Target(partial(records, "a.jsonl", "targets"), [_JSON]),
    "concordances": Target(partial(verbs, "concordance"), _CONCORDANCES),
    "senseval": Target(partial(verbs, "senseval"), [_SENSEVAL]),
    "conllu": Target(partial(verbs, "conllu"), [_CONLLU]),
    "task15": Target(partial(verbs, "task15"), [_TASK_15]),
    "keys-and-sniffing": Target(partial(verbs, None), [*_KEYS, _TASK_15, _CONLLU, _JSON]),
    "word-tests": Target(word_test, _PAIRS),
    "framenet": Target(framenet, [_XML]),
    "tokens": Target(tokens, [_TEXT.encode(), b"plain words and More of them, " * 5]),
    "vectors": Target(
        vectors,
        [_ROWS, _ROWS[4:], _BINARY, gzip.compress(_BINARY), lzma.compress(_ROWS), _zipped(_ROWS)],
    ),
    "saved-bytes": Target(saved.load, [path.read_bytes() for path in saved.FILES]),
    "saved-contents": Target(saved.load_altered, [bytes([number]) for number in range(16)]),
}
