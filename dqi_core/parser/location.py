"""Which parser is in use. Asking loads neither torch nor spaCy."""

import json
import os
from functools import cache
from pathlib import Path

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest, digest_files
from dqi_core.base.paths import assets

SPACY_MODEL = "en_core_web_md"
_FILES = ("weights.safetensors", "labels.json", "tokenizer.json", "lexicon.json.gz")


def parser_folder() -> Path:
    """The bundled parser, unless DQI_PARSER names a folder that `dqi train-parser` wrote."""
    folder = Path(os.environ.get("DQI_PARSER") or assets() / "parser")
    return checked_folder(folder, "Unset DQI_PARSER, or point it at")


def checked_folder(folder: Path, cure: str) -> Path:
    """The folder, if it holds a parser. `cure` begins the advice that is given if it does not."""
    if not all((folder / name).is_file() for name in (*_FILES, "card.json")):
        raise DqiError(
            f"There is no parser in {folder}. {cure} a folder that `dqi train-parser` wrote."
        )
    return folder


@cache
def parser_digest(folder: Path) -> str:
    """Changes with whatever changes a parse, and not with the scores on the card."""
    thresholds = json.loads((folder / "card.json").read_bytes())["thresholds"]
    files = digest_files(folder / name for name in _FILES)
    return digest(files, json.dumps(thresholds))


def earlier_digests(folder: Path) -> list[str]:
    """The digests of the parsers that this one was trained on from. Their models still suit it."""
    return list(json.loads((folder / "card.json").read_bytes()).get("started_from", []))
