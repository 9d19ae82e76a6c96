import numpy as np

from semframe.display.plots import drawing
from semframe.files import StrPath
from semframe.frames import Experiment

_PANELS = {
    "Frames (FR)": {"frame": "semframe"},
    "Frame elements (FR+FE)": {
        "elements": "elements alone",
        "frame_and_elements": "pooled with FR",
    },
}


def save_figure(experiment: Experiment, path: StrPath) -> None:
    """Each representation's F with its 95% interval, beside the paper's."""
    names = [result.representation for result in experiment.results]
    places = np.arange(len(names))
    published = [experiment.published(name) for name in names]
    with drawing(path, 10, 1.8 + 0.4 * len(names)) as figure:
        panels = figure.subplots(1, 2, sharey=True)
        for column, (axes, (title, measures)) in enumerate(
            zip(panels, _PANELS.items(), strict=True)
        ):
            for number, (measure, label) in enumerate(measures.items()):
                values, margins = (
                    100 * np.array([own.estimate(measure) for own in experiment.results]).T
                )
                offset = 0.3 * (number - (len(measures) - 1) / 2)
                axes.errorbar(
                    values, places + offset, xerr=margins, fmt="os"[number], capsize=3, label=label
                )
            if any(published):
                paper = [100 * row[column].f if row else np.nan for row in published]
                axes.plot(paper, places, "kx", label="Tóth (2018)")
            axes.set(xlabel="F, %, with its 95% interval", ylim=(len(names) - 0.5, -0.5))
            axes.set_yticks(places, names)
            axes.grid(axis="x", alpha=0.3)
            axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=3, frameon=False)
            axes.set_title(title, pad=28)
