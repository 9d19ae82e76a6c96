from pathlib import Path

import pytest

from semframe import InputError, load_framenet
from semframe.formats.verbs import VerbData, read_verb_data, save
from semframe.formats.verbs.english import forms_of

LINES = [
    ("1", "Zoë, a nurse;", "answered", 'the "call" at once'),
    ("2", "he must", "answer", "for it"),
    ("1", "", "Answering", ""),
]


def table(separator, order=(0, 1, 2, 3), quote=False):
    def cell(text):
        return '"' + text.replace('"', '""') + '"' if quote else text

    return "".join(separator.join(cell(line[index]) for index in order) + "\n" for line in LINES)


def found(data, verb="answer"):
    return [(own.frame.name, *map(str.strip, own.parts)) for own in data.verbs[verb]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("answer", table("\t")),
        ("answer.txt", ("\n" + table("\t").replace("\n", "\t\r\n")).encode("utf-16")),
        ("answer.tsv", table("\t", quote=True)),
        (
            "answer",
            table("\t", (1, 2, 0, 3))
            .replace("\t1\t", "\t1.a\t")
            .replace('"', "&quot;")
            .replace("he must", "<p>he must"),
        ),
        ("answer.csv", "Left;Verb;Tag;Right\n;;;\n" + table(";", (1, 2, 0, 3), True)),
        (
            "export.csv",
            "My lines,,,\n\nRight context,KWIC,Left_context,Pattern\n"
            + table(",", (3, 2, 1, 0), True),
        ),
        ("answer.csv", "sep=;\nMuster;Links;Verb;Rechts\n" + table(";", quote=True)),
        ("answer.csv", table(",", quote=True).replace("he must", "he\nmust").encode("utf-8-sig")),
        ("answer.tsv", "My lines\n\nMuster\tLinks\tTreffer\tRechts\n" + table("\t")),
        (
            "answer.tsv",
            "Tag\tPattern no.\tLeft\tNode\tRight\n"
            + table("\t", (2, 0, 1, 2, 3)).replace("\t1\t", "\t1.0\t"),
        ),
    ],
    ids=range(10),
)
def test_a_concordance_reads_however_it_was_saved(write, name, content):
    assert found(read_verb_data(write(name, content))) == LINES


def test_unpaired_quotes_in_a_tab_separated_file_are_text(write):
    lines = [
        ("1", '"Well', "answer", "it"),
        ("2", "do not", "answer", 'him"'),
        ("1", "I", "answer", '"no'),
    ]
    assert found(read_verb_data(write("answer", "\n".join(map("\t".join, lines))))) == lines


def test_lines_without_a_pattern_are_counted_or_untagged(write):
    data = read_verb_data(write("answer", "a\tanswer\tx\tb\nc\tanswer\tu\td\ne\tanswer\t\tf\n"))
    assert data.left_out == {"tagged x": 1, "tagged u": 1}
    assert (
        found(data)
        == found(read_verb_data(write("answer", "e\tanswer\tf")))
        == [(None, "e", "answer", "f")]
    )


def test_a_table_may_have_whole_sentences_and_several_verbs(write):
    content = "id,sentence,verb,sense,lemma\n7,She went home,went,a,go\n8,We ate it,ate,b,eat\n"
    data = read_verb_data(write("all.csv", content))
    assert found(data, "go") == [("a", "She", "went", "home")]
    assert data.verbs["eat"][0].id == "8"
    with pytest.raises(InputError, match="several verbs"):
        read_verb_data(write("all.csv", content.replace("lemma", "note")))


def test_a_lemma_finds_its_form_and_forms_find_their_lemma(write):
    data = read_verb_data(write("a.csv", "Sentence,Lemma,Pattern\nWe ate it,eat,1\n"))
    assert found(data, "eat") == [("1", "We", "ate", "it")]
    lines = (
        f'{{"text": "{form}", "frames": [{{"target": "{form}"}}]}}\n'
        for form in ("sows", "sowed", "ate")
    )
    assert {
        verb: len(own)
        for verb, own in read_verb_data(write("a.jsonl", "".join(lines))).verbs.items()
    } == {"sow": 2, "ate": 1}


def test_task_15_s_three_folders_are_joined(write):
    write(
        "set/input/answer.txt", "1\tZoë\n2\tanswered\tv\n3\tit\n\n4\tAnswer\tv\n".encode("latin-1")
    )
    write(
        "set/task1/answer.parse",
        "1\tZoë\tsubj\tHuman\n2\tanswered\tv\t\n3\tit\t\t\n\n4\tAnswer\tv\n".encode("latin-1"),
    )
    write("set/task2/answer.clust", "2\t3\n4\tx\n")
    write("set/README", "Not data")
    data = read_verb_data("set")
    assert found(data) == [("3", "Zoë", "answered", "it"), (None, "", "Answer", "")]
    assert [(own.name, own.text) for own in data.verbs["answer"][0].frame.elements] == [
        ("subj", "Zoë")
    ]
    assert data.left_out == {"cluster not an integer": 1}
    assert found(read_verb_data("set/input"))[0] == (None, "Zoë", "answered", "it")


