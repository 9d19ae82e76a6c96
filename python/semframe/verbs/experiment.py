"""Feng, Xu and Yu's experiment: a model for each verb, and the mean of the verbs' scores."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from operator import attrgetter

import numpy as np

from semframe import cluster, progress
from semframe.errors import InputError, chosen
from semframe.files import StrPath
from semframe.formats.verbs import VerbData
from semframe.kernels import checks
from semframe.kernels.checks import Floats
from semframe.scoring.patterns import clustering, micro_f
from semframe.vectors.sources import Sources
from semframe.vectors.word_vectors import Vectors
from semframe.verbs import arguments, systems
from semframe.verbs.contexts import Contexts, tokens_of
from semframe.verbs.encoding import VerbEncoder, encoder_for
from semframe.verbs.results import Experiment, Result, Run, Sizes, Variant
from semframe.verbs.settings import Settings
from semframe.verbs.splits import Verb, choose_verbs
from semframe.verbs.systems import SYSTEMS, WITHOUT_VECTORS

logger = logging.getLogger(__name__)

STUDIES = ("curve", "lambda", "arguments")
_DOUBLINGS = 5
_ONLY = {"all": None, "gold": attrgetter("elements"), "parser": attrgetter("dependents")}


def run_verbs(
    data: VerbData | None = None,
    test: VerbData | None = None,
    *,
    sources: Sources | None = None,
    systems: str | Sequence[str] = SYSTEMS,
    studies: str | Sequence[str] = (),
    filter: str | None = None,
    settings: Settings | None = None,
    encoder_of: StrPath | None = "small",
    language: str = "en",
    seeds: int = 3,
    seed: int = 0,
    scheduler: str | None = None,
) -> Experiment:
    """Runs the paper's Table 1, and any of its further studies.

    Args:
        data: From `read_verb_data`. By default FrameNet's verbs, with frames for patterns.
        test: Without it, each pattern's lines are split 70 to 30, anew for each seed.
        studies: "curve" (Figure 2), "lambda" (section 4.2), "arguments" (Table 3) or "all".
        filter: "pdev1", "pdev2" or "none". By default the first for FrameNet and CoNLL-U.
        encoder_of: The parser whose encoder gives `best` further input, if it is for `language`.
        scheduler: The address of a Dask scheduler, over whose workers the verbs are spread.
    """
    sources, settings = sources or Sources(), settings or Settings()
    first = checks.whole("seed", seed, 0)
    numbers = range(first, first + checks.whole("seeds", seeds, most=1000))
    main = [Variant(system, settings) for system in chosen("system", systems, SYSTEMS)]
    wanted = chosen("study", studies, STUDIES)
    if not main:
        raise InputError("no system was chosen")
    if data is None:
        logger.info("No data was named, so these are FrameNet's verbs that have several frames.")
        data = VerbData.of_framenet(sources.release)
    left_out = data.left_out + (test.left_out if test else Counter())
    verbs = choose_verbs(
        data, test, filter or ("pdev1" if data.is_corpus and not test else "none"), left_out
    )

    if test and not any(_shares_a_pattern(verb) for verb in verbs):
        logger.warning("No test pattern occurs in training, so only B-cubed means anything.")

    plans = {study: _plan(study, main) for study in wanted}
    if "arguments" in plans:
        verbs, plans["arguments"] = _with_arguments(verbs, plans["arguments"])
    variants = list(
        dict.fromkeys([*main, *(variant for plan in plans.values() for variant in plan)])
    )
    vectors, used = None, list[str]()
    everything = [instance for verb in verbs for instance in verb.instances]
    has_best = any(variant.system == "best" for variant in variants)
    encoder = encoder_for(everything, encoder_of if has_best else None, language, sources.offline)
    with cluster.runner(scheduler, sources.threads) as run_all:
        if any(variant.system not in WITHOUT_VECTORS for variant in variants):
            vectors, used = sources.dense(map(tokens_of, everything))
        runs = run_all(partial(_run_verb, variants, vectors, encoder, numbers), verbs, "Verbs")

    def results(plan: list[Variant]) -> list[Result]:
        return [
            Result(own, {verb.name: found[own] for verb, found in zip(verbs, runs, strict=True)})
            for own in plan
        ]

    sizes, test_ids = {}, {}
    for verb in verbs:
        training, tested = verb.split(first)
        patterns = len({instance.answers[0] for instance in verb.instances})
        sizes[verb.name] = Sizes(len(training), len(tested), patterns)
        test_ids[verb.name] = [
            verb.instances[row].id or str(number) for number, row in enumerate(tested, 1)
        ]
    found = {study: results(plan) for study, plan in plans.items()}
    return Experiment(results(main), found, sizes, test_ids, +left_out, used, seeds)


def _shares_a_pattern(verb: Verb) -> bool:
    trained = {own.answers[0] for own in verb.instances[: verb.first_test]}
    return any(trained.intersection(own.answers) for own in verb.instances[verb.first_test :])


def _plan(study: str, main: list[Variant]) -> list[Variant]:
    paper = Variant("fnn", main[0].settings)
    if study == "lambda":
        return [Variant("fnn", replace(paper.settings, mix=mix)) for mix in (0.0, 0.5, 1.0)]
    if study == "curve":
        learners = [
            paper,
            *(own for own in main if own.system == "best"),
            replace(paper, system="seb"),
        ]
        return [
            replace(own, share=0.5**halvings)
            for own in learners
            for halvings in range(_DOUBLINGS, -1, -1)
        ]
    return [replace(paper, words=words) for words in _ONLY]


def _with_arguments(verbs: list[Verb], plan: list[Variant]) -> tuple[list[Verb], list[Variant]]:
    """Parses the lines if need be, and drops the rows of Table 3 that the data cannot fill."""
    frames = [instance.frame for verb in verbs for instance in verb.instances]
    has_gold = 2 * sum(frame.elements is not None for frame in frames) > len(frames)
    if not has_gold:
        logger.warning("The data has no gold arguments, so Table 3 lacks that row.")
        plan = [variant for variant in plan if variant.words != "gold"]
    if all(frame.dependents is not None for frame in frames):
        return verbs, plan
    try:
        parser = arguments.load_parser()
    except InputError as error:
        logger.warning(f"Table 3 lacks the parser's row: {error}.")
        return verbs, [variant for variant in plan if variant.words != "parser"]
    parsed = iter(
        arguments.with_dependents([own for verb in verbs for own in verb.instances], parser)
    )
    return [replace(verb, instances=[next(parsed) for _ in verb.instances]) for verb in verbs], plan


def _run_verb(
    variants: list[Variant],
    vectors: Vectors | None,
    encoder: VerbEncoder | None,
    seeds: range,
    verb: Verb,
) -> dict[Variant, list[Run]]:
    answers = [instance.answers for instance in verb.instances]
    splits = {seed: verb.split(seed) for seed in seeds}

    @cache
    def contexts(vectors: Vectors, words: str) -> Contexts:
        return Contexts.of(verb.instances, vectors, _ONLY[words])

    @lru_cache(1)
    def inputs(system: str, words: str, settings: Settings) -> Floats:
        if not vectors or system in WITHOUT_VECTORS:
            return np.empty((len(answers), 0), np.float32)
        return systems.inputs(system, contexts(vectors, words), settings, encoder)

    def run(variant: Variant, seed: int) -> Run:
        progress.check()
        x = inputs(variant.system, variant.words, variant.settings)
        training, test = splits[seed]
        training = training[: math.ceil(variant.share * len(training))]
        patterns, gold = [answers[row][0] for row in training], [answers[row] for row in test]
        found = systems.predict(
            variant.system, x[training], patterns, x[test], variant.settings, seed, encoder
        )
        return Run(
            micro_f(gold=gold, predicted=found.patterns).f,
            clustering(gold=gold, predicted=found.clusters).f,
            found.epochs,
            len(training),
            list(found.clusters) if seed == seeds[0] else None,
        )

    return {variant: [run(variant, seed) for seed in seeds] for variant in variants}
