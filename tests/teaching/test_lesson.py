"""Each of the lesson's examples shows what its text says, and what can be taken away is sound."""

from xml.etree import ElementTree

import pytest
from hypothesis import given

import dqi_core.api  # noqa: F401, since it attaches the notebook display
from builders import journey, parse_of, parses
from dqi_core import jobs
from dqi_core.base.errors import DqiError
from dqi_core.base.read_only import make_read_only
from dqi_core.comparison import tables
from dqi_core.comparison.exports import frames_latex, frames_svg, vector_latex, vector_svg
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK, POPULOUS_STATE, paper_parses
from dqi_core.matching.vectors import entries, frame_words
from dqi_core.pipeline.selection import Selection
from dqi_core.teaching.lesson import (
    LIKE_WORDS,
    ONE_PART_CHANGED,
    OTHER_WORDS,
    ROLES_REVERSED,
    SOLD_AND_BOUGHT,
    TO_START_THE_CHALLENGE,
    TWO_NAMES,
    by_default,
    by_the_paper,
    closeness,
    fooled,
    nearest_words,
    outside_every_frame,
    shared_words,
    unshared_words,
    what_entities_add,
    what_the_vectors_see,
    where_alpha_decides,
    who_is_right,
    without_entities,
    worked,
)
from dqi_core.workspace import collections

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("pair", "duplicate", "finding"),
    [
        (OTHER_WORDS, True, "Only the neural model gets it right."),
        (LIKE_WORDS, False, "Only the frame model gets it right."),
        (ROLES_REVERSED, False, "Both models get it wrong."),
        # The footnote's claims:
        (POPULOUS_STATE, True, "Both models get it wrong."),
        (AIRPORT_AND_PARK, False, "Both models get it right."),
        (TWO_NAMES, False, "Both models get it right."),
    ],
)
def test_which_of_the_papers_models_is_right(pair, duplicate, finding):
    assert who_is_right(by_the_paper(*pair), duplicate=duplicate) == finding


def test_overlap_is_high_for_different_questions_and_nil_for_duplicates():
    assert shared_words(*ONE_PART_CHANGED).endswith("their WOR is 0.88.")
    assert shared_words(*OTHER_WORDS) == "They share no word, so their WOR is 0.00."


def test_one_changed_part_shows_in_a_role_in_both_vectors_and_in_the_trees_reasons():
    pair = by_the_paper(*ONE_PART_CHANGED)
    assert [role.name for role in pair.alignment.main.roles if role.state != "same"] == ["Source"]
    assert 1 < pair.frame_match["Motion"] < 2
    assert pair.lexical_match["airport"] == pair.lexical_match["park"] == -1
    assert tables.influences(pair)["log-odds"][0] < 0


def test_words_outside_every_frame_are_named():
    pair = journey("Oslo", "Bern"), journey("Oslo", "Rome")
    assert outside_every_frame(pair).endswith("for “how”, “do” and “i”.")


def test_two_names_meet_in_the_frame_that_the_entities_add():
    countries = by_the_paper(*TWO_NAMES)
    bare = without_entities(countries)
    assert what_entities_add(bare, countries) == "The names add GPE."
    assert countries.frame_match["GPE"] == 1


def test_the_words_that_fool_the_network_have_near_embeddings_and_alpha_decides():
    pair = by_the_paper(*LIKE_WORDS)
    assert unshared_words(pair.parses) == (["before"], ["after"])
    assert closeness("before", "after")[1] > 0.99
    assert (nearest_words("zzzqq"), closeness("zzzqq", "canada")) == ([], None)
    assert "turns at" in where_alpha_decides(pair)


def test_the_vectors_miss_reversed_roles_and_the_alignment_finds_them():
    seen = what_the_vectors_see(by_the_paper(*ROLES_REVERSED))
    assert seen.startswith("In Travel, Source and Goal have changed places")
    crossed = by_the_paper(*SOLD_AND_BOUGHT).alignment.main.crossed
    assert {role.name for role in crossed} == {"Seller", "Buyer"}


def test_the_default_models_get_right_what_the_papers_miss():
    assert not by_default(*ROLES_REVERSED).duplicate


