"""Concordances: PDEV's two forms, and tables with named columns."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple
from unicodedata import normalize

from semframe.annotation import Frame, Sentence
from semframe.errors import InputError
from semframe.files import StrPath, name_of
from semframe.formats.spelling import cell_label, unescaped
from semframe.formats.spreadsheet import original
from semframe.formats.table import TITLE_ROWS, other_cells, read_rows, without_total
from semframe.formats.text import Line, format_suffix, line_error, raise_error
from semframe.formats.verbs import headerless
from semframe.formats.verbs.columns import (
    Choice,
    Layout,
    find_layout,
    marks_the_verb,
    named_columns,
)
from semframe.formats.verbs.english import forms_of, lemmatise
from semframe.formats.verbs.headerless import EXPORTED, PDEV_TAG
from semframe.formats.verbs.instance import concordance_line, verb_name, verb_of_file

logger = logging.getLogger(__name__)

_LONGEST_FORM = 1000
_MARKUP = re.compile(r"</?[ps]>")


class _Cells(NamedTuple):
    number: int
    left: str
    form: str
    right: str
    text: str
    pattern: str
    lemma: str
    id: str
    meta: dict[str, str] | None


def read(
    path: StrPath,
    lines: Iterable[Line],
    left_out: Counter[str] | None,
    on_error: Callable[[InputError], None] = raise_error,
    columns: Choice | None = None,
) -> list[Sentence]:
    """Lines tagged x or u are counted in `left_out`, or without it, kept as untagged."""
    rows = without_total(list(read_rows(path, lines, on_error)))
    if not rows:
        return []
    layout, found = find_layout(path, rows, columns), []
    for cells in _cells(path, layout, on_error):
        if cells.pattern in ("x", "u", "X", "U"):
            if left_out is not None:
                left_out[f"tagged {cells.pattern.lower()}"] += 1
                continue
            cells = cells._replace(pattern="")
        if len(cells.form) <= _LONGEST_FORM and any(map(str.isalpha, cells.form)):
            found.append(cells)
        else:
            cause = f"the verb's column holds {cells.form[:60]!r}"
            on_error(line_error(path, cells.number, cause))

    forms = Counter(cells.form for cells in found)
    verb = None if "lemma" in layout.columns else _only_verb(path, forms)
    answers, sentences = _answers(path, Counter(cells.pattern for cells in found)), []
    build = _marked_sentence if "text" in layout.columns else _joined_sentence
    for cells in found:
        try:
            if not (lemma := verb or cells.lemma):
                raise InputError("the lemma is missing")
            sentence = build(cells, lemma, answers[cells.pattern])
            sentences.append(replace(sentence, meta=cells.meta) if cells.meta else sentence)
        except InputError as error:
            on_error(line_error(path, cells.number, str(error)))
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
    if not (is_table and rows):
        return False
    rows = headerless.without_titles(rows)
    order = headerless.order_of(rows[headerless.starts_with_header(rows) :])
    return order is not None and headerless.has_words(rows, order["form"])


def _cells(
    path: StrPath, layout: Layout, on_error: Callable[[InputError], None]
) -> Iterator[_Cells]:
    """PDEV's own concordances are HTML, and their tag 1.a is a variant of pattern 1."""
    columns, width, is_exported = layout.columns, len(layout.header), layout.columns == EXPORTED
    meta = other_cells(layout.header, columns.values())
    verb = columns.get("form", columns.get("lemma", 0))
    # Each row gets empty cells at its end, and the last stands for the columns that are absent.
    pick = itemgetter(*((columns | {"form": verb}).get(role, -1) for role in _Cells._fields[1:-1]))
    padding, least = [""] * width, 1 + max(at for role, at in columns.items() if role != "pattern")
    forms = {fields[verb] for _, fields in layout.rows if len(fields) >= least}
    for number, fields in layout.rows:
        # Editors trim the tab before an empty last field.
        is_short = len(fields) < least and not (len(fields) == verb + 1 and fields[verb] in forms)
        if is_short or (len(fields) > width and "".join(fields[width:]).strip()):
            cause = f"expected {width} fields ({', '.join(columns)}), not {len(fields)}"
            on_error(line_error(path, number, cause))
            continue
        *parts, text, pattern, lemma, id = [
            (original(cell) if "'" in cell else cell).strip() for cell in pick(fields + padding)
        ]
        pattern = cell_label(pattern)
        if is_exported:
            parts, tag = list(map(unescaped, parts)), PDEV_TAG.fullmatch(pattern)
            pattern = (tag and tag[1]) or pattern
        left, form, right = [_MARKUP.sub(" ", part) if "<" in part else part for part in parts]
        yield _Cells(number, left, form, right, text, pattern, lemma, id, meta(fields))


def _answers(path: StrPath, patterns: Counter[str]) -> dict[str, list[str]]:
    """Spreadsheets capitalise what is typed, so a name takes its commonest case in the file."""
    commonest, answers = dict[str, str](), {"": list[str]()}
    for name, _ in patterns.most_common():
        is_word = sum(map(str.isalpha, name)) > 1
        usual = commonest.setdefault(name.casefold(), name) if is_word else name
        if usual != name:
            logger.warning(f"{name_of(path)}: the pattern {name!r} is read as {usual!r}.")
        answers.setdefault(name, [usual])
    return answers


def _joined_sentence(cells: _Cells, lemma: str, answers: list[str]) -> Sentence:
    return concordance_line((cells.left, cells.form, cells.right), cells.id or None, lemma, answers)


def _marked_sentence(cells: _Cells, lemma: str, answers: list[str]) -> Sentence:
    def places(words: Iterable[str]) -> list[re.Match[str]]:
        spellings = sorted({normalize(form, word) for word in words for form in ("NFC", "NFD")})
        choices = "|".join(map(re.escape, spellings))
        return list(re.finditer(rf"(?<!\w)({choices})(?!\w)", cells.text, re.IGNORECASE))

    found = places([cells.form]) or places(forms_of(verb_name(cells.form)))
    if len(found) != 1:
        raise InputError(
            f"{cells.form!r} stands {len(found)} times in the text; use left and right columns"
        )
    frame = Frame(answers[0] if answers else None, (found[0].span(),), lemma)
    return Sentence(cells.text, (frame,), cells.id or None, partial=True)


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
