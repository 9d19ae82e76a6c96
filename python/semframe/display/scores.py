"""Tables for `score` and `show-frame`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semframe.display.terminal import console, print_table, printable

if TYPE_CHECKING:
    from semframe.formats.framenet.markup import Definition
    from semframe.prf import Score
    from semframe.scoring.patterns import PatternScores
    from semframe.scoring.sentences import SentenceScores

_HEADERS = ["", "Precision", "Recall", "F"]


def _row(name: str, score: Score | None) -> list[str]:
    return [name, *(f"{share:.3f}" for share in score or ())]


def print_pattern_scores(scores: PatternScores) -> None:
    rows = [
        [verb, own.instances, own.missing, f"{own.micro.f:.3f}", f"{own.bcubed.f:.3f}"]
        for verb, own in scores.verbs.items()
    ]
    print_table("For each verb", ["Verb", "Instances", "Missing", "Micro-F", "B-cubed F"], rows)
    rows = [[*_row("Micro", scores.mean("micro"))], [*_row("B-cubed", scores.mean("bcubed"))]]
    print_table("Means over verbs", _HEADERS, rows)
    if scores.extra:
        console().print(f"{scores.extra:,} prediction(s) had no gold instance, and were ignored.")


def print_sentence_scores(scores: SentenceScores, top: int) -> None:
    weighting = "unweighted" if scores.lexicon is None else "Core 1, others 0.5"
    rows = [
        _row("Targets", scores.targets.score),
        _row("Frames (recall is accuracy on gold targets)", scores.frames.score),
        _row(f"Elements of gold frames ({weighting})", scores.elements.score),
        _row("Elements, end to end", scores.end_to_end.score),
    ]
    print_table(f"Scores on {scores.sentences:,} annotated sentences", _HEADERS, rows)
    for title, confusions in (
        ("frames", scores.frame_confusions),
        ("elements", scores.element_confusions),
    ):
        if commonest := [[*pair, count] for pair, count in confusions.most_common(top)]:
            print_table(
                f"The commonest confusions of {title}", ["Gold", "Predicted", "Count"], commonest, 2
            )
    if scores.missing or scores.extra:
        console().print(
            f"{scores.missing:,} sentence(s) had no prediction, and {scores.extra:,} no gold."
        )


def print_definition(frame: Definition) -> None:
    output = console()
    output.print(printable(frame.name), style="bold")
    output.print(printable(frame.description), end="\n\n")
    elements = sorted(
        frame.elements.items(), key=lambda own: (not own[1][0].startswith("Core"), own[0])
    )
    print_table(
        "Elements", ["Name", "Type", "Description"], ([name, *own] for name, own in elements), 3
    )
    output.print("Lexical units", style="bold")
    output.print(printable(", ".join(sorted(frame.units, key=str.lower))) or "none")
