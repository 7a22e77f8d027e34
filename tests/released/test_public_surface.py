"""Programs that follow the released manual keep working. Every name here is one that it shows."""

import inspect
import json
from pathlib import Path

import pandas as pd
import pytest
from typer.main import get_command

import dqi_core
from builders import AIRPORT, PARK, shopping_pairs
from dqi_core.cli import app

pytestmark = pytest.mark.slow

# A line for each command, with its arguments in capitals and all its flags.
COMMANDS = Path(__file__).with_name("commands.txt").read_text(encoding="utf-8").splitlines()
MODELS = ("--gbdt", "role-gbdt", "--neural", "cross-encoder")
COMPARISON = """parses frame_match lexical_match role_match wor alpha bias gbdt neural p_gbdt
p_neural p threshold duplicate tags shap""".split()


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.partition(" -")[0])
def test_a_command_takes_what_it_took_and_requires_no_more(line):
    command, words = get_command(app), line.split()
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    flags = {word for word in words if word.startswith("-")}
    options = [p for p in command.params if p.param_type_name == "option"]
    assert flags <= {flag for option in options for flag in option.opts + option.secondary_opts}
    assert all(flags & set(option.opts) for option in options if option.required)
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    assert sum(p.required for p in arguments) <= len(words) - len(flags) <= len(arguments)


def test_the_python_names():
    assert {"Comparison", "DqiError", "Parse", "compare"} <= set(dqi_core.__all__)
    assert list(inspect.signature(dqi_core.compare).parameters)[:2] == ["q1", "q2"]
    models = {"gbdt": "frame-gbdt", "neural": "blstm"}
    first = dqi_core.compare(AIRPORT, PARK, alpha=0.3, bias=0.5, threshold=0.2, **models)
    again = dqi_core.compare(AIRPORT, PARK, parses=first.parses, corrections=False, **models)
    assert (first.alpha, first.bias, first.threshold) == (0.3, 0.5, 0.2)
    assert again.p_gbdt == first.p_gbdt
    assert isinstance(first, dqi_core.Comparison)
    assert set(COMPARISON) <= set(dir(first)) & set(first.to_dict())
    with pytest.raises(dqi_core.DqiError):
        dqi_core.compare("", PARK)

    parse = first.parses[0]
    assert isinstance(parse, dqi_core.Parse)
    assert {"text", "frames", "tokens", "made_by"} <= set(dir(parse))
    [go] = [frame for frame in parse.frames if frame.target_text(parse.text) == "go"]
    assert {"frame", "target", "kind", "lexical_unit", "confidence", "runners_up"} <= set(dir(go))
    assert "Source" in [element.name for element in go.elements]


def test_the_keys_that_compare_and_parse_print(dqi, tmp_path):
    compared = dqi("compare", AIRPORT, PARK, *MODELS, "--json").json()
    assert set(COMPARISON) <= set(compared)
    assert (compared["alpha"], compared["threshold"]) == (0.7, 0.5)
    (tmp_path / "questions.txt").write_text(AIRPORT, encoding="utf-8")
    parse = json.loads(dqi("parse", tmp_path / "questions.txt").out)
    assert {"text", "frames", "tokens", "made_by"} <= set(parse)
    assert {"frame", "target", "elements", "kind"} <= set(parse["frames"][0])
    assert parse["frames"] == compared["parses"][0]["frames"]


def test_the_columns_of_score_and_the_keys_of_evaluate(dqi, tmp_path):
    pairs, scores = tmp_path / "pairs.csv", tmp_path / "scores.csv"
    shopping_pairs(8).assign(shop="corner").to_csv(pairs, index=False)
    assert not dqi("score", pairs, "-o", scores, *MODELS).failure
    columns = "question1 question2 label wor p_gbdt p_neural p prediction problem shop".split()
    assert list(pd.read_csv(scores)) == columns

    assert not dqi("import", pairs, "--name", "shop").failure
    found = dqi("evaluate", "--data", "shop", "--split", "all", *MODELS, "--json").json()
    assert {"n", "alpha", "threshold", "data", "split", "labels", "notes"} <= set(found)
    for model in ("gbdt", "neural", "ensemble"):
        assert {"accuracy", "f1", "log_loss"} <= set(found[model])
    trained = dqi("models", "--json").json()["trained"]
    assert {"blstm", "cross-encoder", "frame-gbdt", "role-gbdt"} <= set(trained)
