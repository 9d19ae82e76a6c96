import hashlib
import os
import shutil
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from semframe import InputError, cache, load_framenet
from semframe.formats.framenet import fetch


@pytest.fixture
def mirror(release, monkeypatch):
    archive = Path(shutil.make_archive("served/fn", "zip", release.parent, release.name))
    monkeypatch.setattr(fetch, "MD5", hashlib.md5(archive.read_bytes()).hexdigest())
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory="served")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://user:hunter2@127.0.0.1:{server.server_port}/fn.zip"
        monkeypatch.setenv("SEMFRAME_FRAMENET_URL", address)
        yield archive
        server.shutdown()


@pytest.fixture
def conda(write, monkeypatch):
    """Installs a stand-in for micromamba that runs the given Python."""

    def install(code):
        write("bin/micromamba", f"#!{sys.executable}\nimport os, shutil, sys\n{code}").chmod(0o755)
        monkeypatch.setenv("PATH", str(Path("bin").resolve()))

    return install


def test_it_is_fetched_once_with_its_licence_named(mirror, caplog):
    assert load_framenet().frame_names == ["Arriving", "Commerce_buy", "Commerce_sell"]
    assert "CC BY 3.0" in caplog.text
    assert "hunter2" not in caplog.text
    mirror.unlink()
    assert load_framenet().path == cache.folder() / "framenet_v17.zip"


def test_a_wrong_download_is_not_kept(mirror):
    mirror.write_bytes(b"<html>Please log in</html>")
    with pytest.raises(InputError, match="MD5"):
        load_framenet()
    assert list(cache.folder().iterdir()) == []


@pytest.mark.parametrize("offline", [True, False])
def test_without_a_source_the_error_says_what_to_put_where(offline):
    with pytest.raises(InputError) as caught:
        load_framenet(offline=offline)
    assert fetch.URL in str(caught.value)
    assert str(cache.folder() / "framenet_v17.zip") in str(caught.value)


def test_conda_forge_is_the_second_source_and_leaves_only_framenet(conda, release, caplog):
    conda(
        "open('calls', 'a').write(sys.argv[1] + ' ')\n"
        "os.makedirs(os.environ['CONDA_PKGS_DIRS'])\n"
        "prefix = sys.argv[sys.argv.index('--prefix') + 1]\n"
        f"shutil.copytree({str(release)!r}, prefix + '/lib/nltk_data/corpora/framenet_v17')"
    )
    assert load_framenet().path == cache.folder() / "framenet_v17"
    assert os.listdir(cache.folder()) == ["framenet_v17"]  # noqa: PTH208
    assert Path("calls").read_text() == "create env "
    assert "micromamba will take FrameNet from conda-forge" in caplog.text


def test_a_failure_of_conda_is_passed_on(conda):
    conda("sys.exit('no route to the channel')")
    with pytest.raises(InputError, match=r"no route to the channel.*Download"):
        load_framenet()
    assert list(cache.folder().iterdir()) == []
