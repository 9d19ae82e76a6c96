import numpy as np
import pytest

from semframe import InputError, Sources, count_vectors
from semframe.frames import Settings, paper, run_frames
from tests.small_framenet import FRAMES, raw_text


@pytest.fixture
def run(release):
    def run(names="ppmi", frames=tuple(FRAMES), **options):
        settings = Settings(seeds=2, steps=400)
        sources = Sources(framenet=release, **options)
        return run_frames(names, frames=frames, settings=settings, sources=sources)

    return run


def test_every_representation_learns_a_simple_frame(run):
    experiment = run("all")
    assert "FrameNet's own text" in experiment.vectors[0]
    for result in experiment.results:
        assert result.score("open_elements").precision <= result.score("elements").precision
        # A few hundred tokens leave word2vec's vectors near their start, which is near zero.
        if result.representation not in ("cbow", "skipgram", "rnd-skipgram"):
            assert result.score("frame").f > 0.9, result.representation


def test_training_for_open_text_flags_less_in_other_sentences(release):
    settings, sources = Settings(seeds=1, open_text=True), Sources(framenet=release)
    paper_s, own = run_frames(
        "ppmi", frames=["Arriving"], settings=settings, sources=sources
    ).results
    assert own.representation == "ppmi (open)"
    assert own.score("open_elements").f > max(0.95, paper_s.score("open_elements").f + 0.1)


def test_saved_counts_and_their_corpus_give_the_same_result(run, write):
    corpus = write("corpus.txt", raw_text())
    direct = run(corpus=corpus)
    count_vectors(corpus).save("vectors/counts.npz")
    chained = run()
    assert "corpus.txt" in direct.vectors[0]
    assert "counts.npz" in chained.vectors[0]
    assert np.array_equal(direct.results[0].networks, chained.results[0].networks)


def test_a_frame_s_result_depends_on_neither_threads_nor_other_frames(run):
    together, alone = run(threads=3), run(frames=["Arriving"], threads=1)
    assert np.array_equal(together.results[0].networks[:, 1:], alone.results[0].networks)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (raw_text(), {"lowercase": False}, "--keep-case"),
        (raw_text(), {"targets": 10}, "--targets"),
        (raw_text(), {"tokenizer": "whitespace"}, "--tokenizer whitespace"),
        ("Der Bauer hat gestern ein Fahrrad gekauft, nicht wahr.", {}, "language"),
    ],
    ids=range(4),
)
def test_counts_that_do_not_fit_are_refused(run, write, text, options, message):
    count_vectors(write("corpus.txt", text), **options).save("vectors/counts.npz")
    with pytest.raises(InputError, match=message):
        run()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"frames": ["commerce_by"]}, "unknown frame 'commerce_by'; the nearest are Commerce_buy"),
        ({"frames": ["Commerce_sell"]}, "Commerce_sell has 0 distinct"),
        ({"frames": []}, "no frame"),
        ({"names": "pmi"}, "the nearest are ppmi"),
    ],
)
def test_unknown_names_get_the_nearest(run, options, message):
    with pytest.raises(InputError, match=message):
        run(**options)


@pytest.mark.slow
def test_real_framenet_gives_the_paper_s_tables(real_framenet):
    experiment = run_frames("1hot,ppmi", sources=Sources(framenet=real_framenet))
    for examples in experiment.examples:
        published = paper.TABLE_2[examples.frame]
        assert abs(examples.figures.instances - published.instances) <= 1
        assert examples.figures.element_types == published.element_types
    one_hot, ppmi = experiment.results
    assert ppmi.score("frame").f > max(0.86, one_hot.score("frame").f + 0.03)
    assert ppmi.score("elements").f > 0.46
    assert ppmi.score("open_frame").precision < 0.7


def test_vectors_among_the_sources_are_refused_and_not_ignored(run):
    with pytest.raises(InputError, match="as `vectors`"):
        run(vectors="glove.txt")
