"""Feng, Xu and Yu's tables and figure, and groups of concordance lines."""

from semframe.display.plots import drawing
from semframe.display.terminal import console, print_table, printable
from semframe.files import StrPath
from semframe.formats.verbs import Instance
from semframe.verbs import Experiment
from semframe.verbs.clustering import Group
from semframe.verbs.results import PAPER, Result
from semframe.verbs.splits import left_out_text

_SYSTEMS = {
    "fnn": "the paper's network",
    "best": "the same kernel, richer input",
    "svm": "linear SVM on the paper's input",
    "clustering": "no tags used for B-cubed",
    "seb": "all lines in one cluster",
    "mfs": "the most frequent pattern",
}
_WORDS = {"all": "The whole window", "gold": "Gold arguments", "parser": "A parser's arguments"}
_PAPER_TABLE_3 = {"all": 0.76, "gold": 0.82, "parser": 0.67}
_CONTEXT_CHARACTERS = 32


def print_experiment(experiment: Experiment, *, per_verb: bool) -> None:
    sizes = (
        f"{experiment.mean_size(name):.1f}" for name in ("training_lines", "test_lines", "patterns")
    )
    rows = [["This run", len(experiment.sizes), *sizes]]
    rows += [
        [f"Paper, {name}", row[0], *(f"{size:.1f}" for size in row[1:4])]
        for name, row in PAPER.items()
    ]
    print_table(
        "Table 1: the data, as means over verbs",
        ["", "Verbs", "Training", "Test", "Patterns"],
        rows,
    )

    rows = [
        [
            own.variant.system,
            _SYSTEMS[own.variant.system],
            _cell(own, "micro_f"),
            _cell(own, "bcubed_f"),
        ]
        for own in experiment.results
    ]
    rows += [["fnn", f"in the paper, on {name}", row[4], ""] for name, row in PAPER.items()]
    rows += [["seb", f"in the paper, on {name}", "", row[5]] for name, row in PAPER.items()]
    print_table(
        "Table 1: scores, as means over verbs", ["System", "", "Micro-F", "B-cubed F"], rows, 2
    )
    if per_verb:
        headers = ["Verb", "Test lines", *(own.variant.system for own in experiment.results)]
        rows = [
            [
                verb,
                own.test_lines,
                *(f"{result.mean('micro_f', verb):.3f}" for result in experiment.results),
            ]
            for verb, own in experiment.sizes.items()
        ]
        print_table("Micro-F for each verb", headers, rows)
    _print_studies(experiment.studies)

    output = console()
    if experiment.seeds > 1:
        output.print(f"± is the standard deviation over {experiment.seeds} seeds.")
    output.print(left_out_text(experiment.left_out))
    for source in experiment.vectors:
        output.print(f"Vectors: {source}.")


def _cell(result: Result, figure: str) -> str:
    spread = result.spread(figure)
    return f"{result.mean(figure):.3f}" + ("" if spread is None else f" ±{spread:.3f}")


def _curves(results: list[Result]) -> dict[str, tuple[str, list[Result]]]:
    """For each line of Figure 2, its label, its score and its points."""
    curves: dict[str, tuple[str, list[Result]]] = {}
    for result in results:
        system = result.variant.system
        label, figure = (
            ("seb, B-cubed F", "bcubed_f") if system == "seb" else (f"{system}, micro-F", "micro_f")
        )
        curves.setdefault(label, (figure, []))[1].append(result)
    return curves


def _print_studies(studies: dict[str, list[Result]]) -> None:
    rows: list[list[object]]
    if curves := _curves(studies.get("curve", [])):
        columns = [[_cell(point, figure) for point in points] for figure, points in curves.values()]
        sizes = [f"{point.mean('training_lines'):.0f}" for point in next(iter(curves.values()))[1]]
        print_table(
            "Figure 2: doubling the training data",
            ["Lines a verb", *curves],
            zip(sizes, *columns, strict=True),
            0,
        )
    if "lambda" in studies:
        rows = [
            [own.variant.settings.mix, _cell(own, "micro_f"), f"{own.mean('epochs'):.1f}"]
            for own in studies["lambda"]
        ]
        print_table("Section 4.2: the direct connection", ["λ", "Micro-F", "Epochs"], rows)
    if "arguments" in studies:
        rows = [
            [_WORDS[own.variant.words], _cell(own, "micro_f"), _PAPER_TABLE_3[own.variant.words]]
            for own in studies["arguments"]
        ]
        print_table(
            "Table 3: which words the network sees", ["", "Micro-F", "Paper, on MTTSEM"], rows
        )


def save_curve(experiment: Experiment, path: StrPath) -> None:
    with drawing(path, 6, 4) as figure:
        axes = figure.subplots()
        for label, (score, points) in _curves(experiment.studies["curve"]).items():
            sizes = [point.mean("training_lines") for point in points]
            spreads = [point.spread(score) or 0 for point in points]
            axes.errorbar(
                sizes,
                [point.mean(score) for point in points],
                spreads,
                fmt="o-",
                capsize=3,
                label=label,
            )
        axes.set_xscale("log", base=2)
        axes.set_xticks(sizes, [f"{size:.0f}" for size in sizes])
        axes.set(xlabel="Training lines for each verb", ylabel="Mean over verbs, ± SD over seeds")
        axes.grid(alpha=0.3)
        axes.legend(frameon=False)


def print_groups(verbs: dict[str, list[Group]], top: int) -> None:
    output = console()
    for verb, groups in verbs.items():
        for number, group in enumerate(groups, 1):
            output.print(
                f"{verb}, group {number} of {len(groups)}: {len(group):,} lines", style="bold"
            )
            for instance in group[:top]:
                output.print(_concordance_line(instance), soft_wrap=True)
            output.print()


def _concordance_line(instance: Instance) -> str:
    left, form, right = (printable(part).strip() for part in instance.parts)
    width = _CONTEXT_CHARACTERS
    return f"{left[-width:]:>{width}} [{form}] {right[:width]}"
