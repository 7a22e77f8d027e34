"""A suite of behavioural tests: pairs, each with its test's name and the right verdict."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.pairs.columns import ColumnChoice, name_key
from dqi_core.pairs.labels import label_names
from dqi_core.pairs.reading import PairFile, naming, read_pairs
from dqi_core.workspace import journal
from dqi_core.workspace.collections import codes_of, collection
from dqi_core.workspace.datasets import with_ids
from dqi_core.workspace.journal import Key

# A generated suite has this column, and keeps it when it is exported.
JUDGED_BY, BY_LABEL, BY_EXCHANGE = "judged_by", "its label", "exchanging the questions"
_STRUCK = "struck"


@dataclass(frozen=True, eq=False)
class Suite:
    """The pairs of some tests. `table` has test, question1, question2, label, problem, pair_id."""

    table: pd.DataFrame
    notes: list[str]

    @property
    def generated(self) -> bool:
        """Whether the workbench's generators made it."""
        return JUDGED_BY in self.table

    @property
    def by_exchange(self) -> "pd.Series[bool]":
        """Which pairs fail if their verdict changes with their order, whatever their label."""
        return _by_exchange(self.table)

    @property
    def digest(self) -> str:
        """The same for two suites with the same tests, pairs and labels."""
        return digest(self.table[["test", "pair_id", "label"]].to_csv(index=False))

    def expectations(self) -> "pd.Series[str]":
        """For each test, in order, the verdict that its pairs should get."""
        verdicts = label_names(self.table["label"]).astype(str)
        verdicts = verdicts.mask(self.by_exchange, "the same either way")
        by_test = verdicts.groupby(self.table["test"], sort=False)
        return by_test.first().where(by_test.nunique() == 1, "as labelled")

    def for_export(self) -> pd.DataFrame:
        """The table as a pair file, which `read_suite` reads back."""
        return self.table.filter(["test", "question1", "question2", "label", JUDGED_BY])

    def without_struck(self) -> "Suite":
        """A generated suite without the pairs that people have struck out."""
        struck = self.table["pair_id"].isin(struck_pairs())
        if not (self.generated and struck.any()):
            return self
        note = f"Pairs that were struck out on the Behaviour page, and left out: {struck.sum():,}."
        return replace(self, table=self.table[~struck], notes=[*self.notes, note])


def read_suite(path: Path, columns: ColumnChoice) -> Suite:
    """Read a pair file with labels. With no `test` column it is one test, named after the file."""
    file = read_pairs(path, columns=columns)
    with naming(path):
        return suite_in(file, path.stem)


def suite_in(file: PairFile, name: str) -> Suite:
    """The suite in a pair file that has been read."""
    return suite_of(with_ids(file.table), name, file.notes)


def collection_suite(name: str) -> Suite:
    """A collection's labelled pairs. A pair is in the test of each of its codes."""
    table = collection(name).assign(problem="")
    tests = pd.Series([codes_of(cell) or [name] for cell in table["codes"]], table.index)
    return suite_of(table.assign(test=tests).explode("test", ignore_index=True), name, [])


def suite_of(table: pd.DataFrame, name: str, notes: list[str]) -> Suite:
    """The labelled pairs of a table. Those with no `test` of their own are the test `name`."""
    column = next((column for column in table if name_key(str(column)) == "test"), None)
    tests = table[column].str.strip() if column else pd.Series("", table.index)
    first_spellings = tests.groupby(tests.str.casefold()).transform("first")
    usable = (table["problem"] == "") & (table["label"].notna() | _by_exchange(table))
    if not usable.any():
        raise DqiError(
            "A suite needs labels, and none of these pairs has one. Add a column named label, with "
            "1 where the two questions should be called duplicates and 0 where they should not."
        )
    if left_out := (~usable).sum():
        notes = [*notes, f"Left out {left_out:,} rows that lack a label or a question."]
    return Suite(table.assign(test=first_spellings.replace("", name))[usable], notes)


def struck_pairs() -> set[str]:
    """The ids of the generated pairs that someone found badly made."""
    return {entry.key.subject for entry in journal.current(_STRUCK) if entry.body}


def strike_out(pair_id: str, first: str, second: str) -> None:
    """Leave a badly generated pair out of every later check."""
    journal.write(Key(_STRUCK, "", pair_id), {"question1": first, "question2": second})


def restore(*pair_ids: str) -> None:
    """Put struck-out pairs back in their suites."""
    journal.write_all((None, Key(_STRUCK, "", pair_id), {}) for pair_id in pair_ids)


def _by_exchange(table: pd.DataFrame) -> "pd.Series[bool]":
    return table[JUDGED_BY] == BY_EXCHANGE if JUDGED_BY in table else pd.Series(False, table.index)
