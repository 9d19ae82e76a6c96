"""Concordances: PDEV's two forms, and tables with named columns."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable

from semframe.annotation import Frame, Sentence
from semframe.errors import InputError
from semframe.files import StrPath, name_of
from semframe.formats.spreadsheet import original
from semframe.formats.table import TITLE_ROWS, read_rows
from semframe.formats.text import Line, format_suffix, line_error, raise_error
from semframe.formats.verbs.columns import (
    EXPORTED,
    PDEV_TAG,
    commonest_width,
    find_layout,
    marks_the_verb,
    named_columns,
)
from semframe.formats.verbs.english import forms_of, lemmatise
from semframe.formats.verbs.instance import concordance_line, verb_name, verb_of_file

_MARKUP = re.compile(r"</?[ps]>")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")


def read(
    path: StrPath,
    lines: Iterable[Line],
    left_out: Counter[str] | None,
    on_error: Callable[[InputError], None] = raise_error,
) -> list[Sentence]:
    """Lines tagged x or u are counted in `left_out`, or without it, kept as untagged."""
    rows = list(read_rows(path, lines, on_error))
    if not rows:
        return []
    layout, found = find_layout(path, rows), []
    columns, width = layout.columns, layout.width
    # Editors trim the tab before an empty last field.
    least = 1 + max(column for role, column in columns.items() if role != "pattern")
    for number, fields in layout.rows:
        if len(fields) < least or "".join(fields[width:]).strip():
            cause = f"expected {width} fields ({', '.join(columns)}), not {len(fields)}"
            on_error(line_error(path, number, cause))
            continue
        cells = {
            role: original(fields[at]).strip() for role, at in columns.items() if at < len(fields)
        }
        cells = _cleaned(cells, is_exported=columns == EXPORTED)
        cells.setdefault("form", cells.get("lemma", ""))
        if cells.get("pattern") in ("x", "u", "X", "U"):
            tag = cells.pop("pattern").lower()
            if left_out is not None:
                left_out[f"tagged {tag}"] += 1
                continue
        if any(map(str.isalpha, cells["form"])):
            found.append((number, cells))
        else:
            on_error(line_error(path, number, f"the verb's column holds {cells['form']!r}"))

    forms = Counter(cells["form"] for _, cells in found)
    verb, sentences = None if "lemma" in columns else _only_verb(path, forms), []
    for number, cells in found:
        try:
            sentences.append(_sentence(cells, verb or cells["lemma"]))
        except InputError as error:
            on_error(line_error(path, number, str(error)))
    return sentences


def is_one(path: StrPath, head: list[Line]) -> bool:
    """Whether these first lines mark a verb, as against being text or a table of texts."""
    rows = list(read_rows(path, head, lambda error: None))
    for _, fields in rows[:TITLE_ROWS]:
        columns = named_columns(fields)
        if "text" in columns:
            return any(field.strip().lower() in ("verb", "kwic") for field in fields)
        if marks_the_verb(columns):
            return True
    is_table = format_suffix(path) == ".csv" or any("\t" in line for _, line in head)
    if not (is_table and rows and commonest_width(rows) in (3, 4)):
        return False
    column = find_layout(path, rows).columns["form"]
    forms = [fields[column].split() for _, fields in rows if len(fields) > column]
    return 2 * sum(len(form) == 1 and form[0].isalpha() for form in forms) > len(rows)


def _cleaned(cells: dict[str, str], is_exported: bool) -> dict[str, str]:
    """PDEV's own concordances are HTML, and their tag 1.a is a variant of pattern 1."""
    for role in cells.keys() & {"left", "form", "right"}:
        cell = html.unescape(cells[role]) if is_exported else cells[role]
        cells[role] = _MARKUP.sub(" ", cell) if "<" in cell else cell
    pattern = cells.get("pattern", "")
    # A column of numbers with gaps comes back from pandas as 1.0, 2.0.
    number = _WHOLE_NUMBER.fullmatch(pattern) or (is_exported and PDEV_TAG.fullmatch(pattern))
    return {**cells, "pattern": number[1]} if number and number[1] else cells


def _sentence(cells: dict[str, str], lemma: str) -> Sentence:
    form, id, name = cells["form"], cells.get("id") or None, cells.get("pattern") or None
    if not lemma:
        raise InputError("the lemma is missing")
    if "text" not in cells:
        return concordance_line(cells["left"], form, cells["right"], id, name=name, lemma=lemma)

    def places(words: Iterable[str]) -> list[re.Match[str]]:
        choices = "|".join(map(re.escape, words))
        return list(re.finditer(rf"(?<!\w)({choices})(?!\w)", cells["text"], re.IGNORECASE))

    found = places([form]) or places(forms_of(verb_name(form)))
    if len(found) != 1:
        raise InputError(
            f"{form!r} stands {len(found)} times in the text; use left and right columns"
        )
    return Sentence(cells["text"], (Frame(name, (found[0].span(),), lemma),), id, partial=True)


def _only_verb(path: StrPath, written: Counter[str]) -> str:
    """A file without lemmas holds one verb, and is usually named after it."""
    forms, verb = Counter[str](), verb_of_file(path)
    for form, count in written.items():
        forms[verb_name(form).partition(" ")[0]] += count
    is_named = not forms or not forms.keys().isdisjoint(forms_of(verb))
    if not is_named:
        verb = lemmatise(forms)[forms.most_common(1)[0][0]]
    # Forms that start alike may be one verb's in any language.
    own = forms_of(verb)
    others = [form for form, _ in forms.most_common() if form not in own and form[:4] != verb[:4]]
    if sum(forms[form] for form in others) > forms.total() / (3 if is_named else 10):
        raise InputError(
            f"{name_of(path)} seems to hold several verbs, such as {verb!r} and {others[0]!r}; "
            "add a lemma column"
        )
    return verb
