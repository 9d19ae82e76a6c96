"""Tóth's tables, with our figures beside the published ones."""

from semframe.display.terminal import console, percent, print_table
from semframe.frames import Experiment, Result, paper

_LABELS = {
    "frame": "Frame",
    "elements": "Elements",
    "frame_and_elements": "Pooled",
    "open_frame": "Open frame",
    "open_elements": "Open elements",
}


def print_experiment(experiment: Experiment, *, per_frame: bool) -> None:
    _print_frames(experiment)
    _print_scores(experiment, "Table 3, FR: finding the words that evoke the frame", ["frame"], 0)
    _print_scores(
        experiment,
        "Table 3, FR+FE: the paper may mean elements alone, or pooled with FR",
        ["elements", "frame_and_elements"],
        1,
    )
    _print_scores(
        experiment,
        "Open text: with the sentences that lack the frame, which the paper leaves out",
        ["open_frame", "open_elements"],
    )
    if len(experiment.results) > 1:
        _print_differences(experiment.results, "frame")
        _print_differences(experiment.results, "elements")
    if per_frame:
        for result in experiment.results:
            rows = (
                [frame, *(percent(result.score(measure, frame).f) for measure in _LABELS)]
                for frame in result.frames
            )
            print_table(f"F for each frame: {result.representation}", ["", *_LABELS.values()], rows)

    output, seeds = console(), experiment.settings.seeds
    spread = (
        f"{seeds} seeds; ± is the standard deviation of F over them" if seeds > 1 else "one seed"
    )
    output.print(f"Precision, recall and F in per cent, by token, from two folds and {spread}.")
    for source in experiment.vectors:
        output.print(f"Vectors: {source}.")


def _print_frames(experiment: Experiment) -> None:
    rows = []
    for examples in experiment.examples:
        cells = list(map(str, examples.figures))
        if published := paper.TABLE_2.get(examples.frame):
            cells = [f"{ours} ({theirs})" for ours, theirs in zip(cells, published, strict=True)]
        rows.append([examples.frame, *cells, len(examples.sentences)])
    headers = ["Frame", "Rank", "Instances", "FE types", "Sentences used"]
    title = "Table 2: the frames in FrameNet's full text (and in the paper, if it has them)"
    print_table(title, headers, rows)


def _print_scores(
    experiment: Experiment, title: str, measures: list[str], paper_column: int | None = None
) -> None:
    headers = ["", *(f"{_LABELS[measure]} P R F" for measure in measures)]
    rows = [
        [result.representation, *(_cell(result, measure) for measure in measures)]
        for result in experiment.results
    ]
    published = [experiment.published(result.representation) for result in experiment.results]
    if paper_column is not None and any(published):
        headers.append("Paper P R F")
        for row, scores in zip(rows, published, strict=True):
            row.append(
                " ".join(f"{100 * part:.0f}" for part in scores[paper_column]) if scores else ""
            )
    print_table(title, headers, rows)


def _print_differences(results: list[Result], measure: str) -> None:
    rows = []
    for number, result in enumerate(results):
        differences = (result.estimate(measure, minus=other) for other in results[:number])
        cells = [
            f"{100 * own.value:+.1f}{'*' if own.is_beyond_noise else ' '}" for own in differences
        ]
        rows.append([f"{number + 1} {result.representation}", *cells])
    title = (
        f"{_LABELS[measure]} F, row minus column; * is beyond the noise of seeds and splits (95%)"
    )
    print_table(title, ["", *map(str, range(1, len(results)))], rows)


def _cell(result: Result, measure: str) -> str:
    spread = result.spread(measure)
    scores = " ".join(percent(share).rjust(4) for share in result.score(measure))
    return scores if spread is None else f"{scores} ±{percent(spread)}"
