"""Which of a table's columns hold the questions and the label, by their names and their cells."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice

from dqi_core.base.errors import DqiError
from dqi_core.base.front_end import option
from dqi_core.pairs.grid import SAMPLE_ROWS, Grid
from dqi_core.pairs.labels import is_label, label_of
from dqi_core.pairs.numbers import is_number

QUESTIONS = ("question1", "question2")
SCORE_COLUMNS = ("wor", "p_gbdt", "p_neural", "p", "prediction")
OUTPUT_COLUMNS = (*QUESTIONS, "label", *SCORE_COLUMNS, "problem")  # as `dqi score` writes them
TAG_COLUMN = "what differs"  # not "tags", which forums' files have
RESERVED_COLUMNS = (*OUTPUT_COLUMNS, "pair_id", TAG_COLUMN)  # no file's own column is named so
NO_COLUMN = "none"  # in place of a column's name: read no such column
FOR_LISTS = "For the duplicates within a list, use `dqi find` or the Find page."

# Names are compared by `name_key`.
_STEMS = "question q sentence sent s text title query questionstext questions texts"
QUESTION_NAMES = [
    *(
        (stem + first, stem + second)
        for stem in _STEMS.split()
        for first, second in (("1", "2"), ("a", "b"), ("one", "two"))
    ),
    ("firstquestion", "secondquestion"),
    ("1string", "2string"),  # GLUE's MRPC
    ("anchor", "positive"),
    ("text", "textpair"),  # transformers' pipelines
    ("title", "duplicatetitle"),  # Stack Exchange
]
# A list's column of questions. Where a table has several, the earlier one here wins.
_LIST_NAMES = (
    "question questions questiontext query title subject text sentence utterance message prompt "
    "summary shortdescription"
).split()
_QUESTION_WORD = re.compile(r"question|query|enquiry|inquiry|subject|title|summary|\bask", re.I)
_LABEL_NAMES = (
    "label isduplicate duplicate labels isdup dup isduplicated goldlabel gold isparaphrase "
    "paraphrase noisylabel same issame match target class quality y labeltext"
).split()
# Other names that say what 1 means: similar, is_equivalent, same_meaning, are_duplicates.
_SAYS_DUPLICATE = re.compile(
    r"(is|are)?(semantically)?(similar|equivalent|same|match(ing|ed)?|duplicate[sd]?|paraphrases?)"
    r"(meaning|intent|questions?|pair|label|flag)?"
)
NOTE_NAMES, CAUSE_NAMES = ("note", "notes", "comment", "comments"), ("cause", "errorcause")
_DATE = re.compile(
    r"\s*(\d{1,4}[-/.]\w{1,3}[-/.]\d{1,4}|[A-Z][a-z]{2,8} \d\d?, \d{4}|\d\d? [A-Z][a-z]{2,8} \d{4})"
    r"([-+\d\s:.,]|[A-Z]{1,4}\b|T|[ap]m)*+"
)
_ID_NAME = re.compile(r"(?i:(\b|_)(q|pair|row|test|uu)?(id|idx|index)\d?\b)|[a-z]I[dD]$")
_MOST_SPELLINGS = 50  # in a column of labels
_MOST_CHOICES = 6  # that an annotator is offered


@dataclass(frozen=True)
class ColumnChoice:
    """What the user says about a table, wherever the guess should give way.

    A column is given by its name, or by its number counted from 1."""

    question1: str | None = None
    question2: str | None = None
    label: str | None = None
    _: KW_ONLY
    sheet: str | None = None  # of a workbook, or a file in an archive
    header: bool | None = None  # whether the first row names the columns
    positive: str | None = None  # the choice that means duplicate, if labels are in other words
    decode: bool = False  # whether to undo the questions' HTML entities and Python's b'…'


def name_key(name: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def names_both_questions(cells: Iterable[str]) -> bool:
    """Whether a row's cells include known names for both of the question columns."""
    keys = set(map(name_key, cells))
    return any(keys.issuperset(pair) for pair in QUESTION_NAMES)


def names_a_question(cells: Iterable[str]) -> bool:
    """Whether a row's cells could be headings, and one is a usual name for a list's questions."""
    headings = list(cells)
    has_name = any(name_key(cell) in _LIST_NAMES and not asks(cell) for cell in headings)
    return has_name and not any(map(is_number, headings))


def is_label_name(name: str) -> bool:
    """Whether a column's name is one that labels usually have."""
    return name_key(name) in _LABEL_NAMES or bool(_SAYS_DUPLICATE.fullmatch(name_key(name)))


def asks(cell: str) -> bool:
    """Whether the text ends with a question mark."""
    return cell.rstrip().endswith(("?", "？"))


def is_date(cell: str) -> bool:
    """Whether the cell is a date, with or without a time."""
    return bool(_DATE.fullmatch(cell))


def is_prose(cell: str) -> bool:
    """Whether `cell` has several words or asks something, as ids, dates and labels do not."""
    has_words = re.search(r"[^\W\d](.*\s\S|.*[?？])", cell[:200])
    is_json = cell.startswith(('["', "[{", '{"')) and cell.endswith(("]", "}"))
    return bool(has_words) and not (is_label(cell) or is_date(cell) or is_json)


def chosen_column(role: str, text: str, names: Sequence[str]) -> int:
    """The index of the column that the user gave as `text` for the option `--role`."""
    if text in names:
        return names.index(text)
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return int(text) - 1
    keys = list(map(name_key, names))
    if name_key(text) in keys:
        return keys.index(name_key(text))
    raise DqiError(f"There is no column {text!r} for {option(role)}. Choose from: {listed(names)}.")


def is_id_name(name: str) -> bool:
    """Whether a column's name suggests that it holds ids."""
    return bool(_ID_NAME.search(name))


