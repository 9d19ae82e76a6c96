"""The usual split of the full text: Das and Smith's, as open-sesame has it for release 1.7."""

from semframe.annotation import Sentence
from semframe.errors import unknown
from semframe.formats.framenet.release import FrameNet

PARTS = ("train", "dev", "test", "exemplars", "full-text")

DEV = {
    "ANC": ["110CYL072"],
    "KBEval": ["MIT"],
    "LUCorpus-v0.3": ["20000415_apw_eng-NEW", "ENRON-pearson-email-25jul02"],
    "Miscellaneous": ["Hijack"],
    "NTI": ["NorthKorea_NuclearOverview", "WMDNews_062606"],
    "PropBank": ["TicketSplitting"],
}
TEST = {
    "ANC": [
        "110CYL067",
        "110CYL069",
        "112C-L013",
        "IntroHongKong",
        "StephanopoulosCrimes",
        "WhereToHongKong",
    ],
    "KBEval": ["atm", "Brandeis", "cycorp", "parc", "Stanford", "utd-icsi"],
    "LUCorpus-v0.3": [
        "20000410_nyt-NEW",
        "AFGP-2002-602187-Trans",
        "enron-thread-159550",
        "IZ-060316-01-Trans-1",
        "SNO-525",
        "sw2025-ms98-a-trans.ascii-1-NEW",
    ],
    "Miscellaneous": ["Hound-Ch14", "SadatAssassination"],
    "NTI": ["NorthKorea_Introduction", "Syria_NuclearOverview"],
    "PropBank": ["AetnaLifeAndCasualty"],
}


def part_of(framenet: FrameNet, name: str) -> list[Sentence]:
    """One of `PARTS`. Only "full-text" has the sentences that nobody annotated.

    "train" and "exemplars" leave out every sentence whose text is in dev or test, and "exemplars"
    those in train too.
    """
    if name not in PARTS:
        raise unknown("split", name, PARTS)
    everything = framenet.full_text.sentences
    if name == "full-text":
        return everything
    if name in ("dev", "test"):
        return [sentence for sentence in everything if sentence.frames and _part(sentence) == name]
    taken = {
        _squeezed(own)
        for own in everything
        if _part(own) != "train" or (name == "exemplars" and own.frames)
    }
    sentences = everything if name == "train" else framenet.exemplars.sentences
    return [
        sentence for sentence in sentences if sentence.frames and _squeezed(sentence) not in taken
    ]


def _part(sentence: Sentence) -> str:
    corpus, _, document = (sentence.document or "").partition("__")
    return (
        "dev"
        if document in DEV.get(corpus, ())
        else "test"
        if document in TEST.get(corpus, ())
        else "train"
    )


def _squeezed(sentence: Sentence) -> str:
    return "".join(sentence.text.lower().split())
