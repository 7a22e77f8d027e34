"""What survives a rewording, and the searches that go with it."""

import subprocess

import pandas as pd
import pytest

import dqi_core
from builders import parse_of, program
from dqi_core.corpus.survival import OUTCOMES, survival
from dqi_core.frames import edits
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import corrections

BUY = parse_of("Where can I buy tea?", ("Commerce_buy", "buy", {"Buyer": "I", "Goods": "tea"}))
PURCHASE = parse_of("Can tea be purchased?", ("Commerce_buy", "purchased", {"Goods": "tea"}))
PURCHASE = edits.mark_unexpressed(PURCHASE, 0, "Buyer", "CNI", bundled_lexicon())
SELL = parse_of("Who sells tea?", ("Commerce_sell", "sells", {"Seller": "Who", "Goods": "tea"}))
NOTHING = parse_of("Any tea?")
PAIRS = [(BUY, PURCHASE, 1, "web"), (BUY, SELL, 1, "web"), (BUY, NOTHING, 0, "50% & up")]
PAIRS += [(NOTHING, SELL, 0, "web")]


@pytest.fixture(autouse=True)
def tea(dqi, tmp_path):
    corrections.import_corrections([BUY, PURCHASE, SELL, NOTHING], "Ann")
    rows = [(first.text, second.text, *rest) for first, second, *rest in PAIRS]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label", "source"])
    table.to_csv(tmp_path / "tea.csv", index=False)
    assert not dqi("import", tmp_path / "tea.csv", "--name", "tea").failure
    return table


def counts(rows, *key):
    return {" ".join(row[k] for k in key): [row[outcome] for outcome in OUTCOMES] for row in rows}


def test_frames_and_roles_are_followed_from_question_1_to_question_2(dqi):
    buy, sell = rows = dqi("survival", "--data", "tea", "--json").json()
    assert counts(rows, "frame") == {"Commerce_buy": [1, 1, 1, 0], "Commerce_sell": [0, 0, 0, 1]}
    assert (buy["replaced_by"], sell["replacing"]) == ("Commerce_sell (1)", 1)
    assert counts(buy["roles"], "role") == {"Buyer": [0, 0, 3, 0], "Goods": [1, 1, 1, 0]}
    assert counts(sell["roles"], "role") == {"Goods": [0, 0, 0, 1], "Seller": [0, 0, 0, 2]}
    interval = [buy[f"kept_{end}"] for end in ("low", "share", "high")]
    assert interval == pytest.approx([0.061, 1 / 3, 0.792], abs=0.001)


def test_groups_and_the_pairs_behind_a_cell(dqi):
    rows = dqi("survival", "--data", "tea", "--by", "label", "--json").json()
    assert counts(rows, "frame", "label")["Commerce_buy duplicate"] == [1, 1, 0, 0]
    found = survival(dqi_core.Pipeline(), Selection("tea"), by="source")
    assert found.pairs("Commerce_buy", "replaced", group="web").index.tolist() == [1]
    assert found.pairs("Commerce_sell", "added", role="Seller").index.tolist() == [1, 3]
    assert "Choose from: label, source" in dqi("survival", "--data", "tea", "--by", "x").failure


@pytest.mark.parametrize("columns", [80, 30])
def test_a_narrow_terminal_breaks_no_name(dqi, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    printed = dqi("survival", "--data", "tea", "--roles", "--by", "label").out
    assert {"Commerce_buy", "Commerce_sell", "Commerce_sell.Goods", "duplicate"} <= {
        *printed.split()
    }
    assert not any(word.startswith("Comm") and "_" not in word for word in printed.split())


def test_the_tables_fit_80_columns(dqi, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    _, *lines = dqi("survival", "--data", "tea").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert ["Commerce_buy", "Commerce_sell", "(1)"] in [line.split() for line in lines]


def test_pairs_without_frames(dqi, tmp_path):
    (tmp_path / "none.csv").write_text("question1,question2\nAny tea?,Any tea?\n")
    dqi("import", tmp_path / "none.csv", "--name", "none")
    assert dqi("survival", "--data", "none", "--json").json() == []
    assert "evokes no frame" in dqi("survival", "--data", "none").out


@pytest.mark.slow
@pytest.mark.parametrize("file", ["table.tex", "paper.tex"])
def test_the_table_compiles_alone_and_in_a_paper_with_no_packages(file, dqi, tmp_path):
    dqi("survival", "--data", "tea", "--by", "source", "--roles", "-o", tmp_path / "table.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\begin{document}\input{table}\input{table}\end{document}"
    )
    command = [program("pdflatex"), "-halt-on-error", file]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("first(Commerce_sell)", []),
        ("second(Commerce_sell)", [1, 3]),
        ("first(Commerce_buy) second(not Commerce_buy)", [1, 2]),
        ("first(any)", [3]),
        ("null:any", [0]),
        ("null:cni and null:Buyer", [0]),
        ("null:INI", []),
        ("Commerce_buy.Buyer=CNI", [0]),
        ("Commerce_buy[null:CNI]", [0]),
        ("second(Commerce_buy.Buyer)", []),
    ],
)
def test_a_search_of_one_side_or_for_a_role_that_is_not_expressed(query, rows):
    assert dqi_core.search(query, "tea").pairs.index.tolist() == rows


def test_the_concordance_has_one_side_and_the_users_columns(tea):
    for pairs in ("tea", tea.rename(columns={"question1": "text1", "question2": "text2"})):
        lines = dqi_core.search("second(tea)", pairs).concordance
        assert (set(lines["side"]), lines.columns[-2:].tolist()) == ({2}, ["label", "source"])
        assert lines["source"].tolist() == tea["source"].tolist()


@pytest.mark.parametrize(
    ("query", "hint"),
    [
        ("lemma:delet*", "no wildcards"),
        ("purchas*", "lemma:purchase"),
        ("Commerce_buy[Seller] or tea", "Commerce_buy.Seller"),
        ("Seller", "role:Seller"),
        ("lemma:bought", "lemma:buy"),
        ("Commerce_buy[Commerce_sell]", "cannot evoke both"),
        ("Commerce_buy[role:Victim]", "has no role Victim"),
    ],
)
def test_a_query_that_cannot_match_gets_a_hint(query, hint):
    assert hint in dqi_core.search(query, "tea").summary()


def test_python_groups_a_table_of_its_own(tea):
    found = dqi_core.survival(tea.set_axis(list("abcd")), by="source")
    assert found.frames["source"].tolist() == ["50% & up", "web", "web"]
    assert found.pairs("Commerce_buy", "kept").index.tolist() == ["a"]
