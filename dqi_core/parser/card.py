"""What a trained parser says about itself."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from dqi_core.base.errors import DqiError, first_fault
from dqi_core.nn.stored import EncoderShape


class ParserSettings(BaseModel, frozen=True, extra="forbid"):
    """What `dqi train-parser --set` can change."""

    encoder: str = (
        "sentence-transformers/all-MiniLM-L6-v2"  # any uncased BERT: a folder, or on the Hub
    )
    start: str = ""  # a trained parser's folder, to go on from it with the everyday stage alone
    frozen_layers: int = Field(1, ge=0)
    exemplar_share: float = Field(1.0, ge=0)  # passes over the exemplars; rare words go first
    full_text_epochs: PositiveInt = 6
    everyday: str = ""  # a folder of everyday questions, in place of the bundled ones
    everyday_epochs: int = Field(8, ge=0)
    encoder_rate: PositiveFloat = 2e-4
    head_rate: PositiveFloat = 1.2e-3
    batch_pieces: PositiveInt = 500
    seed: int = 0


class Thresholds(BaseModel, frozen=True):
    """What turns the network's scores into frames. The defaults leave its scores as they are."""

    target: float = 0.5
    verb: float = 0.5  # for a target that starts with a verb
    element: float = 0.35
    sense: float = 0.0  # a verb whose likeliest frame has less confidence gets none
    guess: float | None = None  # the same, for a frame that has no unit for the verb
    unlisted: float = 0.0  # the weight of such frames, against 1 for those that have a unit
    temperature: float = 1.0  # softens the frames' probabilities, which training makes too sure


class ParserCard(BaseModel, frozen=True):
    """A trained parser's settings, thresholds, scores and licences, as card.json holds them."""

    format_version: Literal[1] = 1
    settings: ParserSettings
    shape: EncoderShape
    thresholds: Thresholds = Thresholds()
    started_from: list[str] = []  # the digests of the parsers that this one went on from
    data: dict[str, Any] = {}
    dev_curve: list[dict[str, float]] = []
    scores: dict[str, dict[str, float]] = {}
    licences: list[str] = []

    def write(self, folder: Path) -> None:
        """Store the card in a parser's folder."""
        (folder / "card.json").write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Load a parser's card, and refuse one that is damaged or from a newer workbench."""
        try:
            return cls.model_validate_json((folder / "card.json").read_bytes())
        except ValidationError as error:
            raise DqiError(
                f"The parser in {folder} is damaged, or comes from a newer workbench "
                f"({first_fault(error)}). Upgrade, or train it again."
            ) from error
