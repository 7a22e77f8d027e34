"""The settings of the training loop. They stand apart from it so that scoring imports no torch."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, PositiveFloat, PositiveInt

# A whole number stays an int, since a checkpoint is found by the settings as they are written.
_Epochs = Annotated[
    float, Field(gt=0, allow_inf_nan=False), AfterValidator(lambda n: n if n % 1 else int(n))
]


class TrainerSettings(BaseModel, frozen=True, extra="forbid"):
    """The settings that the training of every pair network shares."""

    learning_rate: PositiveFloat = 0.001
    embedding_speed: PositiveFloat = 1.0  # the embeddings' rate, as a multiple of the above
    anneal: bool = False  # warm the rate up, lower it to 0 by max_epochs, keep the last weights
    batch_size: PositiveInt = 100
    max_epochs: _Epochs = 8  # a fraction gives networks of any speed equally many steps
    max_minutes: PositiveFloat | None = None
    checks_per_epoch: PositiveInt = 1  # each scores dev and writes a checkpoint
    check_pairs: PositiveInt | None = None  # of dev; None is all
    patience: PositiveInt = 1  # checks without a gain
    averaged_epochs: float = Field(0.75, ge=0)  # how far back the running mean of weights reaches
    seed: int = 0
