"""English verbs' inflected forms."""

import re
from collections import Counter

# Each group is a verb and its past forms, where those are not regular.
_IRREGULAR = """
    arise arose arisen, awake awoke awoken, be am is are was were been being 's 're 'm,
    bear bore borne born, beat beaten, become became, begin began begun, bend bent, bind bound,
    bite bit bitten, bleed bled, blow blew blown, break broke broken, breed bred, bring brought,
    build built, burn burnt, buy bought, catch caught, choose chose chosen, cling clung,
    come came, creep crept, deal dealt, dig dug, dive dove, do did done, draw drew drawn,
    dream dreamt, drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten,
    fall fell fallen, feed fed, feel felt, fight fought, find found, flee fled, fling flung,
    fly flew flown, forbid forbade forbidden, freeze froze frozen, get got gotten,
    give gave given, go went gone, grind ground, grow grew grown, hang hung, have has had 've,
    hear heard, hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid,
    lead led, lean leant, leap leapt, learn learnt, leave left, lend lent, lie lay lain,
    light lit, lose lost, make made, mean meant, meet met, pay paid, prove proven,
    ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, sew sewn, shake shook shaken, shine shone, shoot shot,
    show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, slay slew slain,
    sleep slept, slide slid, sling slung, smell smelt, sow sown, speak spoke spoken, speed sped,
    spell spelt, spend spent, spill spilt, spin spun, spit spat, spoil spoilt,
    spring sprang sprung, stand stood, steal stole stolen, stick stuck, sting stung,
    stink stank stunk, stride strode, strike struck stricken, string strung,
    strive strove striven, swear swore sworn, sweep swept, swell swollen, swim swam swum,
    swing swung, take took taken, teach taught, tear tore torn, tell told, think thought,
    throw threw thrown, tread trod trodden, wake woke woken, wear wore worn, weave wove woven,
    weep wept, win won, wind wound, wring wrung, write wrote written
"""
_PAST = {verb: forms for verb, *forms in map(str.split, _IRREGULAR.split(","))}
_PREFIXES = ("", "fore", "for", "mis", "out", "over", "re", "under", "un", "up", "with")


def forms_of(verb: str) -> set[str]:
    """The verb's forms, among them a few misspelt ones that no text will hold."""
    forms = {verb, verb + ("es" if verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s")}
    if re.search("[^aeiou]y$", verb):
        forms |= {verb[:-1] + "ies", verb[:-1] + "ied", verb + "ing"}
    elif verb.endswith("e"):
        is_kept = verb.endswith(("ee", "ye", "oe")) or verb == "be"
        stem = verb[:-2] + "y" if verb.endswith("ie") else verb if is_kept else verb[:-1]
        forms |= {stem + "ing"} if verb in ("be", "see") else {verb + "d", stem + "ing"}
    else:
        # "hop" must double its consonant, or it would claim "hoped". "offer" and "refer" may.
        may_double = re.search("(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$", verb)
        must_double = may_double and len(re.findall("[aeiouy]+", verb)) == 1
        stems = ([] if must_double else [verb]) + ([verb + verb[-1]] if may_double else [])
        forms |= {stem + ending for stem in stems for ending in ("ed", "ing")}
    for prefix in filter(verb.startswith, _PREFIXES):
        forms |= {prefix + form for form in _PAST.get(verb.removeprefix(prefix), ())}
    return forms


def _lemmas_of(form: str) -> set[str]:
    """The words of which this could be a form."""
    stems = {form[:-cut] + ending for cut in (1, 2, 3, 4) for ending in ("", "e", "y")}
    candidates = {form, *stems, *(verb for verb, past in _PAST.items() if form in past)}
    return {lemma for lemma in candidates if len(lemma) > 1 and form in forms_of(lemma)} | {form}


def lemmatise(forms: Counter[str]) -> dict[str, str]:
    """For each form, the lemma that accounts for the most of them all."""

    def merit(lemma: str) -> tuple[int, bool, int, str]:
        return sum(forms[form] for form in forms_of(lemma)), lemma in forms, -len(lemma), lemma

    return {form: max(_lemmas_of(form), key=merit) for form in forms}


_BEFORE_NOUNS = {"a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "another"}
_PREPOSITIONS = {"of", "in", "for", "with", "without", "by", "at", "on", "from", "into"}


def may_be_verb(form: str, previous: str) -> bool:
    """Rules out plain nouns and adjectives by the word before: "the answer", "in use"."""
    is_object = previous in _PREPOSITIONS and not form.endswith("ing")
    return not (previous in _BEFORE_NOUNS or is_object)
