import math
import subprocess
import sys

import pytest

import dqi_core
from builders import AIRPORT, PARK
from dqi_core.base.paths import assets
from dqi_core.workspace.datasets import pairs_of, texts_in

PAPER = assets() / "examples" / "paper-parses.jsonl"


def test_the_papers_parses_give_tables_2_and_3(dqi):
    result = dqi("compare", AIRPORT, PARK, "--parses", PAPER, "--json").json()
    assert result["frame_match"] == pytest.approx(
        {"Capability": 2, "Motion": 5 / 3, "Buildings": 1}
    )
    shared = dict.fromkeys(["how", "can", "i", "go", "downtown", "from"], 2)
    assert result["lexical_match"] == {**shared, "airport": -1, "park": -1}
    assert result["role_match"]["Motion.Source"] == pytest.approx(4 / 3)
    assert result["wor"] == 0.875
    assert "1.67" in dqi("compare", AIRPORT, PARK, "--parses", PAPER).out


def test_b_changes_the_vectors_and_no_probability(dqi):
    usual, flat = (
        dqi("compare", AIRPORT, PARK, "--parses", PAPER, "--bias", b, "--json").json()
        for b in (1, 0)
    )
    assert flat["frame_match"] == pytest.approx({"Capability": 1, "Motion": 2 / 3})
    assert flat["p"] == usual["p"]


def test_the_command_and_the_function_agree(dqi):
    result = dqi("compare", AIRPORT, PARK, "--alpha", 0.2, "--json").json()
    assert result == dqi_core.compare(AIRPORT, PARK, alpha=0.2).to_dict()
    assert result["p"] == pytest.approx(0.2 * result["p_neural"] + 0.8 * result["p_gbdt"])


def test_one_model_alone(dqi):
    result = dqi("compare", AIRPORT, PARK, "--model", "blstm", "--json").json()
    assert (result["p"], result["shap"]) == (result["p_neural"], None)


@pytest.mark.parametrize("row", range(0, 320, 40))
def test_shap_sums_to_the_logit_and_a_swap_changes_nothing(row):
    first, second = texts_in(pairs_of("examples"))[row]
    found, swapped = dqi_core.compare(first, second), dqi_core.compare(second, first)
    assert (found.p_gbdt, found.p_neural) == (swapped.p_gbdt, swapped.p_neural)
    logit = math.log(found.p_gbdt / (1 - found.p_gbdt))
    assert found.shap.base + sum(found.shap.values.values()) == pytest.approx(logit, abs=1e-4)


@pytest.mark.parametrize(
    "odd", ["???", "मैं हिंदी कैसे सीखूँ?", "😀😀", "Who is he?", "[/red] {x} \x1b[2J"]
)
def test_odd_questions_get_a_result(dqi, odd):
    for other in (odd, PARK):
        result = dqi("compare", odd, other)
        assert not result.failure
        assert "P = " in result.out
        assert "\x1b" not in result.out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" ", PARK), "Question 1 is empty"),
        ((PARK, "x" * 5001), "limit is 5,000"),
        ((PARK, "\udcff"), "not valid Unicode"),
        ((PARK, PARK, "--alpha", "nan"), "give 0 to 1"),
        ((PARK, PARK, "--bias", "-1"), "give 0 or more"),
        ((PARK, PARK, "--gbdt", "../x"), "blstm, cross-encoder"),
        ((PARK, "Why?", "--parses", PAPER), "no parse of 'Why?'"),
        ((PARK, PARK, "--parses", "absent.jsonl"), "absent.jsonl"),
    ],
)
def test_bad_input_gets_one_message(dqi, arguments, message):
    assert message in dqi("compare", *arguments).failure


@pytest.mark.slow
def test_listing_the_models_loads_no_torch():
    check = "from dqi_core.workspace.catalogue import *; model_names(); import dqi_core.cli, sys; "
    check += "print({'torch', 'spacy', 'lightgbm'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize("model", ["frame-gbdt", "role-gbdt"])
@pytest.mark.slow
def test_each_bundled_tree_models_shap_values_sum_to_its_logit(model):
    found = dqi_core.compare(AIRPORT, PARK, gbdt=model)
    total = found.shap.base + sum(found.shap.values.values())
    assert 1 / (1 + math.exp(-total)) == pytest.approx(found.p_gbdt, abs=1e-4)


def test_the_quora_preset_tells_a_swap_of_roles_from_a_harmless_one():
    def duplicate(template):
        return dqi_core.compare(
            template.format("Oslo", "Bern"), template.format("Bern", "Oslo"), preset="quora"
        ).duplicate

    assert not duplicate("How do I travel from {} to {}?")
    assert duplicate("Should I move to {} or {}?")


def test_a_question_that_a_model_cuts_short_is_reported(dqi):
    assert (
        "cross-encoder reads only its beginning"
        in dqi("compare", "Why " * 300, PARK, "--preset", "quora").out
    )


def test_the_json_has_the_explanation_that_the_command_prints(dqi):
    explanation = dqi("compare", AIRPORT, PARK, "--json").json()["explanation"]
    assert "the Source differs" in explanation
    assert explanation in " ".join(dqi("compare", AIRPORT, PARK).out.split())


def test_another_language_gets_a_warning():
    spanish = dqi_core.compare(
        "¿Cómo puedo bajar de peso?", "¿Cuál es la mejor forma de adelgazar?"
    )
    assert spanish.notes[0].startswith("Neither question looks like English")
    assert dqi_core.compare(AIRPORT, PARK).notes == []
