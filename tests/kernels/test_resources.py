from pathlib import Path

import pytest

from semframe import InputError
from semframe.kernels import resources
from semframe.kernels.resources import Resources, parse_size


@pytest.mark.parametrize(
    ("size", "expected"),
    [("500M", 5 * 10**8), (" 1.5 gb", 15 * 10**8), ("2GiB", 2**31), (10**9, 10**9)],
)
def test_sizes_are_read_as_people_write_them(size, expected):
    assert parse_size(size) == expected


@pytest.mark.parametrize("size", ["", "8", 8, "0G", "-1G", "lots", "1X", "nan"])
def test_what_is_not_a_size_is_refused(size):
    with pytest.raises(InputError, match="such as 500M"):
        parse_size(size)


def test_too_little_memory_is_raised_to_the_least_and_limits_the_threads(caplog):
    assert Resources.within("10M", 64) == Resources.within("200M", 3)
    assert caplog.messages == ["Counting needs 200M of memory, and takes that."]


@pytest.mark.parametrize(
    ("groups", "file"),
    [
        ("0::/\n", "memory.max"),
        ("0::/job/step\n", "job/memory.max"),
        ("5:cpu:/\n4:memory:/job\n", "memory/job/memory.limit_in_bytes"),
    ],
)
def test_the_default_is_half_of_a_container_s_limit(write, monkeypatch, groups, file):
    monkeypatch.setattr(resources, "_GROUPS", write("groups", groups))
    monkeypatch.setattr(resources, "_GROUP_FOLDER", Path("sys"))
    write("sys/job/step/memory.max", "max\n")
    write(f"sys/{file}", "600000000\n")
    assert Resources.within() == Resources.within("300M")
