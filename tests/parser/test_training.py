"""Training, on a tiny encoder. It needs PyTorch."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import semframe
from semframe import Element, Frame, InputError, Sentence
from semframe.formats import jsonl
from semframe.parser import ParserRecipe
from tests.parser.test_parser import labels
from tests.small_encoder import write_encoder
from tests.small_framenet import PEOPLE, THINGS, raw_text

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.slow

from semframe.parser import train_parser  # noqa: E402
from semframe.parser.decoding import Decoder  # noqa: E402
from semframe.parser.training import job, loop, spans  # noqa: E402
from semframe.parser.training.scorer import TorchScorer  # noqa: E402

QUICK = ParserRecipe(epochs=12, batch=3, width=32, layers=1, rate=1e-3, head_rate=4e-3)


def annotated(text, name, lemma, target, **elements):
    def span(words):
        return text.index(words), text.index(words) + len(words)

    own = [Element(role, span(part), part) for role, parts in elements.items() for part in parts]
    return Sentence(text, (Frame(name, tuple(map(span, target)), lemma, tuple(own)),))


def giving_up():
    return [
        annotated(
            f"{who} who gave {what} up .",
            "Giving_up",
            "give up.v",
            ["gave", "up"],
            Loser=[who, "who"],
            Loss=[what],
        )
        for who in PEOPLE
        for what in THINGS
    ]


@pytest.fixture(scope="module")
def data(release, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMFRAME_CACHE", str(tmp_path_factory.mktemp("cache")))
        return [*semframe.load_framenet(release).full_text.sentences, *giving_up()]


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    return write_encoder(tmp_path_factory.mktemp("encoder"), "roberta")


@pytest.fixture(scope="module")
def parser(data, encoder):
    return train_parser(data, start=encoder, recipe=replace(QUICK, rank=4), threads=1)


def test_learns_separated_particles_and_elements_in_two_spans(parser):
    assert labels(parser.parse("The doctor who gave some bread up.")) == [
        (
            "Giving_up",
            ["gave", "up"],
            [("Loser", "The doctor"), ("Loser", "who"), ("Loss", "some bread")],
        )
    ]


def test_the_engine_agrees_with_pytorch(parser, data):
    in_floats = Decoder(TorchScorer(job.network_of(parser)), parser.lexicon, "en", True)
    for exact, quick in zip(in_floats.label(data, None, 1), parser.parse_many(data), strict=True):
        assert labels(exact) == labels(quick)
        for ours, theirs in zip(exact.frames, quick.frames, strict=True):
            assert [own.score for own in (ours, *ours.elements)] == pytest.approx(
                [own.score for own in (theirs, *theirs.elements)], abs=0.05
            )


def test_the_partition_has_the_gradient_of_finite_differences():
    torch.manual_seed(0)
    factors = spans.Factors(torch.randn(2, 3, 4), torch.randn(2, 3, 4), torch.randn(2, 4, 4))
    for name, often in spans.expectations(factors)._asdict().items():
        step, own = 1e-2 * torch.randn_like(often), getattr(factors, name)
        up, down = (
            spans.log_partition(factors._replace(**{name: own + by})).sum() for by in (step, -step)
        )
        assert float(up - down) / 2 == pytest.approx(float((often * step).sum()), abs=1e-4)


def test_a_pupil_learns_from_its_teacher_what_its_data_lacks(parser, data, tmp_path):
    def without_elements(sentence):
        frames = (replace(own, elements=None) for own in sentence.frames)
        return replace(sentence, frames=tuple(frames))

    # One annotation of each frame names its elements, which makes the lexicon the teacher's.
    few = [data[0], data[48], data[-1], *map(without_elements, data)]
    pupil = train_parser(
        few,
        start=write_encoder(tmp_path / "other", seed=1),
        recipe=replace(QUICK, epochs=6),
        teacher=parser,
        unlabelled=raw_text().splitlines(),
    )
    agreeing = [labels(pupil.parse(own.text)) == labels(parser.parse(own.text)) for own in data]
    assert np.mean(agreeing) > 0.9
    with pytest.raises(InputError, match="another lexicon"):
        train_parser(data[:5], start=parser, teacher=parser)


def test_an_interrupted_run_resumes_to_the_same_weights(data, encoder, monkeypatch, caplog):
    def train(**more):
        recipe = replace(QUICK, epochs=2, **more)
        return train_parser(data, start=encoder, recipe=recipe, checkpoint="state", threads=1)

    whole, save = train(), loop.Run.save

    def save_and_stop(run, path):
        if run.step == 7:
            save(run, path)
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
        patch.setattr(loop.Run, "save", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            train()
    with pytest.raises(InputError, match="other data or settings"):
        train(seed=1)
    with caplog.at_level(logging.INFO, "semframe"):
        assert train().checksum == whole.checksum
    assert "Resuming at step 7 " in caplog.text


def test_the_best_weights_on_dev_are_kept(data, encoder, monkeypatch):
    scores, seen = iter([0.1, 0.9, *[0.5] * 6]), []

    def dev_scores(decoder, *_):
        seen.append(decoder.scorer.priors.copy() + decoder.scorer.meanings.sum())
        return {"targets": next(scores)}

    monkeypatch.setattr(job, "dev_scores", dev_scores)
    kept = job.network_of(train_parser(data, start=encoder, recipe=replace(QUICK, epochs=2)))
    own = kept.meanings().sum().item()
    assert np.argmin([abs(sums[0] - own) for sums in seen]) == 1


def test_with_only_partial_sentences_the_lexicon_finds_the_targets(data, encoder):
    parser = train_parser(
        [replace(own, partial=True) for own in data], start=encoder, recipe=replace(QUICK, epochs=1)
    )
    found = parser.parse("Tom buys a bike and reached nothing.")
    assert [own.name for own in found.frames] == ["Commerce_buy", "Arriving"]


def test_train_parser_goes_on_from_a_model_with_new_frames(cli, parser, write):
    parser.save("first.model")
    owning = (
        annotated(f"{who} owns {what}.", "Owning", None, ["owns"], Owner=[who], Thing=[what])
        for who in PEOPLE
        for what in THINGS
    )
    write("own.jsonl", "".join(map(jsonl.to_line, [*owning, Sentence("The farm.", ())])))
    command = "train parser own.jsonl --start first.model -o own.model --epochs 100 --threads 1"
    assert "are ignored" in cli(*command.split(), "--width", 64).err
    found = cli(
        "parse", "--model", "own.model", "--text", "A teacher owns a bike.", "--format", "jsonl"
    )
    assert labels(jsonl.from_record(json.loads(found.out))) == [
        ("Owning", ["owns"], [("Owner", "A teacher"), ("Thing", "a bike")])
    ]
    assert not Path("own.model.checkpoint").exists()


def test_train_parser_takes_all_of_a_release(cli, release, encoder):
    cli("train", "parser", release, "--start", encoder, "-o", "fn.model", "--epochs", 1)
    assert semframe.load_model("fn.model").lexicon.names == [
        "Arriving",
        "Commerce_buy",
        "Commerce_sell",
    ]


def test_data_without_frames_is_refused(cli, encoder, write):
    write("own.jsonl", '{"text": "Nothing."}\n')
    assert "nothing to learn" in cli.error(
        "train", "parser", "own.jsonl", "--start", encoder, "-o", "x.model"
    )
