"""The few things that are fetched, once, into the user's cache folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import atomic, downloads
from dqi_core.base.read_only import check_writable

SPACY_MODEL_VERSION = "3.8.0"
SENTENCE_ENCODER = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
# The encoders that training starts from unless it is told otherwise.
ENCODER_REVISIONS = {
    SENTENCE_ENCODER[0]: SENTENCE_ENCODER[1],
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "cross-encoder/nli-MiniLM2-L6-H768": "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
}
_ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_SPACY_RELEASES = "https://github.com/explosion/spacy-models/releases/download"
_NLTK_CORPORA = "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora"
_FRAMENET = "framenet_v17"
_FRAMENET_SOURCES = (f"{_NLTK_CORPORA}/{_FRAMENET}.zip", "nltk_data")
_DEFINITIONS = "framenet_v17-definitions"
_QUORA = ("sentence-transformers/quora-duplicates", "41f699770310302022a4dd75d4cf903bfef9ea46")
_QUORA_FILE = "pair-class/train-00000-of-00001.parquet"
_SHA256 = {
    "en_core_web_md-3.8.0": "5e6329fe3fecedb1d1a02c3ea2172ee0fede6cea6e4aefb6a02d832dba78a310",
    "en_core_web_lg-3.8.0": "293e9547a655b25499198ab15a525b05b9407a75f10255e405e8c3854329ab63",
    _FRAMENET: "22f6aad6fb799ba4dbed0440714e1118442ad7d7345351de37428581284f471c",
}


def spacy_model(name: str) -> Path:
    """The model's folder: the one that `spacy download` installed, if it did."""
    release, package = f"{name}-{SPACY_MODEL_VERSION}", find_spec(name)
    if package and package.origin and Path(package.origin).with_name(release).is_dir():
        return Path(package.origin).with_name(release)
    url = f"{_SPACY_RELEASES}/{release}/{release}-py3-none-any.whl"
    conda_package = f"spacy-model-{name}={SPACY_MODEL_VERSION}"
    return _fetched_once(release, lambda draft: _unpack(release, draft, url, conda_package))


def sentence_encoder() -> Path:
    """The folder of the stock sentence encoder, at a pinned revision."""
    name, _ = SENTENCE_ENCODER

    def fetch(draft: Path) -> None:
        cure = (
            "Check the network and run `dqi download encoder`, or put the model's "
            f"{', '.join(_ENCODER_FILES)} in {downloads() / draft.name}."
        )
        cached = encoder_files(name, cure)
        draft.mkdir()
        for file in _ENCODER_FILES:
            shutil.copyfile(cached / file, draft / file)

    return _fetched_once(name.partition("/")[2], fetch)


def encoder_files(name: str, cure: str) -> Path:
    """The folder in the Hub's cache with an encoder's configuration, tokenizer and weights.

    Files that the cache has are used without the network. `cure` ends the error for a failure.
    """
    from huggingface_hub import hf_hub_download

    with _hub_errors(name, cure):
        revision = ENCODER_REVISIONS.get(name)
        files = [hf_hub_download(name, file, revision=revision) for file in _ENCODER_FILES]
    return Path(files[0]).parent


def framenet() -> Path:
    """The folder of all of FrameNet 1.7's XML, which is 850 MB. Only the parser's training and
    evaluation need it."""
    return _fetched_once(_FRAMENET, lambda draft: _unpack(_FRAMENET, draft, *_FRAMENET_SOURCES))


def framenet_definitions() -> Path:
    """A folder with the part of FrameNet that defines its frames and roles, which is 15 MB."""
    return definitions_if_present() or _fetched_once(
        _DEFINITIONS, lambda draft: _unpack(_FRAMENET, draft, *_FRAMENET_SOURCES, part="frame")
    )


def definitions_if_present() -> Path | None:
    """The folder of the definitions, or else of the whole release. This never fetches either."""
    folders = (downloads() / name for name in (_DEFINITIONS, _FRAMENET))
    return next((folder for folder in folders if folder.is_dir()), None)


