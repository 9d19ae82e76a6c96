from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from semframe.cli import options
from semframe.cli.options import option
from semframe.errors import InputError

if TYPE_CHECKING:
    from semframe.formats.verbs import VerbData

logger = logging.getLogger(__name__)


def read_with_keys(
    paths: list[Path],
    keys: list[Path] | None,
    format: str | None,
    encoding: str | None,
    columns: str | None,
) -> VerbData:
    from semframe.formats.verbs import read_verb_data

    data = read_verb_data(paths, format=format, encoding=encoding, columns=options.roles(columns))
    _apply_keys(keys, encoding, data)
    return data


def _apply_keys(keys: list[Path] | None, encoding: str | None, *sets: VerbData | None) -> None:
    """Each key is read once, since it may be a pipe."""
    from semframe.formats.verbs import read_verb_data

    for key in keys or ():
        format = "key" if key.is_file() and key.suffix != ".clust" else None
        answers = read_verb_data(key, format=format, encoding=encoding).answers
        for data in filter(None, sets):
            data.apply(answers)


def run_verbs(
    data: options.VerbData = None,
    test: Annotated[
        list[Path] | None, option("Test on this, not on a 70/30 split.", "DATA")
    ] = None,
    key: options.Keys = None,
    vectors: options.VectorsPath = None,
    corpus: options.VectorCorpus = None,
    systems: Annotated[
        str, option("Some of fnn, best, svm, clustering, seb and mfs.", "A,B")
    ] = "all",
    study: Annotated[str, option("Also run curve, lambda, arguments or all of them.", "A,B")] = "",
    filter: Annotated[
        str | None,
        option(
            "Keep the verbs with two patterns and 100 (pdev1) or 700 (pdev2) lines, or all "
            "(none).  [default: pdev1 for FrameNet and CoNLL-U, otherwise none]",
            "NAME",
        ),
    ] = None,
    seeds: options.Seeds = 3,
    seed: options.Seed = 0,
    encoder_of: options.EncoderOf = "small",
    language: options.Language = "en",
    left: Annotated[int, option("fnn: words before the verb.", "N")] = 5,
    right: Annotated[int, option("fnn: words after the verb.", "N")] = 5,
    mix: Annotated[float, option("fnn: λ, from 0 (no hidden layer) to 1 (only that).", "X")] = 0.0,
    hidden: Annotated[int, option("fnn: hidden units.", "N")] = 30,
    rate: Annotated[float, option("fnn: the learning rate.", "X")] = 0.1,
    batch_size: Annotated[int, option("fnn: lines in a minibatch.", "N")] = 5,
    l2: Annotated[float, option("fnn: the penalty on squared weights.", "X")] = 1e-4,
    epochs: Annotated[int, option("fnn: the most passes over the data.", "N")] = 100,
    stop_when_fitted: Annotated[bool, option("fnn: stop at zero training error.")] = True,
    per_verb: Annotated[bool, option("Show each verb's scores too.", None, "--per-verb")] = False,
    figure: options.Figure = None,
    predictions: Annotated[
        Path | None, option("With --test, write SYSTEM/VERB.clust files under this.", "FOLDER")
    ] = None,
    as_json: options.Json = False,
    input_format: options.VerbFormat = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Run Feng, Xu and Yu's experiment: a network for each verb's patterns.

    Without --vectors, they are made as for run-frames and reduced by SVD. --figure draws the
    learning curve.

    \b
    Example:
      semframe run-verbs concordances/ --vectors glove.txt
      semframe run-verbs train/ --test test/ --key test.key --systems fnn,best --study all
    """
    import semframe.verbs
    from semframe.display import plots
    from semframe.display import verbs as display
    from semframe.formats.verbs import read_verb_data
    from semframe.formats.verbs.task15 import write_clusters
    from semframe.vectors.sources import Sources

    settings = semframe.verbs.Settings(
        left=left,
        right=right,
        hidden=hidden,
        mix=mix,
        rate=rate,
        batch_size=batch_size,
        l2=l2,
        max_epochs=epochs,
        stop_when_fitted=stop_when_fitted,
    )
    if figure:
        plots.check_figure_path(figure)
    if predictions and not test:
        raise InputError("--predictions needs a given test set: pass --test")
    training, tested = (
        read_verb_data(
            paths, format=input_format, encoding=encoding, columns=options.roles(columns)
        )
        if paths
        else None
        for paths in (data, test)
    )
    _apply_keys(key, encoding, training, tested)
    experiment = semframe.verbs.run_verbs(
        training,
        tested,
        sources=Sources(
            vectors=vectors,
            corpus=corpus or (),
            framenet=framenet,
            offline=offline,
            encoding=encoding,
            threads=threads,
        ),
        systems=options.comma_separated(systems),
        studies=options.comma_separated(study) + (["curve"] if figure else []),
        filter=filter and filter.lower(),
        settings=settings,
        encoder_of=None if encoder_of == "none" else encoder_of,
        language=language,
        seeds=seeds,
        seed=seed,
        scheduler=scheduler,
    )
    if as_json:
        options.print_json(experiment.to_json())
    else:
        display.print_experiment(experiment, per_verb=per_verb)
    if figure:
        display.save_curve(experiment, figure)
    for result in experiment.results if predictions else ():
        write_clusters(Path(predictions or "", result.variant.system), experiment.clusters(result))


def cluster(
    data: Annotated[list[Path], Argument(help=options.VERB_DATA)],
    vectors: options.VectorsPath = None,
    corpus: options.VectorCorpus = None,
    groups: Annotated[
        int | None, option("Make this many groups.  [default: 1 to 12, as suits]", "N")
    ] = None,
    top: Annotated[int, option("Lines to show for each group.", "N", min=0)] = 5,
    output: Annotated[
        Path | None,
        option(
            "Save the lines, tagged by group: x.csv, x.jsonl, or a folder of .clust files.",
            "PATH",
            "-o",
            "--output",
        ),
    ] = None,
    as_json: options.Json = False,
    input_format: options.VerbFormat = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Group a verb's untagged concordance lines, and show each group's most typical ones.

    \b
    Example:
      semframe cluster answer.csv --vectors glove.txt
      semframe cluster answer.csv --groups 8 -o grouped.csv
    """
    from semframe.display.verbs import print_groups
    from semframe.formats import jsonl
    from semframe.formats.verbs import read_verb_data, save
    from semframe.vectors.sources import Sources
    from semframe.verbs import cluster_verbs
    from semframe.verbs.contexts import tokens_of
    from semframe.verbs.splits import left_out_text

    if output:
        save.check_output(output, [*data, vectors])
    lines = read_verb_data(
        data, format=input_format, encoding=encoding, columns=options.roles(columns)
    )
    if lines.left_out:
        logger.warning(left_out_text(lines.left_out))
    sources = Sources(
        vectors=vectors,
        corpus=corpus or (),
        framenet=framenet,
        offline=offline,
        encoding=encoding,
        threads=threads,
    )
    table, _ = sources.dense(
        tokens_of(instance) for own in lines.verbs.values() for instance in own
    )
    found = cluster_verbs(lines, table, groups=groups, threads=threads)
    tagged = [instance for own in found.values() for group in own for instance in group]
    if output:
        save.write(output, tagged)
    if as_json:
        results = [
            {
                "verb": verb,
                "group": number,
                "lines": [jsonl.to_record(own.alone()) for own in group],
            }
            for verb, own in found.items()
            for number, group in enumerate(own, 1)
        ]
        options.print_json({"results": results})
    else:
        print_groups(found, top)