SENSEVAL = """<instance id="add.v.bnc.1" docsrc="BNC">
<answer instance="add.v.bnc.1" senseid="42"/><answer senseid='U'/>
<context>
Then  <head>add</head> &frac12 a cup & stir , and <head>add</head> salt
</context></instance>
<instance id="add.v.bnc.2"><context>It <head>adds</head> up</context></instance>
"""


def test_senseval_needs_no_root_and_takes_its_answers_from_a_key(write):
    data = read_verb_data(
        [write("a.pos", SENSEVAL), write("answers", "add.v add.v.bnc.2 7/0.1 9/0.9\n")]
    )
    assert found(data, "add") == [
        ("42", "Then", "add", "½ a cup & stir , and add salt"),
        ("9", "It", "adds", "up"),
    ]
    assert [own.answers for own in data.verbs["add"]] == [["42", "U"], ["9", "7"]]


def test_senseval_may_have_comments_and_bare_attributes(write):
    content = f"<!-- {SENSEVAL} -->" + SENSEVAL.replace('"42"', "42").replace(
        "up", "&#" + "1" * 5000
    )
    assert [own.answers for own in read_verb_data(write("a", content)).verbs["add"]] == [
        ["42", "U"],
        [],
    ]


def test_clusters_may_come_from_pandas(write):
    data = read_verb_data(write("add.clust", f"1\t2.0\n2\tNaN\n3\t{'9' * 5000}\n"))
    assert (data.answers, data.left_out.total()) == ({"add": {"1": ["2"]}}, 2)


CONLLU = """# sent_id = s1
1	Her	her	PRON	_	_	2	nmod:poss	_	_	_	ARG0	_
2	answer	answer	NOUN	_	_	3	nsubj:pass	_	_	answer.01	V	ARG1
3-4	sankit	_	_	_	_	_	_	_	_
3	sank	sink	VERB	_	_	0	root	_	_	sink.01	_	V
4	fast	fast	ADV	_	_	3	advmod	_	_	_	_	ARGM-MNR
"""


def test_conllu_gives_verbs_with_their_own_arguments_and_dependents(write):
    data = read_verb_data(write("trees", CONLLU))
    assert list(data.verbs) == ["sink"]
    assert found(data, "sink") == [("sink.01", "Her answer", "sank", "fast")]
    frame = data.verbs["sink"][0].frame
    assert [own.text for own in frame.elements] == ["answer", "fast"]
    assert [own.text for own in frame.dependents] == ["answer"]


@pytest.mark.parametrize("name", ["saved.csv", "saved.jsonl"])
def test_saved_instances_read_back_and_stay_text_in_a_spreadsheet(write, name):
    data = read_verb_data(write("answer", table("\t") + "3\t=SUM(A1)\tanswer\t-2\n"))
    save.write(Path(name), data.verbs["answer"])
    assert found(read_verb_data(name)) == found(data)
    assert ",=SUM" not in Path(name).read_text()


def test_framenet_gives_its_verbs(release):
    assert sorted(VerbData.of_framenet(load_framenet(release)).verbs) == ["buy", "reach"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("answer", table("\t") + "1\tonly\tthree\n", "line 4: expected 4 fields"),
        ("answer", table("\t") + "1\ta\tanswer\tb\tc\n", "line 4: expected 4 fields"),
        ("answer", table("\t") + "1\ta\t\tb\n", "line 4: the verb's column"),
        ("answer", table("\t").encode("latin-1"), "line 1: .*--encoding"),
        ("answer.csv", table(",", quote=True) + '1,"open,answer,b\n', "line 4: the quotes"),
        ("answer.csv", "verb,note\nanswer,x\n", "line 1: name the columns"),
        ("answer.clust", "1\t2\n1\t3\n", "line 2: instance 1 already"),
        ("answer.key", "add.v only-an-id\n", "line 1: expected a lemma"),
        ("answer.parse", "1\tanswer\tv\n2\n", "line 2: expected a token"),
        ("answer.pos", SENSEVAL.replace("<head>adds</head>", ""), "line 6: an instance needs"),
        ("answer.conllu", CONLLU + "5\tshort\n", "line 7: expected at least 10"),
        ("answer.jsonl", '{"text": "a"}\n{"text": 1}', 'line 2: "text" must be a string'),
        ("answer.conllu", CONLLU * 2, "line 8: a new sentence needs an empty line"),
        ("answer.conllu", CONLLU.replace("3-4", "04-Mar"), "line 4: expected a word's number"),
        ("answer", "\n", "is empty"),
    ],
    ids=range(15),
)
def test_a_malformed_line_is_named(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_verb_data(write(name, content))


@pytest.mark.parametrize(
    ("verb", "forms"),
    [
        ("stop", "stops stopped stopping"),
        ("try", "tries tried"),
        ("lie", "lying lay"),
        ("undergo", "undergoes underwent"),
    ],
)
def test_english_verbs_inflect(verb, forms):
    assert set(forms.split()) <= forms_of(verb)
    assert "hoped" not in forms_of("hop")
