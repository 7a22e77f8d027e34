"""Fine-tuning a whole network on the labels, to see whether it beats the adapted model.

A few thousand labels teach a network no more about small changes than they teach a regression. So
the network is stored inside an adapted model, which keeps the base's verdicts on those.
"""

import dataclasses

import numpy as np
import pandas as pd

from dqi_core.adapting.promotion import promote
from dqi_core.adapting.result import Adaptation, card_scores
from dqi_core.base.errors import DqiError
from dqi_core.base.progress import Progress
from dqi_core.behaviour.checking import check
from dqi_core.evaluation.figures import Figures, Resampler, figures_of
from dqi_core.evaluation.thresholds import steady_threshold
from dqi_core.models.adapted import NETWORK, Adapted, Head, Regression, with_network
from dqi_core.models.card import BEFORE, ModelCard
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import Selection
from dqi_core.training.train import fit_on
from dqi_core.workspace import models

_HELD_OUT, _FOR_STOPPING = 0, 1  # folds; it trains on the others


def with_fine_tuning(
    found: Adaptation,
    card: ModelCard,
    selection: Selection,
    progress: Progress,
    *,
    replace: bool = False,
) -> Adaptation:
    """Train the network that `card` plans, and compare the two models on a fold that neither saw.

    If the fine-tuned one is clearly better than the model in use, the data set uses it instead.
    """
    (name, network), source = tuned_names(str(found.name)), found._base.source
    _train(card, network, found, progress, replace=replace)
    unseen = found._pairs[found._pairs["fold"] <= _FOR_STOPPING]
    scored = Pipeline(model=network).with_source(source).score_table(unseen, progress=progress)
    evidence = with_network(found._evidence.loc[unseen.index], scored.labelled["p"])
    stopping = unseen["fold"] == _FOR_STOPPING
    head = _head(found, evidence[stopping], unseen["label"][stopping])
    fitted_on = found._pairs["pair_id"][found._pairs["fold"] != _HELD_OUT]
    models.write(Adapted(_card(found, network, head), head, fitted_on, {}), name, replace=replace)

    held_out = unseen[~stopping]
    p = head.probabilities(evidence[~stopping])
    tuned = _figures(held_out.assign(p=p), "p", head.threshold)
    adapted = _figures(held_out, "adapted", found.threshold)
    base = _figures(held_out, "p", found._before.threshold)
    sentence = (
        f"On {len(p):,} held-out pairs, the fine-tuned {name} has a balanced accuracy of "
        f"{_balanced(tuned):.1%}, against {_balanced(adapted):.1%} for {found.name} and "
        f"{_balanced(base):.1%} before."
    )
    rate = None
    if found._behaviour:
        pipeline = Pipeline(model=name).with_source(source)
        rate = check(pipeline, found._behaviour.suite, progress).failure_rate
        sentence += f" It fails {rate:.1%} of the behavioural tests."
    scores = {
        BEFORE: card_scores(base, found._failure_rates[0]),
        "held-out fold": card_scores(tuned, rate),
    }
    models.card(name).model_copy(update={"scores": scores}).write(models.folder_for(name))

    wins, outcome = promote(name, selection.data, held_out.assign(adapted=p), source, progress)
    found = dataclasses.replace(found, fine_tuning=f"{sentence} {outcome}")
    if wins:
        return dataclasses.replace(found, remembered=False, outcome=f"Stored {found.name}.")
    return found


def tuned_names(name: str) -> tuple[str, str]:
    """The names of an adapted model's fine-tuned rival, and of the network inside that."""
    return f"{name}-tuned", f"{name}-network"


def _train(
    card: ModelCard, name: str, found: Adaptation, progress: Progress, *, replace: bool
) -> None:
    # Only the train split, so that figures on dev and test mean what they do for any other model.
    pairs = found._pairs
    train = pairs[(pairs["fold"] > _FOR_STOPPING) & (pairs["split"] == "train")]
    dev, held_out = (pairs[pairs["fold"] == fold] for fold in (_FOR_STOPPING, _HELD_OUT))
    if any(part["label"].nunique() < 2 for part in (train, dev, held_out)):
        raise DqiError("Too few questions are labelled to fine-tune. The adapted model is stored.")
    assert card.data
    sizes = {"train_pairs": len(train), "dev_pairs": len(dev)}
    card = card.model_copy(update={"data": card.data.model_copy(update=sizes)})
    fit_on(card, name, train, dev, found._base.source, progress, replace=replace)


def _head(found: Adaptation, evidence: pd.DataFrame, labels: "pd.Series[int]") -> Head:
    """Calibrate the network and choose its threshold, on pairs that it was not trained on."""
    regression = Regression.fit(evidence[[NETWORK]], labels)
    threshold = steady_threshold(np.asarray(labels, bool), regression.probabilities(evidence))
    return Head(regression, found._head.kept, threshold)


def _card(found: Adaptation, network: str, head: Head) -> ModelCard:
    """The adapted model's card, with the network as its last base."""
    adapted, own = models.card(str(found.name)), models.card(network)
    bases = adapted.bases | {network: models.digest(network)}
    settings = {"bases": bases, "threshold": head.threshold, "fine_tuned": True}
    return adapted.model_copy(
        update={
            "settings": adapted.settings | settings,
            "data": own.data,
            "threshold": head.threshold,
            "parser_digest": adapted.parser_digest or own.parser_digest,
            "scores": {},
        }
    )


def _figures(pairs: pd.DataFrame, column: str, threshold: float) -> Figures:
    labels = pairs["label"].to_numpy(bool)
    return figures_of("", pairs[column].to_numpy(), threshold, labels, Resampler(pairs))


def _balanced(figures: Figures) -> float:
    return figures["balanced_accuracy"].value
