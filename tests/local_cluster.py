"""A real Dask cluster on 127.0.0.1: `dask scheduler` and each `dask worker` in its own process."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


class LocalCluster:
    """Its processes work in a folder of their own, so a relative path fails there."""

    def __init__(self, folder):
        self.folder, self.workers, self.scheduler, self.client = Path(folder), [], None, None

    def start(self, workers):
        import distributed

        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / "scheduler.json"
        self.scheduler = self._spawn("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)
        self.add_workers(workers)

    def add_workers(self, count=1):
        options = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        self.workers += [self._spawn("worker", self.address, *options) for _ in range(count)]
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def kill_worker(self, after_jobs=0):
        """Kills a worker in the midst of a job, once it has finished `after_jobs` others.

        It blocks, so start the work first, in another process or thread.
        """

        def load(dask_worker):
            return os.getpid(), dask_worker.state.executed_count, dask_worker.state.executing_count

        def busy():
            loads = self.client.run(load).values()
            return [pid for pid, done, running in loads if done >= after_jobs and running]

        pid = wait_until(busy)[0]
        (worker,) = (worker for worker in self.workers if worker.pid == pid)
        worker.kill()
        worker.wait()
        self.workers.remove(worker)

    def stop(self):
        if self.client:
            self.client.close()
        for process in filter(None, [*self.workers, self.scheduler]):
            process.kill()
            process.wait()

    def _spawn(self, *arguments):
        # With the root on their path, workers can run functions that the tests define.
        path = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(ROOT)]))
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=self.folder,
                env=os.environ | {"PYTHONPATH": path},
                stdout=log,
                stderr=log,
            )


@contextmanager
def local_cluster(folder, workers=2):
    """Yields a running cluster with `.address`, `.kill_worker()` and `.add_workers()`."""
    cluster = LocalCluster(folder)
    try:
        cluster.start(workers)
        yield cluster
    finally:
        cluster.stop()
