"""A data set's annotators: how far they agree, and where they do not."""

from dataclasses import dataclass
from functools import lru_cache

import pandas as pd

from dqi_core.pairs.agreement import Kappa, cohen_kappa, cohen_kappas, disputed, krippendorff_alpha
from dqi_core.workspace.datasets import dataset_info, pairs_of
from dqi_core.workspace.judgements import Snapshot, snapshot


@dataclass(frozen=True)
class Agreement:
    """How far the annotators agree, and the pairs on which they do not."""

    labels: dict[str, int]  # how many each annotator has given
    krippendorff_alpha: float | None
    cohen_kappa: list[Kappa]
    with_original: list[Kappa]
    disputed: pd.Index  # of pair_id
    unsettled: pd.Index
    decided: pd.Index  # disputed or not by now


def agreement(data: str) -> Agreement:
    """Measure how far a data set's annotators agree. Unsure and skip count as no label."""
    return _agreement(data, dataset_info(data).digest, snapshot(data))


@lru_cache(maxsize=2)
def _agreement(data: str, version: str, said: Snapshot) -> Agreement:
    pairs, labels = pairs_of(data).drop_duplicates("pair_id"), said.labels
    original = pairs.set_index("pair_id")["label"].astype(float).rename("original labels")
    original, in_dispute = original.reindex(labels.index), disputed(labels)
    decided = said.settlements.query("verdict != ''")["pair_id"]
    return Agreement(
        {str(who): int(count) for who, count in labels.count().items()},
        krippendorff_alpha(labels),
        cohen_kappas(labels),
        [cohen_kappa(labels[who], original) for who in labels.columns],
        in_dispute,
        in_dispute.difference(pd.Index(decided), sort=False),
        pd.Index(decided),
    )


def summary(agreement: Agreement) -> str:
    """Report Krippendorff's α and the disputed pairs, or say that agreement takes two people."""
    if len(agreement.labels) < 2:
        who = f"Only {min(agreement.labels)} has" if agreement.labels else "Nobody has"
        return f"{who} labelled this data set so far, and agreement takes two people."
    alpha = agreement.krippendorff_alpha
    figure = (
        "undefined, for want of shared pairs with both labels" if alpha is None else f"{alpha:.3f}"
    )
    return (
        f"Krippendorff's α for {len(agreement.labels)} annotators is {figure}. Disputed pairs: "
        f"{len(agreement.disputed):,}, with {len(agreement.unsettled):,} still to settle."
    )


def kappa_table(agreement: Agreement) -> pd.DataFrame:
    """Cohen's κ between annotators, and against the original labels, formatted to be shown."""
    rows = [
        (
            *kappa.annotators,
            f"{kappa.pairs:,}",
            "" if kappa.agreement is None else f"{kappa.agreement:.1%}",
            "undefined" if kappa.value is None else f"{kappa.value:.3f}",
        )
        for kappa in (*agreement.cohen_kappa, *(k for k in agreement.with_original if k.pairs))
    ]
    return pd.DataFrame(
        rows, columns=["annotator", "against", "shared pairs", "agree", "Cohen's κ"]
    )
