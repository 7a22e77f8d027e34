"""Labels as annotation tools export them."""

import json

import pandas as pd
import pytest

from builders import OTHER_TOOLS
from dqi_core.pairs.columns import ColumnChoice
from dqi_core.pairs.labels import LABEL_OF
from dqi_core.pairs.reading import read_pairs
from dqi_core.workspace.datasets import own_datasets, pairs_of
from dqi_core.workspace.judgements import judgements

pytestmark = pytest.mark.slow

LABELS = [1, 0, 1, 0, 1, 0]
FLIPPED = [0, 1, 0, 1, 0, 1]
WORDS = ["duplicate" if label else "not duplicate" for label in LABELS]
BASE = pd.read_csv(OTHER_TOOLS / "base.csv")
TEXTS = BASE[["question1", "question2"]]
OWN_WORDS = OTHER_TOOLS / "labels-label-studio-min-source-label.json"
OF_ONE_PERSON = sorted(
    path for path in OTHER_TOOLS.glob("labels-*") if "two" not in path.name and path != OWN_WORDS
)


@pytest.fixture
def bring(dqi, base, tmp_path):
    """Imports a table, a list of records or a file."""

    def run(file, *options):
        if isinstance(file, pd.DataFrame | list):
            content = json.dumps(file) if isinstance(file, list) else file.to_csv(index=False)
            (file := tmp_path / "labels").write_text(content)
        return dqi("labels", "import", file, "--data", "base", *options)

    return run


def stored():
    """Each person's labels, in the order of the pairs."""
    return {
        who: [
            LABEL_OF.get(v, v)
            for v in own.set_index("pair_id")["verdict"]
            .reindex(pairs_of("base")["pair_id"])
            .fillna("")
        ]
        for who, own in judgements("base").groupby("who")
    }


def records(**columns):
    return TEXTS.assign(**columns).to_dict("records")


@pytest.mark.parametrize("file", OF_ONE_PERSON, ids=lambda path: path.name)
def test_each_tools_export_gives_the_persons_labels_and_its_pairs(bring, file):
    expected = [0, 1, 1, 0, 1, 0] if "keeps-source" in file.name else LABELS
    result = bring(file, "--annotator", "Ann")
    assert stored() == {"Ann": expected}
    assert result.err.startswith("Read the labels from “")
    assert "matched on the questions" in result.err
    pairs = read_pairs(file).table
    assert pairs[["question1", "question2"]].equals(TEXTS)
    assert pairs["label"].tolist() == expected


@pytest.mark.parametrize("options", [(), ("--annotator", "Ann")])
def test_two_annotators_stay_two(bring, options):
    bring(OTHER_TOOLS / "labels-label-studio-two-annotators.csv", *options)
    assert stored() == {"annotator 1": LABELS, "annotator 2": [0, 1, 1, 0, 1, 0]}


def test_one_of_several_annotators_can_be_taken_alone(bring):
    both = pd.concat([TEXTS.assign(rater="Ann", label=LABELS), TEXTS.assign(rater="Bo", label=0)])
    bring(both, "--annotator", "ann")
    assert stored() == {"Ann": LABELS}


def annotation(who, word, **more):
    result = [{"from_name": "same", "type": "choices", "value": {"choices": [word]}}]
    return {"completed_by": {"id": 7, "email": who}, "result": result, **more}


