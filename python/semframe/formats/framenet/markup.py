"""From one of FrameNet's XML files to sentences or a frame's definition."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from semframe.annotation import Element, Frame, Sentence, Span
from semframe.errors import InputError

Node = etree._Element

_NAMESPACE = "{http://framenet.icsi.berkeley.edu}"
# Valence tables and the layers of syntax are most of a file. Other spellings of them are parsed.
_UNREAD = re.compile(
    rb'<(?:layer rank="\d" name="(?!FE"|Target")\w+"(?:/>|>(?:[^<]*+<label )*+[^<]*+</layer>)'
    rb"|valences>(?:[^<]*+<(?!/?valences>))*+[^<]*+</valences>)"
)


class Definition(NamedTuple):
    """A frame as the lexicon describes it.

    Attributes:
        elements: For each element's name, its type (such as "Core") and its description.
        units: For each lexical unit, such as "buy.v", its id.
    """

    name: str
    description: str
    elements: dict[str, Sequence[str]]
    units: dict[str, str]


def root_of(content: bytes, name: str) -> Node:
    """Parses without opening anything else. `name` is the file's, for errors."""
    # Not `collect_ids=False`, with which libxml2 opens an external DTD after all.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_blank_text=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name} is not well-formed XML: {error.msg}") from error
    # An entity would cut a text short at its place, and libxml2 expands those in attributes.
    dtd: Any = root.getroottree().docinfo.internalDTD
    if dtd is not None and [*dtd.entities(), *root.iter(etree.Entity)]:
        raise InputError(f"{name} has XML entities of its own, which are never expanded")
    return root


def _children(node: Node, tag: str) -> Iterator[Node]:
    return node.iterchildren(_NAMESPACE + tag)


def definition(content: bytes, name: str) -> Definition:
    root = root_of(content, name)
    elements: dict[str, Sequence[str]] = {
        node.get("name", ""): [node.get("coreType", ""), _description(node)]
        for node in _children(root, "FE")
    }
    units = {node.get("name", ""): node.get("ID", "") for node in _children(root, "lexUnit")}
    return Definition(root.get("name", ""), _description(root), elements, units)


def _description(node: Node) -> str:
    """A definition is escaped markup of its own. This is its prose, up to the examples."""
    prose = (node.findtext(_NAMESPACE + "definition") or "").partition("<ex>")[0]
    return " ".join(re.sub(r"<[^<>]*>", "", prose).split())


def texts(content: bytes, name: str) -> list[str]:
    """The sentences' texts alone. Labels are 97% of a file, so they are cut before parsing."""
    elements = b"".join(re.findall(rb"<text>[^<]*</text>", content))
    return [node.text or "" for node in root_of(b"<texts>%b</texts>" % elements, name)]


def sentences(content: bytes, name: str) -> tuple[list[Sentence], Counter[str]]:
    """The sentences of a full-text document or of a lexical unit's file.

    The counter has, by reason, the labels that a `Sentence` has no place for.
    """
    try:
        root = root_of(_UNREAD.sub(b"", content), name)
    except InputError:
        root = root_of(content, name)  # For the fault's true line number.
    document, skipped = Path(name).stem, Counter[str]()
    is_unit = root.tag == _NAMESPACE + "lexUnit"
    found = []
    for node in root.iter(_NAMESPACE + "sentence"):
        text = node.findtext(_NAMESPACE + "text") or ""
        frames = []
        for labels in _children(node, "annotationSet"):
            evoked = root.get("frame") if is_unit else labels.get("frameName")
            lemma = root.get("name") if is_unit else labels.get("luName")
            if evoked and (frame := _frame(labels, evoked, lemma, text, skipped)):
                frames.append(frame)
        # FrameNet never says that a sentence has no frame: one without any was not annotated.
        own = tuple(frames) or None
        found.append(Sentence(text, own, node.get("ID"), None if is_unit else document, is_unit))
    return found, skipped


def _frame(
    labels: Node, name: str, lemma: str | None, text: str, skipped: Counter[str]
) -> Frame | None:
    target: list[Span] = []
    elements = []
    for layer in _children(labels, "layer"):
        kind = layer.get("name")
        if kind not in ("Target", "FE"):
            continue
        is_first_rank = layer.get("rank", "1") == "1"
        for label in _children(layer, "label"):
            span = _span(label, text) if is_first_rank else "lower-rank labels"
            if isinstance(span, str):
                skipped[span] += 1
            elif kind == "Target":
                target.append(span)
            else:
                elements.append(Element(label.get("name", ""), span, text[span[0] : span[1]]))
    if not target:
        # The set that holds a sentence's parts of speech has no target either.
        if labels.get("frameName") or elements:
            skipped["frames without a target"] += 1
        return None
    is_annotated = elements or labels.get("status") != "UNANN"
    return Frame(name, tuple(sorted(set(target))), lemma, tuple(elements) if is_annotated else None)


def _span(label: Node, text: str) -> Span | str:
    """The label's place, or why it has none. FrameNet's `end` is inclusive."""
    start, end = label.get("start"), label.get("end")
    if start is None or end is None:
        return "null instantiations"
    try:
        first, last = int(start), int(end)
    except ValueError:
        first = last = -1
    return (
        (first, last + 1)
        if 0 <= first <= last < len(text)
        else "labels with offsets outside the text"
    )