@pytest.mark.parametrize(
    "pair",
    [
        ROLES_REVERSED,
        TWO_NAMES,
        ("How do I save 100 dollars?", "How do I save 500 dollars?"),
        ("Should I buy a house?", "Should I not buy a house?"),
    ],
)
def test_the_default_frame_model_notices_what_step_13_says_it_does(pair):
    assert (found := by_default(*pair)).p_gbdt < found.threshold


def test_the_default_frame_models_reasons_give_a_likeness_as_its_number():
    found = by_default("Why did Ann sell her old car?", "Why did Bob sell his red bike?")
    reasons = tables.influences(found, most=100)["reason"].tolist()
    likeness = found.shap.features["alignment:The words that differ are alike in meaning"]
    assert 0 < likeness < 0.9
    assert f"The words that differ are alike in meaning: {likeness:.2f}" in reasons
    assert "Names that are replaced, in a close wording: partly" in reasons
    assert "The tenses differ, in a close wording: no" in reasons


def test_equation_12_is_worked_as_in_table_2():
    [motion] = [entry for entry in entries(frame_words, *paper_parses()) if entry.name == "Motion"]
    assert worked(motion, "words", 1)[-1] == "The value is 4 / 6 + 1 = 1.67."


@given(parses(), parses())
def test_an_svg_holds_every_word(first, second):
    texts = [node.text for node in ElementTree.fromstring(frames_svg(first, second)).iter()]
    assert all(token.of(parse.text) in texts for parse in (first, second) for token in parse.tokens)


def test_a_question_stays_text_in_svg_latex_and_a_notebook():
    odd = parse_of(
        "Buy <b> \\input{x} 5% & $_ \x01", ("Commerce_buy", "Buy", {"Goods": "<b> \\input{x}"})
    )
    comparison = by_the_paper(odd.text, "Why?", (odd,))
    table = tables.FRAME_VECTOR.table(comparison)
    assert "\\input{x" in "".join(ElementTree.fromstring(vector_svg(table, 1)).itertext())
    ElementTree.fromstring(frames_svg(odd, odd))
    for latex in (frames_latex(odd, odd), vector_latex(table)):
        assert r"\textbackslash{}input\{x" in latex
        assert r"Commerce\_buy" in latex
    assert r"[0pt][0pt]{Source}" in frames_latex(*[journey("Oslo", "Bern")] * 2)
    for drawn in (odd._repr_html_(), comparison._repr_html_()):
        assert "Goods" in drawn
        assert "&lt;" in drawn


def test_read_only_refuses_every_write_but_the_caches(dqi, shopping, workspace, monkeypatch):
    monkeypatch.setenv("DQI_READ_ONLY", "")  # so that it is put back afterwards
    make_read_only()
    stored = {path.name for path in workspace.iterdir()}
    data = ("--data", "shopping")
    for command in (
        ("import", shopping, "--name", "other"),
        ("rename", "shopping", "other"),
        ("remove", "shopping"),
        ("download", "quora"),
        ("train", "bm25", *data),
        ("labels", "import", shopping, *data, "--annotator", "A"),
    ):
        assert "read-only" in dqi(*command).failure
    with pytest.raises(DqiError, match="read-only"):
        collections.collect("mine", [("a?", "b?", None)])
    with pytest.raises(DqiError, match="read-only"):
        jobs.start(jobs.Job(task="download", selection=Selection()))
    assert dqi("evaluate", *data, "--model", "blstm", "--json").json()["n"]
    assert {path.name for path in workspace.iterdir()} == stored | {"cache"}


def test_the_challenge_starts_with_a_pair_that_wins_nothing():
    start = by_default(*TO_START_THE_CHALLENGE)
    assert fooled(start, duplicate=False) == 0


@pytest.mark.parametrize(
    "pair",
    [
        ("Did Ann give Bob the book?", "Did Bob give Ann a pen?"),
        ("Did the cat outblick the dog?", "Did the dog outblick the cat?"),
        ("Is tea or coffee better?", "Is coffee or tea better?"),
    ],
)
def test_a_student_who_has_reversed_a_pair_is_not_asked_to(pair):
    assert "Mᴿ" in what_the_vectors_see(by_the_paper(*pair))
