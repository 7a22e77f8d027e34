"""An export that someone edits, or opens where its data set is missing."""

import pandas as pd
import pytest
from openpyxl import load_workbook

from dqi_core.workspace import judgements
from dqi_core.workspace.datasets import own_columns, pairs_of, texts_in
from dqi_core.workspace.judgements import Judgement

pytestmark = pytest.mark.slow


@pytest.fixture
def export(dqi, shopping, tmp_path):
    for first, second in texts_in(pairs_of("shopping"))[:4]:
        label = Judgement(question1=first, question2=second, verdict="duplicate", note="two\nlines")
        judgements.judge("shopping", "A", label)
    assert not dqi("export", "--data", "shopping", "-o", tmp_path / "x.xlsx", "--no-score").failure
    return tmp_path / "x.xlsx"


@pytest.fixture
def laptop(export, tmp_path, monkeypatch):
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "laptop"))


def edited(export, label, without=None):
    """Saved again by another program, with the first label as a number, as a spreadsheet has it."""
    book = load_workbook(export)
    columns = {cell.value: cell.column for cell in book.active[1]}
    book.active.cell(2, columns["label:A"], label)
    if without:
        book.active.delete_cols(columns[without])
    book.save(path := export.with_name(f"edited-{label}.xlsx"))
    return path


def first_label():
    return judgements.judgement_of("shopping", "A", pairs_of("shopping")["pair_id"][0]).verdict


def import_labels(dqi, file):
    result = dqi("labels", "import", file, "--data", "shopping")
    assert not result.failure
    return result.out + result.err


@pytest.mark.parametrize("without", [None, "check:A"])
def test_the_original_does_not_undo_an_edit(dqi, export, without):
    assert "1 are new" in import_labels(dqi, edited(export, 0, without))
    assert "older than the label here" in import_labels(dqi, export)
    assert first_label() == "not duplicate"


@pytest.mark.usefixtures("laptop")
@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_holds_in_another_workspace_whichever_file_comes_first(
    dqi, shopping, export, order
):
    dqi("import", shopping, "--name", "shopping")
    for file in [edited(export, 0), export][::order]:
        import_labels(dqi, file)
    assert first_label() == "not duplicate"


@pytest.mark.usefixtures("laptop")
def test_two_copies_of_an_export_without_checks_are_not_guessed_between(dqi, shopping, export):
    dqi("import", shopping, "--name", "shopping")
    import_labels(dqi, edited(export, 0, "check:A"))
    assert "another copy of this export" in import_labels(dqi, edited(export, 1, "check:A"))
    assert first_label() == "not duplicate"


@pytest.mark.usefixtures("laptop")
def test_an_export_is_not_filed_under_another_data_set_but_can_create_its_own(dqi, export):
    refused = dqi("labels", "import", export, "--data", "examples")
    assert "--create" in refused.failure
    assert "export of the data set 'shopping'" in refused.out + refused.err
    assert judgements.judgements("examples").empty
    assert not dqi("labels", "import", export, "--data", "shopping", "--create").failure
    assert (len(judgements.settled_labels("shopping")), own_columns("shopping")) == (4, ["id"])
    assert pairs_of("shopping")["label"].tolist() == pd.read_excel(export)["label"].tolist()
    again = dqi("labels", "import", export, "--data", "shopping", "--create")
    assert "leave out --create" in again.failure


@pytest.mark.usefixtures("laptop")
def test_a_name_in_another_letter_case_adds_to_the_same_persons_labels(dqi, shopping):
    dqi("import", shopping, "--name", "shopping")
    for who in ("Ann", "ANN"):
        dqi("labels", "import", shopping, "--data", "shopping", "--annotator", who)
    assert judgements.annotators() == ["Ann"]
