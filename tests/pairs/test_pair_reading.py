"""Delimited files as people save them, and the rows that each must give."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

from builders import EXPECTED, FILES
from dqi_core.base import limits
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.reading import PairFile, read_lines, read_pairs

HEADER = "question1,question2,label\n"
ROWS = "Why tea?,Why not?,1\nWho is he?,Is it ₹5?,0\n"
PAIRS = [["Why tea?", "Why not?", 1], ["Who is he?", "Is it ₹5?", 0]]


@pytest.fixture
def path(tmp_path: Path) -> Path:
    return tmp_path / "pairs.csv"


def read(path: Path, text: str, **choice: str) -> PairFile:
    path.write_bytes(text.encode())
    return read_pairs(path, columns=ColumnChoice(**choice))


def rows(file: PairFile) -> list[list[object]]:
    cells = file.table[["question1", "question2", "label"]].itertuples(index=False)
    return [[first, second, None if pd.isna(label) else label] for first, second, label in cells]


@pytest.mark.parametrize("name", EXPECTED)
def test_case_files_give_their_rows(name: str) -> None:
    assert rows(read_pairs(FILES / name)) == EXPECTED[name]


@pytest.mark.parametrize(
    "text",
    [
        (HEADER + ROWS).replace(",", "|"),
        (HEADER + ROWS).replace(",", ", "),
        (HEADER + ROWS).replace("\n", "\r"),
        (HEADER + ROWS).replace("\n", ",\n\n  \n"),
        "sep=;\n" + (HEADER + ROWS).replace(",", ";"),
        "Exported by,Ann\nOn,Monday\n\n" + HEADER + ROWS,
        "Week 3\n" + ROWS,
        f"```csv\n{HEADER}{ROWS}```\n",
        (HEADER + ROWS).replace(",", ", ").replace(" Why not?", '"Why not?"'),
        "Asked,Asked before,Verdict\n" + ROWS,
        "0,1,2\n" + ROWS,
        "Question,Duplicate,Label\n" + ROWS,
        ROWS,
    ],
)
def test_untidy_files_read_as_the_clean_one(path: Path, text: str) -> None:
    file = read(path, text)
    assert rows(file) == PAIRS
    assert list(file.table) == ["question1", "question2", "label", "problem"]


def test_a_clean_file_has_the_promised_types_and_no_notes(path: Path) -> None:
    file = read(path, "id,Q1,Q2,is_duplicate\n007,Why?,How?,1\n")
    assert file.columns == {"question1": "Q1", "question2": "Q2", "label": "is_duplicate"}
    assert file.table.iloc[0].tolist() == ["Why?", "How?", 1, "", "007"]
    assert file.table["label"].dtype == "Int8"
    assert isinstance(file.table.index, pd.RangeIndex)
    assert file.notes == []


def test_kaggles_test_ids_are_not_labels(path: Path) -> None:
    file = read(path, "test_id,question1,question2\n0,Why?,How?\n1,Who?,When?\n")
    assert file.table["label"].isna().all()
    assert file.notes == []


def test_problem_rows_stay_and_are_noted_by_line(path: Path) -> None:
    lines = [
        '"Two\nlines?",Why?,1',
        " ,Why?,0",
        f"{'a' * 200_000},Why?,0",
        "Tea, or?,1,0",
        "A?,B?,eh",
    ]
    file = read(path, HEADER + "\n".join(lines))
    assert [bool(problem) for problem in file.table["problem"]] == [False, True, True, True, False]
    assert [label for *_, label in rows(file)] == [1, 0, 0, None, None]
    assert [note[:6] for note in file.notes[-4:]] == ["Line 4", "Line 5", "Line 6", "Line 7"]
    assert "'eh'" in file.notes[-1]
    assert file.table["label_original"].iloc[-1] == "eh"


def test_missing_and_unreadable_labels_are_noted_with_no_header(path: Path) -> None:
    file = read(path, "0,Why?,How?,1\n1,Who?,When?,-1\n2,What?,Where?,eh\n")
    assert [label for *_, label in rows(file)] == [1, None, None]
    assert file.notes[-2].startswith("Line 2 is the first of 1 with no label")
    assert file.notes[-1].startswith("Line 3: the label 'eh'")


def test_graded_scores_are_not_labels(path: Path) -> None:
    file = read(path, HEADER + "".join(f"A?,B?,{n / 4}\n" for n in range(20)))
    assert file.table["label"].isna().all()
    assert "No labels are read" in file.notes[0]


def test_two_stray_quotes_do_not_swallow_the_rows_between(path: Path) -> None:
    text = 'q1\tq2\n"To be?\tWho?\nWhy?\tHow?\nIs it 5"\tOr 6?\n'
    assert read(path, text).table["question1"].tolist() == ['"To be?', "Why?", 'Is it 5"']
    with pytest.raises(DqiError, match=r"Line 2 opens .* only on line 4"):
        read(path, text.replace("\t", ","))
    far_apart = HEADER + '"To be?,Who?,1\n' + ROWS * 200 + 'Why?,Is it 5",0\n'
    with pytest.raises(DqiError, match=r"Line 2 opens .* only on line 403"):
        read(path, far_apart)


def test_a_question_may_have_several_lines_with_commas(path: Path) -> None:
    letter = "Hello, all, again\nI paid, twice, today\nWhy, oh why?"
    file = read(path, f'{HEADER}"{letter}",Why?,1\n')
    assert (rows(file), file.notes) == ([[letter, "Why?", 1]], [])


@pytest.mark.parametrize("name", ["similar", "Is equivalent?", "same_meaning", "are_duplicates"])
def test_a_label_may_be_named_for_what_it_means(path: Path, name: str) -> None:
    assert rows(read(path, f"question_1,question_2,{name}\n{ROWS}")) == PAIRS


def test_a_first_row_of_short_titles_is_not_a_header(path: Path) -> None:
    file = read(path, "duplicate\tNo sound\tSound gone\nduplicate\tHow do I boot it\tNo boot\n")
    assert rows(file)[0] == ["No sound", "Sound gone", 1]


def test_a_header_among_the_pairs_does_not_make_titles_of_them(path: Path) -> None:
    assert len(read(path, ROWS + HEADER + ROWS).table) == 5


def test_clashing_names_are_suffixed_and_splits_normalised(path: Path) -> None:
    table = read(path, "q1,q2,P,x,x,Split\nA?,B?,.5,a,b,Validation\nC?,D?,,,,\n").table
    assert list(table)[4:] == ["P_original", "x", "x_original", "split"]
    assert table["split"].tolist() == ["dev", ""]


def test_a_split_column_of_other_values_is_set_aside(path: Path) -> None:
    file = read(path, "q1,q2,split\nA?,B?,train\nC?,D?,fold 2\n")
    assert list(file.table)[4:] == ["split_original"]
    assert "'fold 2' (line 3)" in file.notes[0]


def test_a_choice_settles_ambiguous_columns(path: Path) -> None:
    text = "new,old,remark,ok\nWhy tea?,Why not?,seen twice,yes\n"
    with pytest.raises(DqiError, match="which two columns"):
        read(path, text)
    assert rows(read(path, text, question1="OLD", question2="1", label="ok")) == [
        ["Why not?", "Why tea?", 1]
    ]
    with pytest.raises(DqiError, match="no column '9'"):
        read(path, text, question1="9")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (HEADER.encode(), "no pairs"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "picture"),
        ("q1,q2\nCafé?,Thé?\n".encode("utf-16-le"), "save it as UTF-8"),
        ("q1,q2\nCafé?,Thé?\n".encode("utf-16")[:-1], "cut short"),
        ("q1,q2\nCafé?,Thé".encode("utf-8-sig")[:-1], "damaged"),
        (b'{"q1": "A?", "q2": "B?",}', "no comma after a last item"),
        (b"question\nWhy?\nTea, or coffee?\nHow?\n", "one column"),
        (b"question\nTea, or coffee?\n", "one column"),
        (gzip.compress((HEADER + ROWS).encode())[:-12], "cut short"),
        (b'q1,q2\n"Tea, or coffee?",Why?\nHow?,"Milk, or', "Line 3 has a quotation mark"),
        (b"<!DOCTYPE html><title>404</title>", "web page"),
        (b"PAR1 and no more", "cut short"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b'{"q1": "A?", "q2": "B?"}\n{"q1": "C', "Line 2"),
        (b'{"q1": "A\\ud83d?", "q2": "B?"}', "Line 1 has half of an emoji"),
        (b"<?xml version='1.0'?><a/>", "no OrgQuestion"),
    ],
)
def test_bad_files_are_refused_with_the_cause(path: Path, content: bytes, cause: str) -> None:
    path.write_bytes(content)
    with pytest.raises(DqiError, match=f"pairs.csv: .*{cause}"):
        read_pairs(path)


def test_a_missing_file_and_a_folder_are_refused(path: Path) -> None:
    with pytest.raises(DqiError, match="no such file"):
        read_pairs(path)
    with pytest.raises(DqiError, match="is a folder"):
        read_pairs(path.parent)


def test_limits(path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    assert len(read(path, HEADER + ROWS).table) == 2
    with pytest.raises(DqiError, match="limit of 2 rows"):
        read(path, HEADER + ROWS + "A?,B?,1")
    path.write_bytes(gzip.compress(b"a" * 1001))
    with pytest.raises(DqiError, match="after decompression"):
        read_pairs(path)


@pytest.mark.parametrize(("encoding", "end"), [("cp1252", "\r\n"), ("mac-roman", "\r")])
def test_excels_plain_csv_is_read_with_a_note(path: Path, encoding: str, end: str) -> None:
    path.write_bytes(f"q1,q2{end}Which café?,What’s 5 €?{end}".encode(encoding))
    file = read_pairs(path)
    assert rows(file) == [["Which café?", "What’s 5 €?", None]]
    assert "not UTF-8" in file.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_end_only_at_line_endings(path: Path, encoding: str) -> None:
    path.write_bytes("é\r\n\nb\u2028c\x0c\rd\n".encode(encoding))
    assert read_lines(path) == ["é", "", "b\u2028c\x0c", "d"]
    path.write_bytes("".encode(encoding))
    assert read_lines(path) == []
