"""Where a learner gets its word vectors, and FrameNet if it turns out to need it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from semframe.files import StrPath
from semframe.formats.framenet import FrameNet, load_framenet
from semframe.vectors.background import Background
from semframe.vectors.word_vectors import Vectors

_OWN_TEXT = "the data's own text"


@dataclass(frozen=True, kw_only=True)
class Sources:
    """Nothing is opened until it is needed.

    Args:
        vectors: Vectors or their file. Without them, dense ones are made from the counts of
            `corpus`, or else from `vectors/counts.npz`, or else from FrameNet's own text.
        framenet: With `offline`, as for `load_framenet`.
    """

    vectors: Vectors | StrPath | None = None
    corpus: StrPath | Iterable[StrPath] = ()
    framenet: FrameNet | StrPath | None = None
    offline: bool = False
    encoding: str | None = None
    threads: int | None = None

    @cached_property
    def release(self) -> FrameNet:
        if isinstance(self.framenet, FrameNet):
            return self.framenet
        return load_framenet(self.framenet, offline=self.offline)

    def background(
        self, sentences: Iterable[Sequence[str]], name: str, counts: StrPath | None = None
    ) -> Background:
        return Background(
            sentences,
            lambda: self.release.exemplar_texts,
            fallback_version=lambda: self.release.fingerprint("lu"),
            name=name,
            corpus=self.corpus,
            counts=counts,
            encoding=self.encoding,
            threads=self.threads,
        )

    def dense(self, sentences: Iterable[Sequence[str]]) -> tuple[Vectors, list[str]]:
        """Vectors for a learner's tokenised sentences, and what they are in words for the user."""
        background = self.background(sentences, _OWN_TEXT)
        return background.dense(self.vectors), background.used

    def trimmed(self, sentences: Iterable[Sequence[str]], limit: int) -> Vectors:
        """The first `limit` of those vectors, and those of the sentences' words."""
        background = self.background(sentences, _OWN_TEXT)
        return background.dense(self.vectors).trimmed(limit, background.words)
