"""Which of a table's columns hold the two questions and the label."""

from collections.abc import Sequence

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.columns import (
    LABEL_HEADERS,
    NO_COLUMN,
    QUESTION_NAMES,
    QUESTIONS,
    ColumnChoice,
    ambiguous,
    chosen_column,
    holds_labels,
    holds_prose,
    listed,
    name_key,
)
from dqi_core.pairs.grid import Grid
from dqi_core.pairs.labels import is_label, label_of
from dqi_core.pairs.numbers import is_number


def find_columns(grid: Grid, names: Sequence[str], choice: ColumnChoice) -> dict[str, int]:
    """The index of question1, question2 and any label: as chosen, else by name, else by content."""
    found = chosen_columns(grid, names, choice)
    unlabelled = choice.label == NO_COLUMN
    named = named_questions(grid, names, found)
    found |= named
    if "label" not in found and not unlabelled:
        found |= _named_label(grid, names, found, may_be_prose=bool(named))
    free = [i for i in range(len(names)) if i not in found.values()]
    guessed = _guess_questions(grid, names, found, free)
    if "label" not in found and not unlabelled:
        alike = label_columns(grid, names, free)
        if len(alike) == 1 and (grid.tool or not named):
            guessed["label"] = alike[0]
        elif alike:
            candidates = " or ".join(repr(names[i]) for i in alike[:10])
            grid.notes.append(
                f"No labels are read: if {candidates} holds them, choose it with {option('label')}."
            )
    if guessed:
        guesses = ", ".join(f"{role} is {names[i]!r}" for role, i in guessed.items())
        grid.notes.append(f"Judging by what the columns hold, {guesses}.")
    found |= guessed
    return {role: found[role] for role in (*QUESTIONS, "label") if role in found}


def chosen_columns(grid: Grid, names: Sequence[str], choice: ColumnChoice) -> dict[str, int]:
    """The columns that the user chose, and those that the file's layout settles."""
    given = {"question1": choice.question1, "question2": choice.question2, "label": choice.label}
    found = {
        role: chosen_column(role, text, names)
        for role, text in given.items()
        if text and (role, text) != ("label", NO_COLUMN)
    }
    if len(set(found.values())) < len(found):
        raise DqiError("One column is chosen twice. Choose a different column for each.")
    for role, name in grid.roles.items():
        if role in given and not given[role] and names.index(name) not in found.values():
            found[role] = names.index(name)
    return found


def named_questions(grid: Grid, names: Sequence[str], found: dict[str, int]) -> dict[str, int]:
    """The questions' columns that are not `found` yet, if they have one of the usual names."""
    keys, missing = list(map(name_key, names)), [role for role in QUESTIONS if role not in found]
    known = [tuple(map(keys.index, pair)) for pair in QUESTION_NAMES if set(pair) <= set(keys)]
    if not (known and missing):
        return {}
    prose = [pair for pair in known if all(holds_prose(grid.sample(i)) for i in pair)] or known[:1]
    if len(prose) > 1 and keys[prose[0][0]] != "question1" and len(missing) == 2:
        rivals = (" and ".join(names[i] for i in pair) for pair in prose)
        raise ambiguous("questions", rivals, f"{option('question1')} and {option('question2')}")
    pair = next((pair for pair in prose if set(pair) & set(found.values())), prose[0])
    columns = {role: i for role, i in zip(QUESTIONS, pair, strict=True) if role in missing}
    if twice := [names[i] for i in columns.values() if i in found.values()]:
        raise DqiError(
            f"The column {twice[0]!r} would be read twice. Choose a different column for each "
            f"question, with {option('question1')} and {option('question2')}."
        )
    return columns


def label_columns(grid: Grid, names: Sequence[str], among: Sequence[int]) -> list[int]:
    """The columns that could hold the labels, going by their cells."""
    samples = {i: grid.sample(i) for i in among if names[i] not in grid.bookkeeping}
    alike = {i: set(cells) for i, cells in samples.items() if holds_labels(names[i], cells)}
    # A rater's or a batch's number may be 1 for hundreds of rows, but it does not go back to 0.
    numbering = [i for i, cells in alike.items() if _numbers_from_one(cells)]
    return [i for i in alike if i not in numbering or _is_named_label(names[i])] or list(alike)


def only_one(grid: Grid, names: Sequence[str], rivals: Sequence[int]) -> int:
    """The first of several columns of labels if they all agree. Otherwise the user is asked."""
    if any(len({label_of(row[i]) for i in rivals}) > 1 for row in grid.rows if rivals[1:]):
        raise ambiguous("labels", (names[i] for i in rivals), option("label"))
    return rivals[0]


def _named_label(
    grid: Grid, names: Sequence[str], found: dict[str, int], *, may_be_prose: bool
) -> dict[str, int]:
    free = [i for i in range(len(names)) if i not in found.values()]
    named = [i for i in free if _is_named_label(names[i])]
    named.sort(key=lambda i: LABEL_HEADERS.index(name_key(names[i])))
    # An annotation tool carries the source's labels along, beside people's under any name.
    if rivals := label_columns(grid, names, free if grid.tool and named else named):
        return {"label": only_one(grid, names, rivals)}
    # Unless the questions are named too, "duplicate" may head the second question.
    named = [i for i in named if may_be_prose or not holds_prose(grid.sample(i))]
    return {"label": named[0]} if named else {}


def _guess_questions(
    grid: Grid, names: Sequence[str], found: dict[str, int], free: list[int]
) -> dict[str, int]:
    if not (missing := [role for role in QUESTIONS if role not in found]):
        return {}
    texts = [i for i in free if names[i] not in grid.bookkeeping and holds_prose(grid.sample(i))]
    # Beside a lone "question2", another column of text is more likely a comment.
    half_named = len(missing) == 2 and any(name_key(name) in QUESTIONS for name in names)
    if half_named or len(texts) != len(missing):
        raise DqiError(
            f"It is not clear which two columns hold the questions, among {listed(names)}. "
            f"Head them question1 and question2, or choose them with {option('question1')} and "
            f"{option('question2')}."
        )
    return dict(zip(missing, texts, strict=True))


def _is_named_label(name: str) -> bool:
    return name_key(name) in LABEL_HEADERS


def _numbers_from_one(cells: set[str]) -> bool:
    return all(is_number(cell) and (label_of(cell) == 1 or not is_label(cell)) for cell in cells)