def quora(path: Path) -> None:
    """Write all of Quora's pairs to `path`, as Parquet."""
    check_writable()
    name, revision = _QUORA
    cure = "Check the network and try again, or get the file by other means and use `dqi import`."
    with tempfile.TemporaryDirectory() as folder:
        hub_files(
            name, [_QUORA_FILE], cure, revision=revision, repo_type="dataset", local_dir=folder
        )
        shutil.move(Path(folder, _QUORA_FILE), path)


def hub_files(name: str, patterns: list[str], cure: str, **options: Any) -> Path:
    """The folder of a Hub repository's files that match `patterns`, from the Hub's own client."""
    from huggingface_hub import snapshot_download

    with _hub_errors(name, cure):
        return Path(snapshot_download(name, allow_patterns=patterns, **options))


@contextmanager
def _hub_errors(name: str, cure: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the client, its HTTP library and its transfers each have their own
        cause = f"{type(error).__name__}: {error}".strip().partition("\n")[0]
        raise DqiError(
            f"Could not fetch {name} from the Hugging Face Hub ({cause}). {cure}"
        ) from error


def _unpack(name: str, draft: Path, url: str, conda_package: str, *, part: str = "") -> None:
    """Fill `draft` with the named folder, or only with its subfolder `part`.

    It comes from its maker's zip file or, failing that, from conda-forge's package.
    """
    archive, unpacked = draft.with_name("archive.zip"), draft.with_name("unpacked")
    try:
        _retrieve(url, archive)
        _check_hash(archive, name)
        with zipfile.ZipFile(archive) as zipped:
            wanted = f"{name}/{part}/" if part else ""
            zipped.extractall(unpacked, [file for file in zipped.namelist() if wanted in file])
    except (OSError, zipfile.BadZipFile) as error:
        if not _install_from_conda(conda_package, unpacked):
            raise DqiError(
                f"Could not fetch {name} ({error}). Check the network and try again, "
                f"or unzip {url} and put its {name} folder at {downloads() / name}."
            ) from error
    if not (found := next((path for path in unpacked.rglob(name) if path.is_dir()), None)):
        raise DqiError(
            f"The download has no folder named {name}. Try again, or get that folder by other "
            f"means and put it at {downloads() / name}."
        )
    (draft / part).parent.mkdir(exist_ok=True)
    (found / part).rename(draft / part)


def _fetched_once(name: str, fetch: Callable[[Path], None]) -> Path:
    """The named folder in the downloads, which `fetch` fills if it is not there yet."""
    folder = downloads() / name
    if folder.is_dir():
        return folder
    check_writable()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / f"{name}.lock"):
        if not folder.is_dir():  # another process may have fetched it meanwhile
            print(f"Fetching {name}. This happens once.", file=sys.stderr)
            with atomic(folder) as draft:
                fetch(draft)
    return folder


def _retrieve(url: str, path: Path) -> None:
    import pooch

    pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), chunk_size=1 << 20)(url, path, None)


def _check_hash(archive: Path, name: str) -> None:
    with archive.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != _SHA256.get(name, found):
        raise zipfile.BadZipFile(f"its SHA-256 is {found}, not the published {_SHA256[name]}")


def _install_from_conda(package: str, target: Path) -> bool:
    micromamba = shutil.which("micromamba")
    if not micromamba:
        return False
    print(f"Trying conda-forge's {package} instead, which may take minutes.", file=sys.stderr)
    options = ["-y", "-q", "--no-deps", "-c", "conda-forge", "-p", str(target)]
    # NLTK's data would leave 4 GB in micromamba's own cache. This one goes with the draft.
    environment = os.environ | {"CONDA_PKGS_DIRS": str(target.with_name("packages"))}
    command = [micromamba, "create", *options, package]
    ended = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False)
    return ended.returncode == 0
