"""The sentences of a diagnosis. docs/diagnosis.md says when each one appears."""

from collections.abc import Iterator, Mapping
from math import sqrt
from typing import Literal, NamedTuple

import pandas as pd

from dqi_core.base.wording import count
from dqi_core.evaluation.ensemble import mcnemar
from dqi_core.evaluation.figures import Estimate, Figures, question_numbers

Cure = Literal["adapt", "threshold", "label", "split", "errors", "slices"]

_FEW_PAIRS, _FEW_OF_A_LABEL, _FEW_QUESTIONS = 100, 20, 30
_RANKS_WELL, _NEAR_THE_CEILING = 0.75, 0.97  # AUC
_WORTH_A_NEW_CUT = 0.03  # balanced accuracy
_MANY_SHARED = 0.05  # of the pairs


class Finding(NamedTuple):
    """Something that is wrong, in a sentence or two, and where the cure is."""

    text: str
    cure: Cure


def about_the_labels(duplicates: int, model: Figures, questions: int) -> Iterator[Finding]:
    """Whether there are enough labels, of both kinds and on enough questions, to judge by."""
    n, balanced = model.n, model["balanced_accuracy"]
    rarer = min(duplicates, n - duplicates)
    kind = "duplicate" if rarer == duplicates else "non-duplicate"
    if not rarer:
        yield Finding(
            f"No pair is labelled a {kind}, so a model could be right without reading them. "
            "Label some of both kinds.",
            "label",
        )
        return
    if n < _FEW_PAIRS:
        few = f"There are only {n:,} labelled pairs"
    elif rarer < _FEW_OF_A_LABEL:
        few = f"The labels have only {count(rarer, kind)}"
    elif questions < _FEW_QUESTIONS:
        few = f"All the pairs are built on only {count(questions, 'question')}"
    else:
        return
    yield Finding(
        f"{few}, which is too few to be sure: the balanced accuracy could be anywhere from "
        f"{balanced.low:.0%} to {balanced.high:.0%}. Label more pairs.",
        "label",
    )


def about_the_verdicts(duplicates: int, model: Figures) -> Iterator[Finding]:
    """Whether the model calls too many or too few pairs duplicates, or is badly calibrated."""
    n, auc = model.n, model["auc"]
    called, labelled = (duplicates - model.missed + model.false_alarms) / n, duplicates / n
    far_apart = abs(called - labelled) >= min(0.08, labelled / 2)
    shares = (
        f"The model calls {_percent(called)} of these pairs duplicates, "
        f"and your labels say {_percent(labelled)}."
    )
    if auc.high < 0.5:
        yield Finding(
            f"The model ranks non-duplicates above duplicates (AUC {auc.value:.2f}). Check "
            "whether the labels or the scores are the wrong way round.",
            "errors",
        )
    elif far_apart and mcnemar(model.missed, model.false_alarms) < 0.01:
        if auc.value < _RANKS_WELL:
            advice = f"Its ranking is weak too (AUC {auc.value:.2f}), so a new threshold will not"
            yield Finding(f"{shares} {advice} be enough: adapt it.", "adapt")
        elif model.best_balanced_accuracy - model["balanced_accuracy"].value >= _WORTH_A_NEW_CUT:
            advice = f"It ranks them well (AUC {auc.value:.2f}), so its threshold is wrong for"
            yield Finding(f"{shares} {advice} these pairs: adapt it.", "adapt")
        else:
            move = "raise" if called > labelled else "lower"
            advice = "That is near the best for balanced accuracy. If plain accuracy matters more,"
            yield Finding(f"{shares} {advice} {move} the threshold.", "threshold")
    # Even perfect probabilities show an error of about 1/√n.
    elif (error := model["calibration_error"].value) > 0.05 + 1 / sqrt(n):
        yield Finding(
            f"The model's probabilities are off by {100 * error:.0f} points on average, so do not "
            "read them as chances. Adapting it also calibrates it.",
            "adapt",
        )


def about_the_baselines(
    model: Figures, baselines: Mapping[str, Figures], leads: Mapping[str, Estimate]
) -> Iterator[Finding]:
    """Whether a baseline does as well. `leads` has the model's lead in AUC over each one."""
    auc, accuracy, majority = model["auc"], model["accuracy"], baselines["majority"]["accuracy"]
    if auc.low <= 0.5 <= auc.high:
        yield Finding(
            "The model is no better than chance at telling these pairs apart (AUC "
            f"{auc.value:.2f}). Read some of its errors: your labels may mean something else by a "
            "duplicate.",
            "errors",
        )
    elif accuracy.value <= majority.value:
        yield Finding(
            f"The model's accuracy of {accuracy.value:.0%} is no better than the majority class "
            f"baseline, which gets {majority.value:.0%} by always giving the same answer.",
            "threshold",
        )
    # Near the ceiling a tie is no fault, since there is nothing left to gain.
    rivals = [
        key
        for key, lead in leads.items()
        if baselines[key]["auc"].low > 0.5
        and (lead.high < 0 if auc.value >= _NEAR_THE_CEILING else lead.low <= 0)
    ]
    if rivals:
        key = min(rivals, key=lambda rival: leads[rival].value)
        theirs, lead = baselines[key]["auc"].value, leads[key]
        how = "worse than" if lead.high < 0 else "no better than"
        chance = ", a lead that could be chance" if lead.value >= 0.005 else ""
        yield Finding(
            f"The model ranks the pairs {how} {baselines[key].name}, a baseline: AUC "
            f"{theirs + lead.value:.2f} against {theirs:.2f}{chance}. "
            "An adapted model would draw on both.",
            "adapt",
        )


def nothing_wrong(model: Figures) -> Finding:
    """The diagnosis of a model about which there is nothing else to say."""
    errors = model.missed + model.false_alarms
    if not errors:
        return Finding("The model gets all these pairs right. Label some harder ones.", "label")
    return Finding(
        "Nothing is plainly wrong: no baseline does better, and the model calls about the right "
        f"share of pairs duplicates. Slices looks for a pattern in its {errors:,} errors.",
        "slices",
    )


def shared_questions(table: pd.DataFrame, split: str) -> Finding | None:
    """Whether many pairs of a held-out split share a question with the table's train split."""
    held_out, train = ((table["split"] == name).to_numpy() for name in (split, "train"))
    if not (held_out.any() and train.any()):
        return None
    numbers = question_numbers(table)
    in_train = pd.Series(numbers[:, held_out].ravel()).isin(numbers[:, train].ravel())
    share = in_train.to_numpy().reshape(2, -1).any(axis=0).mean()
    if share < _MANY_SHARED:
        return None
    return Finding(
        f"{share:.0%} of the {split} pairs share a question with the train split. A model that was "
        "trained on that split may look better here than it will on new questions.",
        "split",
    )


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.02 else f"{share:.0%}"
