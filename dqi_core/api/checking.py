"""`check`'s own keywords, and the suite and the limits that they describe."""

from collections.abc import Iterable, Mapping
from typing import Any, cast

import pandas as pd
from pydantic import ValidationError

from dqi_core.api.inputs import PairsLike, as_texts
from dqi_core.api.options import Options, engine_and_table, engine_for, merged
from dqi_core.base.errors import DqiError, first_fault
from dqi_core.base.progress import Progress
from dqi_core.behaviour.checking import Check, Limits, SavedCheck, check
from dqi_core.behaviour.generating import suite_from_data, suite_from_questions
from dqi_core.behaviour.suites import suite_of
from dqi_core.workspace.datasets import EXAMPLES, questions_in


class CheckOptions(Options, total=False):
    """`Pipeline.check` describes each of these."""

    questions: Iterable[str] | pd.DataFrame | None
    max_failure_rate: float | None
    against: Check | Mapping[str, Any] | None
    tolerance: float


def check_with(
    suite: PairsLike | None, usual: Options, given: CheckOptions, progress: Progress
) -> Check:
    """Run the caller's suite, or else one made from their questions or from the examples."""
    rest: dict[str, Any] = dict(given)
    questions, saved = rest.pop("questions", None), _saved(rest.pop("against", None))
    limits = Limits(rest.pop("max_failure_rate", None), saved, rest.pop("tolerance", 0.0))
    options = merged(usual, cast(Options, rest))
    if suite is not None and questions is not None:
        raise DqiError("Give either a suite or questions= to make one from, not both.")
    if suite is not None:
        if isinstance(suite, list | pd.Series) and all(isinstance(item, str) for item in suite):
            raise DqiError("A suite is labelled pairs. To make one from questions, use questions=.")
        pipeline, read = engine_and_table(suite, options)
        tests = suite_of(read.table, "suite", [])
    elif isinstance(questions, pd.DataFrame):
        pipeline, read = engine_and_table(questions, options)
        pairs = read.table[read.table["problem"] == ""]
        tests = suite_from_questions(questions_in(pairs), pipeline.source, progress, pairs=pairs)
    elif questions is not None:
        pipeline = engine_for(options)
        tests = suite_from_questions(as_texts(questions), pipeline.source, progress)
    else:
        pipeline = engine_for(options)
        tests = suite_from_data(EXAMPLES, pipeline.source, progress)
    return limits.applied_to(check(pipeline, tests.without_struck(), progress))


def _saved(against: Check | Mapping[str, Any] | None) -> SavedCheck | None:
    if against is None:
        return None
    try:
        return SavedCheck.model_validate(
            against.to_dict() if isinstance(against, Check) else against
        )
    except ValidationError as error:
        raise DqiError(
            f"against= is not a saved run ({first_fault(error)}). Give an earlier result of "
            "check, or its to_dict()."
        ) from None
