"""Concordances: PDEV's two forms, and tables with named columns."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterable

from semframe.annotation import Frame, Sentence
from semframe.errors import InputError
from semframe.files import StrPath, name_of
from semframe.formats.spreadsheet import original
from semframe.formats.table import TITLE_ROWS, Row, column_name, read_rows
from semframe.formats.text import Line, format_suffix, line_error, raise_error
from semframe.formats.verbs.english import forms_of, lemmas_of
from semframe.formats.verbs.instance import concordance_line, verb_name, verb_of_file

PREPARED = {"pattern": 0, "left": 1, "form": 2, "right": 3}
EXPORTED = {"left": 0, "form": 1, "pattern": 2, "right": 3}
UNTAGGED = {"left": 0, "form": 1, "right": 2}

_COLUMNS = {
    "left": ("left", "left context", "leftcontext", "context left", "before", "pre"),
    "right": ("right", "right context", "rightcontext", "context right", "after", "post"),
    "form": ("kwic", "node", "keyword", "hit", "match", "form", "word", "target"),
    "verb": ("verb",),
    "lemma": ("lemma", "headword"),
    "pattern": ("pattern", "tag", "label", "sense", "frame", "class"),
    "text": ("text", "sentence", "context", "line"),
    "id": ("id",),
}
_ROLES = {name: role for role, names in _COLUMNS.items() for name in names}
_PDEV_TAG = re.compile(r"(\d+)(\.\w+)*|[xuXU]")
_MARKUP = re.compile(r"</?[ps]>")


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
    columns, width, rows = _layout(path, rows)
    is_exported, least = columns == EXPORTED, max(columns.values()) + 1
    no_patterns = ("x", "u", "X", "U") if is_exported else ("x", "u")
    found = []
    for number, fields in rows:
        if len(fields) < least or "".join(fields[width:]).strip():
            on_error(
                line_error(
                    path,
                    number,
                    f"expected {width} fields ({', '.join(columns)}), not {len(fields)}",
                )
            )
            continue
        cells = {role: original(fields[column]).strip() for role, column in columns.items()}
        if cells.get("pattern") in no_patterns:
            tag = cells.pop("pattern").lower()
            if left_out is not None:
                left_out[f"tagged {tag}"] += 1
                continue
        if any(map(str.isalpha, cells["form"])):
            found.append((number, _cleaned(cells) if is_exported else cells))
        else:
            on_error(line_error(path, number, f"the verb's column holds {cells['form']!r}"))

    verb = (
        None
        if "lemma" in columns
        else _only_verb(path, Counter(cells["form"] for _, cells in found))
    )
    sentences = []
    for number, cells in found:
        try:
            sentences.append(_sentence(cells, verb or cells["lemma"]))
        except InputError as error:
            on_error(line_error(path, number, str(error)))
    return sentences


def is_one(path: StrPath, head: list[Line]) -> bool:
    """Whether these first lines mark a verb, as against being text or a table of texts."""
    rows = list(read_rows(path, head, lambda error: None))
    roles = [
        {_ROLES.get(column_name(field)) for field in fields} for _, fields in rows[:TITLE_ROWS]
    ]
    if any(len(own - {None}) > 1 and own & {"form", "verb"} for own in roles):
        return True
    is_table = format_suffix(path) == ".csv" or any("\t" in line for _, line in head)
    if not (is_table and rows and _width(rows) in (3, 4)) or any("text" in own for own in roles):
        return False
    column = _layout(path, rows)[0]["form"]
    forms = [fields[column].split() for _, fields in rows if len(fields) > column]
    return 2 * sum(len(form) == 1 and form[0].isalpha() for form in forms) > len(rows)


def _layout(path: StrPath, rows: list[Row]) -> tuple[dict[str, int], int, list[Row]]:
    """Each role's column, the number of columns, and the rows below the header."""
    for index, (number, fields) in enumerate(rows[:TITLE_ROWS]):
        roles = [_ROLES.get(column_name(field)) for field in fields]
        columns = {role: roles.index(role) for role in roles if role}
        if "verb" in columns:
            columns.setdefault("lemma" if "form" in columns else "form", columns.pop("verb"))
        if "form" in columns and ({"left", "right"} <= set(columns) or "text" in columns):
            if "left" in columns and "right" in columns:
                columns.pop("text", None)
            return columns, len(fields), rows[index + 1 :]
        # A line of text may hold one of these words, but "verb" is no verb.
        if "verb" in roles or "kwic" in map(column_name, fields) or len(columns) > 2:
            if len(rows) == index + 1 or _width(rows[index + 1 :]) not in (3, 4):
                raise line_error(
                    path, number, "name the columns left, verb and right, or text and verb"
                )
            rows = rows[index + 1 :]
            break
    if _width(rows) == 3:
        return UNTAGGED, 3, rows
    thirds = [fields[2].strip() for _, fields in rows if len(fields) > 2]
    tags = sum(not third or bool(_PDEV_TAG.fullmatch(third)) for third in thirds)
    return EXPORTED if 2 * tags > len(thirds) else PREPARED, 4, rows


def _width(rows: list[Row]) -> int:
    return Counter(len(fields) for _, fields in rows).most_common(1)[0][0]


def _cleaned(cells: dict[str, str]) -> dict[str, str]:
    """PDEV's concordances are HTML, and tag 1.a is a variant of pattern 1."""
    cleaned = {role: _MARKUP.sub(" ", html.unescape(cell)) for role, cell in cells.items()}
    if tag := _PDEV_TAG.fullmatch(cleaned.get("pattern", "")):
        cleaned["pattern"] = tag[1]
    return cleaned


def _sentence(cells: dict[str, str], lemma: str) -> Sentence:
    form, id, name = cells["form"], cells.get("id") or None, cells.get("pattern") or None
    if not lemma:
        raise InputError("the lemma is missing")
    if "text" not in cells:
        return concordance_line(cells["left"], form, cells["right"], id, name=name, lemma=lemma)
    places = list(re.finditer(rf"(?<!\w){re.escape(form)}(?!\w)", cells["text"], re.IGNORECASE))
    if len(places) != 1:
        raise InputError(
            f"{form!r} stands {len(places)} times in the text; use left and right columns"
        )
    return Sentence(cells["text"], (Frame(name, (places[0].span(),), lemma),), id, partial=True)


def _only_verb(path: StrPath, written: Counter[str]) -> str:
    """A file without lemmas holds one verb, and is usually named after it."""
    forms, verb = Counter[str](), verb_of_file(path)
    for form, count in written.items():
        forms[verb_name(form)] += count
    is_named = not forms or not forms.keys().isdisjoint(forms_of(verb))
    return verb if is_named else _verb_of_forms(path, forms)


def _verb_of_forms(path: StrPath, forms: Counter[str]) -> str:
    """The English verb with most of these forms. Forms that start alike may be of any language."""
    common = [form for form, _ in forms.most_common(20)]

    def merit(lemma: str) -> tuple[int, bool, int]:
        return sum(forms[form] for form in forms_of(lemma)), lemma in forms, -len(lemma)

    verb = max(sorted({lemma for form in common for lemma in lemmas_of(form)}), key=merit)
    others = [form for form in common if form not in forms_of(verb) and form[:4] != verb[:4]]
    if sum(forms[form] for form in others) > forms.total() / 10:
        raise InputError(
            f"{name_of(path)} seems to hold several verbs, such as {verb!r} and {others[0]!r}; "
            "add a lemma column, or if these are one verb, name the file after it"
        )
    return verb
