"""What one would write without semframe, in the folders of `benches/inputs.py`.

Those that only import, read, load or copy do a part of the job, and so are bounds.
"""

import csv
import json
import os
import shutil
import sys
from pathlib import Path


def import_typer():
    import typer  # noqa: F401


def read_corpus():
    import numpy as np

    np.fromfile("corpus.txt", np.uint8)


def read_json():
    for name in ("gold.jsonl", "guesses.jsonl"):
        for line in Path(name).read_bytes().splitlines():
            json.loads(line)


def _rows(path):
    return list(
        csv.reader(path.read_text("utf-8").splitlines(), "excel-tab", quoting=csv.QUOTE_NONE)
    )


def read_csv():
    for path in 2 * list(Path("verbs").iterdir()):
        _rows(path)


def copy_model():
    shutil.copytree("exported", "copied", dirs_exist_ok=True)


def scipy_load():
    import scipy.sparse

    scipy.sparse.load_npz("counts.npz")


def _vectors():
    from gensim.models import KeyedVectors

    return KeyedVectors.load_word2vec_format("vectors.bin", binary=True)


def gensim_similar():
    _vectors().most_similar("city")


def gensim_pairs():
    _vectors().evaluate_word_pairs("pairs.txt")


def gensim_export():
    _vectors().save_word2vec_format("out.bin", binary=True)


def _windows(vectors, rows, width):
    words = [left.split()[-width:] + right.split()[:width] for _, left, _, right in rows]
    ids = [[vectors.key_to_index.get(word, 0) for word in own] for own in words]
    return vectors.vectors[ids].reshape(len(rows), -1)


def sklearn_ward():
    from sklearn.cluster import ward_tree

    ward_tree(_windows(_vectors(), _rows(Path("verb/verb0")), 3))


def sklearn_verbs():
    from sklearn.linear_model import LogisticRegression
    from threadpoolctl import threadpool_limits

    vectors = _vectors()
    threadpool_limits(1)  # Threads slow products this small down.
    for rows in map(_rows, Path("verbs").iterdir()):
        x, y, cut = _windows(vectors, rows, 5), [row[0] for row in rows], len(rows) * 7 // 10
        LogisticRegression().fit(x[:cut], y[:cut]).predict(x[cut:])


def _parse(pattern):
    from concurrent.futures import ThreadPoolExecutor

    from lxml import etree

    def parse(path):
        etree.fromstring(path.read_bytes(), etree.XMLParser(remove_blank_text=True))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(parse, Path(os.environ["SEMFRAME_FRAMENET"]).glob(pattern)))


def lxml_frames():
    _parse("frame/*.xml")


def lxml_full_text():
    _parse("fulltext/*.xml")


def lxml_exemplars():
    _parse("lu/*.xml")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
