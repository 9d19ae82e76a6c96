import pytest

from semframe import InputError
from semframe.formats.verbs import read_verb_data
from semframe.scoring.patterns import score_patterns


def score(gold="gold", predicted="predicted"):
    return score_patterns(gold=read_verb_data(gold), predicted=read_verb_data(predicted))


def test_verbs_are_scored_apart_and_a_missing_one_scores_zero(write):
    write("gold/add.clust", "1\t1\n2\t1\n3\t2\n")
    write("gold/eat.clust", "4\t1\n")
    write("predicted/add.clust", "3\t1\n2\t1\n1\t1\n9\t1\n")
    found = score().to_json()
    assert found["bcubed_f"] == pytest.approx((2 * 5 / 9 / (5 / 9 + 1)) / 2)
    assert found["micro_f"] == pytest.approx(1 / 3)
    assert (found["verbs"], found["missing"], found["extra"]) == (2, 1, 1)


def test_one_answer_of_eleven_is_far_from_perfect(write):
    write("gold/add.clust", "".join(f"{id}\t{id}\n" for id in range(11)))
    write("predicted/add.clust", "0\t0\n")
    assert score().mean("bcubed").f == pytest.approx(1 / 11)
    assert score().mean("micro") == pytest.approx((1, 1 / 11, 1 / 6))


def test_any_sense_in_a_key_is_right(write):
    gold, predicted = (
        write("a.key", "add.v 1 x y\nadd.v 2 x\n"),
        write("b.key", "add.v 1 y\nadd.v 2 y\n"),
    )
    assert score(gold, predicted).mean("micro").f == 0.5


def test_lines_without_ids_are_paired_by_their_text(write):
    lines = ["1\tshe\tadded\tsalt\n", "2\tit\tadds\tup\n"]
    assert (
        score(write("gold", "".join(lines)), write("mine", "".join(lines[::-1]))).mean("micro").f
        == 1
    )
    with pytest.raises(InputError, match="no prediction is for a gold instance"):
        score("gold", write("other", "1\the\tadded\tsugar\n"))


def test_the_same_id_with_another_text_is_refused(write):
    gold = write("a.csv", "id,left,verb,right,pattern\n1,she,added,salt,1\n")
    with pytest.raises(InputError, match="another text"):
        score(gold, write("b.csv", gold.read_text().replace("salt", "sugar")))
