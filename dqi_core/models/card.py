"""What a trained model says about itself."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault

FORMAT_VERSION = 1
CARD_FILE = "card.json"


class TrainingData(BaseModel, frozen=True):
    name: str
    digest: str
    train_pairs: int
    dev_pairs: int
    own_split: bool = False  # the file's split column was used, not the rule


class ModelCard(BaseModel, frozen=True):
    format_version: int = FORMAT_VERSION
    kind: str
    settings: dict[str, Any]
    data: TrainingData
    parser_digest: str | None = None  # None for a model that reads no frames
    scores: dict[str, dict[str, float]] = {}  # split → measure → value
    dev_curve: list[dict[str, float]] = []
    licences: list[str] = []

    def write(self, folder: Path) -> None:
        (folder / CARD_FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        try:
            card = cls.model_validate_json((folder / CARD_FILE).read_bytes())
        except ValidationError as error:
            raise DqiError(
                f"The card of model {folder.name!r} is damaged ({first_fault(error)}). "
                "Copy the model again, or train it again."
            ) from error
        if card.format_version > FORMAT_VERSION:
            raise DqiError(f"Model {folder.name!r} comes from a newer workbench. Upgrade this one.")
        return card
