"""From sentences and a choice of encoder to a trained parser."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch

from semframe import files
from semframe.annotation import Sentence
from semframe.encoder import pretrained, trained
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.framenet import FrameNet
from semframe.formats.framenet.markup import Definition
from semframe.labelling.sentences import sentence_starts, split_record
from semframe.parallel import thread_count
from semframe.parser.decoding import Decoder
from semframe.parser.model import Parser
from semframe.parser.recipe import ParserRecipe
from semframe.parser.training import loop
from semframe.parser.training.batches import Batches
from semframe.parser.training.inventory import make_lexicon
from semframe.parser.training.network import Network
from semframe.parser.training.plan import plan
from semframe.parser.training.scorer import TorchScorer
from semframe.scoring.sentences import score_sentences

logger = logging.getLogger(__name__)

# Differences from an encoder with wider layers would make too large a file.
_WIDEST_WITHOUT_ADAPTERS, _RANK = 384, 32
_FEWEST_FOR_DEV, _MOST_IN_DEV = 200, 500
_LONGEST_LESSON = 400


def train_parser(
    sentences: Iterable[Sentence],
    *,
    start: Parser | StrPath,
    dev: Iterable[Sentence] | None = None,
    framenet: FrameNet | None = None,
    recipe: ParserRecipe | None = None,
    language: str = "en",
    teacher: Parser | None = None,
    unlabelled: Iterable[str] = (),
    checkpoint: StrPath | None = None,
    offline: bool = False,
    threads: int | None = None,
) -> Parser:
    """Trains a parser of the frames in `sentences`, on a GPU if there is one.

    Args:
        start: A parser to go on from, or an encoder's folder or its name on the hub.
        dev: The weights that do best on these are kept. By default a tenth of `sentences` is
            set aside, if there are 200 or more.
        framenet: Adds all of its frames, lexical units and relations to the lexicon.
        teacher: A parser trained on the same data, whose labels for `unlabelled` and for the
            texts of `sentences` are learnt too.
        checkpoint: A file for the state of the run, from which an interrupted one resumes.
    """
    recipe = recipe or ParserRecipe()
    annotated = [
        own
        for record in sentences
        if record.frames is not None and (record.frames or not record.partial)
        for own in ([record] if record.partial else split_record(record, language))
    ]
    definitions = framenet.frames if framenet else {}
    lexicon = make_lexicon(definitions, annotated, language)
    annotated, dev = _set_aside(annotated, recipe.seed) if dev is None else (annotated, list(dev))
    finds_targets = not all(own.partial for own in annotated)
    if teacher and teacher.lexicon != lexicon:
        raise InputError("the teacher has another lexicon: it must be trained on the same data")

    if threads is not None:
        torch.set_num_threads(thread_count(threads))
    torch.manual_seed(recipe.seed)
    device, parents = loop.best_device(), framenet.parents if framenet else {}
    if isinstance(start, Parser) and start.language != language:
        logger.warning(
            f"The parser to start from is for the language {start.language!r}. A multilingual "
            "encoder, such as FacebookAI/xlm-roberta-base, would suit yours better."
        )
    if isinstance(start, Parser):
        network = Network(start.pretrained(), lexicon, start.shape, parents, recipe.dropout)
        network.start_from(trained.unpacked(start.weights), start.lexicon)
    else:
        encoder = pretrained.read(pretrained.Origin(str(start)), offline=offline)
        is_wide = len(encoder.weights["encoder.segment"]) > _WIDEST_WITHOUT_ADAPTERS
        rank = _RANK * is_wide if recipe.rank is None else recipe.rank
        shape = {
            "rank": rank,
            "frozen": recipe.frozen,
            "width": recipe.width,
            "layers": recipe.layers,
        }
        network = Network(encoder, lexicon, shape, parents, recipe.dropout)
    network.to(device)
    teaching = network_of(teacher).requires_grad_(False).to(device) if teacher else None
    texts = (
        _lesson_texts([*unlabelled, *(own.text for own in annotated)], language) if teacher else []
    )
    batches = Batches(
        plan(annotated, texts, network.subwords, recipe),
        annotated,
        texts,
        lexicon,
        language,
        network.subwords,
        teaching.subwords if teaching else None,
        recipe,
    )
    logger.info(
        f"Training on {len(annotated):,} sentences with {len(lexicon.names):,} frame(s), on the "
        f"{'GPU' if device.type == 'cuda' else 'CPU'}; {len(dev):,} more are for dev."
    )
    if not finds_targets:
        logger.warning("Every sentence is partial, so each word of the lexicon will be a target.")

    def evaluate() -> dict[str, float]:
        decoder = Decoder(TorchScorer(network), lexicon, language, finds_targets)
        return dev_scores(decoder, dev, definitions)

    stood_on = [own.checksum for own in (start, teacher) if isinstance(own, Parser)]
    key = files.digest(
        annotated,
        dev,
        len(texts),
        texts[::97],
        recipe,
        language,
        network.pretrained.origin.checksum,
        stood_on,
    )
    weights = loop.fit(
        network, teaching, batches, evaluate, key, Path(checkpoint) if checkpoint else None
    )
    return Parser(
        lexicon,
        network.pretrained.origin,
        network.shape,
        weights,
        finds_targets,
        language=language,
        encoder=start.encoder if isinstance(start, Parser) else None,
        offline=offline,
    )


def network_of(parser: Parser) -> Network:
    network = Network(parser.pretrained(), parser.lexicon, parser.shape, {}, 0)
    network.start_from(trained.unpacked(parser.weights), parser.lexicon)
    return network.eval()


def dev_scores(
    decoder: Decoder, dev: Sequence[Sentence], definitions: Mapping[str, Definition]
) -> dict[str, float]:
    """F for targets, for frames given their position, and for elements given their frames."""
    found = {}
    for name, given in (("targets", None), ("frames", "position"), ("elements", "frames")):
        if any(own.frames for own in dev):
            predicted = decoder.label(list(dev), given, threads=1)
            scores = score_sentences(gold=dev, predicted=predicted, lexicon=definitions)
            if score := getattr(scores, name).score:
                found[name] = score.f
    return found


def _set_aside(sentences: list[Sentence], seed: int) -> tuple[list[Sentence], list[Sentence]]:
    """Dev gets all copies of each of its texts, and fully annotated ones if there are enough."""
    complete = [own for own in sentences if not own.partial]
    texts = sorted(
        {own.text for own in (complete if len(complete) >= _FEWEST_FOR_DEV else sentences)}
    )
    count = min(len(texts) // 10, _MOST_IN_DEV) if len(texts) >= _FEWEST_FOR_DEV else 0
    chosen = {texts[own] for own in np.random.default_rng(seed).permutation(len(texts))[:count]}
    return (
        [own for own in sentences if own.text not in chosen],
        [own for own in sentences if own.text in chosen],
    )


def _lesson_texts(texts: list[str], language: str) -> list[str]:
    sentences = (
        text[start:end].strip()
        for text in texts
        for start, end in pairwise([0, *sentence_starts(text, language), len(text)])
    )
    return [own for own in dict.fromkeys(sentences) if 0 < len(own) <= _LONGEST_LESSON]
