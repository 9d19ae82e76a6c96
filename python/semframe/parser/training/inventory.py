"""Making a lexicon from FrameNet's definitions and from annotated sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import count

from semframe.annotation import Frame, Sentence
from semframe.errors import InputError
from semframe.formats.framenet.markup import Definition
from semframe.parser.lexicon import REACH, Lexicon
from semframe.parser.training import inflection
from semframe.parser.words import ParserTokenizer, form_of

# As in "descend (on).v" and "brush [teeth].v".
_REMARKS = re.compile(r"\[.*?\]|\(.*?\)")
_LEMMA = re.compile(r"(.+)\.([a-z]{1,4})")


def lemma_of(frame: Frame, text: str) -> str:
    return frame.lemma or _written(frame, text).lower()


def _written(frame: Frame, text: str) -> str:
    return " ".join(text[start:end] for start, end in frame.target)


def make_lexicon(
    definitions: Mapping[str, Definition], sentences: Iterable[Sentence], language: str
) -> Lexicon:
    spelled = cache(lambda text: form_of(ParserTokenizer().words(text)))
    elements = {name: dict.fromkeys(own.elements) for name, own in definitions.items()}
    units = {(lemma, name) for name, own in definitions.items() for lemma in own.units}
    seen = Counter[tuple[str, str]]()
    for sentence in sentences:
        for frame in sentence.frames or ():
            if frame.name is not None:
                lemma = lemma_of(frame, sentence.text)
                names = dict.fromkeys(own.name for own in frame.elements or ())
                elements.setdefault(frame.name, {}).update(names)
                units.add((lemma, frame.name))
                seen[spelled(_written(frame, sentence.text)), lemma] += 1
    if not seen:
        raise InputError('there is nothing to learn: no record has a named frame in "frames"')

    numbers = {name: number for number, name in enumerate(sorted(elements))}
    ordered, of_lemma = sorted(units), defaultdict(list)
    for unit, (lemma, _) in enumerate(ordered):
        of_lemma[lemma].append(unit)
    forms = defaultdict[str, set[int]](set)
    for lemma, own in of_lemma.items():
        stem, part = found.groups() if (found := _LEMMA.fullmatch(lemma)) else (lemma, "")
        if words := spelled(_REMARKS.sub("", stem).replace("_", " ")).split():
            for form in inflection.forms_of(words, part if language == "en" else ""):
                forms[form].update(own)
    # One slip of an annotator must not add a sense to a known word.
    for form, lemma in [pair for pair, times in seen.items() if times > 1 or pair[0] not in forms]:
        forms[form].update(of_lemma[lemma])
    return Lexicon(
        {name: list(elements[name]) for name in numbers},
        [lemma for lemma, _ in ordered],
        [numbers[name] for _, name in ordered],
        {form: sorted(forms[form]) for form in sorted(forms) if form and form.count(" ") <= REACH},
    )


def role_names(lexicon: Lexicon) -> list[str]:
    return [f"{frame}.{own}" for frame, elements in lexicon.frames.items() for own in elements]


def families(names: list[str], parents: Mapping[str, list[str]]) -> list[list[int]]:
    """For each name, the numbers of the shared vectors that add up to its own.

    Those are one for itself and for each ancestor, and for an element, one for its bare name.
    """
    numbers = defaultdict[str, int](count().__next__)

    def family(name: str) -> list[int]:
        members, generation = {name: None}, [name]
        for _ in range(3):
            generation = [parent for own in generation for parent in parents.get(own, ())]
            members |= dict.fromkeys(generation)
        if "." in name:
            members["." + name.rpartition(".")[2]] = None
        return [numbers[member] for member in members]

    return list(map(family, names))
