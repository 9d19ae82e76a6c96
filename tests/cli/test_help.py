"""Every command explains itself, and an option means the same wherever it stands."""

import re
import shlex
from collections import defaultdict
from pathlib import Path

import pytest
import typer.main

from semframe.cli.commands import app

ROOT = Path(__file__).parents[2]
PROGRAM = typer.main.get_command(app)
# These are worded for each command, and take the same kind of value everywhere.
WORDED_APART = {
    *("--batch-size", "--corpus", "--dim", "--epochs", "--frames", "--hidden"),
    *("--limit", "--rate", "--top", "--vectors"),
}
# These name each command's own kind of file, format or model.
OF_ITS_OWN_KIND = {"--output", "--input-format", "--model"}


def commands(command=PROGRAM, name="semframe"):
    found = {name: command}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def flags_of(parameter):
    return [own for own in (*parameter.opts, *parameter.secondary_opts) if own.startswith("-")]


def examples_in(text):
    text = text.replace("\\\n", "")
    lines = re.findall(r"^(?:\$ |.*\| )? *(semframe [a-z-]+ .*)$", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


def check_example(words):
    command = commands().get(" ".join(words[:3])) or commands()[" ".join(words[:2])]
    known = {flag for parameter in command.params for flag in flags_of(parameter)}
    assert {word for word in words if re.match(r"--?[a-z]", word)} <= known, words


@pytest.mark.parametrize(("name", "command"), commands().items(), ids=list(commands()))
def test_each_command_has_an_example_and_explains_each_option(name, command):
    assert name in command.help.partition("Example:")[2]
    for words in examples_in(command.help):
        check_example(words)
    for parameter in command.params:
        assert (parameter.help or "").partition("[default")[0].strip(), parameter.name


def test_an_option_is_the_same_in_every_command():
    helps, metavars = defaultdict(set), defaultdict(set)
    for command in commands().values():
        for parameter in command.params:
            for flag in filter(lambda own: own.startswith("--"), parameter.opts):
                helps[flag].add(parameter.help)
                metavars[flag].add(parameter.metavar)
                assert ("-o" in parameter.opts) == (flag == "--output")
    assert {flag for flag in helps if len(helps[flag]) > 1} == WORDED_APART | OF_ITS_OWN_KIND
    assert {flag for flag in metavars if len(metavars[flag]) > 1} == OF_ITS_OWN_KIND


def test_the_list_of_commands_cuts_no_summary_short(cli):
    assert "..." not in cli("--help").out.partition("Commands:")[2]


def test_the_commands_in_the_docs_have_the_options_that_they_are_given():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    blocks = (
        block
        for page in pages
        for block in re.findall(r"(?ms)^```(?:sh|console)\n(.*?)^```", page.read_text("utf-8"))
    )
    examples = [words for block in blocks for words in examples_in(block)]
    assert len(examples) > 40
    for words in examples:
        check_example(words)
