"""Print the table of docs/results.md on adapting: `python -m recipes.adapting DATA`.

DATA is a folder with medical-pairs.csv and askubuntu-titles-test.tsv.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import balanced_accuracy_score

from dqi_core.adapting.fitting import fit_head, folds_of
from dqi_core.adapting.result import evidence_of
from dqi_core.models.adapted import KeptVerdicts
from dqi_core.pairs.reading import read_pairs
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.workspace.datasets import with_ids

_PAIRS, _LABELS, _DRAWS = 600, 300, 8
_FREE_REWORDINGS = ["everyday", "support", "search"]

Scored = tuple[pd.DataFrame, pd.DataFrame]  # pairs, and the evidence on them


def scored(base: Pipeline, table: pd.DataFrame) -> Scored:
    pairs = base.score_table(with_ids(table.reset_index(drop=True))).labelled
    return pairs, evidence_of(base, pairs)


def one_draw(base: Pipeline, real: Scored, minimal: Scored, seed: int) -> dict[str, float]:
    """Adapt to about 300 of the pairs, and measure on the others, which share no first question."""
    pairs, evidence = real
    groups = pairs["question1"].factorize()[0]
    order = np.random.default_rng(seed).permutation(groups.max() + 1)
    inside = order[groups] < len(order) * _LABELS / len(pairs)
    labels, folds = pairs["label"].to_numpy(bool), folds_of(pairs[inside])[0]
    rejected = minimal[1][minimal[0]["prediction"] == 0]
    found = {
        "Before": balanced_accuracy_score(labels[~inside], pairs["p"][~inside] > base.threshold)
    }
    ways = {"After": KeptVerdicts(base_threshold=base.threshold), "Regression alone": None}
    for title, kept in ways.items():
        head, _ = fit_head(evidence[inside], labels[inside], folds, kept)
        called = head.probabilities(evidence[~inside]) > head.threshold
        found[title] = balanced_accuracy_score(labels[~inside], called)
        found[f"{title}: minimal pairs kept"] = np.mean(
            head.probabilities(rejected) <= head.threshold
        )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    folder, base = parser.parse_args().data, Pipeline()
    written = read_pairs(Path("recipes/written/dev.csv")).table
    minimal = scored(
        base, written[(written["label"] == 0) & ~written["test"].isin(_FREE_REWORDINGS)]
    )
    ubuntu = read_pairs(folder / "askubuntu-titles-test.tsv").table
    tables = {
        "Medical": read_pairs(folder / "medical-pairs.csv").table[-_PAIRS:],
        "Ask Ubuntu": ubuntu.sample(_PAIRS, random_state=0),
    }
    print(f"The base rejects {(minimal[0]['prediction'] == 0).sum()} of {len(minimal[0])} pairs.")
    for title, table in tables.items():
        real = scored(base, table)
        draws = pd.DataFrame([one_draw(base, real, minimal, seed) for seed in range(_DRAWS)])
        print(title, (100 * draws.agg(["mean", "min", "max"]).T).round(1), sep="\n", flush=True)


if __name__ == "__main__":
    main()
