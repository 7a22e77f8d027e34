"""Looking up queries in FAQs that are made from BANKING77 and CLINC150."""

import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.find import recipes
from benchmarks.setting import Figures
from dqi_core import Index

_FOR_TUNING = {"Banking": 32, "CLINC150": 28}  # the first questions of each intent, once shuffled
_WORDINGS, _TIMED = 15, 60


def figures(folder: Path, queries: int, *, tuning: bool) -> Figures:
    """Plain cosine is given its best cut in hindsight, and the index has its default strictness."""
    yield "", "Top-1 | Recall at 5 | Accuracy with “none” | “Yes” is right"
    for name, (faq, asked) in faqs(folder, queries, tuning=tuning).items():
        index = Index(faq)
        found = index.match(asked).attrs["lookup"]
        yield f"{name}: the index", f"{_cells(found)} | {found['yes_right']} of {found['yes']}"
        yield f"{name}: plain cosine", _cells(found["cosine"])
        yield f"{name}: one `ask`", _time_of_asking(index, faq, asked["question"][:_TIMED].tolist())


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


def _time_of_asking(index: Index, faq: pd.DataFrame, texts: Sequence[str]) -> str:
    """In processor time, beside encoding the query with torch and finding its nearest."""
    vectors = recipes.encode(faq["question"].tolist())

    def milliseconds(look_up: Callable[[str], object]) -> float:
        look_up("Is anybody there?")
        start = time.process_time()
        for text in texts:
            look_up(f"{text} ")  # with a space, so that the encoder does not remember it
        return 1_000 * (time.process_time() - start) / len(texts)

    ours = milliseconds(index.ask)
    plain = milliseconds(lambda text: (vectors @ recipes.encode([text])[0]).argmax())
    return f"{ours:.0f} ms, which is {ours / plain:.1f} times plain cosine's {plain:.0f} ms"
