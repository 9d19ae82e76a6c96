from pathlib import Path
from typing import Annotated

from semframe.cli import inputs, options
from semframe.cli.options import option


def run_frames(
    representation: Annotated[
        str | None,
        option(
            "1hot, log, ppmi, rnd-ppmi, cbow, skipgram, rnd-skipgram, 1hot+ppmi, 1hot+skipgram, "
            "all of those nine, linear, or several with commas between.  "
            "[default: ppmi, unless --vectors is given]",
            "NAME",
            "--repr",
        ),
    ] = None,
    frames: Annotated[
        str | None, option("Frames to learn.  [default: the paper's 12]", "A,B")
    ] = None,
    framenet: options.FrameNetPath = None,
    corpus: options.VectorCorpus = None,
    counts: Annotated[
        Path | None, option("Use these counts.  [default: vectors/counts.npz]", "FILE")
    ] = None,
    vectors: Annotated[
        list[Path] | None, option("Run this vector file as a further row.", "PATH")
    ] = None,
    open_text: Annotated[
        bool,
        option("Also run each row as `train frames` trains, for open text.", None, "--open-text"),
    ] = False,
    figure: options.Figure = None,
    seeds: options.Seeds = 3,
    seed: options.Seed = 0,
    hidden: Annotated[int, option("Hidden units.", "N")] = 25,
    recurrence: Annotated[bool, option("Let the network remember earlier words.")] = True,
    start_range: Annotated[float, option("Weights start uniform within ± this.", "X")] = 1.0,
    rate: Annotated[float, option("The learning rate.", "X")] = 0.1,
    steps: Annotated[int, option("Training steps, of one sentence each.", "N")] = 1200,
    smoothing: Annotated[float, option("pPMI raises context counts to this power.", "X")] = 1.0,
    shift: Annotated[float, option("pPMI subtracts the logarithm of this.", "X")] = 1.0,
    per_frame: Annotated[
        bool, option("Show each frame's scores too.", None, "--per-frame")
    ] = False,
    as_json: options.Json = False,
    encoding: options.Encoding = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Run Tóth's experiment: an Elman network for each FrameNet frame.

    Word vectors come from --corpus, or else from what count-vectors and predict-vectors saved,
    or else from FrameNet's own text. Missing ones are built, and cached.

    \b
    Example:
      semframe run-frames --repr ppmi
      semframe run-frames --repr all --corpus wiki.txt --figure table3.png
      semframe run-frames --repr 1hot,log --frames Motion,Arriving --per-frame
    """
    import semframe.frames
    from semframe.display import frames_figure, plots

    if figure:
        plots.check_figure_path(figure)
    settings = semframe.frames.Settings(
        seeds=seeds,
        seed=seed,
        open_text=open_text,
        hidden=hidden,
        recurrent=recurrence,
        start_range=start_range,
        steps=steps,
        rate=rate,
        smoothing=smoothing,
        shift=shift,
    )
    experiment = semframe.frames.run_frames(
        representation or ([] if vectors else "ppmi"),
        frames=None if frames is None else options.comma_separated(frames),
        settings=settings,
        sources=inputs.sources(None, corpus, framenet, offline, encoding, threads),
        counts=counts,
        vectors=vectors or (),
        scheduler=scheduler,
    )
    if as_json:
        options.print_json(experiment.to_json())
    else:
        from semframe.display.frames import print_experiment

        print_experiment(experiment, per_frame=per_frame)
    if figure:
        frames_figure.save_figure(experiment, figure)