TWO_PEOPLE = {
    "Label Studio": [
        {
            "id": number,
            "data": pair,
            "annotations": [annotation("a", word), annotation("b", "no")],
            "predictions": [annotation("model", "yes")],
        }
        for number, (pair, word) in enumerate(zip(records(label=FLIPPED), WORDS, strict=True), 1)
    ],
    "flat Argilla": records(
        **{
            "label.responses": [[word, "no"] for word in WORDS],
            "label.responses.users": [["a", "b"]] * 6,
        }
    ),
    "Argilla through pandas": TEXTS.assign(
        **{"q.responses": [[word, "no"] for word in WORDS], "q.responses.users": "['a' 'b']"}
    ),
    "nested Argilla": [
        {
            "fields": pair,
            "suggestions": {"label": {"value": "yes"}},
            "responses": {
                "label": [{"value": word, "user_id": "a"}, {"value": "no", "user_id": "b"}]
            },
        }
        for pair, word in zip(records(), WORDS, strict=True)
    ],
    "Prodigy's choices": records(
        accept=[[word] for word in WORDS], answer="accept", _annotator_id="a"
    )
    + records(accept=[["no"]] * 6, answer="accept", _annotator_id="b"),
    "Prodigy asking the opposite": records(
        label="NOT_DUPLICATE", answer=["reject", "accept"] * 3, _session_id="a"
    )
    + records(label="DUPLICATE", answer="reject", _session_id="b"),
}


@pytest.mark.parametrize("layout", TWO_PEOPLE)
def test_each_layout_keeps_its_people_apart(bring, layout):
    assert not bring(TWO_PEOPLE[layout]).failure
    assert stored() == {"a": LABELS, "b": [0] * 6}


def test_a_tools_names_may_be_in_another_case(bring):
    table = TEXTS.assign(LABEL="DUPLICATE", Answer=["accept", "reject"] * 3)
    bring(table, "--annotator", "a")
    bring(BASE.assign(Annotation_Id=7, Annotator="b", Choice=FLIPPED))
    assert stored() == {"a": LABELS, "b": FLIPPED}


def test_what_nobody_decided_is_no_label(bring):
    bring(records(label="DUPLICATE", answer=["accept", "ignore"] * 3), "--annotator", "a")
    status = [["submitted"], ["discarded"]] * 3
    bring(
        records(**{"label.responses": [["no"]] * 6, "label.responses.status": status}),
        "--annotator",
        "b",
    )
    assert stored() == {"a": [1, "skip"] * 3, "b": [0, ""] * 3}


def test_argillas_nested_export_gives_only_what_must_have_been_submitted(bring):
    def response(who, word, **status):
        return {"value": word, "user_id": who, **status}

    given = [
        ("completed", [response("a", "yes")]),
        ("pending", [response("a", "yes")]),
        ("completed", [response("a", "yes"), response("b", "no")]),
        ("pending", [response("a", "no", status="submitted")]),
        ("completed", [response("a", "no", status="draft")]),
        ("completed", [response("b", "no")]),
    ]
    nested = [
        {"fields": pair, "responses": {"label": responses}, "status": status}
        for pair, (status, responses) in zip(records(), given, strict=True)
    ]
    assert "drafts or discarded, left out: 3" in bring(nested).err
    assert stored() == {"a": [1, "", "", 0, "", ""], "b": ["", "", "", "", "", 0]}


def test_doccanos_comments_are_a_note_however_many(bring):
    joined = BASE["question1"] + " || " + BASE["question2"]
    comments = [["Close.", "Yes, close."], [], ["Sure."], [], [], []]
    table = pd.DataFrame({"id": range(1, 7), "text": joined, "label": [[w] for w in WORDS]})
    bring(table.assign(Comments=comments).to_dict("records"), "--annotator", "a")
    assert stored() == {"a": LABELS}
    assert set(judgements("base")["note"]) == {"Close.; Yes, close.", "Sure.", ""}


def test_a_row_of_totals_or_another_spelling_is_no_second_annotator(bring):
    table = TEXTS.assign(rater=["1", "1.0", "１", "1", "1", "NaN"], label=LABELS)
    bring(pd.concat([table, pd.DataFrame({"rater": [6], "label": [3]})]), "--annotator", "Ann")
    assert stored() == {"Ann": LABELS}


def test_choices_in_peoples_own_words_are_asked_about(bring):
    assert "--positive: Asks something else, Asks the same" in bring(OWN_WORDS).failure
    assert stored() == {}
    assert "No label is 'yes'" in bring(OWN_WORDS, "--positive", "yes").failure
    result = bring(OWN_WORDS, "--positive", "asks the same")
    assert "“Asks the same” is read as duplicate, and “Asks something else” as not" in result.err
    assert stored() == {"annotator 1": LABELS}
    pairs = read_pairs(OWN_WORDS, columns=ColumnChoice(positive="Asks the same"))
    assert pairs.table["label"].tolist() == LABELS


