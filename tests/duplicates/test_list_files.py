import gzip

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dqi_core import DqiError
from dqi_core.duplicates.reading import list_of, read_list
from dqi_core.pairs.writing import WRITERS

QUESTIONS = ["If it rains, is the match off?", "Who sold Alaska?", "Is 1,000 a lot, or not?"]
A, B, C = QUESTIONS


@pytest.fixture
def read(tmp_path):
    def from_file(name, content, column=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_list(tmp_path / name, column)

    return from_file


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{A}\n{B}\n{C}\n\n\n"),
        ("a.txt", f"{A}\r\n{B}\r\n{C}".encode("utf-16")),
        ("a.txt", f"Questions\n{A}\n{B}\n{C}"),
        ("a.txt.gz", gzip.compress(f"{A}\n{B}\n{C}".encode())),
        ("a.txt", f"1\t{A}\n2\t{B}\n3\t{C}"),
        ("a.txt", f'id,question\n1,"{A}"\n2,{B}\n3,"{C}"'),
        ("a.csv", f"{A}\n{B}\n{C}"),
        ("a.csv", f"question\n{A}\n{B}\n{C}"),
        ("a.csv", f'QUESTION\n"{A}"\n{B}\n"{C}"'),
        ("a.csv", f'What was asked\n"{A}"\n{B}\n"{C}"'),
        ("a.csv", f"Export of May\n\nid;Title\n1;{A}\n;\n2;{B}\n3;{C}"),
        ("a.csv", f'Export of May,\nid,enquiry\n1,"{A}"\n2,{B}\n3,"{C}"'),
        ("a.csv", f'1,"{A}"\n2,{B}\n3,"{C}"'),
        ("a.csv", f'question1,question2\n"{A}",{B}\n{B},"{C}"'),
        ("a.json", f'["{A}", "{B}", "{C}"]'),
        ("a.jsonl", "".join(f'{{"text": "{text}"}}\n' for text in QUESTIONS)),
        *((f"a{x}", write(pd.DataFrame({"question": QUESTIONS}))) for x, write in WRITERS.items()),
    ],
    ids=range(16 + len(WRITERS)),
)
def test_files_as_people_save_them_give_the_same_questions(read, name, content):
    table = read(name, content).table
    assert table["question"].tolist() == QUESTIONS
    assert set(table["problem"]) == {""}


def test_a_text_file_loses_no_short_first_line_or_quotation_mark(read):
    lines = ["Reset password", '"Hamlet" is by whom?', "How do I reset my password?"]
    assert read("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "first", [["password reset"], ["Refund"], ["Billing question"], ["refund please", "Question"]]
)
def test_a_single_column_loses_no_short_first_question(read, name, first):
    lines = [*first, B, "Why is ice slippery?", "How do I pay?"]
    table = pd.DataFrame({lines[0]: lines[1:]})
    assert read(name, WRITERS[name[1:]](table)).texts == lines


@pytest.mark.parametrize(
    ("first", "header", "texts"), [("Frage", True, [B]), ("Subject", False, ["Subject", B])]
)
def test_the_user_can_say_whether_there_is_a_header(tmp_path, first, header, texts):
    (tmp_path / "a.csv").write_text(f"{first}\n{B}")
    assert read_list(tmp_path / "a.csv", header=header).texts == texts


@pytest.mark.parametrize(
    ("first_row", "is_header"),
    [
        ("Reset password,account", False),
        ("Refunds,billing", False),
        ("Frage,Bereich", True),
        ("wording,intent", True),
    ],
)
def test_a_short_first_question_beside_other_columns_is_not_a_header(read, first_row, is_header):
    below = ["Where is the nearest shop?,stores", "Why is my parcel so late?,delivery"]
    found = read("a.csv", "\n".join([first_row, *below]))
    assert len(found.texts) == 3 - is_header
    assert ("is read as data" in found.notes[0]) != is_header


def test_a_message_names_the_option_for_the_file_that_it_is_about(dqi, tmp_path):
    (unclear := tmp_path / "a.csv").write_text(f"one,two\n{B},Was it Russia?\nWhy not?,Is it wet?")
    assert dqi("ask", B, unclear).failure.endswith("choose it with --column.")
    assert dqi("find", unclear, "--against", unclear).failure.endswith("with --against-column.")


def test_empty_and_overlong_rows_come_back_with_their_problem(read):
    found = read("a.txt", f"{A}\n\n{'why ' * 2000}\n{B}\n")
    assert found.table["problem"].tolist() == [
        "",
        "the question is empty",
        "the question is longer than the limit of 5,000 characters",
        "",
    ]
    assert found.texts == [A, B]
    assert found.notes[0] == "Line 2: the question is empty."


def test_other_columns_are_kept_as_written_and_never_replace_ours(read):
    table = read("a.csv", f"id,Group,question\n007,x,{B}\n008,y,").table
    assert table.to_dict("list") == {
        "question": [B, ""],
        "problem": ["", "the question is empty"],
        "id": ["007", "008"],
        "Group_original": ["x", "y"],
    }


def test_two_columns_of_prose_need_a_choice(read):
    assert read("a.csv", f"old,new\n{B},Russia sold it.\nWhy not?,It is so.").texts[0] == B
    content = f"first,answered\n{B},Was it Russia?\nWhy is ice slippery?,Is it wet?"
    with pytest.raises(DqiError, match="not clear which column"):
        read("a.csv", content)
    assert read("a.csv", content, "first").texts[0] == read("a.csv", content, "1").texts[0] == B
    with pytest.raises(DqiError, match="no column 'body'"):
        read("a.csv", content, "body")


@pytest.mark.parametrize("content", ["", "\n \n", "question\n"])
def test_a_file_without_questions_is_refused(read, content):
    with pytest.raises(DqiError, match=r"^a\.csv: The file (is empty|has no questions)"):
        read("a.csv", content)


def test_a_list_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr("dqi_core.base.limits.MAX_LIST_QUESTIONS", 2)
    with pytest.raises(DqiError, match="limit of 2 questions"):
        read("a.txt", "\n".join(QUESTIONS))


def test_repeats_differ_only_in_case_spacing_and_the_question_mark():
    found = list_of([B, " who  sold alaska", "Who sold Alaska!", "", "?", "??"])
    assert found.number_of_row.tolist() == [0, 0, 1, -1, 2, 3]
    assert found.repeats.tolist() == [2, 1, 1, 1]


@given(st.lists(st.text('ab ,;"=é😀', min_size=1).map("{}?".format), min_size=1, max_size=5))
@pytest.mark.slow
def test_an_exported_list_reads_back(tmp_path_factory, texts):
    path = tmp_path_factory.getbasetemp() / "exported.csv"
    path.write_bytes(WRITERS[".csv"](pd.DataFrame({"question": texts, "problem": ""})))
    assert read_list(path).table["question"].tolist() == texts
