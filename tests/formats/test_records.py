import io
import tarfile
import zipfile

import pytest

from semframe import InputError
from semframe.formats.records import RecordReader, open_records


def read(path):
    return [
        (own.id, own.text) for own in RecordReader().read(path, *open_records(path, None, None))
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id, text\na, "Zoë, ""hi"""\nb, Yes\n'),
        ("a.csv", 'id,text\na,   "Zoë, ""hi"""\nb,Yes\n'),
        ("a.csv", '"id" ,"text" \n"a" ,"Zoë, ""hi""" \n"b" ,"Yes" \n'),
        ("a.csv", 'text;id\n"Zoë, ""hi"""; a\n\ufefftext;id\nYes; b\n'),
        ("a.CSV", 'Made:,today\r\n,\r\nID ,Text ,\r\na,"Zoë, ""hi""",\r\n,,\r\nb,Yes,'),
        ("a.tsv", 'id\ttext\na\tZoë, "hi"\nb\tYes\n'.encode("utf-16")),
        ("a.jsonl", '{"ID": "a", "Text": "Zoë, \\"hi\\""}\n\ufeff{"id": "b", "sentence": "Yes"}'),
    ],
    ids=range(7),
)
def test_records_read_however_they_were_saved(write, name, content):
    assert read(write(name, content)) == [("a", 'Zoë, "hi"'), ("b", "Yes")]


@pytest.mark.parametrize("text", ['"Well, no," she said', "  Indented", 'A 5" nail'])
def test_a_typed_cell_comes_back_unchanged(write, text):
    assert read(write("a.csv", f"id,text\n1,{text}\n2,b\n")) == [("1", text), ("2", "b")]


def test_one_column_has_no_separator(write):
    texts = ["a, b; c", "d\te", '"Go," he said', "text"]
    assert [own for _, own in read(write("a.csv", "\n".join(["text", *texts])))] == texts


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"He said \\"hi\\""\n', "line 2: the quotes"),
        ("a.csv", 'id,text\n1,"He said "hi", and left"\n', "line 2: the quotes"),
        ("a.json", '{\n  "text": "a"\n}\n', "line 1: this is JSON over several lines"),
        ("a.json", '[{"text": "a"}]', "line 1: this is a JSON array"),
        ("a.txt", "a\nb\0\n", "line 2: this holds a NUL"),
        ("a.txt", "text".encode("utf-16-le"), "line 1: .*UTF-16, name its --encoding"),
    ],
    ids=range(6),
)
def test_what_is_unclear_is_named(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read(write(name, content))


def test_a_zipped_file_gains_no_line_and_a_tar_archive_is_named(write):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "a\n")
    assert read(write("a.zip", zipped.getvalue())) == [("1", "a")]
    with tarfile.open(packed := write("a.tar.gz", ""), "w:gz") as archive:
        archive.add(write("a.txt", "a\n"))
    with pytest.raises(InputError, match="tar archive"):
        read(packed)
