"""A tiny and a large folder with the same file names, for `commands` and `functions`."""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

import semframe
from benches.harness import Bench
from semframe.formats import jsonl
from semframe.kernels import Tokenizer


def tiny_and_large(bench: Bench) -> list[Bench]:
    folders = [bench.scratch / "tiny", bench.scratch / "large"]
    if not folders[0].exists():
        vectors = semframe.load_vectors(bench.data / "pretrained.txt")
        text = semframe.load_framenet().full_text.sentences
        few = [own for own in text if any(frame.name == "Motion" for frame in own.frames or ())]
        _write(bench, folders[0], vectors.first(1000), few[:20], paragraphs=20, verbs=1, lines=20)
        _write(bench, folders[1], vectors, text, paragraphs=None, verbs=100, lines=500)
    return [replace(bench, scratch=folder) for folder in folders]


def _write(bench, folder, vectors, sentences, paragraphs, verbs, lines) -> None:
    folder.mkdir()
    vectors.save(folder / "vectors.bin")
    vectors.save(folder / "vectors.npz")
    (folder / "pairs.txt").symlink_to(bench.data / "similarity/simlex999.txt")
    with (bench.data / "wiki-10m.txt").open("rb") as corpus:
        (folder / "corpus.txt").write_bytes(b"".join(islice(corpus, paragraphs)))
    semframe.count_vectors(folder / "corpus.txt").save(folder / "counts.npz")
    # The guesses lack each sentence's first frame.
    guesses = [replace(own, frames=own.frames and own.frames[1:]) for own in sentences]
    for name, own in (("gold", sentences), ("guesses", guesses)):
        (folder / f"{name}.jsonl").write_text("".join(map(jsonl.to_line, own)), "utf-8")
    write_concordances(bench, folder / "verbs", verbs, lines)
    write_concordances(bench, folder / "verb", 1, min(verbs * lines, 3000))


def write_concordances(bench: Bench, folder: Path, verbs: int, lines: int) -> None:
    """Wikipedia's words with random patterns, which take longer to fit than real ones."""
    with (bench.data / "wiki-50m.txt").open(encoding="utf-8") as file:
        words = iter(Tokenizer().words(file.read(150 * verbs * lines)))
    random = np.random.default_rng(0)
    folder.mkdir()
    for verb in (f"verb{number}" for number in range(verbs)):
        with (folder / verb).open("w", encoding="utf-8") as file:
            for pattern in random.integers(7, size=lines):
                left, right = (" ".join(next(words) for _ in range(10)) for _ in range(2))
                print(pattern, left, verb, right, sep="\t", file=file)
