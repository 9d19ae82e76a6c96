import shutil
from pathlib import Path

import pytest

from semframe import Element, Frame, InputError, Sentence, load_framenet
from semframe.formats.framenet import markup
from tests.small_framenet import annotation, document, label, layer, sentence, write_release


def read(*sentences):
    return load_framenet(write_release(Path("fn"), {"story": document(*sentences)})).full_text


def test_labels_are_read_or_counted_as_skipped():
    text = "Zoë picked it up <now>"
    target = layer("Target", label("Target", 14, 15), label("Target", 4, 9))
    elements = layer("FE", label("Agent", 0, 2), label("Source"), label("Time", 17, 99))
    second_rank = layer("FE", label("Theme", 11, 12), rank=2)
    found = read(
        sentence(
            text,
            annotation(target, elements, second_rank, frame="Taking", lemma="pick up.v"),
            annotation(
                layer("Target", label("Target", 18, 20)),
                frame="Time",
                lemma="now.adv",
                status="UNANN",
            ),
            annotation(layer("Target"), frame="Nothing"),
            number=7,
        ),
        sentence("Nobody annotated this .", number=8),
    )
    frames = (
        Frame("Taking", ((4, 10), (14, 16)), "pick up.v", (Element("Agent", (0, 3), "Zoë"),)),
        Frame("Time", ((18, 21),), "now.adv", elements=None),
    )
    assert found.sentences == [
        Sentence(text, frames, "7", "story"),
        Sentence("Nobody annotated this .", None, "8", "story"),
    ]
    assert found.skipped == {
        "null instantiations": 1,
        "labels with offsets outside the text": 1,
        "lower-rank labels": 1,
        "frames without a target": 1,
    }


def test_unread_layers_change_neither_labels_nor_a_fault_s_line():
    target, syntax = layer("Target", label("Target", 0, 1)), layer("GF", "\n", label("Ext", 0, 1))
    others = syntax, '<layer rank="1" name="Verb"/>', '<layer name="PT"></layer>'
    for other in others:
        (found,) = read(sentence("Go", annotation(other, target, other, frame="Motion"))).sentences
        assert found.frames == (Frame("Motion", ((0, 2),), "buy.v", ()),)
    with pytest.raises(InputError, match="line 2"):
        read(sentence("Go", annotation(syntax, "<")))


def test_exemplars_are_partial(release):
    framenet = load_framenet(release)
    first = framenet.exemplars.sentences[0]
    assert first.partial
    assert [(frame.name, frame.lemma) for frame in first.frames] == [("Commerce_buy", "buy.v")]
    assert first.frames[0].elements[0].text == "Tom & Ann"
    assert framenet.exemplar_texts == [own.text for own in framenet.exemplars.sentences]


def test_a_release_is_found_in_every_usual_form(release, monkeypatch):
    expected = load_framenet(release).full_text
    archive = shutil.make_archive(
        "nltk_data/corpora/framenet_v17", "zip", release.parent, release.name
    )
    flat = shutil.make_archive("flat", "zip", release)
    for path in (release.parent, archive, flat, "nltk_data", "nltk_data/corpora"):
        assert load_framenet(path).full_text == expected
    for name, value in (("NLTK_DATA", "nltk_data"), ("SEMFRAME_FRAMENET", flat)):
        monkeypatch.setenv(name, value)
        assert load_framenet(offline=True).full_text == expected
    assert load_framenet().path == Path(flat)


def test_the_cache_is_used_until_a_file_changes(monkeypatch):
    first = read(sentence("One ."))
    with monkeypatch.context() as unread:
        unread.delattr(markup, "sentences")
        assert load_framenet("fn").full_text == first
    assert read(sentence("Another .")).sentences[0].text == "Another ."


def test_what_is_not_framenet_is_named(write):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        load_framenet("nowhere")
    with pytest.raises(InputError, match="no FrameNet release"):
        load_framenet(".")
    with pytest.raises(InputError, match="whole zip"):
        load_framenet(write("cut.zip", b"PK"))
    with pytest.raises(InputError, match=r"story\.xml is not well-formed"):
        read("<sentence>")
