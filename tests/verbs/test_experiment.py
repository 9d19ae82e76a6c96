from collections import Counter

import numpy as np
import pytest

from semframe import InputError, Vectors
from semframe.formats.verbs import read_verb_data
from semframe.vectors.sources import Sources
from semframe.verbs import cluster_verbs, features, run_verbs
from semframe.verbs.contexts import Contexts
from semframe.verbs.splits import choose_verbs
from tests.small_concordance import concordance, vectors
from tests.small_encoder import STORED_PARSER


@pytest.fixture
def read(write):
    return lambda content, name="answer": read_verb_data(write(name, content))


def run(data, test=None, **options):
    return run_verbs(
        data, test, sources=Sources(vectors=vectors()), encoder_of=STORED_PARSER, **options
    )


def scores(experiment):
    return {
        own.variant.system: (own.mean("micro_f"), own.mean("bcubed_f"))
        for own in experiment.results
    }


def test_the_window_is_equation_2(read):
    table = Vectors(list("abcd"), np.arange(1, 5, dtype="f")[:, None])
    instances = read("1\tc A, b\tanswer\tunknown; d\n").verbs["answer"]
    contexts = Contexts.of(instances, table)
    assert features.windows(contexts, 2, 3).tolist() == [[1, 2, 0, 4, 0]]
    assert features.windows(contexts, 4, 0).tolist() == [[0, 3, 1, 2]]


def test_learners_beat_the_baselines(read):
    found = scores(run(read(concordance())))
    assert found["fnn"] == found["best"] == found["svm"] == (1, 1)
    assert found["seb"] == found["mfs"] == pytest.approx((0.5, 2 / 3))
    assert found["clustering"][0] > 0.9


def test_splits_are_70_30_within_each_pattern_without_repeats(read):
    left_out = Counter()
    data = read(concordance() + concordance().upper() + "3\ta\tanswer\talone\n")
    (verb,) = choose_verbs(data, None, "none", left_out)
    training, test = (
        Counter(verb.instances[row].frame.name for row in rows) for rows in verb.split(0)
    )
    assert (training, test) == ({"1": 34, "2": 34, "3": 1}, {"1": 14, "2": 14})
    assert +left_out == {"repeated": 96}
    assert set(verb.split(0)[1]) != set(verb.split(1)[1])


def test_training_lines_in_the_test_set_are_dropped_even_if_cut_shorter(read):
    whole = "1\tOn that long and rainy evening she\tanswered\tthe call from her brother at once\n"
    training = read(concordance() + "1\trainy evening she\tanswered\tthe call from her brother\n")
    experiment = run(training, read(concordance(people=["we", "nobody"]) + whole), systems=["mfs"])
    assert experiment.left_out == {"also in the test set": 25}
    assert experiment.sizes["answer"].training_lines == 72


def test_one_pattern_gives_a_result_and_an_unseen_verb_scores_zero(write):
    write("train/answer", "1\tshe\tanswered\tit\n")
    write("test/answer", "1\the\tanswered\tit\n")
    write("test/call", "1\the\tcalled\tit\n")
    experiment = run(read_verb_data("train"), read_verb_data("test"))
    assert set(scores(experiment).values()) == {(0.5, 0.5)}


def test_the_studies_vary_one_thing_each(write):
    roles, blocks, clusters = ["the\tobj", "for\tadvprep"], [], []
    for id in range(40):
        blocks.append(f"{id}\tanswered\tv\n0\t{roles[id % 2]}\n" + "0\the\n" * id)
        clusters.append(f"{id}\t{id % 2}\n")
    write("set/answer.parse", "\n".join(blocks))
    write("set/answer.clust", "".join(clusters))
    studies = run(read_verb_data("set"), systems=["seb"], studies=["all"]).studies
    assert [own.mean("training_lines") for own in studies["curve"][:6]] == [1, 2, 4, 7, 14, 28]
    assert [own.variant.settings.mix for own in studies["lambda"]] == [0, 0.5, 1]
    assert all(own.mean("epochs") >= 1 for own in studies["lambda"])
    assert {own.variant.words: own.mean("micro_f") for own in studies["arguments"]}["gold"] == 1


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (concordance(), {"filter": "pdev1"}, "no verb has 100 lines"),
        (concordance(), {"systems": ["fn"]}, "the nearest are fnn"),
        (concordance(tagged=False), {}, "no tagged lines"),
        ("1\ta\tanswer\tb", {}, "nothing to test on"),
    ],
    ids=range(4),
)
def test_what_cannot_run_is_named(read, content, options, message):
    with pytest.raises(InputError, match=message):
        run(read(content), **options)


@pytest.mark.parametrize("groups", [None, 2])
def test_clusters_keep_the_patterns_apart_with_typical_lines_first(read, groups):
    found = cluster_verbs(read(concordance(tagged=False)), vectors(), groups=groups)["answer"]
    assert sum(map(len, found)) == 96
    for group in found:
        assert len({own.parts[2].split()[0] for own in group}) == 1
        assert group[0].frame.score >= group[-1].frame.score


@pytest.mark.parametrize("lines", [1, 2, 9])
def test_lines_that_are_all_the_same_make_one_group(read, lines):
    assert len(cluster_verbs(read("she\tanswered\tit\n" * lines), vectors())["answer"]) == 1


@pytest.mark.slow
def test_framenet_s_verbs_are_learnt_from_its_own_text(real_framenet):
    found = scores(
        run_verbs(sources=Sources(framenet=real_framenet), systems=["fnn", "best", "mfs"], seeds=1)
    )
    assert found["best"][0] > found["fnn"][0] > found["mfs"][0] + 0.08


@pytest.mark.slow
def test_spacy_finds_the_arguments(read):
    pytest.importorskip("en_core_web_sm")
    from semframe.verbs.arguments import load_parser, with_dependents

    instances = read("1\tThe old man\tanswered\tthe letter with a smile.").verbs["answer"]
    (parsed,) = with_dependents(instances, load_parser())
    assert [own.text for own in parsed.frame.dependents] == ["man", "letter", "smile"]
