import logging
from pathlib import Path
from typing import Annotated

import typer

from semframe.cli import inputs, options, parser
from semframe.cli.options import Split, option
from semframe.cli.training import Data, Output, check_output
from semframe.defaults import KEPT_WORDS
from semframe.errors import InputError

logger = logging.getLogger(__name__)
app = typer.Typer(no_args_is_help=True, rich_markup_mode=None)

Kept = Annotated[int, option("Keep this many of the most frequent words' vectors.", "N")]


@app.callback()
def _train() -> None:
    """Train a model and save it, for parse to use.

    \b
    Example:
      semframe train frames sentences.jsonl -o frames.model --vectors glove.txt
    """


@app.command()
def frames(
    output: Output,
    data: Data = None,
    frames: Annotated[
        str | None,
        option("Frames to learn.  [default: all in DATA, or from FrameNet Tóth's 12]", "A,B"),
    ] = None,
    exemplars: Annotated[
        bool, option("Learn from FrameNet's exemplars too.", None, "--exemplars")
    ] = False,
    vectors: options.VectorsPath = None,
    corpus: options.VectorCorpus = None,
    limit: Kept = KEPT_WORDS,
    language: options.Language = "en",
    tokenizer: options.TokenizerName = Split.words,
    keep_case: options.KeepCase = False,
    hidden: Annotated[int, option("Hidden units for each direction.", "N")] = 32,
    both_ways: Annotated[bool, option("Read each sentence from its end too.")] = True,
    steps: Annotated[int, option("Training steps, of one sentence each.", "N")] = 15_000,
    rate: Annotated[float, option("The first learning rate.", "X")] = 0.1,
    counterexamples: Annotated[
        float, option("Sentences without a frame for each with it.", "X")
    ] = 2,
    noise: Annotated[float, option("Noise on the inputs, as a share of their length.", "X")] = 0.8,
    seed: options.Seed = 0,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Train an Elman network for each frame, for open text.

    Without --vectors, they are made as for run-frames and reduced by SVD.

    \b
    Example:
      semframe train frames sentences.jsonl -o frames.model --vectors glove.txt
      semframe train frames --frames Motion,Arriving -o motion.model
    """
    from semframe.frames import Recipe, paper, train_frames
    from semframe.kernels import Tokenizer

    recipe = Recipe(
        hidden=hidden,
        both_ways=both_ways,
        steps=steps,
        rate=rate,
        counterexamples=counterexamples,
        noise=noise,
    )
    releases, own = inputs.releases_and_files(data)
    check_output(output, [*own, *filter(Path.is_file, releases), vectors, *(corpus or ())])
    framenet = next(iter(releases), framenet)
    sources = inputs.sources(vectors, corpus, framenet, offline, encoding, threads)
    sentences = inputs.sentences(own, encoding)
    chosen = None if frames is None else options.comma_separated(frames)
    if releases or not data:
        own_frames = [
            frame.name for sentence in sentences for frame in sentence.frames or () if frame.name
        ]
        chosen = chosen or own_frames or list(paper.TABLE_2)
        sentences += sources.release.full_text.sentences
    if exemplars:
        if chosen is None:
            raise InputError("--exemplars needs --frames, to say whose exemplars")
        sentences += sources.release.exemplars_of(chosen).sentences
    model = train_frames(
        sentences,
        frames=chosen,
        sources=sources,
        recipe=recipe,
        tokenizer=Tokenizer(tokenizer.value, not keep_case),
        language=language,
        limit=limit,
        seed=seed,
    )
    model.save(output)
    logger.info(f"Trained {len(model.recognizers):,} frame(s), saved in {output}")


@app.command()
def verbs(
    output: Output,
    data: options.VerbData = None,
    key: options.Keys = None,
    system: Annotated[str, option("best, or fnn for the paper's network.", "NAME")] = "best",
    encoder_of: options.EncoderOf = "small",
    vectors: options.VectorsPath = None,
    corpus: options.VectorCorpus = None,
    limit: Kept = KEPT_WORDS,
    language: options.Language = "en",
    seed: options.Seed = 0,
    input_format: options.VerbFormat = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    framenet: options.FrameNetPath = None,
    offline: options.Offline = False,
    threads: options.Threads = None,
) -> None:
    """Train a classifier for each verb's patterns.

    \b
    Example:
      semframe train verbs tagged/ -o verbs.model --vectors glove.txt
    """
    from semframe.formats.verbs import VerbData
    from semframe.verbs import Settings, train_verbs

    if system not in ("best", "fnn"):
        raise InputError(f"the system is 'best' or 'fnn', not {system!r}")
    check_output(output, [*(data or ()), *(key or ()), Path(encoder_of), vectors, *(corpus or ())])
    sources = inputs.sources(vectors, corpus, framenet, offline, encoding, threads)
    if data:
        lines = inputs.verb_data(data, input_format, encoding, columns)
    else:
        lines = VerbData.of_framenet(sources.release)
    inputs.apply_keys(key, encoding, lines)
    model = train_verbs(
        lines,
        sources=sources,
        settings=Settings() if system == "fnn" else None,
        encoder_of=None if encoder_of == "none" else encoder_of,
        language=language,
        limit=limit,
        seed=seed,
    )
    model.save(output)
    logger.info(f"Trained {len(model.verbs):,} verb(s), saved in {output}")


app.command("parser")(parser.train_parser)
