"""Labelled text as CoNLL-U. The labels go in the MISC column, so that any reader of it copes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from urllib.parse import quote

from semframe.annotation import Sentence, Span, overlapping

# For each token's number, its labels.
_Labels = dict[int, list[str]]


def blocks(record: Sentence, name: str, spans: list[Span], starts: list[int]) -> Iterator[str]:
    """A block for each sentence of `record`, whose tokens are `spans` and are cut at `starts`."""
    frames, elements = _labels(record, spans)
    for number, (first, end) in enumerate(pairwise(starts), 1):
        lines = [f"# newpar id = {name}"] if number == 1 else []
        text = " ".join(record.text[spans[first][0] : spans[end - 1][1]].split())
        lines += [f"# sent_id = {name}-{number}", f"# text = {text}"]
        for token in range(first, end):
            start, stop = spans[token]
            misc = f"Element={','.join(elements[token])}|" if token in elements else ""
            if token in frames:
                misc += f"Frame={','.join(frames[token])}|"
            if token + 1 < len(spans) and spans[token + 1][0] == stop:
                misc += "SpaceAfter=No|"
            word = f"{token - first + 1}\t{record.text[start:stop]}"
            lines.append(f"{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}TokenRange={start}:{stop}")
        yield "\n".join(lines) + "\n\n"


def _labels(record: Sentence, spans: list[Span]) -> tuple[_Labels, _Labels]:
    """Those of frames and of elements. Each starts with its frame's number in the record."""
    frames: _Labels = defaultdict(list)
    elements: _Labels = defaultdict(list)
    for number, frame in enumerate(record.frames or (), 1):
        for span in frame.target:
            for token in overlapping(spans, span):
                frames[token].append(f"{number}:{_escaped(frame.name or '_')}")
        for element in frame.elements or ():
            name, side = _escaped(element.name), "B"
            for token in overlapping(spans, element.span):
                elements[token].append(f"{number}:{side}-{name}")
                side = "I"
    return frames, elements


@lru_cache(4096)
def _escaped(name: str) -> str:
    return "".join(quote(own) if own in "|=,%" or own.isspace() else own for own in name)
