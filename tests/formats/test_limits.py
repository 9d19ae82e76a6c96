"""Input past a limit is refused by a process that has little memory and little time."""

import bz2
import gzip
import http.server
import io
import lzma
import os
import re
import struct
import subprocess
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest
import zstandard

from semframe import InputError, load_framenet
from semframe.formats.records import RecordReader, open_records
from semframe.formats.text import numbered_lines
from semframe.formats.verbs import read_verb_data
from tests.small_framenet import document, sentence, write_release

resource = pytest.importorskip("resource")

ROWS = b"1\tThen we\tanswered\t1\n" * 250_000
TOO_PACKED = "more than 200 times its size, and the limit for that is 250 MB"


@pytest.fixture
def refusal(cli):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (800_000_000, 800_000_000))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    def refusal(*arguments):
        # Each thread's stack counts as memory, so the cap must not depend on the machine.
        few_threads = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
        done = subprocess.run(
            cli.words(*arguments), preexec_fn=cap, env=few_threads, capture_output=True, text=True
        )
        assert (done.returncode, done.stdout) == (1, ""), done.stderr
        (line,) = done.stderr.splitlines()
        return line

    return refusal


@pytest.fixture(scope="module")
def zip_bomb():
    with (
        zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("fn/fulltext/story.xml", "w") as member,
    ):
        for _ in range(300):
            member.write(b"a 1\n" * 250_000)
    return content.getvalue()


@pytest.mark.parametrize(
    "compress",
    [
        pytest.param(gzip.compress, marks=pytest.mark.slow),
        zstandard.compress,
        pytest.param(lzma.compress, marks=pytest.mark.slow),
        pytest.param(bz2.compress, marks=pytest.mark.slow),
    ],
    ids=["gzip", "zstd", "xz", "bzip2"],
)
def test_five_gigabytes_of_sound_rows_in_a_small_file(refusal, write, compress):
    bomb = write("answer", compress(ROWS) * 1000)
    assert TOO_PACKED in refusal("score", bomb, bomb)


@pytest.mark.parametrize(
    "command",
    [
        ["similar", "a", "--vectors"],
        ["count-vectors", "--threads", "2"],
        ["export-framenet", "--framenet"],
    ],
    ids=lambda command: command[0],
)
def test_a_zip_bomb(refusal, write, zip_bomb, command):
    assert TOO_PACKED in refusal(*command, write("bomb.zip", zip_bomb))


@pytest.mark.slow
def test_saved_vectors_that_are_a_bomb(refusal):
    np.savez_compressed("v.npz", semframe=b"{}", matrix=np.zeros(260_000_000, np.uint8))
    assert TOO_PACKED in refusal("similar", "a", "--vectors", "v.npz")


def test_a_zip_that_understates_its_size(refusal, write, zip_bomb):
    lying = zip_bomb.replace(struct.pack("<I", 300_000_000), struct.pack("<I", 1000))
    assert "damaged" in refusal("export-framenet", "--framenet", write("fn.zip", lying))


def test_repetitive_text_below_the_limit_is_read_whole(write):
    line = "la " * 1000
    path = write(
        "song.xz", lzma.compress(f"{line}\n".encode() * 10_000, preset=0) + lzma.compress(b"end")
    )
    assert [own for _, own in numbered_lines(path)] == [line] * 10_000 + ["end"]


def sparse_file(name, start):
    """Ten gigabytes without a line end, which take no room on the disk."""
    Path(name).write_bytes(start)
    os.truncate(name, 10**10)
    return name


@pytest.mark.parametrize(
    ("command", "start", "message"),
    [
        (["score", "huge"], b"a\n", "line 2: the limit for a line is 10,000,000 characters"),
        (["count-vectors", "--threads", "2"], b"a" * 2000, "too long for a word"),
        (["similar", "a", "--vectors"], b"a 1\nb", "line 2: it is longer than the limit"),
        (["similar", "a", "--vectors"], b"1 100001\n", "the limit is 100000"),
    ],
    ids=["line", "token", "row", "width"],
)
def test_ten_gigabytes_on_one_line(refusal, command, start, message):
    assert message in refusal(*command, sparse_file("huge", start))


