"""From annotated sentences to a model of their frames."""

import logging
import zlib
from collections.abc import Iterable, Sequence

from semframe.annotation import Sentence
from semframe.defaults import KEPT_WORDS
from semframe.errors import InputError, unknown
from semframe.frames.examples import AnnotatedText, Examples, is_complete
from semframe.frames.model import FrameModel
from semframe.frames.recognizer import Recipe, Recognizer, network_inputs, train_recognizer
from semframe.kernels import Tokenizer, checks
from semframe.labelling.sentences import split_record
from semframe.parallel import run_all
from semframe.vectors.sources import Sources

logger = logging.getLogger(__name__)


def train_frames(
    sentences: Iterable[Sentence],
    *,
    frames: Sequence[str] | None = None,
    sources: Sources | None = None,
    recipe: Recipe | None = None,
    tokenizer: Tokenizer | None = None,
    language: str = "en",
    limit: int = KEPT_WORDS,
    seed: int = 0,
) -> FrameModel:
    """Trains a network for each of `frames`, by default all that `sentences` have.

    Args:
        sentences: Those with `frames=()` are counterexamples. What is unknown is not trained on.
        language: A code such as "de", for splitting text into sentences.
        limit: The model keeps this many of the first vectors, and those of the training words.
    """
    sources, recipe, tokenizer = sources or Sources(), recipe or Recipe(), tokenizer or Tokenizer()
    checks.whole("seed", seed, 0)
    checks.whole("limit", limit)
    records = list(sentences)
    annotated = [
        own
        for record in records
        if record.frames is not None
        for own in split_record(record, language)
    ]
    if not any(map(is_complete, annotated)):
        raise InputError(
            "no sentence is fully annotated, so nothing shows which words evoke no frame; "
            'training needs some with "frames" and without "partial"'
        )
    text = AnnotatedText(annotated, tokenizer, range(1, checks.LARGEST))
    examples = [
        _examples(text, frame)
        for frame in dict.fromkeys(text.instances if frames is None else frames)
    ]
    if not examples:
        raise InputError("there is no frame to train")
    logger.info(
        f"Training on {len(annotated):,} annotated sentences; "
        f'{sum(record.frames is None for record in records):,} record(s) have no "frames".'
    )
    for own in examples:
        logger.info(
            f"{own.frame}: {len(own.sentences):,} sentences, {len(own.elements)} element(s)."
        )
    vectors = sources.trimmed(text.tokens, limit)
    table = network_inputs(vectors, text.words)

    def train(own: Examples) -> Recognizer:
        return train_recognizer(table, own, recipe, seed + zlib.crc32(own.frame.encode()))

    recognizers = run_all(train, examples, "Training", sources.threads)
    return FrameModel(recognizers, vectors=vectors, tokenizer=tokenizer, language=language)


def _examples(text: AnnotatedText, frame: str) -> Examples:
    if frame not in text.instances:
        raise unknown("frame in this data", frame, text.instances)
    examples = text.examples(frame)
    if not examples.sentences:
        raise InputError(f"the sentences with {frame} hold no words")
    if not examples.counterexamples:
        logger.warning(f'Every sentence has {frame}. For open text, add some with "frames": [].')
    return examples
