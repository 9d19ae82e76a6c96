from pathlib import Path
from typing import Annotated

from semframe.cli import inputs, options
from semframe.cli.options import option
from semframe.errors import InputError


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
    from semframe.formats.verbs.task15 import write_clusters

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
        inputs.verb_data(paths, input_format, encoding, columns) if paths else None
        for paths in (data, test)
    )
    inputs.apply_keys(key, encoding, training, tested)
    experiment = semframe.verbs.run_verbs(
        training,
        tested,
        sources=inputs.sources(vectors, corpus, framenet, offline, encoding, threads),
        systems=systems,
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
    if predictions:
        for result in experiment.results:
            write_clusters(predictions / result.variant.system, experiment.clusters(result))