def test_a_huge_file_in_framenet(refusal):
    write_release(Path("fn"), {"story": ""})
    sparse_file("fn/fulltext/story.xml", b"<")
    assert "the limit is 50,000,000" in refusal("export-framenet", "--framenet", "fn")


@pytest.mark.parametrize(
    ("name", "start", "piece", "count", "message"),
    [
        ("a.conllu", "", "# a\n", 200_000, "line 1: the limit for a record"),
        ("a.parse", "", f"1\t{'a' * 10**6}\n", 11, "line 1: the limit for a record"),
        ("a.pos", "<instance>", f"{'a' * 10**6}\n", 11, "line 1: the limit for a record"),
        ("a.csv", "", "a,", 2_000_000, "line 1: the limit for a row is 20,000 columns"),
        ("a.jsonl", '{"text": ', "[", 1_000_000, "line 1: .* nested too deeply"),
    ],
    ids=range(5),
)
def test_a_huge_record(refusal, write, name, start, piece, count, message):
    assert re.search(message, refusal("score", write(name, start + piece * count), name))


@pytest.mark.parametrize(("row", "faults"), [("2,fine\n", 1), ('x","y\n', 110_001)])
def test_an_open_quote_swallows_only_so_much_and_only_once(write, row, faults):
    path, errors = write("a.csv", "id,text\n" + "1,a\n" * 9 + '1,"open\n' + row * 110_000), []
    found = list(RecordReader(on_error=errors.append).read(path, *open_records(path, None, None)))
    assert (len(errors), len(errors) + len(found)) == (faults, 110_010)


@pytest.fixture
def server():
    """The address of a loopback server, and the paths that it was asked for."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as own:
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{own.server_port}", asked
        own.shutdown()


LAUGHS = '<!ENTITY e0 "ha">' + "".join(
    f'<!ENTITY e{level or ""} "{f"&e{(level or 12) - 1};" * 10}">' for level in range(12)
)
DOCTYPES = [
    '<!DOCTYPE d SYSTEM "{url}/d.dtd">',
    '<!DOCTYPE d SYSTEM "{file}">',
    '<!DOCTYPE d [<!ENTITY e SYSTEM "{url}/e">]>',
    '<!DOCTYPE d [<!ENTITY e SYSTEM "{file}">]>',
    '<!DOCTYPE d [<!ENTITY % p SYSTEM "{url}/p"> %p;]>',
    f"<!DOCTYPE d [{LAUGHS}]>",
]


@pytest.mark.parametrize("doctype", DOCTYPES, ids=range(6))
def test_entities_are_not_expanded_and_nothing_is_fetched(write, server, doctype):
    url, asked = server
    doctype = doctype.format(url=url, file=write("own.dtd", '<!ENTITY e "secret">').resolve())
    write_release(Path("fn"), {"story": doctype + document(sentence("X")).replace(">X<", ">&e;<")})
    with pytest.raises(InputError, match=r"story\.xml.*[Ee]ntit"):
        load_framenet("fn").full_text  # noqa: B018

    instance = '<instance id="add.v.1"><context>&e; <head>add</head></context></instance>'
    (found,) = read_verb_data(write("add.xml", doctype + instance)).verbs["add"]
    assert (found.sentence.text, asked) == ("&e; add", [])


@pytest.mark.parametrize("doctype", DOCTYPES[:2])
def test_a_dtd_that_is_only_named_is_not_opened(write, server, doctype):
    url, asked = server
    doctype = doctype.format(url=url, file=write("own.dtd", "<!BROKEN").resolve())
    write_release(Path("fn"), {"story": doctype + document(sentence("A & B"))})
    assert (load_framenet("fn").full_text.sentences[0].text, asked) == ("A & B", [])
