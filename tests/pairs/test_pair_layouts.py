"""Pairs in archives, in workbooks of several sheets, and in the layouts of public corpora."""

import zipfile

import pytest
import xlsxwriter

from builders import OTHER_TOOLS
from dqi_core.base.errors import DqiError
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.reading import read_pairs, sheet_names
from dqi_core.workspace.datasets import dataset_names, pairs_of

PAIRS = [["Why is tea hot?", "Why is tea warm?", 1], ["Who is he?", "Where is he?", 0]]
LONG_HEADINGS = ["The question that was asked", "The earlier question that it repeats"]


def rows(path, **choice):
    table = read_pairs(path, columns=ColumnChoice(**choice)).table
    assert (table["problem"] == "").all()
    return table.iloc[:, :3].astype(object).where(table.notna(), None).to_numpy().tolist()


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name.replace("_", " "))
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize("name", ["pairs-kaggle-train.csv.zip", "pairs-hub-mrpc-names.csv"])
def test_another_layout_of_the_same_pairs(name):
    assert rows(OTHER_TOOLS / name) == rows(OTHER_TOOLS / "base.csv")


def test_the_sts_benchmark_has_pairs_and_no_labels():
    unlabelled = rows(OTHER_TOOLS / "base.csv", label="none")
    assert rows(OTHER_TOOLS / "pairs-stsb-original.csv") == unlabelled


def test_a_raters_number_is_not_the_label():
    file = read_pairs(OTHER_TOOLS / "pairs-rater-id-first.csv")
    assert file.columns["label"] == "column 4"
    assert file.table["label"].count() == 260


def test_a_triplet_is_two_pairs_unless_its_columns_are_chosen():
    path = OTHER_TOOLS / "pairs-triplets.jsonl"
    found = rows(path)
    assert [label for *_, label in found] == [1, 0] * 3
    assert found[1][:2] == ["How do I bake rye bread?", "Where is the nearest station?"]
    assert len(rows(path, question1="anchor", question2="negative")) == 3


@pytest.mark.parametrize(
    ("name", "written", "plain"),
    [
        (
            "pairs-html-entities.csv",
            "How do I sort a List&lt;int&gt;?",
            "How do I sort a List<int>?",
        ),
        ("pairs-paws-qqp-bytes.tsv", r"b'Where is the caf\xc3\xa9 ?'", "Where is the café ?"),
    ],
)
def test_escapes_are_noted_and_decoded_on_request(dqi, name, written, plain):
    assert "--decode" in dqi("import", OTHER_TOOLS / name, "--name", "kept").err
    assert "are decoded" in dqi("import", OTHER_TOOLS / name, "--name", "plain", "--decode").err
    assert [pairs_of(data)["question1"][1] for data in ("kept", "plain")] == [written, plain]


def test_an_archive_of_several_tables_asks_which(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as zipped:
        for name in ("data/train.csv", "data/test.csv", "README.md", "__MACOSX/._train.csv"):
            zipped.writestr(name, f"q1,q2\nWhy {name}?,How?\n")
    assert sheet_names(path) == ["data/train.csv", "data/test.csv"]
    with pytest.raises(DqiError, match="Choose one of the archive"):
        read_pairs(path)
    assert rows(path, sheet="test.csv") == [["Why data/test.csv?", "How?", None]]


def test_a_read_me_sheet_is_passed_over_and_any_sheet_can_be_chosen(tmp_path):
    about = [["What this is", "Pairs from week three"], ["Who made it", "The second year"]]
    path = workbook(tmp_path / "a.xlsx", Read_me=about, Week_3=PAIRS, Week_4=PAIRS[1:])
    assert rows(path) == PAIRS
    assert rows(path, sheet="week 4") == rows(path, sheet="3") == PAIRS[1:]
    with pytest.raises(DqiError, match="Choose from: 'Read me', 'Week 3'"):
        rows(path, sheet="Week 5")


@pytest.mark.parametrize(
    "headings",
    [
        LONG_HEADINGS,
        ["What the customer wrote today", "What was written before that", "Are they the same?"],
    ],
)
def test_long_headings_are_no_pair(tmp_path, headings):
    pairs = [row[: len(headings)] for row in PAIRS]
    path = workbook(tmp_path / "a.xlsx", Pairs=[headings, *pairs])
    assert [row[: len(headings)] for row in rows(path)] == pairs


def test_the_user_says_whether_the_first_row_is_a_header(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Pairs=[LONG_HEADINGS, *(row[:2] for row in PAIRS)])
    assert rows(path, header=False)[0][:2] == LONG_HEADINGS
    path = workbook(tmp_path / "b.xlsx", Pairs=PAIRS)
    assert "Row 1 is read as data" in read_pairs(path).notes[0]
    assert rows(path, header=True) == PAIRS[1:]


@pytest.mark.parametrize(
    "choice", [{"question1": "2", "question2": "question1"}, {"question1": "question2"}]
)
def test_one_column_cannot_be_both_questions(choice):
    with pytest.raises(DqiError, match="twice"):
        rows(OTHER_TOOLS / "base.csv", **choice)


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("q1,q2,label,is_duplicate\nA b?,C d?,1,0\n", "'label' or 'is_duplicate'"),
        (
            "title1,title2,text1,text2\nA b?,C d?,E f?,G h?\n",
            "'text1 and text2' or 'title1 and title2'",
        ),
    ],
)
def test_rival_columns_are_asked_about(tmp_path, text, question):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(DqiError, match=question):
        read_pairs(tmp_path / "a.csv")


def test_a_dry_run_shows_the_pairs_and_stores_nothing(dqi):
    result = dqi("import", OTHER_TOOLS / "base.csv", "--name", "base", "--dry-run")
    assert "label from “is_duplicate”" in result.err
    assert "6 pairs: 3 labelled duplicate" in result.out
    assert "base" not in dataset_names()
