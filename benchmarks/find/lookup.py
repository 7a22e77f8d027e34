"""Looking up queries in FAQs that are made from BANKING77 and CLINC150."""

import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.find import recipes
from benchmarks.find.lists import quora_questions
from benchmarks.setting import Figures
from dqi_core import Index
from dqi_core.duplicates.vectors import Vectors

_FOR_TUNING = {"Banking": 32, "CLINC150": 28}  # the first questions of each intent, once shuffled
_WORDINGS, _TIMED, _FOR_TIMING = 15, 60, 360


def figures(folder: Path, queries: int, among: int, *, tuning: bool) -> Figures:
    """Plain cosine is given its best cut in hindsight, and the index has its default strictness."""
    yield "", "Top-1 | Recall at 5 | Accuracy with “none” | “Yes” is right"
    for name, (faq, asked) in faqs(folder, queries, tuning=tuning).items():
        index = Index(faq)
        found = index.match(asked).attrs["lookup"]
        yield f"{name}: the index", f"{_cells(found)} | {found['yes_right']} of {found['yes']}"
        yield f"{name}: plain cosine", _cells(found["cosine"])
        # Each timing takes queries that no cache has seen.
        texts = iter(faqs(folder, _FOR_TIMING, tuning=not tuning)[name][1]["question"])
        vectors = recipes.encode(faq["question"].tolist())
        yield f"{name}: one `ask`", _time_of_asking(index, vectors, texts)
    if among:
        index.add(quora_questions(folder, among))
        # The baseline's time depends on how many vectors there are, and not on their values.
        many = np.resize(vectors, (len(index), vectors.shape[1]))
        yield f"{name}: one `ask` among {len(index):,}", _time_of_asking(index, many, texts)


def faqs(
    folder: Path, queries: int, *, tuning: bool
) -> dict[str, tuple[pd.DataFrame, pd.DataFrame]]:
    """An FAQ from each source, and queries for it.

    The FAQ has two thirds of the intents that the default models were not trained on. The queries
    of the other third have no answer.
    """
    clinc = pd.read_csv(folder / "clinc150.csv.gz").dropna(subset="intent")
    sources = {
        "Banking": pd.read_csv(folder / "banking77.csv.gz"),
        "CLINC150": clinc[clinc["split"] != "test"],
    }
    found = {}
    for name, source in sources.items():
        unseen = source[source["intent"].map(lambda intent: zlib.crc32(intent.encode()) % 2 == 1)]
        rows = unseen[["question", "intent"]].sample(frac=1, random_state=0)
        rows = rows[(rows.groupby("intent").cumcount() < _FOR_TUNING[name]) == tuning]
        intents = sorted(set(rows["intent"]))
        answered = rows["intent"].isin([*intents[0::3], *intents[1::3]])
        is_wording = rows.groupby("intent").cumcount() < _WORDINGS
        asked = rows.assign(intent=rows["intent"].where(answered, ""))[~is_wording]
        found[name] = rows[answered & is_wording], asked.sample(queries, random_state=0)
    return found


def _cells(found: dict[str, Any]) -> str:
    return " | ".join(f"{100 * found[name]:.1f}" for name in ("top1", "recall_at_5", "accuracy"))


def _time_of_asking(index: Index, vectors: Vectors, texts: Iterator[str]) -> str:
    """In processor time, beside encoding the query with torch and finding its nearest."""

    def milliseconds(look_up: Callable[[str], object]) -> float:
        look_up("Is anybody there?")
        unseen = list(islice(texts, _TIMED))
        start = time.process_time()
        for text in unseen:
            look_up(text)
        return 1_000 * (time.process_time() - start) / len(unseen)

    five, one = (milliseconds(partial(index.ask, k=k)) for k in (5, 1))
    plain = milliseconds(lambda text: (vectors @ recipes.encode([text])[0]).argmax())
    return (
        f"{five:.0f} ms for five matches and {one:.0f} for one, which are {five / plain:.1f} and "
        f"{one / plain:.1f} times plain cosine's {plain:.0f} ms"
    )
