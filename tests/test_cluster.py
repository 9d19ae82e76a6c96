import logging
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest

from semframe import InputError, cluster
from tests.local_cluster import local_cluster


def slow_square(number):
    time.sleep(0.05 * (number % 3))
    logging.getLogger("semframe.squares").warning("Squaring.")
    return number**2


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"semframe\[dask\]"), cluster.connect("127.0.0.1:1"):
        pass


def test_an_address_without_a_scheduler_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        port = refusing.getsockname()[1]
        for address in (f"127.0.0.1:{port}", f"http://127.0.0.1:{port}", "127.0.0.1:port", ""):
            with pytest.raises(InputError, match="no Dask scheduler"), cluster.connect(address):
                pass


@pytest.mark.slow
def test_map_is_ordered_and_bounded_and_outlives_a_worker(tmp_path, caplog):
    with local_cluster(tmp_path / "dask") as local, cluster.connect(local.address) as connected:
        with ThreadPoolExecutor() as pool:
            killed, jobs = pool.submit(local.kill_worker, after_jobs=5), count()
            squares = list(islice(connected.map(slow_square, jobs), 60))
            killed.result()
        assert squares == [number**2 for number in range(60)]
        assert next(jobs) < 70
        assert caplog.messages.count("Squaring.") == 1
        with pytest.raises(FileNotFoundError, match="absent"):
            list(connected.map(Path.read_text, [tmp_path / "absent"]))
        local.scheduler.kill()
        with pytest.raises(InputError, match="lost the scheduler"):
            list(connected.map(slow_square, range(9)))
