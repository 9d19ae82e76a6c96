"""Tóth's experiment: for each frame, train on half of its sentences, test on the rest, and swap."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from semframe.errors import InputError, unknown
from semframe.files import StrPath, as_paths
from semframe.formats.framenet import FrameNet, load_framenet
from semframe.frames import paper
from semframe.frames.examples import LONGEST, SHORTEST, AnnotatedText, Examples
from semframe.frames.results import Experiment, Result
from semframe.frames.scores import MEASURES, score_network
from semframe.frames.settings import Settings
from semframe.kernels import Elman, checks
from semframe.parallel import run_all, thread_count
from semframe.vectors import representations
from semframe.vectors.background import PRESPLIT, Background

if TYPE_CHECKING:
    from semframe.kernels.sparse import Table

FOLDS = 2
# The paper averages this many shuffles for its RND rows.
LEAST_SHUFFLES = 3


def run_frames(
    names: str | Sequence[str] = "ppmi",
    *,
    frames: Sequence[str] | None = None,
    settings: Settings | None = None,
    framenet: FrameNet | StrPath | None = None,
    offline: bool = False,
    corpus: StrPath | Iterable[StrPath] = (),
    counts: StrPath | None = None,
    vectors: StrPath | Iterable[StrPath] = (),
    encoding: str | None = None,
    threads: int | None = None,
) -> Experiment:
    """Runs the experiment for each named representation, on the same splits.

    Args:
        frames: By default the paper's twelve.
        framenet: With `offline`, as for `load_framenet`.
        corpus: Text to make vectors from. Without it they come from `counts`, or else from
            the files saved in `vectors/`, or else from FrameNet's own text.
        vectors: Vector files, each of which is run as a further row.
    """
    chosen = representations.resolve(names.split(",") if isinstance(names, str) else list(names))
    settings, threads = settings or Settings(), thread_count(threads)
    release = (
        framenet if isinstance(framenet, FrameNet) else load_framenet(framenet, offline=offline)
    )
    text = AnnotatedText(release.full_text.sentences, PRESPLIT)
    wanted = dict.fromkeys(paper.TABLE_2 if frames is None else frames)
    if not wanted:
        raise InputError("no frame was chosen")
    examples = [_examples(text, frame, release) for frame in wanted]
    background = Background(
        text.tokens,
        text.words,
        lambda: release.exemplar_texts,
        corpus=corpus,
        counts=counts,
        encoding=encoding,
        threads=threads,
    )
    tables = representations.Representations(background, settings.smoothing, settings.shift)
    # Bad input should show at once, not after the representations before it have trained.
    own = [tables.add_file(path) for path in as_paths(vectors)]
    for name in chosen:
        tables.table(name)
    results = [_run(name, tables, examples, settings, threads) for name in [*chosen, *own]]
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
    examples: Examples
    seed: int
    fold: int


def _run(
    name: str,
    tables: representations.Representations,
    examples: list[Examples],
    settings: Settings,
    threads: int,
) -> Result:
    shuffles = (
        math.ceil(LEAST_SHUFFLES / settings.seeds) if representations.is_shuffled(name) else 1
    )
    scores = []
    for number, shuffle in product(range(settings.seeds), range(shuffles)):
        seed = settings.seed + number
        table = tables.table(name, seed * LEAST_SHUFFLES + shuffle)
        trials = [_Trial(own, seed, fold) for own, fold in product(examples, range(FOLDS))]
        description = f"{name}, seed {number + 1} of {settings.seeds}"
        scores.append(
            run_all(partial(_train_and_test, table, settings), trials, description, threads)
        )
    shape = settings.seeds, shuffles, len(examples), FOLDS, len(MEASURES), 2
    return Result(name, [own.frame for own in examples], np.reshape(scores, shape).mean(axis=1))


def _train_and_test(table: Table, settings: Settings, trial: _Trial) -> NDArray[np.float64]:
    examples = trial.examples
    # Seeding by name keeps a frame's result the same whichever others are run.
    random = np.random.default_rng([trial.seed, zlib.crc32(examples.frame.encode())])
    halves = np.array_split(random.permutation(len(examples.sentences)), FOLDS)
    others = np.array_split(random.permutation(len(examples.counterexamples)), FOLDS)[trial.fold]
    test, train = halves[trial.fold], halves[1 - trial.fold]
    network = Elman(
        table.shape[1],
        examples.outputs,
        settings.hidden,
        start_range=settings.start_range,
        recurrent=settings.recurrent,
        seed=int(random.integers(checks.LARGEST, size=FOLDS)[trial.fold]),
    )
    network.fit(
        table,
        [examples.sentences[index] for index in train],
        [examples.targets[index] for index in train],
        steps=settings.steps,
        rate=settings.rate,
    )
    sentences = [examples.sentences[index] for index in test]
    sentences += [examples.counterexamples[index] for index in others]
    outputs = np.concatenate(network.predict(table, sentences))
    targets = np.concatenate([examples.targets[index] for index in test])
    return score_network(outputs[: len(targets)], targets, outputs[len(targets) :])
