"""What we write is safe in a spreadsheet, and reads back as it was."""

import csv
import io
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dqi_core.base.errors import DqiError
from dqi_core.base.paths import write_file
from dqi_core.pairs.reading import read_pairs
from dqi_core.pairs.writing import WRITERS, csv_bytes, guard, xlsx_bytes

TEXTS = st.text("=+-@＝＠'\",;|\t\r\n a1") | st.text()


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(pairs=st.lists(st.tuples(TEXTS, TEXTS, st.integers(0, 1)), min_size=1, max_size=4))
def test_any_text_is_inert_and_survives_the_round_trip(
    tmp_path_factory: pytest.TempPathFactory, pairs: list[tuple[str, str, int]]
) -> None:
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    path.write_bytes(csv_bytes(pd.DataFrame(pairs, columns=["question1", "question2", "label"])))
    for separator in ",;\t":  # whichever the spreadsheet's language splits on
        lines = io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")
        cells = (cell for row in csv.reader(lines, delimiter=separator) for cell in row)
        assert not any(cell.startswith(tuple("=+-@＝＋－＠")) for cell in cells)
    assert list(read_pairs(path).table.iloc[:, :3].itertuples(index=False, name=None)) == pairs


@pytest.mark.parametrize("suffix", [".xlsx", ".jsonl", ".parquet"])
@settings(max_examples=30)
@given(pairs=st.lists(st.tuples(TEXTS, TEXTS, st.integers(0, 1)), min_size=1, max_size=4))
def test_the_other_formats_give_any_text_back(tmp_path_factory, suffix, pairs):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    pairs = [*pairs, ("_x000D_", " 007 ", 1)]
    table = pd.DataFrame(pairs, columns=["question1", "question2", "label"])
    path.write_bytes(WRITERS[suffix](table))
    assert list(read_pairs(path).table.iloc[:, :3].itertuples(index=False, name=None)) == pairs


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("\n=1+1", "'\n'=1+1"),
        ("＝1", "'＝1"),
        ("－1", "'－1"),
        ("Why;=1+1;x", "Why;'=1+1;x"),
        ("Is a=b; or is it -1?", "Is a=b; or is it -1?"),
    ],
)
def test_the_guard_goes_only_where_a_formula_could_start(text, written):
    assert guard(text) == written


def test_excel_gets_no_formula_and_no_link():
    texts = ["=1+1", "{=A1}", "+1", "-1", "@SUM(A1)", "https://example.com"]
    book = openpyxl.load_workbook(io.BytesIO(xlsx_bytes(pd.DataFrame({"question1": texts}))))
    cells = [(cell.value, cell.data_type, cell.hyperlink) for cell in book.active["A"][1:]]
    assert cells == [(text, "s", None) for text in texts]


def test_numbers_stay_numbers_and_missing_is_empty() -> None:
    table = pd.DataFrame(
        {
            "question1": ["-1", None],
            "label": pd.array([1, None], dtype="Int8"),
            "p": [-0.5, None],
            "score": ["-2.5", ""],
            "=note": ["@ann", -3],
        }
    )
    assert csv_bytes(table).decode("utf-8-sig").splitlines() == [
        "question1,label,p,score,'=note",
        "'-1,1,-0.5,-2.5,'@ann",
        ",,,,-3",
    ]


def test_other_peoples_apostrophes_are_text(tmp_path: Path) -> None:
    (tmp_path / "pairs.csv").write_text("question1,question2\n'=' or '=='?,Why?\n")
    assert read_pairs(tmp_path / "pairs.csv").table["question1"][0] == "'=' or '=='?"


def test_an_unwritable_path_is_refused(tmp_path: Path) -> None:
    with pytest.raises(DqiError, match="cannot be written"):
        write_file(tmp_path, b"Why?")
