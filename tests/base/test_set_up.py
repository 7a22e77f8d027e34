"""Installing, fetching what is not bundled, and the cure for macOS. No network is used."""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import install
from builders import AIRPORT, tiny_bert
from dqi_core.base import downloads
from dqi_core.base.errors import DqiError
from dqi_core.base.threads import avoid_openmp_clash
from dqi_core.nn.pretrained import pretrained_bert


@pytest.mark.parametrize(
    ("system", "reason"),
    [
        (((3, 10), "Linux", "x86_64", ""), "Python 3.11 to 3.14"),
        (((3, 15), "Linux", "x86_64", ""), "this is 3.15"),
        (((3, 12), "Darwin", "x86_64", "15.1"), "Intel"),
        (((3, 12), "Darwin", "arm64", "13.6.1"), "macOS 14"),
    ],
)
def test_a_system_without_pytorch_is_told_so(system, reason):
    assert reason in install.unsupported(*system)
    assert install.unsupported((3, 14), "Darwin", "arm64", "14.0") is None


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """What the installer does in a clone on Linux, where pip fails on whatever is in `.failing`."""

    class Steps(list):
        failing = ()

    def create(folder, *, clear, **_):
        folder.mkdir(exist_ok=True)
        done.append("cleared" if clear else "kept")

    def pip(*arguments, **_):
        done.append(arguments[-1])
        return arguments[-1] not in done.failing

    done = Steps()
    (tmp_path / "requirements.txt").write_text("torch==2.13.0\n")
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.setattr(install, "ROOT", tmp_path)
    monkeypatch.setattr(install, "pip", pip)
    monkeypatch.setattr(install, "has_nvidia_gpu", lambda: False)
    monkeypatch.setattr("venv.create", create)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    return done


def test_the_cpu_build_is_tried_and_is_not_insisted_on(steps):
    steps.failing = ("torch==2.13.0+cpu", install.CPU_BUILDS)
    install.main(this_python=False)
    assert steps == ["cleared", *steps.failing, "requirements.txt", "."]


def test_with_a_gpu_the_ordinary_build_is_taken(steps, monkeypatch):
    monkeypatch.setattr(install, "has_nvidia_gpu", lambda: True)
    install.main(this_python=False)
    assert steps == ["cleared", "requirements.txt", "."]


def test_the_environment_is_made_again_after_a_failure_or_for_another_python(steps, monkeypatch):
    steps.failing = ("requirements.txt",)
    with pytest.raises(SystemExit, match="failed"):
        install.main(this_python=False)
    steps.failing = ()
    install.main(this_python=True)
    assert steps.count("cleared") == 2
    steps.clear()
    install.main(this_python=True)
    monkeypatch.setattr("platform.python_version", lambda: "3.13.99")
    install.main(this_python=False)
    assert steps == []
    (install.ROOT / "pyproject.toml").write_text("# changed")
    install.main(this_python=False)
    assert steps == ["torch==2.13.0+cpu", "requirements.txt", "."]
    install.main(this_python=True)
    assert "cleared" in steps


