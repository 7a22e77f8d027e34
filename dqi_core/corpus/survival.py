"""What survives a rewording: how often each frame and role is kept, replaced, dropped or added."""

import json
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dqi_core.base.errors import unknown
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import commonest, count
from dqi_core.drawing.latex import document, long_table
from dqi_core.pairs.columns import RESERVED_COLUMNS
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.metrics import wilson
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.selection import PairInput
from dqi_core.pipeline.stored_facts import fill_facts, read_facts
from dqi_core.workspace.corrections import dispute_notes
from dqi_core.workspace.datasets import questions_in

OUTCOMES = KEPT, REPLACED, DROPPED, ADDED = "kept", "replaced", "dropped", "added"
REPLACING = "replacing"  # a use in question 2 that took the place of another frame or role
_GROUP = "group"
_FIXED = ("frame", "role", "roles", *OUTCOMES, REPLACING, "replaced_by")


class Survival:
    """The fate of each frame and role, from question 1 to question 2. It counts uses, not pairs.

    frames, roles: A row for each, or for each in each group, with the commonest first. `kept`,
        `replaced` and `dropped` add up to its uses in question 1, and `kept`, `replacing` and
        `added` to those in question 2. Each outcome has its share of those, with a 95% interval.
    by: The name of the tables' column of groups, or None.
    """

    def __init__(
        self,
        pairs: pd.DataFrame,
        counterparts: pa.Array,
        by: str | None = None,
        *,
        shown: pd.DataFrame | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        """`counterparts` is that column of the pairs' facts. `shown` has a row in each's place."""
        self.notes, self._pairs = list(notes), pairs if shown is None else shown
        self.by = _GROUP if by in _FIXED else by
        self._uses = _uses(pairs, counterparts)
        self._uses[_GROUP] = _groups(pairs, self._pairs, by)[self._uses["pair"]]

    @cached_property
    def frames(self) -> pd.DataFrame:
        return self._table(self._uses[self._uses["role"] == ""]).drop(columns="role")

    @cached_property
    def roles(self) -> pd.DataFrame:
        return self._table(self._uses[self._uses["role"] != ""])

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each frame and then its roles, in one table. A frame's own row has an empty role."""
        return self._table(self._uses)

    def pairs(
        self, frame: str, outcome: str | None = None, *, role: str = "", group: str | None = None
    ) -> pd.DataFrame:
        """The pairs behind one cell or, without an `outcome`, behind a whole row."""
        if outcome not in (None, *OUTCOMES, REPLACING):
            raise unknown("outcome", str(outcome), (*OUTCOMES, REPLACING))
        uses = self._uses
        for column, value in {
            "frame": frame,
            "role": role,
            "outcome": outcome,
            _GROUP: group,
        }.items():
            uses = uses if value is None else uses[uses[column] == value]
        return self._pairs.iloc[np.unique(uses["pair"])]

    def summary(self) -> str:
        """The outcomes of all the frames together."""
        totals = self.frames[list(OUTCOMES)].sum()
        pairs, uses = count(len(self._pairs), "pair"), totals[[KEPT, REPLACED, DROPPED]].sum()
        if not uses:
            return f"In {pairs}, question 1 evokes no frame, and question 2 adds {totals[ADDED]:,}."
        return (
            f"In {pairs}, question 1 has {count(uses, 'use')} of a frame: "
            f"{totals[KEPT] / uses:.0%} are kept in question 2, {totals[REPLACED] / uses:.0%} "
            f"replaced and {totals[DROPPED] / uses:.0%} dropped. Question 2 adds "
            f"{totals[ADDED]:,}."
        )

    def __repr__(self) -> str:
        return self.summary()

    def to_list(self) -> list[dict[str, Any]]:
        """What `dqi survival --json` prints: the rows of `frames`, each with its `roles`."""
        frames: dict[tuple[str, str], dict[str, Any]] = {}
        for row in json.loads(self.table.to_json(orient="records")):
            key = row["frame"], row[self.by] if self.by else ""
            if row["role"]:
                frames[key]["roles"].append({k: v for k, v in row.items() if k != "frame"})
            else:
                frames[key] = {k: v for k, v in row.items() if k != "role"} | {"roles": []}
        return list(frames.values())

    def to_latex(self, table: pd.DataFrame | None = None) -> str:
        """Some rows of a table for a paper, by default `frames`. It may run over several pages."""
        cells = self.cells(self.frames if table is None else table)
        names = len(cells.columns) - len(OUTCOMES) - 1
        header, width = [str(title).capitalize() for title in cells], 0.34 / (names + 1)
        widths = [*[width] * names, *[None] * len(OUTCOMES), width]
        about = "% Each cell has a count, its share, and the share's 95% interval.\n"
        return document(about + long_table(header, cells.to_numpy().tolist(), widths))

    def cells(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows of a table as text: each outcome has its count, its share and an interval."""
        cells = table[[name for name in ("frame", "role", self.by) if name in table]].copy()
        for outcome in OUTCOMES:
            columns = (table[outcome + end] for end in ("", "_share", "_low", "_high"))
            cells[outcome] = [
                f"{uses:,}: {share:.0%} ({100 * low:.0f}–{100 * high:.0f})" if uses else "0"
                for uses, share, low, high in zip(*columns, strict=True)
            ]
        return cells.assign(**{"replaced by": table["replaced_by"]})

    def _table(self, uses: pd.DataFrame) -> pd.DataFrame:
        key = ["frame", "role", _GROUP]
        counts = uses.groupby([*key, "outcome"]).size().unstack(fill_value=0)
        table = counts.reindex(columns=[*OUTCOMES, REPLACING], fill_value=0).rename_axis(
            columns=None
        )
        replacements = uses[uses["outcome"] == REPLACED].groupby(key)["other"].agg(_commonest)
        table["replaced_by"] = replacements.reindex(table.index, fill_value="")
        before, after = (
            table[[KEPT, *names]].sum(axis=1) for names in ((REPLACED, DROPPED), (REPLACING, ADDED))
        )
        for outcome in OUTCOMES:
            whole = after if outcome == ADDED else before
            table[f"{outcome}_share"] = table[outcome] / whole.where(whole > 0)
            table[f"{outcome}_low"], table[f"{outcome}_high"] = wilson(table[outcome], whole)
        table = table.reset_index()
        frame_uses = self._uses.loc[self._uses["role"] == "", "frame"].value_counts()
        order = table.assign(uses=-table["frame"].map(frame_uses)).sort_values(["uses", *key]).index
        table = table.loc[order].reset_index(drop=True)
        return table.rename(columns={_GROUP: self.by}) if self.by else table.drop(columns=_GROUP)


def survival(
    pipeline: Pipeline,
    pairs: PairInput,
    progress: Progress = silent,
    *,
    by: str | None = None,
    shown: pd.DataFrame | None = None,
) -> Survival:
    """Follow each frame and role from question 1 to question 2 of the usable pairs.

    by: "label", or another column of the pairs, whose values make the groups.
    shown: The caller's own form of the pairs, whose rows and index the result then has.
    """
    table, source = pairs.table, pipeline.corrected_source
    usable = (table["problem"] == "").to_numpy()
    shown = table.drop(columns=["pair_id", "problem"]) if shown is None else shown
    table, shown = table[usable].reset_index(drop=True), shown[usable]
    _groups(table, shown, by)  # so that a wrong name is refused before the parsing
    fill_facts(table, source, progress)
    disputes = [] if pipeline.corrections is False else dispute_notes(questions_in(table))
    facts = read_facts(table, source, "counterparts")
    return Survival(table, facts, by, shown=shown, notes=[*pairs.notes, *disputes])


def grouping_columns(pairs: pd.DataFrame) -> list[str]:
    """The columns that the pairs can be grouped by: the label, and the user's own."""
    return ["label", *(column for column in pairs.columns if column not in RESERVED_COLUMNS)]


def _groups(pairs: pd.DataFrame, shown: pd.DataFrame, by: str | None) -> "np.ndarray[Any, Any]":
    if by is None:
        return np.full(len(pairs), "", object)
    if by not in (columns := grouping_columns(shown)):
        raise unknown("column", by, map(str, columns))
    if by == "label":
        return label_names(pairs["label"]).astype("string").fillna("no label").to_numpy(object)
    return shown[by].astype("string").fillna("").replace("", "(empty)").to_numpy(object)


def _uses(pairs: pd.DataFrame, counterparts: pa.Array) -> pd.DataFrame:
    """A row for each use: its pair's position, frame, role and outcome, and its counterpart."""
    facts = pa.Table.from_struct_array(counterparts.flatten()).to_pandas().astype(object)
    pair = counterparts.value_parent_indices().to_numpy()
    # In the facts, the first question is the one that sorts first.
    swapped = (pairs["question1"] > pairs["question2"]).to_numpy()[pair]
    old = np.where(swapped, facts["second"], facts["first"])
    new = np.where(swapped, facts["first"], facts["second"])
    fates = np.select([old == new, new == ""], [KEPT, DROPPED], REPLACED)
    origins = np.where(old == "", ADDED, REPLACING)
    uses: pd.DataFrame = pd.concat(
        [
            pd.DataFrame({"pair": pair, "name": old, "outcome": fates, "other": new})[old != ""],
            pd.DataFrame({"pair": pair, "name": new, "outcome": origins})[
                (new != "") & (new != old)
            ],
        ],
        ignore_index=True,
    )
    names = {name: name.partition(".") for name in uses["name"].unique()}
    return uses.assign(
        frame=uses["name"].map({name: parts[0] for name, parts in names.items()}),
        role=uses["name"].map({name: parts[2] for name, parts in names.items()}),
    )


def _commonest(names: "pd.Series[str]") -> str:
    return commonest(names.tolist())
