"""A data set with all that is known about its pairs, as one table."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from dqi_core.base.ids import digest
from dqi_core.base.progress import Progress, silent
from dqi_core.pairs.columns import QUESTIONS, SCORE_COLUMNS
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.layouts import EXPORTED
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import ORIGINAL, Selection
from dqi_core.workspace.collections import SEPARATOR, codes_of, collection, collection_names
from dqi_core.workspace.judgements import judgements, settled_labels, settlements

# A person's columns are named label:NAME and so on, and what was decided settled:label and so on.
FIELDS = {"label": "verdict"} | {name: name for name in ("note", "cause", "saw", "time", "check")}
SETTLED_FIELDS = {"label": "verdict", "by": "who", "time": "time", "check": "check"}
DATA_SET = "data_set"  # the column that names it
SETTLED = "settled"
# How the names of an export's columns begin once it is imported, unless they are the user's own.
WRITTEN_BY_EXPORT = (*EXPORTED, *(f"{name}_original" for name in (*SCORE_COLUMNS, "problem")))
_FIRST = [*QUESTIONS, "label", "split", *SCORE_COLUMNS, "problem"]


def export_table(
    pipeline: Pipeline, selection: Selection, *, score: bool = True, progress: Progress = silent
) -> pd.DataFrame:
    """`label` is the file's own. Pairs that were judged but are not in the data set come last."""
    data, whole = selection.data, replace(selection, labels=ORIGINAL)
    table = scored_pairs(pipeline, whole, most=None if score else 0, progress=progress).blended
    judged, decided = _checked(judgements(data)), _checked(settlements(data))
    if selection.split == ALL:
        outside = pd.concat([judged, decided]).drop_duplicates("pair_id")
        outside = outside.loc[~outside["pair_id"].isin(table["pair_id"]), [*QUESTIONS, "pair_id"]]
        table = pd.concat([table, outside], ignore_index=True)
    ids = table["pair_id"]

    ours: dict[str, object] = {"settled_label": ids.map(settled_labels(data)).astype("Int8")}
    for who, own in judged.groupby("who"):
        ours |= {f"{field}:{who}": _cells(ids, own, column) for field, column in FIELDS.items()}
    if len(decided):
        ours |= {f"{SETTLED}:{f}": _cells(ids, decided, c) for f, c in SETTLED_FIELDS.items()}
    codes: dict[str, list[str]] = {}
    for members in map(collection, collection_names()):
        for pair, cell in zip(members["pair_id"], members["codes"], strict=True):
            codes[pair] = list(dict.fromkeys([*codes.get(pair, []), *codes_of(cell)]))
    if any(codes.values()):
        ours["codes"] = ids.map({pair: SEPARATOR.join(found) for pair, found in codes.items()})
    ours[DATA_SET] = data

    own_columns = [c for c in table.columns if c not in (*_FIRST, "pair_id")]
    if any(column.startswith("label:") and column in ours for column in own_columns):
        # It was imported from an export, whose labels came in with it and are written afresh.
        own_columns = [c for c in own_columns if not _is_repeated(c, ours)]
    for column in own_columns:
        name = column
        while name in ours or (name != column and name in own_columns):
            name = f"file {name}"
        ours[name] = table[column]
    return pd.concat([table[_FIRST], pd.DataFrame(ours)], axis=1)


def _is_repeated(column: str, ours: Collection[str]) -> bool:
    name = re.sub("^(file )+", "", column)
    is_a_score = name.endswith("_original") and name.startswith(WRITTEN_BY_EXPORT)
    return is_a_score or (name in ours and name.startswith(WRITTEN_BY_EXPORT))


def check_of(time: str, verdict: str, note: str, cause: str) -> str:
    """A short digest of one label, which no longer fits if someone edits the label in the file."""
    words = (" ".join(text.split()) for text in (time, verdict, note, cause))
    return "c" + digest(*words)[:7]  # the letter keeps a spreadsheet from reading a number


def _checked(said: pd.DataFrame) -> pd.DataFrame:
    columns = (said[column].tolist() for column in ("time", "verdict", "note", "cause"))
    return said.assign(check=list(map(check_of, *columns)))


def _cells(ids: "pd.Series[str]", rows: pd.DataFrame, column: str) -> "pd.Series[str]":
    values = rows.set_index("pair_id")[column]
    if column == "verdict":
        values = values.replace({verdict: str(label) for verdict, label in LABEL_OF.items()})
    return ids.map(values).fillna("").astype(str)