def holds_labels(name: str, cells: Sequence[str]) -> bool:
    """Whether most of a column's filled `cells` spell labels, and it is no id or row number."""
    counts = Counter(cells)
    counts_up = len(cells) > 2 and list(cells) == list(map(str, range(len(cells))))
    if is_id_name(name) or counts_up or len(counts) > _MOST_SPELLINGS:
        return False
    has_verdict = any(label_of(cell) is not None for cell in counts)
    return has_verdict and 2 * sum(n for cell, n in counts.items() if is_label(cell)) > len(cells)


def holds_prose(cells: Sequence[str]) -> bool:
    """Whether at least half of a column's filled `cells` are prose."""
    sample = cells[:SAMPLE_ROWS]
    return 2 * sum(map(is_prose, sample)) >= max(len(sample), 1)


def holds_choices(cells: Sequence[str]) -> bool:
    """Whether a column's filled `cells` are a few short values, as a person's choices are."""
    kinds = set(cells)
    is_short = all(len(cell) <= 60 for cell in kinds) and not mostly_ask(cells)
    repeats = len(kinds) < len(cells) or len(kinds) <= 2
    return 0 < len(kinds) <= _MOST_CHOICES and is_short and repeats


def mostly_ask(cells: Sequence[str]) -> bool:
    """Whether most of a column's filled `cells` have a question mark."""
    return 2 * sum("?" in cell or "？" in cell for cell in cells) > len(cells)


def listed(names: Sequence[str]) -> str:
    """The columns with their numbers, for a message."""
    return ", ".join(f"{number} {name[:40]!r}" for number, name in enumerate(names[:30], 1))


def ambiguous(what: str, names: Iterable[str], option: str) -> DqiError:
    """The question that is asked wherever several columns could be the one that is wanted."""
    rivals = " or ".join(repr(name[:40]) for name in islice(names, 10))
    return DqiError(f"The {what} could be in {rivals}, which differ. Choose one with {option}.")


def find_columns(grid: Grid, names: Sequence[str], choice: ColumnChoice) -> dict[str, int]:
    """The index of question1, question2 and any label: as chosen, else by name, else by content."""
    found = chosen_columns(grid, names, choice)
    if "question" in grid.roles and not found:
        raise DqiError(f"The file is a list of questions, and has no pairs. {FOR_LISTS}")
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


def question_column(grid: Grid, names: Sequence[str]) -> int | None:
    """The index of a list's column of questions, or None if it is not clear which that is."""
    if "question" in grid.roles:
        return names.index(grid.roles["question"])
    rows = grid.rows[:SAMPLE_ROWS]
    cells = [[row[i] for row in rows if row[i:] and row[i].strip()] for i in range(len(names))]
    prose = [i for i, texts in enumerate(cells) if holds_prose(texts)]
    full = [i for i in prose if 2 * len(cells[i]) >= len(rows)]
    asking = [i for i in full if mostly_ask(cells[i])]
    asking_at_times = [i for i in full if 10 * sum(map(asks, cells[i])) > len(cells[i])]
    keys = list(map(name_key, names))
    last_parts = [name_key(name.rpartition(".")[2]) for name in names]  # Jira has fields.summary
    named = [own.index(key) for own in (keys, last_parts) for key in _LIST_NAMES if key in own]
    worded = [i for i in full if _QUESTION_WORD.search(names[i])]
    # The surest sign comes first, and a sign counts only if it leaves one column.
    signs = [
        [i for i in named if i in prose and keys[i].startswith("question")][:1],
        [i for i in worded if i in asking and "question" in keys[i]],
        [i for i in named if i in prose][:1],
        asking if len(asking_at_times) == 1 else [],
        worded,
    ]
    # Settings and other documents have names and a little prose too, so there those prove nothing.
    if grid.unit != "Record" or not any(names):
        empty = [i for i, key in enumerate(keys) if key.endswith("question") and not cells[i]]
        signs += [named[:1], empty, prose]
        if len(names) == 1 and grid.unit != "Record":
            signs.append([0])
    return next((columns[0] for columns in signs if len(columns) == 1), None)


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
    return [i for i in alike if i not in numbering or is_label_name(names[i])] or list(alike)


def answer_columns(grid: Grid, names: Sequence[str], among: Sequence[int]) -> list[int]:
    """The columns in which an annotation tool may have put people's choices."""
    return [i for i in among if names[i] in grid.answers]


def only_one(grid: Grid, names: Sequence[str], rivals: Sequence[int]) -> int:
    """The first of several columns of labels if they all agree. Otherwise the user is asked."""

    def meaning(cell: str) -> int | str | None:
        return label_of(cell) if is_label(cell) else cell

    if rivals[1:] and any(len({meaning(row[i]) for i in rivals}) > 1 for row in grid.rows):
        raise ambiguous("labels", (names[i] for i in rivals), option("label"))
    return rivals[0]


def _named_label(
    grid: Grid, names: Sequence[str], found: dict[str, int], *, may_be_prose: bool
) -> dict[str, int]:
    free = [i for i in range(len(names)) if i not in found.values()]
    named = [i for i in free if is_label_name(names[i])]
    named.sort(key=lambda i: _label_rank(names[i]))
    # An annotation tool carries the source's labels along, beside people's under any name.
    rivals = answer_columns(grid, names, free)
    if rivals := rivals or label_columns(grid, names, free if grid.tool and named else named):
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


def _label_rank(name: str) -> int:
    key = name_key(name)
    return _LABEL_NAMES.index(key) if key in _LABEL_NAMES else len(_LABEL_NAMES)


def _numbers_from_one(cells: set[str]) -> bool:
    return all(is_number(cell) and (label_of(cell) == 1 or not is_label(cell)) for cell in cells)
