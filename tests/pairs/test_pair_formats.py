"""JSON, Parquet, Excel and SemEval's XML, and the public corpora where they are at hand."""

import gzip
import json
from pathlib import Path
from typing import Any

import pandas as pd
import pytest
import xlsxwriter

from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.reading import read_pairs

CORPORA = Path(__file__).parents[3] / "shared" / "data"
PAIRS = [["Why tea?", "007", 1], ["Who is he?", "Is it?", 0]]
TABLE = pd.DataFrame(PAIRS, columns=["sentence1", "sentence2", "label"])


def rows(path: Path, **choice: str) -> list[list[object]]:
    table = read_pairs(path, columns=ColumnChoice(**choice)).table
    return [list(row) for row in table.iloc[:, :3].itertuples(index=False)]


@pytest.mark.parametrize("orient", ["records", "columns", "index", "split", "table"])
def test_json_as_pandas_writes_it(tmp_path: Path, orient: Any) -> None:
    TABLE.to_json(tmp_path / "pairs.json", orient=orient)
    assert rows(tmp_path / "pairs.json") == PAIRS


def test_gzipped_json_lines_note_the_line_of_a_missing_key(tmp_path: Path) -> None:
    path = tmp_path / "pairs.jsonl.gz"
    path.write_bytes(gzip.compress(b'{"q2": "A?"}\n\n{"q1": 1e3, "q2": null}\n'))
    file = read_pairs(path)
    assert file.table["question1"].tolist() == ["", "1e3"]
    assert file.notes == ["Line 1: question1 is empty.", "Line 3: question2 is empty."]


def test_the_hubs_nested_quora(tmp_path: Path) -> None:
    records = [
        {"questions": {"id": [1, 2], "text": [first, second]}, "is_duplicate": bool(label)}
        for first, second, label in PAIRS
    ]
    pd.DataFrame(records).to_parquet(tmp_path / "pairs.parquet")
    (tmp_path / "pairs.json").write_text(json.dumps({"pairs": records}))
    assert rows(tmp_path / "pairs.parquet") == rows(tmp_path / "pairs.json") == PAIRS


def test_a_workbook_gives_the_sheet_with_pairs(tmp_path: Path) -> None:
    with xlsxwriter.Workbook(tmp_path / "pairs.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Week 3")
        sheet = book.add_worksheet("Pairs")
        for number, row in enumerate([["Title"], list(TABLE), *PAIRS, [42, "", True]], 2):
            sheet.write_row(number, 1, row)
    assert rows(tmp_path / "pairs.xlsx") == [*PAIRS, ["42", "", 1]]
    notes = read_pairs(tmp_path / "pairs.xlsx").notes
    assert "not 'About'" in notes[0]
    assert notes[-1] == "Row 7: question2 is empty."


def test_semeval_joins_subject_and_body_unless_one_is_chosen(tmp_path: Path) -> None:
    path = tmp_path / "pairs.xml"
    path.write_text(
        '<xml version="1.0"><OrgQuestion ORGQ_ID="Q1"><OrgQSubject>Tea</OrgQSubject>'
        '<OrgQBody>Where?</OrgQBody><Thread><RelQuestion RELQ_RELEVANCE2ORGQ="Relevant">'
        "<RelQSubject>Chai</RelQSubject><RelQBody/></RelQuestion>"
        "<RelComment>Here.</RelComment></Thread></OrgQuestion></xml>"
    )
    assert rows(path) == [["Tea Where?", "Chai", 1]]
    assert rows(path, question1="OrgQSubject", question2="RelQSubject") == [["Tea", "Chai", 1]]


@pytest.mark.skipif(not CORPORA.is_dir(), reason="the public corpora are not at hand")
@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("quora.parquet", 149_673),
        ("paws-qqp.csv", 339),
        ("semeval2016-task3-dev.xml.gz", 500),
        ("semeval2016-task3-train-part2.xml.gz", 670),
        ("askubuntu-titles-test.tsv", 6_000),
        ("askubuntu-titles-train.tsv.gz", 24_000),
    ],
)
@pytest.mark.slow
def test_public_corpora_read_whole_with_no_flags(name: str, count: int) -> None:
    table = read_pairs(CORPORA / name).table
    assert len(table) == table["label"].count() == count
    assert set(table["label"]) == {0, 1}
