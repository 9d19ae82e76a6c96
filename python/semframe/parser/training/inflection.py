"""The forms that an English lexical unit may take. Some are misspelt, and match no text."""

import re

from semframe.formats.verbs import english

_PLURALS = {
    "man": "men", "child": "children", "person": "people", "foot": "feet", "tooth": "teeth",
    "mouse": "mice", "fe": "ves", "f": "ves", "is": "es", "um": "a", "on": "a", "us": "i",
    "a": "ae", "ex": "ices", "ix": "ices",
}  # fmt: skip
_DEGREES = {
    "good": ("better", "best"),
    "bad": ("worse", "worst"),
    "far": ("farther", "farthest", "further", "furthest"),
}


def forms_of(words: list[str], part_of_speech: str) -> set[str]:
    first, last = words[0], words[-1]
    forms = [words]
    if part_of_speech == "v":
        forms += ([own, *words[1:]] for own in english.forms_of(first))
    if part_of_speech == "v" and len(words) > 1 and last not in ("in", "on", "up", "to", "out"):
        # As in "there be" and "goose step".
        forms += ([*words[:-1], own] for own in english.forms_of(last))
    elif part_of_speech == "n":
        forms += ([*words[:-1], own] for own in _plurals(last))
        forms += ([own, *words[1:]] for own in _plurals(first) if "of" in words)
    elif part_of_speech == "a" and len(words) == 1:
        forms += ([own] for own in _degrees(first))
    return {" ".join(form) for form in forms}


def _plurals(noun: str) -> set[str]:
    plurals = {noun + "s"}
    if noun.endswith(("s", "x", "z", "ch", "sh", "o")):
        plurals.add(noun + "es")
    if re.search("[^aeiou]y$", noun):
        plurals.add(noun[:-1] + "ies")
    for ending, plural in _PLURALS.items():
        if noun.endswith(ending) and len(noun) + len(plural) > 5 and noun[-3:] != "ion":
            plurals.add(noun.removesuffix(ending) + plural)
    return plurals


def _degrees(adjective: str) -> set[str]:
    if adjective in _DEGREES or len(re.findall("[aeiouy]+", adjective.removesuffix("e"))) > 2:
        return set(_DEGREES.get(adjective, ()))
    stems = (form[:-2] for form in english.forms_of(adjective) if form.endswith("ed"))
    return {stem + ending for stem in stems for ending in ("er", "est")}
