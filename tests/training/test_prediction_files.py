"""Predictions as other tools write them: each file gives the right scores, or a question."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit

from builders import OTHER_TOOLS
from dqi_core.models.interfaces import Pairs
from dqi_core.workspace import models
from dqi_core.workspace.datasets import pairs_of, texts_in

pytestmark = pytest.mark.slow

P = np.array([0.91, 0.12, 0.88, 0.05, 0.66, 0.23])
CLASSES = [1, 0, 1, 0, 1, 0]
SURE = np.maximum(P, 1 - P)
ORDER = [3, 0, 5, 2, 1, 4]
BASE = pd.read_csv(OTHER_TOOLS / "base.csv")
TEXTS = BASE[["question1", "question2"]]


@pytest.fixture
def add(dqi, base, tmp_path):
    """Adds a table, a text or a file as the model `mine`."""

    def run(file, *options, data="base"):
        if isinstance(file, pd.DataFrame):
            file = file.to_csv(index=False)
        if isinstance(file, str | bytes):
            content, file = file, tmp_path / "scores"
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return dqi(
            "predictions", "add", file, "--data", data, "--name", "mine", "--replace", *options
        )

    return run


def stored(data="base"):
    return models.load("mine").predict_proba(Pairs(texts_in(pairs_of(data)))).tolist()


def npy(array):
    np.save(content := io.BytesIO(), array)
    return content.getvalue()


def named(first, second):
    return [second if label else first for label in CLASSES]


@pytest.mark.parametrize("file", sorted(OTHER_TOOLS.glob("pred-*")), ids=lambda path: path.name)
def test_each_tools_file_gives_its_scores_and_says_how(add, file):
    result = add(file)
    assert not result.failure
    only_classes = file.name in ("pred-glue-submission.tsv", "pred-trainer-class-names.txt")
    assert stored() == pytest.approx(CLASSES if only_classes else P, abs=1e-3)
    assert result.err.startswith("Read the scores from “")
    assert "The rows are matched " in result.err
    assert "Warning" not in result.err


BOTH = np.stack([1 - P, P], axis=1)
LOGITS = np.stack([1.5 - logit(P) / 2, 1.5 + logit(P) / 2], axis=1)
TOP = [{"label": f"LABEL_{y}", "score": p} for y, p in zip(CLASSES, SURE.tolist(), strict=True)]
RANKED = [
    [top, {"label": f"LABEL_{1 - y}", "score": 1 - top["score"]}]
    for top, y in zip(TOP, CLASSES, strict=True)
]
SHAPES = {
    "class names and confidence": TEXTS.assign(
        label=named("not_duplicate", "duplicate"), score=SURE
    ),
    "prediction and confidence": TEXTS.assign(prediction=CLASSES, confidence=SURE),
    "true label and probability": BASE.assign(score=P),
    "class and probability": TEXTS.assign(label=named("LABEL_0", "LABEL_1"), score=P),
    "a column for each class": TEXTS.assign(prob_1=P, prob_0=1 - P),
    "columns named for classes": TEXTS.assign(duplicate=P, not_duplicate=1 - P),
    "a column for each logit": TEXTS.assign(logit_0=LOGITS[:, 0], logit_1=LOGITS[:, 1]),
    "logit beside its probability": TEXTS.assign(logit=logit(P), probability=P),
    "lists": TEXTS.assign(probs=BOTH.tolist()),
    "arrays": TEXTS.assign(logits=list(LOGITS)),
    "tensors": TEXTS.assign(out=[f"tensor([{p}], grad_fn=<Sigmoid>)" for p in P]),
    "NumPy scalars": TEXTS.assign(score=[f"np.float32({p})" for p in P]),
    "percentages": TEXTS.assign(score=[f"{100 * p:.0f} %" for p in P]),
    "a pipeline's dictionaries": TEXTS.assign(output=TOP),
    "a pipeline's JSON": json.dumps(TOP),
    "a pipeline with all classes": json.dumps(RANKED),
    "all classes as JSON Lines": "\n".join(map(json.dumps, RANKED)),
    "all classes in Parquet": TEXTS.assign(out=RANKED).to_parquet(),
    "a column for each rank": pd.DataFrame(RANKED),
    "a label and a score for each rank": pd.DataFrame(
        {f"{key}_{n}": item[key] for n, item in enumerate(row) for key in item} for row in RANKED
    ),
    "one number a line": "\n".join(map(str, P)),
    "savetxt": "\n".join(f"{a:e} {b:e}" for a, b in LOGITS),
    "a JSON list": json.dumps(P.tolist()),
    "a JSON list of lists": json.dumps(LOGITS.tolist()),
    "JSON by id": json.dumps({str(i): P[i] for i in ORDER}),
    "a NumPy file": npy(LOGITS),
    "a Series": pd.Series(P).to_csv(),
    "a Series without its index": pd.Series(P).to_csv(index=False),
    "predict_proba": pd.DataFrame(BOTH).to_csv(index=False),
    "a shuffled index": pd.DataFrame({"score": P}).iloc[ORDER].to_csv(),
    "an id of another name": pd.DataFrame({"example_id": range(6), "p": P}).iloc[ORDER],
    "texts under any names": pd.DataFrame(
        {
            "id": range(6),
            "left": BASE["question2"][ORDER],
            "right": BASE["question1"][ORDER],
            "p": P[ORDER],
        }
    ),
    "both questions in one text": pd.DataFrame(
        {"text": BASE["question1"] + " [SEP] " + BASE["question2"], "p": P}
    ).iloc[ORDER],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_any_shape_of_output_gives_the_same_scores(add, shape):
    assert not add(SHAPES[shape]).failure
    assert stored() == pytest.approx(P, abs=1e-3)


def test_a_pipelines_classes_go_by_label_and_not_by_place(add):
    add(OTHER_TOOLS / "pred-pipeline-all-scores.jsonl", "--positive", 0)
    assert stored() == pytest.approx(1 - P)


def test_a_row_of_totals_does_not_change_how_confidences_are_read(add):
    table = TEXTS.assign(label=named("LABEL_0", "LABEL_1"), score=SURE)
    add(table.to_csv(index=False) + f"Total,,,{SURE.sum()}\n")
    assert stored() == pytest.approx(P)


def test_one_classs_logit_is_read_with_the_others(add):
    add(OTHER_TOOLS / "pred-two-logits.jsonl", "--column", "logits.2", "--scale", "logit")
    assert stored() == pytest.approx(P, abs=1e-3)


def test_a_score_added_to_our_export_is_a_rival_to_ours(add):
    export = BASE.assign(label=CLASSES, wor=0.5, p_gbdt=0.3, p_neural=0.4, p=0.37, prediction=0)
    assert not add(export).failure
    assert "'p' or 'score', which differ" in add(export.assign(score=P)).failure
    assert "'p' or 'bert'" in add(export.assign(bert=P)).failure
    add(export.assign(score=P), "--column", "score")
    assert stored() == pytest.approx(P)


@pytest.mark.parametrize(
    ("table", "question", "answer"),
    [
        (TEXTS.assign(score_1=P, score_2=P / 2), "'score_1' or 'score_2'", ("--column", "score_1")),
        (TEXTS.assign(score=5 * P), "from 0.25 to 4.55", ("--scale", "0-5")),
        (TEXTS.assign(score=logit(P)), "--scale", ("--scale", "logit")),
        (
            TEXTS.assign(label=named("a", "b"), score=SURE),
            "--scale confidence",
            ("--scale", "confidence", "--positive", "b"),
        ),
        (
            TEXTS.assign(p=np.stack([P, (1 - P) / 2, (1 - P) / 2], 1).tolist()),
            "--positive: 0, 1, 2",
            ("--positive", 0),
        ),
        (
            pd.DataFrame({"id": range(1, 7), "p": P}),
            "--data-id id.*--split all",
            ("--split", "all"),
        ),
    ],
)
def test_what_is_unclear_is_asked_and_then_read_as_told(add, table, question, answer):
    assert pd.Series([add(table).failure]).str.contains(question).all()
    assert "mine" not in models.names()
    assert not add(table, *answer).failure
    assert stored() == pytest.approx(P)


def test_high_similarities_beside_the_true_labels_are_not_taken_for_confidence(add):
    table = TEXTS.assign(label=CLASSES, score=[0.9, 0.95, 0.92, 0.7, 0.8, 0.6])
    assert "--scale similarity" in add(table).failure


def test_texts_outrank_ids_and_the_disagreement_is_noted(add):
    for options in ((), ("--id", "id")):
        result = add(OTHER_TOOLS / "pred-own-id-text-and-text_pair.csv", *options)
        assert "'id' disagrees with their questions, which decide: 6" in result.err
        assert stored() == pytest.approx(P)
    one_text = pd.DataFrame({"id": range(6), "question": BASE["question1"][ORDER], "p": P[ORDER]})
    assert "another text in 'question'" in add(one_text).failure


def test_a_kaggle_submission_goes_by_its_id_if_the_data_set_has_it(add, dqi):
    dqi("import", OTHER_TOOLS / "base-kaggle-test.csv", "--name", "kaggle")
    file = OTHER_TOOLS / "pred-kaggle-submission.csv"
    assert "the data set's “test_id”" in add(file, data="kaggle").err
    assert "by position" in add(file).err
    assert "the data set's “id”" in add(file, "--data-id", "id").err


def test_rows_go_by_position_in_the_split_of_their_size(add, dqi, tmp_path):
    BASE.assign(split=["train", "dev", "test", "train", "dev", "test"]).to_csv(tmp_path / "a.csv")
    dqi("import", tmp_path / "a.csv", "--name", "thirds")
    assert "--split dev" in add("0.8\n0.3\n", data="thirds").failure
    assert "the test split" in add("0.8\n0.3\n", "--split", "test", data="thirds").err
    assert stored("thirds") == pytest.approx(
        [np.nan, np.nan, 0.8, np.nan, np.nan, 0.3], nan_ok=True
    )
    assert "6 pairs (2 train, 2 dev, 2 test)" in add("0.8\n0.3\n0.1\n", data="thirds").failure


def test_scores_worse_than_chance_are_asked_about(add):
    assert "--positive: 0, 1" in add(TEXTS.assign(score=1 - P)).failure
    assert "worse than chance" in add(TEXTS.assign(score=1 - P), "--positive", 1).err
    assert "Warning" not in add(TEXTS.assign(score=1 - P), "--positive", 0).err
    assert stored() == pytest.approx(P)
    assert "may hold the true labels" in add(BASE).err


def test_a_dry_run_shows_the_scores_and_stores_nothing(add):
    result = add(OTHER_TOOLS / "pred-pipeline-label-and-score.csv", "--dry-run")
    assert "the probability of the class in “label”" in result.err
    assert "0.12" in result.out
    assert "mine" not in models.names()
