"""Tóth's experiment: for each frame, train on half of its sentences, test on the rest, and swap."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semframe import cluster
from semframe.errors import InputError, chosen, unknown
from semframe.files import StrPath, as_paths
from semframe.formats.framenet import FrameNet
from semframe.frames import paper
from semframe.frames.examples import AnnotatedText, Examples
from semframe.frames.recognizer import Recipe, joined, network_inputs, train_recognizer
from semframe.frames.results import Experiment, Result
from semframe.frames.scores import MEASURES, score_network
from semframe.frames.settings import Settings
from semframe.kernels import Elman, checks
from semframe.vectors import representations
from semframe.vectors.sources import Sources
from semframe.vectors.texts import PRESPLIT
from semframe.vectors.word_vectors import Vectors

OPEN_TEXT = " (open)"
FOLDS = 2
SHORTEST, LONGEST = 2, 40
# The paper averages this many shuffles for its RND rows.
LEAST_SHUFFLES = 3


def run_frames(
    names: str | Sequence[str] = "ppmi",
    *,
    frames: Sequence[str] | None = None,
    settings: Settings | None = None,
    sources: Sources | None = None,
    counts: StrPath | None = None,
    vectors: StrPath | Iterable[StrPath] = (),
    scheduler: str | None = None,
) -> Experiment:
    """Runs the experiment for each named representation, on the same splits.

    Args:
        frames: By default the paper's twelve.
        sources: FrameNet, and a corpus to make vectors from. Without a corpus they come from
            `counts`, or else from the files saved in `vectors/`, or else from FrameNet's own text.
        vectors: Vector files, each of which is run as a further row.
        scheduler: The address of a Dask scheduler, over whose workers the networks are spread.
    """
    rows = chosen("representation", names, representations.NAMES, representations.PAPER_NAMES)
    settings, sources = settings or Settings(), sources or Sources()
    if sources.vectors is not None:
        raise InputError("run_frames takes vector files as `vectors`, and not in `sources`")
    release = sources.release
    text = AnnotatedText(release.full_text.sentences, PRESPLIT, range(SHORTEST, LONGEST + 1))
    wanted = dict.fromkeys(paper.TABLE_2 if frames is None else frames)
    if not wanted:
        raise InputError("no frame was chosen")
    examples = [_examples(text, frame, release) for frame in wanted]
    background = sources.background(text.tokens, "FrameNet's text", counts)
    tables = representations.Representations(background, settings.smoothing, settings.shift)
    conditions = [replace(settings, open_text=False), *([settings] if settings.open_text else [])]
    with cluster.runner(scheduler, sources.threads) as run_all:
        # Bad input should show at once, not after the representations before it have trained.
        own = [tables.add_file(path) for path in as_paths(vectors)]
        for name in rows:
            tables.table(name)
        if not rows and not own:
            raise InputError("no representation was chosen")
        results = [
            _run(name, tables, examples, each, run_all)
            for each in conditions
            for name in [*rows, *own]
        ]
    return Experiment(release, settings, examples, background.used, results)


def _examples(text: AnnotatedText, frame: str, release: FrameNet) -> Examples:
    if frame not in text.instances and frame not in release.frame_names:
        raise unknown("frame", frame, [*text.instances, *release.frame_names])
    examples = text.examples(frame)
    if len(examples.sentences) < FOLDS:
        raise InputError(
            f"{frame} has {len(examples.sentences)} distinct sentence(s) of {SHORTEST} to "
            f"{LONGEST} tokens in FrameNet's full text; training and testing need {FOLDS}"
        )
    return examples


@dataclass(frozen=True)
class _Trial:
    seed: int
    frame: int
    fold: int


def _run(
    name: str,
    tables: representations.Representations,
    examples: list[Examples],
    settings: Settings,
    run_all: cluster.Runner,
) -> Result:
    seeds = range(settings.seed, settings.seed + settings.seeds)
    # Each round has one table. Only a shuffled one differs from seed to seed.
    shuffles, rounds = 1, [(0, list(seeds))]
    if representations.is_shuffled(name):
        shuffles = math.ceil(LEAST_SHUFFLES / settings.seeds)
        rounds = [
            (seed * LEAST_SHUFFLES + own, [seed]) for seed in seeds for own in range(shuffles)
        ]
    scores = []
    for number, (shuffle, own_seeds) in enumerate(rounds, 1):
        table = tables.table(name, shuffle)
        if settings.open_text:
            vectors = Vectors(tables.background.words, table)
            table = network_inputs(vectors.as_dense(), vectors.words)
        trials = list(starmap(_Trial, product(own_seeds, range(len(examples)), range(FOLDS))))
        description = f"{name}, shuffle {number} of {len(rounds)}" if len(rounds) > 1 else name
        scores += run_all(partial(_train_and_test, table, examples, settings), trials, description)
    shape = settings.seeds, shuffles, len(examples), FOLDS, len(MEASURES), 2
    return Result(
        name + OPEN_TEXT * settings.open_text,
        [own.frame for own in examples],
        np.reshape(scores, shape).mean(axis=1),
    )


def _train_and_test(
    table: Any, frames: list[Examples], settings: Settings, trial: _Trial
) -> NDArray[np.float64]:
    examples = frames[trial.frame]
    # Seeding by name keeps a frame's result the same whichever others are run.
    random = np.random.default_rng([trial.seed, zlib.crc32(examples.frame.encode())])
    training, test = examples.folds(FOLDS, random)[trial.fold]
    seed = int(random.integers(checks.LARGEST, size=FOLDS)[trial.fold])
    words, starts = joined([*test.sentences, *test.counterexamples])
    if settings.open_text:
        recognizer = train_recognizer(table, training, Recipe(), seed)
        outputs = recognizer.decide(recognizer.outputs(table, examples.rows, words, starts), starts)
    else:
        network = Elman(
            table.shape[1],
            examples.outputs,
            settings.hidden,
            start_range=settings.start_range,
            recurrent=settings.recurrent,
            seed=seed,
        )
        network.fit(
            table, training.sentences, training.targets, steps=settings.steps, rate=settings.rate
        )
        outputs = network.predict_joined(table, words, starts)
    targets = np.concatenate(test.targets)
    return score_network(outputs[: len(targets)], targets, outputs[len(targets) :])