@pytest.mark.parametrize(
    ("system", "own", "threads"),
    [("darwin", None, "1"), ("darwin", "4", "4"), ("linux", None, None)],
)
def test_macos_gets_one_openmp_thread(monkeypatch, system, own, threads):
    monkeypatch.setattr(os, "environ", {"OMP_NUM_THREADS": own} if own else {})
    monkeypatch.setattr("sys.platform", system)
    avoid_openmp_clash()
    assert os.environ.get("OMP_NUM_THREADS") == threads


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Makes the archive that a download of FrameNet gets, with its hash published or not."""
    monkeypatch.setattr(downloads, "downloads", lambda: tmp_path / "downloads")
    monkeypatch.setattr(
        downloads, "_retrieve", lambda _, path: shutil.copy(tmp_path / "a.zip", path)
    )
    monkeypatch.setattr(downloads, "_install_from_conda", lambda *_: False)

    def run(*members, published=True):
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
            for member in members:
                zipped.writestr(member, "")
        if published:
            digest = hashlib.sha256((tmp_path / "a.zip").read_bytes()).hexdigest()
            monkeypatch.setitem(downloads._SHA256, "framenet_v17", digest)

    return run


def test_a_download_is_kept_only_if_it_is_the_published_one(publish):
    publish("framenet_v17/frame.xml", published=False)
    with pytest.raises(DqiError, match="SHA-256"):
        downloads.framenet()
    publish("another/frame.xml")
    with pytest.raises(DqiError, match="no folder named framenet_v17"):
        downloads.framenet()
    assert downloads.definitions_if_present() is None
    publish("framenet_v17/frame.xml")
    assert (downloads.framenet() / "frame.xml").is_file()


def test_only_the_definitions_are_kept_until_all_of_framenet_is_needed(publish, tmp_path):
    publish("framenet_v17/frame/Giving.xml", "framenet_v17/lu/lu1.xml")
    definitions = downloads.framenet_definitions()
    assert list((tmp_path / "downloads").rglob("*.xml")) == [definitions / "frame/Giving.xml"]
    assert (downloads.framenet() / "lu/lu1.xml").is_file()


def test_a_whole_release_gives_the_definitions_without_a_download(publish, tmp_path):
    (release := tmp_path / "downloads/framenet_v17").mkdir(parents=True)
    assert downloads.framenet_definitions() == release


@pytest.mark.skipif(not shutil.which("make") or os.name == "nt", reason="needs make and a shell")
def test_set_up_goes_on_without_the_definitions(tmp_path):
    (dqi := tmp_path / "dqi").write_text('#!/bin/sh\necho "$2"; [ "$2" != framenet ]')
    dqi.chmod(0o755)
    command = ["make", "-s", "setup", "PYTHON=true", f"BIN={tmp_path}"]
    said = subprocess.check_output(command, cwd=install.ROOT, text=True).splitlines()
    assert said[-2:] == ["framenet", "Set-up goes on without the definitions of frames."]


def python(code, **environment):
    """What the code prints in a new process, since the Hub's client reads its variables once."""
    inherited = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, env=inherited | environment, text=True).strip()


def test_offline_the_encoder_comes_from_the_hubs_cache(tmp_path):
    name, revision = downloads.SENTENCE_ENCODER
    snapshot = tmp_path / f"models--{name.replace('/', '--')}" / "snapshots" / revision
    snapshot.mkdir(parents=True)
    for file in ("config.json", "tokenizer.json", "model.safetensors"):
        (snapshot / file).write_text(file)
    code = f"""
from pathlib import Path
from dqi_core.base import downloads
downloads.downloads = lambda: Path({str(tmp_path)!r})
print((downloads.sentence_encoder() / "model.safetensors").read_text())
"""
    assert python(code, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path)) == "model.safetensors"


def test_a_proxy_that_is_down_is_a_clear_error(tmp_path):
    code = """
import time
from dqi_core.base.downloads import encoder_files
from dqi_core.base.errors import DqiError
time.sleep = lambda seconds: None  # between the client's tries
try:
    encoder_files("lab/model", "Check any proxy.")
except DqiError as error:
    print(error)
"""
    with socket.socket() as closed:  # bound, so that nothing else can listen on its port
        closed.bind(("127.0.0.1", 0))
        proxy = f"http://127.0.0.1:{closed.getsockname()[1]}"
        said = python(code, HTTPS_PROXY=proxy, HF_HUB_OFFLINE="0", HF_HUB_CACHE=str(tmp_path))
    assert said.startswith("Could not fetch lab/model") and said.endswith("any proxy.")


def test_a_proxy_that_refuses_is_a_clear_error(monkeypatch):
    class ProxyError(Exception):
        """The HTTP library's is no OSError, and the Hub's client lets it through."""

    def refuse(*_, **__):
        raise ProxyError("407 Proxy Authentication Required")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(DqiError, match="407 Proxy"):
        pretrained_bert("lab/model")


def test_an_encoder_without_cls_is_refused(tmp_path):
    tiny_bert(tmp_path, [AIRPORT])
    tokenizer = tmp_path / "tokenizer.json"
    tokenizer.write_text(tokenizer.read_text().replace("[CLS]", "<s>"))
    with pytest.raises(DqiError, match=r"has no \[CLS\]"):
        pretrained_bert(str(tmp_path))


def test_quora_comes_through_the_hubs_client_at_a_fixed_revision(tmp_path, monkeypatch):
    def snapshot(name, *, allow_patterns, revision, repo_type, local_dir):
        (file := Path(local_dir, *allow_patterns)).parent.mkdir()
        file.write_text(f"{repo_type} {len(revision)}")
        return local_dir

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)
    downloads.quora(tmp_path / "quora")
    assert (tmp_path / "quora").read_text() == "dataset 40"
