"""A collection as a quiz: what each student has still to answer, and the class's tally."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

import pandas as pd

from dqi_core.base.progress import Progress, silent
from dqi_core.comparison.compare import Comparison
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.teaching.exercises import Exercise, exercises, solutions
from dqi_core.workspace.class_answers import ClassAnswers, class_sizes, open_class
from dqi_core.workspace.collections import collection_id


@dataclass(frozen=True)
class Quiz:
    """A collection's pairs, already scored, with one class's answers to them."""

    title: str
    solved: dict[Exercise, Comparison]
    answers: ClassAnswers
    other_classes: dict[str, int]  # how many students each had

    def next_for(self, student: str) -> Exercise | None:
        """The first pair that the student has not answered, or None if they have finished."""
        answered = self.answers.of(student)
        return next((exercise for exercise in self.solved if exercise.id not in answered), None)

    def tally(self) -> pd.DataFrame:
        """A row for each pair: how the class answered, beside the label and the models."""
        counts = self.answers.tally()
        return pd.DataFrame(
            {
                "number": exercise.number,
                "question1": exercise.questions[0],
                "question2": exercise.questions[1],
                "said_duplicate": counts[exercise.id, "duplicate"],
                "said_not_duplicate": counts[exercise.id, "not duplicate"],
                "label": exercise.label,
                "verdict": LABEL_NAMES[comparison.duplicate],
                "p": comparison.p,
                "p_gbdt": comparison.p_gbdt,
                "p_neural": comparison.p_neural,
                "threshold": comparison.threshold,
                "gbdt": comparison.gbdt,
                "neural": comparison.neural,
            }
            for exercise, comparison in self.solved.items()
        )


@contextmanager
def open_quiz(
    pipeline: Pipeline,
    name: str,
    progress: Progress = silent,
    *,
    class_name: str | None = None,
    most_students: int = 200,
) -> Iterator[Quiz]:
    """Score the collection of that name, and open it to a class.

    class_name: By default today's date, so that a quiz goes on where it stopped, with the same
        links, and next week's class is counted apart.
    """
    listed, id_ = exercises(name), collection_id(name)
    class_name = date.today().isoformat() if class_name is None else class_name
    pairs = [exercise.questions for exercise in listed]
    with open_class(id_, class_name, pairs, most_students=most_students) as answers:
        solved = dict(zip(listed, solutions(pipeline, listed, progress), strict=True))
        others = {other: size for other, size in class_sizes(id_).items() if other != answers.name}
        yield Quiz(name, solved, answers, others)
