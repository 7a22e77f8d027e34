"""What a trained model says about itself."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.ids import digest
from dqi_core.base.paths import atomic

FORMAT_VERSION = 1
CARD_FILE = "card.json"
PREDICTIONS = "predictions"  # the kind that is only a table, and so cannot score a new pair
ADAPTED = "adapted"  # the kind that `dqi adapt` makes
BEFORE, CROSS_VALIDATED = "before adapting", "cross-validated"  # its card's scores
FITTED_PAIRS_FILE = "fitted-pairs.json"  # in its folder
# Among its settings: whether it keeps its base's verdicts on small changes, which the first release
# did not record, and a sentence on how it was brought up to date.
KEEPS_VERDICTS, UPGRADE = "keeps_verdicts", "upgrade"


class TrainingData(BaseModel, frozen=True):
    """The pairs that a model was trained on."""

    name: str
    digest: str
    labels: str = ""  # a digest of the settled labels, if they stood in for the file's
    train_pairs: int
    dev_pairs: int
    own_split: bool = False  # the file's split column was used, not the rule


class ModelCard(BaseModel, frozen=True):
    """All that is known about a model except its weights. It is stored as card.json."""

    format_version: int = FORMAT_VERSION
    kind: str
    settings: dict[str, Any]
    data: TrainingData | None = None  # None for a model from outside
    threshold: float = 0.5
    threshold_checked: bool = False  # of a registered model: tried on pairs, or the user's own
    parser_digest: str | None = None  # None for a model that reads no frames
    scores: dict[str, dict[str, float]] = {}  # split → measure → value
    dev_curve: list[dict[str, float]] = []
    licences: list[str] = []

    @property
    def run_id(self) -> str:
        """The same for two trainings that would go alike, however long each is allowed."""
        settings = sorted(item for item in self.settings.items() if item[0] != "max_minutes")
        data = self.data and self.data.model_dump_json(exclude={"name"})  # it may be renamed
        return digest(repr(settings), data or "", self.kind, self.parser_digest or "")

    @property
    def bases(self) -> dict[str, str]:
        """The name and digest of each model that an adapted one runs. Other kinds have none."""
        return dict(self.settings["bases"]) if self.kind == ADAPTED else {}

    @property
    def cut_short(self) -> bool:
        limit = self.settings.get("max_minutes")
        return bool(limit and self.dev_curve and self.dev_curve[-1]["minutes"] >= limit)

    @property
    def training_summary(self) -> str:
        if not self.dev_curve:
            return ""
        last = self.dev_curve[-1]
        done = f"{last['epoch']:.2g} epochs" if "epoch" in last else f"{last['round']:.0f} rounds"
        done = "1 epoch" if done == "1 epochs" else done
        return f"{done}, cut at {self.settings['max_minutes']:g} min" if self.cut_short else done

    def write(self, folder: Path) -> None:
        """Store the card in a model's folder."""
        with atomic(folder / CARD_FILE) as draft:
            draft.write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load a model's card, and refuse one that is damaged or from a newer workbench."""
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
