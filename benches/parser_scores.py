"""The built-in parsers' scores on FrameNet's test documents, through `parse` and `score`."""

import json
import re
from dataclasses import replace
from itertools import accumulate

from benches.harness import Bench
from semframe import Sentence
from semframe.defaults import BUILT_IN
from semframe.formats import jsonl

_LOOSE = re.compile(r" (?=[,.;:!?)%]|n't\b|'(?:s|re|ve|ll|d|m)\b|'')|(?:(?<=[($])|(?<=``)) ")
_HYPHEN = re.compile(r"(?<=\w) (?=- \w)|(?<=\w -) (?=\w)")


def run(bench: Bench) -> None:
    lines = bench.semframe("export-framenet", "--split", "test", runs=1).output.splitlines()
    test = [jsonl.from_record(json.loads(line)) for line in lines]
    print("\n| Model | Targets | Frames, position | Frames, lemma | Elements | End to end |")
    print("|---|--:|--:|--:|--:|--:|")
    for model in BUILT_IN:
        for name, gold in ((model, test), (f"{model}, spacing restored", map(_spaced, test))):
            scores = " | ".join(f"{100 * own:.2f}" for own in _scores(bench, model, list(gold)))
            print(f"| {name} | {scores} |", flush=True)


def _scores(bench: Bench, model: str, gold: list[Sentence]) -> list[float]:
    def scored(records: list[Sentence], *options: str) -> dict:
        (bench.scratch / "gold.jsonl").write_text("".join(map(jsonl.to_line, records)), "utf-8")
        bench.semframe("parse", "gold.jsonl", "--model", model, *options, "-o", "x.jsonl", runs=1)
        return json.loads(bench.semframe("score", "gold.jsonl", "x.jsonl", "--json", runs=1).output)

    bare = [
        replace(own, frames=tuple(replace(frame, lemma=None) for frame in own.frames))
        for own in gold
    ]
    from_text = scored(gold)
    return [
        from_text["targets"]["f"],
        scored(bare, "--given", "targets")["frame_accuracy"],
        scored(gold, "--given", "targets")["frame_accuracy"],
        scored(gold, "--given", "frames")["elements"]["f"],
        from_text["end_to_end"]["f"],
    ]


def _spaced(sentence: Sentence) -> Sentence:
    """As people write it: "didn't", "Mary's car.", "small-scale"."""
    gone = {own.start() for form in (_LOOSE, _HYPHEN) for own in form.finditer(sentence.text)}
    places = list(accumulate((own not in gone for own in range(len(sentence.text))), initial=0))
    text = "".join(own for place, own in enumerate(sentence.text) if place not in gone)

    def moved(span: tuple[int, int]) -> tuple[int, int]:
        return places[span[0]], places[span[1]]

    frames = []
    for frame in sentence.frames:
        elements = frame.elements and tuple(
            replace(own, span=moved(own.span), text=text[slice(*moved(own.span))])
            for own in frame.elements
        )
        frames.append(replace(frame, target=tuple(map(moved, frame.target)), elements=elements))
    return replace(sentence, text=text, frames=tuple(frames))
