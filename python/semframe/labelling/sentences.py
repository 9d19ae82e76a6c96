"""Splitting a record's text into sentences."""

from bisect import bisect_right
from dataclasses import replace

import sentencex

from semframe.annotation import Frame, Sentence, Span

# sentencex slows down on long texts, and one unpaired quote can hide all ends after it.
_WINDOW = 4000


def sentence_starts(text: str, language: str) -> list[int]:
    """Where each sentence after the first begins."""
    starts, offset = [], 0
    while offset < len(text):
        window = text[offset : offset + _WINDOW]
        found = sentencex.get_sentence_boundaries(language, window)
        own = [offset + sentence["start_index"] for sentence in found if sentence["start_index"]]
        starts += own
        # The window's last sentence may be cut short, so the next window starts with it.
        offset = own[-1] if own and offset + _WINDOW < len(text) else offset + _WINDOW
    return starts


def split_record(record: Sentence, language: str) -> list[Sentence]:
    """An annotated record's sentences. They stay together where a frame reaches over an end."""
    frames = record.frames or ()
    extents = [frame.extent for frame in frames]
    cuts = [
        cut
        for cut in sentence_starts(record.text, language)
        if not any(start < cut < end for start, end in extents)
    ]
    if not cuts:
        return [record]
    edges, groups = [0, *cuts, len(record.text)], [list[Frame]() for _ in range(len(cuts) + 1)]
    for frame, (start, _) in zip(frames, extents, strict=True):
        number = bisect_right(cuts, start)
        groups[number].append(_shifted(frame, -edges[number]))
    return [
        replace(record, text=record.text[start:end], frames=tuple(group))
        for start, end, group in zip(edges, edges[1:], groups, strict=False)
    ]


def _shifted(frame: Frame, by: int) -> Frame:
    def moved(span: Span) -> Span:
        return span[0] + by, span[1] + by

    elements = frame.elements and tuple(
        replace(own, span=moved(own.span)) for own in frame.elements
    )
    return Frame(frame.name, tuple(map(moved, frame.target)), frame.lemma, elements)
