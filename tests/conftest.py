import os
import socket
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import semframe
from semframe.formats.framenet import locate
from semframe.frames import Recipe, train_frames
from semframe.kernels import choose_simd_level, simd_levels
from tests.small_framenet import small_vectors, write_release

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_framenet():
    """Session fixtures are set up before `isolated`, so this sees the user's own copy."""
    try:
        return semframe.load_framenet(offline=True).path.resolve()
    except semframe.InputError:
        if os.environ.get("CI"):
            raise
        pytest.skip("FrameNet is missing; `semframe fetch-framenet` gets it")


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """An empty working folder and cache, no FrameNet, and downloads that go nowhere."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEMFRAME_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("SEMFRAME_FRAMENET", raising=False)
    monkeypatch.delenv("NLTK_DATA", raising=False)
    monkeypatch.setattr(locate, "_nltk_parents", list)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        port = refusing.getsockname()[1]
        monkeypatch.setenv("SEMFRAME_FRAMENET_URL", f"http://127.0.0.1:{port}/framenet_v17.zip")
        yield


@pytest.fixture(params=simd_levels())
def simd_level(request):
    choose_simd_level(request.param)
    yield
    choose_simd_level(simd_levels()[0])


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    return write_release(tmp_path_factory.mktemp("nltk") / "framenet_v17")


@pytest.fixture
def write():
    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@dataclass
class Outcome:
    out: str
    err: str


class Command:
    """Runs semframe as a user does, in a process of its own."""

    @staticmethod
    def words(*arguments):
        return [sys.executable, "-m", "semframe", *map(str, arguments)]

    def __call__(self, *arguments, stdin=b"", status=0):
        done = subprocess.run(self.words(*arguments), input=stdin, capture_output=True)
        outcome = Outcome(done.stdout.decode(), done.stderr.decode())
        assert done.returncode == status, outcome.err
        assert "Traceback" not in outcome.err
        return outcome

    def error(self, *arguments, stdin=b""):
        """The one line that a failing command prints."""
        outcome = self(*arguments, stdin=stdin, status=1)
        assert outcome.out == ""
        (line,) = outcome.err.splitlines()
        assert line.startswith("error: ")
        return line


@pytest.fixture
def cli():
    return Command()


@pytest.fixture(scope="session")
def frame_model(release, tmp_path_factory):
    """The path of a model of the small release's two frames."""
    folder = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMFRAME_CACHE", str(folder))
        sentences = semframe.load_framenet(release).full_text.sentences
    sources = semframe.Sources(vectors=small_vectors())
    train_frames(sentences, sources=sources, recipe=Recipe(steps=3000)).save(
        folder / "frames.model"
    )
    return folder / "frames.model"
