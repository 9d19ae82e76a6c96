"""Concordances as people, concordancers and spreadsheets save them."""

from pathlib import Path

import pytest

from semframe import InputError
from semframe.formats.verbs import read_verb_data, save

LINES = [
    ("1", "Then we", "answered", "the door"),
    ("2", "He must", "answer", "for it"),
    ("1", "You never", "answer", "my letters"),
    ("3", "She", "answers", "to Rex"),
]
UNTAGGED = [(None, *line[1:]) for line in LINES]


def table(row, separator="\t"):
    """In `row`, {0} to {3} are a line's cells and {n} is its number."""
    rows = (row.format(*line, n=number) for number, line in enumerate(LINES, 1))
    return "".join(own.replace("|", separator) + "\n" for own in rows)


def found(path, **options):
    (instances,) = read_verb_data(path, **options).verbs.values()
    return [(own.frame.name, *map(str.strip, own.parts)) for own in instances]


PLAIN, HEADER = table("{0}|{1}|{2}|{3}"), "pattern\tleft\tverb\tright\n"


@pytest.mark.parametrize(
    "content",
    [
        "My lines\t\t\t\n\t\t\t\n" + PLAIN,
        "Corpus:\tBNC\t\t\nVerb\tto answer\n" + PLAIN,
        "Verb:\tanswer\n" + HEADER + PLAIN,
        "muster\tlinks\ttreffer\trechts\n" + PLAIN,
        PLAIN + "Total\t\t4\t\n",
        HEADER + PLAIN + "7\tSum:\n",
        HEADER + PLAIN.replace("\n2", f"\n\ufeff{HEADER}2"),
        PLAIN.replace("\n2", "\n\ufeff2").replace("3", "３"),
        table('{0}, "{1}", {2}, "{3}"'),
        table("{0}.00E+00|{1}|{2}|{3}"),
        table("{1}|{2}|{0},0|{3}", ";"),
        table("{1}|{2}|{3}|{0}"),
        table("{0}|{1}|{2}|{3}||", ","),
    ],
    ids=range(13),
)
def test_each_form_gives_the_same_instances(write, content):
    assert found(write("answer.csv", content)) == LINES


@pytest.mark.parametrize(
    ("row", "ids"),
    [
        ("{n}|{1}|{2}|{3}", ["1", "2", "3", "4"]),
        ("A0F {n}|{1}|{2}|{3}", ["A0F 1", "A0F 2", "A0F 3", "A0F 4"]),
        ("{1}|{2}|{3}|{n}", ["1", "2", "3", "4"]),
        ("story{0}.TXT|{1}|{2}|{3}", [None] * 4),
        ("doc#{0}|{1}|{2}|{3}", [None] * 4),
    ],
)
def test_row_numbers_and_file_names_are_not_patterns(write, caplog, row, ids):
    assert found(write("answer", table(row))) == UNTAGGED
    assert [own.id for own in read_verb_data("answer").verbs["answer"]] == ids
    assert "so the lines are untagged" in caplog.text


def test_an_empty_last_column_holds_no_context(write):
    assert found(write("answer.csv", table("{1}|{2}|{3}|", ","))) == UNTAGGED


def test_the_tab_before_an_empty_context_may_be_trimmed(write):
    assert found(write("answer", PLAIN + "2\tI\tanswer\n"))[-1] == ("2", "I", "answer", "")


@pytest.mark.parametrize("missing", ["NA", "NaN", "#N/A", "#DIV/0!", "n/a"])
def test_a_missing_value_is_no_pattern(write, missing):
    assert found(write("answer", PLAIN.replace("3", missing)))[-1] == UNTAGGED[-1]


def test_one_name_typed_in_several_ways_is_one_pattern(write, caplog):
    names = ["se résigner", "Se re\u0301signer", "se\xa0résigner ", "a", "A", "inf", "1.10", "1.1"]
    lines = "".join(f"{name}\tI\tanswer\tit\n" for name in names)
    assert [own[0] for own in found(write("answer", HEADER + lines))] == names[:1] * 3 + names[3:]
    assert "'Se résigner' is read as 'se résigner'" in caplog.text


def test_a_verb_is_found_in_its_sentence_however_its_accent_is_stored(write):
    path = write("a.csv", "text,verb\nWe saute\u0301 it,sauté\n")
    assert found(path) == [(None, "We", "saute\u0301", "it")]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        (table("{n}|{1}|{2}|{3}|a.txt|{0}"), {"left": 2, "verb": 3, "right": "4", "pattern": 6}),
        (
            "Satz;Wort;Muster\n" + table("{1} {2} {3};{2};{0}"),
            {"text": "satz", "verb": "Wort", "pattern": 3},
        ),
        ("Title\ntag,left,kwic,right,mine\n" + table("VB,{1},{2},{3},{0}"), {"pattern": "mine"}),
        ("tag,left,kwic,right,mine\n" + table("VB,{1},{2},{3},{0}"), {"pattern": 5}),
    ],
    ids=range(4),
)
def test_columns_can_be_named(write, content, columns):
    assert found(write("answer.csv", content), columns=columns) == LINES


@pytest.mark.parametrize(
    ("content", "columns", "message"),
    [
        (table("{n}|{1}|{2}|{3}|a.txt"), None, "line 1: name the columns.*--columns"),
        (table("{0}|{2}|{1} {2} {3}"), None, "line 1: name the columns"),
        (table("{1} {2} {3}|{2}|{0}"), None, "line 1: name the columns"),
        (table("{1}|{2}|{3}|a note"), None, "line 1: name the columns"),
        ("".join(f"K{n % 30}\tI\tanswer\tit\n" for n in range(40)), None, "too many values"),
        (HEADER + PLAIN, {"pattern": "sense"}, "from among: pattern, left, verb, right"),
        (PLAIN, {"left": 2, "verb": 3, "right": 5}, "--columns needs"),
        (PLAIN, {"patern": 1}, "the nearest are pattern"),
    ],
    ids=range(8),
)
def test_unclear_columns_are_refused(write, content, columns, message):
    with pytest.raises(InputError, match=message):
        read_verb_data(write("answer", content), columns=columns)


def test_lines_with_the_same_id_are_not_lost_in_a_clust_file(write):
    data = read_verb_data(write("answer", "text id\t" + HEADER + table("A0F|{0}|{1}|{2}|{3}")))
    with pytest.raises(InputError, match="several lines have the id A0F"):
        save.write(Path("out"), data.verbs["answer"])


def test_a_column_of_file_names_is_kept(write):
    data = read_verb_data(write("answer", table("story{n}.txt|{1}|{2}|{3}")))
    assert data.verbs["answer"][3].sentence.meta == {"column 1": "story4.txt"}


def test_a_first_line_in_capitals_is_no_header_and_a_guessed_header_is_named(write, caplog):
    lines = table("{1}|{2}|{3}")
    first, rest = lines.split("\n", 1)
    assert len(found(write("answer", f"{first.upper()}\n{rest}"))) == 4
    assert found(write("answer", "Links\tTreffer\tRechts\n" + lines)) == UNTAGGED
    assert caplog.messages == ["answer: line 1 is taken for a header."]
