"""Concordance lines from templates, with vectors in which like words are near each other."""

from itertools import product

import numpy as np

from semframe import Vectors

PEOPLE = ["she", "he", "they", "we"]
OBJECTS = {"1": ["the call", "the phone", "the door"], "2": ["for it", "for him", "for crimes"]}
ENDINGS = ["today", "again", "at last", "in time"]


def concordance(verb="answer", people=PEOPLE, tagged=True):
    lines = (
        [pattern] * tagged + [f"Then {who}", f"{verb}ed", f"{what} {when}."]
        for pattern, objects in OBJECTS.items()
        for who, what, when in product(people, objects, ENDINGS)
    )
    return "".join("\t".join(line) + "\n" for line in lines)


def vectors():
    words = sorted({*concordance().lower().replace(".", " . ").split(), "nobody", "answers"})
    return Vectors(words, np.random.default_rng(0).normal(size=(len(words), 20)).astype("f"))
