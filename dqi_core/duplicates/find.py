"""Find: the groups of duplicates in a list, and the list with its sure duplicates dropped."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import count
from dqi_core.duplicates.candidates import Candidates
from dqi_core.duplicates.groups import Groups, PairwiseScores, group
from dqi_core.duplicates.index import QuestionIndex
from dqi_core.duplicates.questions import NONE
from dqi_core.duplicates.search import search


@dataclass(frozen=True, eq=False)
class FoundGroups:
    """A list's groups of duplicates."""

    index: QuestionIndex
    groups: Groups

    @property
    def notes(self) -> list[str]:
        return self.index.questions.cautions

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each question, with its group."""
        return self.groups.table()

    @cached_property
    def pairwise(self) -> PairwiseScores | None:
        """Precision, recall and F1 against the known groups, if there are any."""
        column = self.index.known_column
        return self.groups.scores_against(column) if column else None

    @property
    def kept(self) -> pd.DataFrame:
        """The rows of `table` that are not `dropped`."""
        return self.table.drop(self.dropped.index)

    @cached_property
    def dropped(self) -> pd.DataFrame:
        """The rows that another can stand for: `question`, the one that is `kept`, and their `p`.

        A repeat is dropped, and so is a sure duplicate of a question that stays. If the user chose
        the strictness, it alone decides, and each group keeps only its central question.
        """
        questions, members = self.index.questions, self.groups.members
        if self.index.settings.strictness is None:
            replaced = _sure_duplicates(self.groups, self.index)
        else:
            p = members["p"].where(members["match"] == members["central"])
            replaced = pd.DataFrame({"kept": members["central"], "p": p})
        numbers = questions.number_of_row
        rows = replaced.reindex(numbers).set_axis(questions.table.index)
        stays = rows["kept"] == numbers
        is_first = questions.table.index.isin(questions.first_rows)
        dropped = pd.DataFrame(
            {
                "question": questions.table["question"],
                "kept": rows["kept"].map(pd.Series(questions.texts, dtype="str")),
                "p": rows["p"].mask(stays, 1.0),
            }
        )
        goes: pd.Series[bool] = ~(stays & is_first) & (numbers != NONE)
        return dropped[goes]

    def summary(self) -> str:
        """The result in a sentence or two."""
        sizes = self.groups.sizes
        shared, rows = sizes[sizes > 1], int(sizes.sum())
        if shared.empty:
            return f"No duplicates were found among {count(rows, 'question')}."
        is_chosen = self.index.settings.strictness is not None
        keeping = "Keeping one from each" if is_chosen else "Dropping the sure duplicates"
        return (
            f"{shared.sum():,} of the {rows:,} questions have a duplicate, in "
            f"{count(len(shared), 'group')}. {keeping} leaves {rows - len(self.dropped):,}."
        )

    def to_dict(self, *, with_dropped: bool = False) -> dict[str, Any]:
        """What `dqi find --json` prints."""
        sizes = self.groups.sizes
        found: dict[str, Any] = {
            "questions": int(sizes.sum()),
            "groups": int((sizes > 1).sum()),
            "kept": int(sizes.sum()) - len(self.dropped),
            "pairwise": self.pairwise and asdict(self.pairwise),
            "notes": self.notes,
        }
        if with_dropped:
            dropped = self.dropped.astype(object).where(self.dropped.notna(), None)
            found["dropped"] = dropped.to_dict("records")
        return found


def find(
    index: QuestionIndex, progress: Progress = silent, *, candidates: Candidates | None = None
) -> FoundGroups:
    """Group the duplicates among the index's questions, with people's corrections.

    candidates: A search that is already done or under way, to group as it stands.
    """
    settings = index.settings
    if candidates is None:
        candidates = search(index, progress)
    return FoundGroups(
        index, group(candidates, settings.pipeline.alpha, settings.grouping_cut, index.labels)
    )


def _sure_duplicates(groups: Groups, index: QuestionIndex) -> pd.DataFrame:
    """For each distinct question, the one that is `kept` for it (perhaps itself) and their `p`.

    A question goes only for one that it was compared with and that stays, so nothing goes by a
    chain of guesses. The central questions are the first to stay. No score makes two
    questions sure duplicates if their known groups differ, since an answer could be lost.
    """
    links = groups.links
    is_sure = ~links["estimated"] & (links["p"] > index.settings.sure)
    if index.known:
        one, other = index.known.names[links[["first", "second"]].to_numpy(np.intp)].T
        is_sure &= (one == other) | (one == "") | (other == "")
    links = links[links["labelled"] | is_sure]
    partners: dict[int, list[tuple[int, float]]] = {}
    best_first = links.sort_values("p", ascending=False)[["first", "second", "p"]]
    for first, second, p in best_first.itertuples(index=False):
        partners.setdefault(first, []).append((second, p))

    central = groups.members["central"].to_numpy()
    kept, chance = np.arange(len(central)), np.ones(len(central))
    staying: set[int] = set()
    for number in sorted(partners, key=lambda number: (central[number] != number, number)):
        if choices := [partner for partner in partners[number] if partner[0] in staying]:
            kept[number], chance[number] = choices[0]
        else:
            staying.add(number)
    return pd.DataFrame({"kept": kept, "p": chance})