ALIKE = ["Alike" if label else "Apart" for label in LABELS]
OPTIONS = [{"id": 0, "text": "Alike"}, {"id": 1, "text": "Apart"}]
SOURCE = TEXTS.assign(is_duplicate=FLIPPED)


@pytest.mark.parametrize(
    ("table", "column", "positive"),
    [
        (records(options=[OPTIONS] * 6, accept=[[0], [1]] * 3, answer="accept"), "", "Alike"),
        (records(accept=[[0], [1]] * 3, answer="accept"), "", "option 0"),
        (records(**{"q.responses": [[word] for word in ALIKE]}), "", "Alike"),
        (TEXTS.assign(label=["duplicate", "Apart"] * 3), "", "duplicate"),
        (SOURCE.assign(my_verdict=ALIKE), "my_verdict", "Alike"),
        (SOURCE.assign(annotation_id=7, annotator="a", id=1, topic=ALIKE), "topic", "Alike"),
    ],
    ids=range(6),
)
def test_no_layout_guesses_what_a_choice_means(bring, table, column, positive):
    options = ["--annotator", "a"]
    if column:
        assert f"'is_duplicate' or '{column}', which differ" in bring(table, *options).failure
        options += ["--label", column]
    assert "--positive" in bring(table, *options).failure
    bring(table, *options, "--positive", positive)
    assert stored() == {"a": LABELS}


def test_doccanos_ids_are_never_the_data_sets(bring):
    joined = BASE["question1"] + " " + BASE["question2"]
    table = pd.DataFrame({"id": range(1, 7), "text": joined, "label": WORDS})
    assert "another text in 'text'" in bring(table[::-1], "--annotator", "a").failure
    assert "by position" in bring(table, "--annotator", "a").err
    assert stored() == {"a": LABELS}


def test_two_columns_of_labels_that_differ_are_asked_about(bring):
    table = BASE.assign(mine=FLIPPED)
    assert "'is_duplicate' or 'mine', which differ" in bring(table, "--annotator", "a").failure
    assert stored() == {}
    assert "may be mixed up" in bring(table, "--annotator", "a", "--label", "mine").err
    assert not bring(BASE.assign(words=WORDS), "--annotator", "b").failure
    assert stored() == {"a": FLIPPED, "b": LABELS}


def test_a_dry_run_shows_the_labels_and_stores_nothing(bring):
    result = bring(OTHER_TOOLS / "labels-argilla-flat.jsonl", "--dry-run")
    assert "“label.responses”" in result.err
    assert "6 labels of u-1" in result.out
    assert stored() == {}


def test_refused_labels_leave_no_new_data_set(dqi, tmp_path):
    (tmp_path / "in.csv").write_text("question1,question2,label\nWhy tea?,Why milk?,1\n")
    command = "labels", "import", tmp_path / "in.csv", "--data", "fresh", "--create"
    assert dqi(*command).failure, "nobody is named"
    assert not dqi(*command, "--annotator", "A", "--dry-run").failure
    assert own_datasets() == []
    assert "1 are new" in dqi(*command, "--annotator", "A").out
    assert len(judgements("fresh")) == 1


def test_an_export_has_the_same_columns_after_any_number_of_imports(dqi, tmp_path):
    (tmp_path / "0.csv").write_text("question1,question2,label,topic\nWhy tea?,Why milk?,1,x\n")
    dqi("labels", "import", tmp_path / "0.csv", "--data", "d1", "--create", "--annotator", "A")
    for n in (1, 2, 3):
        dqi("export", "--data", f"d{n}", "--no-score", "-o", tmp_path / f"{n}.csv")
        dqi("import", tmp_path / f"{n}.csv", "--name", f"d{n + 1}")
    first, *later = (pd.read_csv(tmp_path / f"{n}.csv").columns.tolist() for n in (1, 2, 3))
    assert later == [first, first]
