import numpy as np
import pytest

from semframe.frames import Result


def result(random, seeds, lift=0.0):
    """Frames differ a lot, and the networks of one frame a little."""
    means = np.linspace(0.3, 0.8, 12)[:, None, None, None] + [0.1, lift]
    networks = means + random.normal(scale=0.05, size=(seeds, 12, 2, 5, 2))
    return Result("row", list("abcdefghijkl"), networks)


def test_the_estimate_is_the_reported_f():
    row = result(np.random.default_rng(0), 3)
    assert row.estimate("frame").value == pytest.approx(row.score("frame").f)


@pytest.mark.parametrize("seeds", [1, 3])
def test_equal_rows_differ_one_time_in_twenty_and_unequal_ones_nearly_always(seeds):
    random = np.random.default_rng(0)

    def alarms(lift):
        pairs = ((result(random, seeds, lift), result(random, seeds)) for _ in range(1500))
        return np.mean([a.estimate("frame", minus=b).is_beyond_noise for a, b in pairs])

    assert 0.03 < alarms(0) < 0.07
    assert alarms(0.1) > 0.95
