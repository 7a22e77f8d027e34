"""Lists with known groups, built from public data. Each has the columns question and known."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dqi_core.duplicates.reading import list_of
from dqi_core.pairs.split import split_of


def labelled_lists(folder: Path, size: int, *, tuning: bool) -> dict[str, pd.DataFrame]:
    """The lists for tuning come from one half of each source, and the others from the other."""
    quora = pd.read_parquet(folder / "quora.parquet").rename(columns={"is_duplicate": "label"})
    splits = np.array(list(map(split_of, quora["question1"], quora["question2"])))
    banking = pd.read_csv(folder / "banking77.csv.gz").rename(columns={"intent": "known"})
    sources = {
        "Medical": list_from_pairs(pd.read_csv(folder / "medical-pairs.csv")),
        "Quora": list_from_pairs(quora[splits == "dev"]),
        "Banking": banking.assign(family=banking.index),
    }
    sizes = {"Banking": size // 2}  # nearly all its neighbours are scored, so it is the slowest
    return {
        name: _sample(source, sizes.get(name, size), half=int(tuning))
        for name, source in sources.items()
    }


def quora_questions(folder: Path, size: int) -> list[str]:
    """Both questions of random pairs, so that a long list has its share of duplicates."""
    pairs = pd.read_parquet(folder / "quora.parquet").sample(frac=1, random_state=0)
    texts = pairs[["question1", "question2"]].head(2 * size).to_numpy().ravel()
    return list_of(texts.tolist()).texts[:size]


def list_from_pairs(pairs: pd.DataFrame) -> pd.DataFrame:
    """Duplicates form the known groups. A family also has the look-alikes paired with them."""
    questions = list_of(pairs[["question1", "question2"]].to_numpy().ravel().tolist())
    ends, count = questions.number_of_row.reshape(-1, 2), len(questions.texts)
    usable = np.asarray((ends >= 0).all(axis=1))

    def components(chosen: np.ndarray) -> np.ndarray:
        graph = coo_array((np.ones(chosen.sum()), tuple(ends[chosen].T)), (count, count))
        return connected_components(graph, directed=False)[1]

    is_duplicate = (pairs["label"] == 1).to_numpy(bool, na_value=False)
    known, family = components(usable & is_duplicate), components(usable)
    return pd.DataFrame({"question": questions.texts, "known": known, "family": family})


def _sample(source: pd.DataFrame, size: int, *, half: int) -> pd.DataFrame:
    """Whole families, in random order."""
    families = np.random.default_rng(0).permutation(source["family"].unique())[half::2]
    sizes = source["family"].value_counts()[families]
    chosen = source[source["family"].isin(sizes.index[sizes.cumsum() <= size])]
    return chosen[["question", "known"]].sample(frac=1, random_state=0, ignore_index=True)
