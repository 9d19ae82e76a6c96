"""A small release in FrameNet's XML, with sentences and labels generated from templates."""

from itertools import product
from xml.sax.saxutils import escape

import numpy as np

from semframe import Vectors
from semframe.kernels import Tokenizer

NAMESPACE = 'xmlns="http://framenet.icsi.berkeley.edu"'
PEOPLE = ["The farmer", "A teacher", "The doctor", "My sister", "Our neighbour", "The old man"]
THINGS = ["a bike", "the house", "some bread", "a red car"]
PLACES = ["the town", "a village", "the station", "the farm"]
FRAMES = {
    "Commerce_buy": (["bought", "purchased"], "buy.v", "Buyer", "Goods", THINGS),
    "Arriving": (["reached", "entered"], "reach.v", "Theme", "Goal", PLACES),
}


def label(name, start=None, end=None):
    if start is None:
        return f'<label itype="INI" name="{name}"/>'
    return f'<label start="{start}" end="{end}" name="{name}"/>'


def layer(name, *labels, rank=1):
    return f'<layer rank="{rank}" name="{name}">{"".join(labels)}</layer>'


def annotation(*layers, frame=None, lemma="buy.v", status="MANUAL"):
    names = f'frameName="{frame}" luName="{lemma}"' if frame else ""
    return f'<annotationSet status="{status}" {names}>{"".join(layers)}</annotationSet>'


def sentence(text, *annotations, number=1):
    tags = annotation(layer("PENN", label("NN", 0, 0)), status="UNANN")
    content = f"<text>{escape(text)}</text>{tags}{''.join(annotations)}"
    return f'<sentence ID="{number}">{content}</sentence>'


def document(*sentences):
    return f"<fullTextAnnotation {NAMESPACE}>{''.join(sentences)}</fullTextAnnotation>"


def clause(subject, verb, thing, frame, named=True, number=1):
    _, lemma, first, second, _ = FRAMES[frame]
    text = f"{subject} {verb} {thing} ."

    def place(name, words):
        return label(name, text.index(words), text.index(words) + len(words) - 1)

    layers = (
        layer("Target", place("Target", verb)),
        layer("FE", place(first, subject), place(second, thing)),
    )
    return sentence(
        text, annotation(*layers, frame=frame if named else None, lemma=lemma), number=number
    )


def write_release(folder, documents=None):
    files = {f"fulltext/{name}.xml": content for name, content in (documents or {}).items()}
    for number, (frame, (verbs, lemma, first, second, things)) in enumerate(FRAMES.items()):
        if documents is None:
            clauses = enumerate(product(PEOPLE, verbs, things), 100 * number)
            own = (clause(*parts, frame, number=count) for count, parts in clauses)
            files[f"fulltext/{frame}_stories.xml"] = document(*own)
        elements = (
            "<definition>&lt;def-root&gt;A &lt;fen&gt;thing&lt;/fen&gt; happens.</definition>"
            f'<FE name="{first}" coreType="Core"/><FE name="{second}" coreType="Peripheral"/>'
            f'<lexUnit name="{lemma}" ID="{number}"/>'
        )
        files[f"frame/{frame}.xml"] = f'<frame {NAMESPACE} name="{frame}">{elements}</frame>'
        example = clause("Tom & Ann", verbs[0], things[0], frame, named=False)
        files[f"lu/lu{number}.xml"] = (
            f'<lexUnit {NAMESPACE} name="{lemma}" frame="{frame}">'
            f"<subCorpus>{example}</subCorpus></lexUnit>"
        )
    files["frame/Commerce_sell.xml"] = f'<frame {NAMESPACE} name="Commerce_sell"/>'
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def raw_text():
    """Text like the release's, as people write it."""
    verbs = [verb for own in FRAMES.values() for verb in own[0]]
    clauses = product(PEOPLE, verbs, [*THINGS, *PLACES])
    return "".join(f"{who} {verb} {what}, didn't they.\n" for who, verb, what in clauses)


def small_vectors():
    words = sorted(set(Tokenizer().words(raw_text())))
    return Vectors(words, np.random.default_rng(0).normal(size=(len(words), 40)).astype("f"))
