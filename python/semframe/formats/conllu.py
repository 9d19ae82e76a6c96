"""Labelled text as CoNLL-U. The labels go in the MISC column, so that any reader of it copes."""

from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import quote

from semframe.annotation import Sentence, Span, overlapping


def blocks(record: Sentence, name: str, spans: list[Span], starts: list[int]) -> Iterator[str]:
    """A block for each sentence of `record`, whose tokens are `spans` and are cut at `starts`."""
    labels = _labels(record, spans)
    for number, (first, end) in enumerate(pairwise(starts), 1):
        lines = [f"# newpar id = {name}"] if number == 1 else []
        text = " ".join(record.text[spans[first][0] : spans[end - 1][1]].split())
        lines += [f"# sent_id = {name}-{number}", f"# text = {text}"]
        for token in range(first, end):
            start, stop = spans[token]
            misc = [
                f"{key}={','.join(values)}" for key, values in sorted(labels.get(token, {}).items())
            ]
            if token + 1 < len(spans) and spans[token + 1][0] == stop:
                misc.append("SpaceAfter=No")
            misc.append(f"TokenRange={start}:{stop}")
            lines.append(
                "\t".join(
                    [str(token - first + 1), record.text[start:stop], *"_______", "|".join(misc)]
                )
            )
        yield "\n".join(lines) + "\n\n"


def _labels(record: Sentence, spans: list[Span]) -> dict[int, dict[str, list[str]]]:
    """Each label starts with its frame's number in the record."""
    labels: dict[int, dict[str, list[str]]] = {}

    def add(key: str, span: Span, first_label: str, later_label: str) -> None:
        tokens = overlapping(spans, span)
        for token in tokens:
            labels.setdefault(token, {}).setdefault(key, []).append(
                first_label if token == tokens[0] else later_label
            )

    for number, frame in enumerate(record.frames or (), 1):
        for span in frame.target:
            label = f"{number}:{_escaped(frame.name or '_')}"
            add("Frame", span, label, label)
        for element in frame.elements or ():
            add(
                "Element",
                element.span,
                *(f"{number}:{side}-{_escaped(element.name)}" for side in "BI"),
            )
    return labels


def _escaped(name: str) -> str:
    return "".join(quote(own) if own in "|=,%" or own.isspace() else own for own in name)
