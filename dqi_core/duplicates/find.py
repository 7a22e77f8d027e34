"""Find: the groups of duplicates in a list, or each question's best duplicate in another list."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.base.progress import Progress, silent
from dqi_core.duplicates.candidates import Candidates, check_scores_new_pairs, strictness_for
from dqi_core.duplicates.groups import Groups, PairwiseScores, group, known_column
from dqi_core.duplicates.matches import match_against
from dqi_core.duplicates.questions import QuestionList
from dqi_core.duplicates.review import labels_of
from dqi_core.duplicates.saved_search import search_and_save
from dqi_core.duplicates.search import search
from dqi_core.pipeline.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class FoundGroups:
    """A list's groups of duplicates."""

    groups: Groups
    known_groups: str | None  # the column that they are measured against
    notes: list[str]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each question, with its group."""
        return self.groups.table()

    @cached_property
    def pairwise(self) -> PairwiseScores | None:
        """Precision, recall and F1 against the known groups, if there are any."""
        return self.groups.scores_against(self.known_groups) if self.known_groups else None

    def to_dict(self) -> dict[str, Any]:
        """What `dqi find --json` prints."""
        sizes = self.groups.sizes
        return {
            "questions": int(sizes.sum()),
            "groups": int((sizes > 1).sum()),
            "kept": len(sizes),
            "pairwise": self.pairwise and asdict(self.pairwise),
            "notes": self.notes,
        }


@dataclass(frozen=True, eq=False)
class FoundMatches:
    """Each question's best duplicate in another list."""

    table: pd.DataFrame
    notes: list[str]
    pairwise = None

    @property
    def matched(self) -> pd.DataFrame:
        """The rows that have a duplicate."""
        return self.table[self.table["match"] != ""]

    def to_dict(self) -> dict[str, Any]:
        """What `dqi find --against --json` prints."""
        usable = int((self.table["problem"] == "").sum())
        return {"questions": usable, "matched": len(self.matched), "notes": self.notes}


def find(
    pipeline: Pipeline,
    questions: QuestionList,
    progress: Progress = silent,
    *,
    against: QuestionList | None = None,
    strictness: float | None = None,
    known_groups: str | None = None,
    list_name: str | None = None,
    candidates: Candidates | None = None,
) -> FoundGroups | FoundMatches:
    """Group the duplicates among `questions`, or match each of them in the list `against`.

    strictness: Duplicates have a probability above this. By default the pipeline's threshold.
    known_groups: A column to measure the groups against. By default one with a usual name.
    list_name: The stored list that `questions` are. Its search is saved as it goes, and people's
        corrections of its groups apply.
    candidates: A search that is already done or under way, to group as it stands.
    """
    check_scores_new_pairs(pipeline)
    strictness = strictness_for(pipeline, strictness)
    if against is not None:
        if known_groups:
            raise DqiError(
                f"{option('against')} makes no groups, so drop {option('known_groups')}."
            )
        table = match_against(
            questions, against, pipeline, strictness=strictness, progress=progress
        )
        about_others = [f"In the other list: {note}" for note in against.cautions]
        return FoundMatches(table, questions.cautions + about_others)

    known = known_column(questions.other_columns, known_groups)
    if candidates is None:
        run = search_and_save if list_name else search
        candidates = run(questions, pipeline, strictness=strictness, progress=progress)
    labels = labels_of(list_name, questions) if list_name else []
    groups = group(candidates, pipeline.alpha, strictness, labels)
    return FoundGroups(groups, known, questions.cautions)
