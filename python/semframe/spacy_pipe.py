"""A spaCy pipeline component: `nlp.add_pipe("semframe")`. spaCy finds it by its entry point."""

from collections.abc import Iterable, Iterator
from itertools import tee

from spacy.language import Language
from spacy.tokens import Doc, Span

from semframe.annotation import Frame, Sentence
from semframe.formats import jsonl
from semframe.loading import load_model

_KEY = "semframe"


@Language.factory("semframe", assigns=["doc.spans"], default_config={"model": "small"})
class FramePipe:
    """Sets `doc._.frames`, and the span groups "frames" (of targets) and "elements"."""

    def __init__(self, nlp: Language, name: str, model: str) -> None:
        self.model = load_model(model)

    def __call__(self, doc: Doc) -> Doc:
        return _annotated(doc, self.model.parse(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0) -> Iterator[Doc]:
        """The model chooses its own batches."""
        docs, ahead = tee(docs)
        return map(_annotated, docs, self.model.parse_many(doc.text for doc in ahead))


def _annotated(doc: Doc, parsed: Sentence) -> Doc:
    def span(start: int, end: int, label: str) -> Span | None:
        return doc.char_span(start, end, label, alignment_mode="expand")

    frames = [(frame, frame.name or "") for frame in parsed.frames or ()]
    targets = [span(frame.target[0][0], frame.target[-1][1], name) for frame, name in frames]
    elements = [
        span(*element.span, f"{name}.{element.name}")
        for frame, name in frames
        for element in frame.elements or ()
    ]
    doc.spans["frames"], doc.spans["elements"] = (
        [own for own in group if own is not None] for group in (targets, elements)
    )
    # As JSON, which survives `Doc.to_bytes` and the way to other processes.
    doc.user_data[_KEY] = jsonl.to_line(parsed)
    return doc


def _frames_of(doc: Doc) -> tuple[Frame, ...] | None:
    lines = [(1, doc.user_data[_KEY])] if _KEY in doc.user_data else []
    return next((sentence.frames for sentence in jsonl.read("doc", lines)), None)


Doc.set_extension("frames", getter=_frames_of, force=True)
