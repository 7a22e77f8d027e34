"""The models that there are."""

from typing import Any

from dqi_core.base.errors import DqiError
from dqi_core.models.card import CROSS_VALIDATED, PREDICTIONS, UPGRADE, ModelCard, TrainingData
from dqi_core.models.interfaces import Explainer
from dqi_core.models.registry import KINDS, model_class, stored_class
from dqi_core.workspace import ids, models
from dqi_core.workspace.datasets import dataset_ids, dataset_info, readable_datasets, was_named


def model_kinds() -> list[str]:
    """The names of the kinds of model that can be trained."""
    return list(KINDS)


def kind_summary(kind: str) -> str:
    """Describe a kind of model, with the first paragraph of its class's docstring."""
    return " ".join((stored_class(kind).__doc__ or "").split("\n\n")[0].split())


def kind_settings(kind: str) -> dict[str, Any]:
    """The defaults."""
    return model_class(kind).Settings().model_dump()


def import_code_of(name: str) -> None:
    """Import the modules that a model needs, without loading its weights."""
    stored_class(models.card(name).kind)


def is_live(name: str) -> bool:
    """Whether it can score a new pair."""
    used = [name, *(base for base in models.bases_of(name) if base in models.names())]
    return all(models.card(model).kind != PREDICTIONS for model in used)


def predictions_for(data: str) -> str | None:
    """The table of predictions that was last added for this data set."""
    found = [name for name, own_data in prediction_tables().items() if own_data == data]
    return max(found, key=models.modified, default=None)


def prediction_tables() -> dict[str, str]:
    """The data set that each table of predictions is for."""
    cards = models.readable_cards().items()
    return {name: _predicted_data(card) for name, card in cards if card.kind == PREDICTIONS}


def model_cards() -> tuple[dict[str, ModelCard], dict[str, str]]:
    """The cards that can be read, and what is wrong with each of the others, both by name."""
    cards, faults = {}, {}
    for name in models.names():
        try:
            cards[name] = models.card(name)
        except DqiError as error:
            faults[name] = str(error)
    return cards, faults


def model_origin(name: str) -> str:
    """Say where a model comes from: the pairs that it learned from, or its outside source."""
    card = models.card(name)
    if card.kind == PREDICTIONS:
        return f"{card.settings['pairs']:,} predictions for {_predicted_data(card)}"
    if card.data is None:
        return str(card.settings["source"])
    pairs = f"{card.data.train_pairs:,} {_training_data(card.data)} pairs"
    return f"{' and '.join(card.bases)}, adapted to {pairs}" if card.bases else pairs


def model_summary(name: str) -> str:
    """A model's origin, with its dev or cross-validated accuracy if it has one."""
    card = models.card(name)
    scores = card.scores
    figures = [
        f"{split} {scores[split]['accuracy']:.1%} on {scores[split]['n']:,.0f} pairs"
        for split in ("dev", CROSS_VALIDATED)
        if split in scores
    ]
    summary = ", ".join([model_origin(name), *figures])
    return f"{summary}. It {card.settings[UPGRADE]}" if UPGRADE in card.settings else summary


def remembered_model(data: str) -> str | None:
    """The adapted model that a data set uses when no other is asked for, if that still exists."""
    name = dataset_info(data).model
    return name if name in models.names() else None


def model_names() -> list[str]:
    """The names of the bundled models and the user's own."""
    return models.names()


def model_card(name: str) -> ModelCard:
    """The card of the model of that name."""
    return models.card(name)


def model_digest(name: str) -> str:
    """Changes with the weights or the threshold."""
    return f"{models.digest(name)}-{models.card(name).threshold}"


def frame_weights(name: str) -> dict[str, float]:
    """Each frame's share of the model's gain, the heaviest first. Empty if it cannot say."""
    model = models.load(name)
    features = model.importance() if isinstance(model, Explainer) else {}
    heaviest = sorted(features.items(), key=lambda item: -item[1])
    return {key.removeprefix("frame:"): gain for key, gain in heaviest if key.startswith("frame:")}


def _predicted_data(card: ModelCard) -> str:
    """The present name of the data set that a table of predictions is for.

    A table from another workspace has an id that is unknown here, and so goes by the name.
    """
    name: str = card.settings["data"]
    id_ = card.settings.get("data_id", name)  # version 1's names are now ids
    in_use = {its_id: its_name for its_name, its_id in dataset_ids().items()}
    if id_ in in_use:
        return in_use[id_]
    was_here = len(ids.names_of(ids.DATA_SET, id_)) > 1
    return f"{ids.name_of(ids.DATA_SET, id_)} (removed)" if was_here else name


def _training_data(data: TrainingData) -> str:
    """The present name of the data set that a model was trained on."""
    same = (i for i in readable_datasets() if i.digest == data.digest and was_named(i, data.name))
    return next((info.name for info in same), data.name)
