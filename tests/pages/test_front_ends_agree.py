"""For each feature, the page, the command and Python give the same figures and cautions."""

import html
import re

import pandas as pd
import pytest

import dqi_core
from builders import parse_of, shopping_pairs
from dqi_core import leakage
from dqi_core.base.wording import probability
from dqi_core.frames.lexical_units import LexicalUnit
from dqi_core.workspace.corrections import correct
from dqi_core.workspace.datasets import pairs_of
from dqi_core.workspace.lexical_units import add_unit

pytestmark = pytest.mark.slow

SPANISH = "¿Dónde puedo comprar pan cerca de la estación?", "¿Por qué es tan caro el café aquí?"
MODEL = "frame-gbdt"  # the quickest of the bundled models


def text_of(page):
    assert not page.exception
    bodies = " ".join(element.proto.body for element in page.get("html"))
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", bodies)).split())


def warned(call):
    """The call's result, and the sentences that it warned of."""
    with pytest.warns(dqi_core.DqiWarning) as caught:
        result = call()
    return result, [str(w.message) for w in caught if w.category is dqi_core.DqiWarning]


@pytest.fixture
def pairs(dqi, tmp_path, monkeypatch):
    """The data set `shop`, which has Spanish pairs, and a pair that the models trained on."""
    table = shopping_pairs(70)
    table.loc[[0, 1, 2], ["question1", "question2"]] = [
        (f"{SPANISH[0]} {number}", SPANISH[1]) for number in range(3)
    ]
    table.to_csv(tmp_path / "shop.csv", index=False)
    assert not dqi("import", tmp_path / "shop.csv", "--name", "shop").failure
    monkeypatch.setattr(leakage, "_quora_ids", lambda: [pairs_of("shop")["pair_id"][5]])
    return table


def test_evaluate_measures_a_small_data_set_whole_with_the_same_cautions(pairs, dqi, tab):
    command = dqi("evaluate", "--data", "shop", "--model", MODEL, "--json").json()
    result, warnings = warned(lambda: dqi_core.evaluate(pairs, model=MODEL))
    page = text_of(tab("overview", data="shop", model=MODEL))

    assert command["n"] == result.n == 70
    assert "On 70 labelled pairs" in page
    assert command["ensemble"] == result.to_dict()["ensemble"]
    assert f"{command['ensemble']['balanced_accuracy']:.1%}" in page
    assert command["notes"] == result.notes == warnings
    assert "train split that frame-gbdt trained on" in warnings[0]
    assert "do not look like English" in warnings[-1]
    assert all(sentence in page for sentence in [*warnings, *result.diagnosis])
    named = dqi("evaluate", "--data", "shop", "--model", MODEL, "--split", "train", "--json")
    assert named.json()["n"] == len(pairs_of("shop", "train")) < 70


def test_slices(pairs, dqi, tab):
    command = dqi("slices", "--data", "shop", "--model", MODEL, "--json")
    table, warnings = warned(lambda: dqi_core.slices(pairs, model=MODEL))
    page = text_of(tab("slices", data="shop", model=MODEL))

    assert [found["name"] for found in command.json()] == table["name"].tolist()
    assert re.search(r"wrong on \d+ of 70", command.err)[0] in page
    assert table.attrs["notes"] == warnings
    assert all(note in command.err and note in page for note in warnings)


def test_score(pairs, dqi, tab, tmp_path):
    command = dqi("score", tmp_path / "shop.csv", "-o", tmp_path / "out.csv", "--model", MODEL)
    table, warnings = warned(lambda: dqi_core.score(pairs, model=MODEL))
    listed = tab("browse", data="shop", model=MODEL).dataframe[0].value

    assert pd.read_csv(tmp_path / "out.csv")["p"].tolist() == pytest.approx(table["p"], abs=1e-4)
    assert listed["p"].tolist() == pytest.approx(table["p"][: len(listed)], abs=1e-4)
    assert "do not look like English" in warnings[0]
    assert all(note in command.err for note in warnings)


def test_one_pair_always_uses_corrections(dqi, tab):
    first, second = "Who sold the barn?", "Who sold the mill?"
    before = dqi_core.compare(first, second, model=MODEL)
    correct(before.parses[0], parse_of(first, ("Motion", "sold", {"Theme": "the barn"})), "Ann")

    command = dqi("compare", first, second, "--model", MODEL, "--json").json()
    result, warnings = warned(lambda: dqi_core.compare(first, second, model=MODEL))
    method = dqi_core.Pipeline(model=MODEL).compare(first, second)
    page = text_of(tab("compare", q1=first, q2=second, model=MODEL))

    assert command["p"] == result.p == method.p != before.p
    assert command["notes"] == result.notes == method.notes == warnings
    assert all(said in page for said in [probability(result.p), result.explanation, *warnings])
    scored = dqi_core.score([(first, second)], model=MODEL)["p"][0]
    assert scored == pytest.approx(before.p), "a table's scores use corrections only when asked"


def test_every_search_and_filter_uses_a_persons_lexical_units(pairs, dqi, tab):
    add_unit("shop", LexicalUnit.of("stamp.n", "Sleep"), "Ann")
    wanted = (pairs["question1"] + pairs["question2"]).str.contains("stamps").sum()

    assert len(dqi("search", "Sleep", "--data", "shop", "--json").json()) == wanted > 0
    assert len(dqi_core.search("Sleep", "shop")) == wanted
    for link in ({"search": "Sleep"}, {"has_frame": "Sleep"}):
        assert f"{wanted} of 70 pairs" in text_of(tab("browse", data="shop", model=MODEL, **link))


def test_find(dqi, tab, tmp_path):
    questions = ["Where can I buy stamps?", "Where do I buy stamps?", "Why is ice cold?", *SPANISH]
    (tmp_path / "faq.txt").write_text("\n".join(questions), encoding="utf-8")

    command = dqi("find", tmp_path / "faq.txt", "--list", "faq", "--json").json()
    table, warnings = warned(lambda: dqi_core.find(questions))
    page = text_of(tab("find", list="faq"))

    assert command["kept"] == table["group"].nunique() < len(questions)
    assert f"Dropping the sure duplicates leaves {command['kept']}." in page
    assert command["notes"] == table.attrs["notes"] == warnings
    assert all(note in page for note in warnings)


def test_check(pairs, dqi, tab):
    command = dqi("check", "--data", "shop", "--model", "alignment-gbdt", "--json").json()
    result, warnings = warned(lambda: dqi_core.check(data="shop", model="alignment-gbdt"))
    page = text_of(tab("behaviour", data="shop", model="alignment-gbdt"))

    assert command == result.to_dict()
    assert f"fails on {result.pairs['failed'].sum()} of {len(result.pairs)} pairs" in page
    assert command["notes"] == warnings
    assert all(note in page for note in warnings)


def test_adapt(pairs, dqi, tab, monkeypatch):
    told = []
    monkeypatch.setattr("pages.parts.adapting.tell", told.append)
    tab("overview", data="shop", model=MODEL).button(key="adapt").click().run()
    command = dqi("adapt", "--data", "shop", "--model", MODEL, "--json").json()
    assert all(sentence in told[0] for sentence in [command["summary"], *command["notes"]])

    # A DataFrame has no test split to leave out.
    whole = dqi("adapt", "--data", "shop", "--model", MODEL, "--include-test", "--json").json()
    result, warnings = warned(lambda: dqi_core.adapt(pairs, model=MODEL))
    assert (whole["summary"], whole["notes"]) == (result.summary, warnings)
