"""From tagged lines to a model of their verbs."""

import logging
from collections import Counter

from semframe.defaults import KEPT_WORDS
from semframe.errors import InputError
from semframe.files import StrPath
from semframe.formats.verbs import Instance, VerbData
from semframe.kernels import checks
from semframe.parallel import run_all
from semframe.vectors.sources import Sources
from semframe.verbs import classifier, splits
from semframe.verbs.contexts import TOKENIZER, Contexts, tokens_of
from semframe.verbs.encoding import encoder_for
from semframe.verbs.model import Entry, VerbModel
from semframe.verbs.settings import Settings

logger = logging.getLogger(__name__)


def train_verbs(
    data: VerbData,
    *,
    sources: Sources | None = None,
    settings: Settings | None = None,
    encoder_of: StrPath | None = "small",
    language: str = "en",
    limit: int = KEPT_WORDS,
    seed: int = 0,
) -> VerbModel:
    """Trains a classifier for each verb, on its distinct tagged lines.

    Args:
        settings: Those of the paper's network. Without them, the classifiers are `best`.
        encoder_of: The parser whose encoder gives `best` further input, if it is for `language`.
        language: For splitting running text into sentences. English verbs are found in all
            their forms, and others in those that the training lines have.
        limit: The model keeps this many of the first vectors, and those of the training words.
    """
    checks.whole("seed", seed, 0)
    checks.whole("limit", limit)
    sources, left_out = sources or Sources(), Counter(data.left_out)
    lines = {
        verb: splits.distinct(splits.tagged(own, left_out), left_out)
        for verb, own in sorted(data.verbs.items())
    }
    lines = {verb: own for verb, own in lines.items() if own}
    if not lines:
        raise InputError("the data has no tagged lines; if the answers are in a key, pass --key")
    logger.info(splits.left_out_text(left_out))
    everything = [instance for own in lines.values() for instance in own]
    encoder = encoder_for(everything, None if settings else encoder_of, language, sources.offline)
    vectors = sources.trimmed(map(tokens_of, everything), limit)
    windows = (settings.left, settings.right) if settings else None

    def train(instances: list[Instance]) -> Entry:
        x = classifier.inputs(Contexts.of(instances, vectors), windows, encoder)
        forms = map(TOKENIZER.words, {instance.parts[1] for instance in instances})
        trained = classifier.train(
            x, [instance.answers[0] for instance in instances], settings, seed, encoder
        )
        return Entry(trained, sorted({own[0] for own in forms if len(own) == 1}), windows)

    entries = run_all(train, list(lines.values()), "Training", sources.threads)
    return VerbModel(
        dict(zip(lines, entries, strict=True)),
        encoder,
        encoder=encoder.folder if encoder else None,
        offline=sources.offline,
        vectors=vectors,
        tokenizer=TOKENIZER,
        language=language,
    )
