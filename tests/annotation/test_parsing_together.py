"""Each person's own parses, their agreement, adjudication, and the queues."""

import json
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, strategies

from builders import journey, parse_of
from dqi_core.annotation import assignments, parse_queues, queues
from dqi_core.annotation.assignments import ASSIGNED, divide
from dqi_core.annotation.parse_agreement import parse_agreement
from dqi_core.annotation.parse_queues import AdjudicationDraft, Edit, ParsingSession, parse_queue
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import question_id
from dqi_core.frames import edits
from dqi_core.frames.differences import side_by_side
from dqi_core.frames.formats import json_lines, to_dict
from dqi_core.pipeline.parsing import ParseSource
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import corrections, journal
from dqi_core.workspace.datasets import pairs_of, questions_in
from dqi_core.workspace.journal import Entry, Key

TEXT = "Who sold the barn?"
SELL = parse_of(TEXT, ("Commerce_sell", "sold", {"Seller": "Who", "Goods": "the barn"}))
GIVE = parse_of(TEXT, ("Giving", "sold", {"Donor": "Who"}))
VERSION_2 = Path(__file__).parents[1] / "workspaces" / "version-2"


def counting():
    parse = corrections.corrected_parses().get(TEXT)
    return parse and (parse.frames[0].frame, parse.made_by)


def adjudicate(parse, who="Lead"):
    corrections.adjudicate(TEXT, parse, who, seen=corrections.parsed_questions()[TEXT])


@pytest.fixture
def load(dqi, tmp_path):
    def run(who, *parses, options=()):
        (tmp_path / "in.jsonl").write_bytes(json_lines(parses))
        return dqi("corrections", "import", tmp_path / "in.jsonl", "--annotator", who, *options)

    return run


@pytest.fixture
def exported(dqi, tmp_path):
    def run(*options):
        assert not dqi("corrections", "export", "-o", tmp_path / "out.jsonl", *options).failure
        lines = (tmp_path / "out.jsonl").read_text().splitlines()
        return [frame["frame"] for line in lines for frame in json.loads(line)["frames"]]

    return run


def test_an_import_says_what_it_dropped_and_which_names_are_not_framenets(load, exported):
    assert load("Ann", SELL, SELL).err == ""
    assert f"of 1 question, such as “{TEXT}”, and only the last" in load("Bob", GIVE, SELL).err
    assert exported("--annotator", "Bob") == ["Commerce_sell"]
    slips = parse_of(TEXT, ("Commerce_sell", "sold", {"Seler": "Who"}), ("Barns", "barn", {}))
    assert "does not have: Commerce_sell.Seler (1), Barns (1)." in load("Cy", slips).err


@pytest.mark.slow
def test_scores_with_corrections_say_where_people_differ(dqi, tmp_path):
    file = tmp_path / "barn.csv"
    file.write_text(f"question1,question2,label\n{TEXT},Who bought it?,1\nWhy?,Who won?,0\n")
    corrections.correct(SELL, SELL, "Ann")
    corrections.correct(SELL, GIVE, "Bob")
    dqi("import", file, "--name", "barn")
    [note] = corrections.dispute_notes([TEXT])

    def say_so(*options):
        scored = dqi("score", file, "-o", tmp_path / "out.csv", *options)
        evaluated = dqi("evaluate", "--data", "barn", "--split", "all", "--json", *options)
        return note in scored.err, note in evaluated.json()["notes"]

    assert (say_so("--corrections"), say_so()) == ((True, True), (False, False))
    adjudicate(GIVE)
    assert say_so("--corrections") == (False, False)


def test_the_adjudicated_parse_counts_or_else_the_one_that_all_agree_on():
    corrections.correct(SELL, SELL, "Ann")
    unsure = replace(SELL, frames=(replace(SELL.frames[0], confidence=0.4),))
    corrections.correct(SELL, unsure, "Bob", checked=True)
    assert counting() == ("Commerce_sell", "checked by Bob")
    corrections.correct(SELL, GIVE, "Cy")
    assert (counting(), corrections.open_disputes()) == (None, [TEXT])
    assert "1 question differ" in corrections.dispute_notes([TEXT, "Why?"])[0]
    adjudicate(GIVE)
    assert (counting(), corrections.open_disputes()) == (("Giving", "adjudicated by Lead"), [])
    adjudicate(None)
    corrections.revert(TEXT, "Cy")
    assert counting() == ("Commerce_sell", "checked by Bob")


def test_a_stale_adjudication_or_edit_is_refused():
    for who, parse in (("Ann", SELL), ("Bob", GIVE)):
        corrections.correct(parse, parse, who)
    seen = corrections.parsed_questions()[TEXT]
    adjudicate(SELL)
    with pytest.raises(DqiError, match="just changed"):
        corrections.adjudicate(TEXT, GIVE, "Other", seen=seen)
    with pytest.raises(DqiError, match="another tab"):
        corrections.correct(SELL, GIVE, "Ann")


def test_an_import_replaces_nobody_and_says_who_differs(dqi, load, exported, tmp_path):
    load("Ann", SELL)
    assert "1 more question now differ" in load("Bob", GIVE).err
    assert (exported("--annotator", "ann"), exported("--annotator", "Bob"), exported()) == (
        ["Commerce_sell"],
        ["Giving"],
        [],
    )
    assert "0 are new" in load("bob", GIVE).out
    assert "Passed over 1" in load("Bob", SELL).out
    assert "names Ann" in load("Bob", corrections.own_parse(TEXT, "Ann"), options=["--replace"]).err
    assert exported() == ["Commerce_sell"]
    unknown = dqi("corrections", "export", "--annotator", "Cy", "-o", tmp_path / "cy.jsonl")
    assert "Choose from: Ann, Bob" in unknown.failure


def test_two_laptops_keep_both_parses(dqi, load, exported, tmp_path, monkeypatch):
    load("Ann", SELL)
    dqi("annotations", "export", "-o", tmp_path / "ann.jsonl")
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "bob"))
    load("Bob", GIVE)
    assert "now differ" in dqi("annotations", "import", tmp_path / "ann.jsonl").err
    adjudicate(GIVE)
    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    monkeypatch.setenv("DQI_HOME", str(tmp_path / "third"))
    assert not dqi("annotations", "import", tmp_path / "all.jsonl").err
    assert (exported("--annotator", "Ann"), exported()) == (["Commerce_sell"], ["Giving"])


def test_agreement_is_that_of_a_calculation_by_hand(dqi, load):
    """Ann marks 5 targets and Bob 4, all of which are shared: F1 = 8/9.

    They agree on 3 of the 4 frames. Ann's are Buy, Buy, Sell, Motion and Bob's Buy, Getting, Sell,
    Motion, so chance gives (2 + 1 + 1)/16, and κ = (3/4 − 1/4)/(3/4). On those 3 frames Ann marks
    5 roles and Bob 4, of which 2 are the same: F1 = 4/9.
    """
    texts = "Can I buy tea?", "Did we get it?", TEXT, "Why do cats want to go home?"
    ann = [
        parse_of(texts[0], ("Commerce_buy", "buy", {"Buyer": "I", "Goods": "tea"})),
        parse_of(texts[1], ("Commerce_buy", "get", {"Buyer": "we"})),
        SELL,
        parse_of(texts[3], ("Desiring", "want", {}), ("Motion", "go", {"Goal": "home"})),
        journey("Oslo", "Bern"),
    ]
    bob = [
        ann[0],
        parse_of(texts[1], ("Getting", "get", {"Recipient": "we"})),
        parse_of(TEXT, ("Commerce_sell", "sold", {"Goods": "barn"})),
        parse_of(texts[3], ("Motion", "go", {"Path": "home"})),
    ]
    load("Ann", *ann)
    load("Bob", *bob)
    found = dqi("corrections", "agreement", "--json").json()
    assert (found["questions"], set(found["disputed"])) == (4, set(texts[1:]))
    figures = [found[name] for name in ("targets", "frames", "roles")]
    assert figures == pytest.approx([8 / 9, 2 / 3, 4 / 9])
    assert all(low <= found[name] <= high for name, (low, high) in found["intervals"].items())
    assert {(row["one"], row["other"]) for row in found["confusions"]} == {
        ("Commerce_buy", "Getting"),
        ("want: Desiring", "no target"),
        ("Commerce_sell.Goods", "other words"),
        ("Commerce_sell.Seller", "not marked"),
        ("Motion.Goal", "Motion.Path"),
    }
    assert "0.667" in dqi("corrections", "agreement").out


def test_agreement_with_nothing_to_compare_or_nothing_to_differ_on(load):
    assert parse_agreement().to_dict()["frames"] is None
    load("Ann", SELL)
    assert "takes a question that two" in parse_agreement().summary
    load("Bob", SELL)
    assert [figure.value for figure in parse_agreement().figures.values()] == [1, 1, 1]
    load("Cy", GIVE)
    assert parse_agreement(people=["Ann", "Bob"]).disputed == []
    assert 0 <= parse_agreement().figures["frames"].value < 1


def test_side_by_side_marks_only_the_differences():
    other = parse_of(TEXT, ("Commerce_sell", "sold", {"Seller": "Who", "Goods": "barn"}))
    [(target, cells)] = side_by_side([SELL, other])
    marked = [[said.text for said in cell if said.differs] for cell in cells]
    assert (target, marked) == ("sold", [["Goods: the barn"], ["Goods: barn"]])


def shared_entries(*steps):
    """As versions 1 and 2 wrote them. A step is (who, parse), or a body without a parse."""
    key = Key("parse", "", question_id(TEXT))
    bodies = (
        step
        if isinstance(step, dict)
        else to_dict(replace(step[1], made_by=f"corrected by {step[0]}"))
        for step in steps
    )
    return [
        Entry(f"e{n}", f"2020-01-0{n}T00:00:00.000000Z", key, b) for n, b in enumerate(bodies, 1)
    ]


@pytest.mark.parametrize(
    ("steps", "people", "counts"),
    [
        ([("Ann", SELL), ("Bob", GIVE)], ["Ann", "Bob"], "Giving"),
        ([("Ann", SELL), {}, ("Bob", GIVE)], ["Ann", "Bob"], "Giving"),
        ([("Ann", SELL), ("Bob", GIVE), {}], ["Ann"], None),
        ([("Ann", SELL), ("Bob", GIVE), {"undo": True}], ["Ann"], "Commerce_sell"),
        ([("Ann", SELL), {}], [], None),
    ],
)
def test_what_counted_in_an_earlier_version_still_counts(steps, people, counts):
    journal.merge(shared_entries(*steps))
    assert (corrections.parsers(), counting() and counting()[0]) == (people, counts)
    assert corrections.open_disputes() == []


def test_the_author_of_an_earlier_parse_can_go_on_correcting_it():
    journal.merge(shared_entries(("Ann", SELL)))
    corrections.correct(GIVE, GIVE, "Bob")
    assert counting() == ("Commerce_sell", "corrected by Ann")
    shown = corrections.own_parse(TEXT, "Ann")
    corrections.correct(shown, edits.delete_element(shown, 0, 0), "Ann")
    assert len(corrections.corrected_parses()[TEXT].frames[0].elements) == 1


def test_version_2_opens_whole_and_is_then_refused_by_it(dqi, workspace, exported, tmp_path):
    shutil.copytree(VERSION_2, workspace)
    assert (exported("--annotator", "Ann"), exported()) == (["Commerce_sell"], ["Giving"])
    assert dqi("labels", "agreement", "--data", "farm", "--json").json()["labels"] == {"Ann": 1}
    merged = dqi("annotations", "import", VERSION_2.with_name("version-2-annotations.jsonl"))
    assert ("0 entries are new" in merged.out, journal.version()) == (True, 3)
    assert dqi("corrections", "agreement", "--json").json()["disputed"] == [TEXT]


def test_a_draft_counts_only_once_it_is_accepted():
    other = journey("Oslo", "Bern")
    source = ParseSource({TEXT: SELL, other.text: other})
    corrections.correct(GIVE, GIVE, "Bob")
    session = ParsingSession("Ann", [TEXT, other.text], source.preferring({TEXT: GIVE}))

    def act(action):
        session.act(session.position.turn, action)

    assert session.parse == SELL
    act(Edit(action="frame", name="Commerce_sell"))
    act(Edit(action="role", name="Buyer", null="INI"))
    act(Edit(action="role", name="Goods", words=[3]))
    assert (corrections.parsers(), session.parse.frames[0].unexpressed[0].null) == (["Bob"], "INI")
    act(Edit(action="frame", name="Motion"))
    with pytest.raises(DqiError, match="Motion has no"):
        act("accept")
    act("undo")
    act("accept")
    assert (session.parse, session.position.progress) == (other, (1, 2))
    assert corrections.open_disputes() == [TEXT]
    with pytest.raises(DqiError, match="moved on"):
        session.act("an earlier turn", "accept")
    act("back")
    act("undo")
    assert (session.parse.text, session.position.progress) == (TEXT, (0, 2))
    assert ParsingSession("Cy", [TEXT], source, from_nothing=True).parse.frames == ()


def test_an_adjudicator_edits_a_parse():
    for who, parse in (("Ann", SELL), ("Bob", GIVE)):
        corrections.correct(parse, parse, who)
    draft = AdjudicationDraft(GIVE, "Lead", corrections.parsed_questions()[TEXT])
    for action in (Edit(action="role", name="Theme", words=[2, 3]), "accept"):
        draft.act(draft.position.turn, action)
    assert len(corrections.corrected_parses()[TEXT].frames[0].elements) == 2
    assert len(corrections.own_parse(TEXT, "Bob").frames[0].elements) == 1


def test_the_queues_of_questions(dqi, tmp_path):
    texts = ["Who bought tea?", "Was it a good buy?", "Who sells tea?", "Why do cats purr?"]
    frames = ("Commerce_buy", "bought"), ("Commerce_buy", "buy"), ("Commerce_sell", "sells")
    parses = {texts[3]: parse_of(texts[3])}
    for text, (name, word), confidence in zip(texts, frames, (0.9, 1, 0.3), strict=False):
        parse = parse_of(text, (name, word, {}))
        parses[text] = replace(parse, frames=(replace(parse.frames[0], confidence=confidence),))
    (tmp_path / "in.csv").write_text("question1,question2\n{},{}\n{},{}\n".format(*texts))
    dqi("import", tmp_path / "in.csv", "--name", "tea")

    def queue(name, wanted=""):
        found = parse_queue(name, "tea", "Ann", ParseSource(parses), wanted=wanted).texts
        return [texts.index(text) for text in found]

    assert queue(parse_queues.LEAST_CERTAIN)[:2] == [2, 0]
    assert queue(parse_queues.FRAMELESS) == [3]
    assert (queue(parse_queues.ONE_UNIT, "buy.v"), queue(parse_queues.ONE_UNIT, "buy.n")) == (
        [0],
        [1],
    )


@given(strategies.integers(1, 60), strategies.integers(2, 5), strategies.floats(0, 1))
def test_a_division_is_even_and_has_the_overlap(size, people, overlap):
    items = [f"{n:02}" for n in range(size)]
    shares = divide(items, "ABCDE"[:people], overlap).values()
    takers = Counter(item for share in shares for item in share)
    assert sorted(takers) == items
    assert sum(takers.values()) - size == round(overlap * size)
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert all(share == sorted(set(share)) for share in shares)


@pytest.mark.usefixtures("shopping")
def test_each_person_gets_their_share_and_the_lead_sees_their_progress(dqi, tmp_path):
    pairs = pairs_of("shopping").drop_duplicates("pair_id").head(10)
    texts = list(dict.fromkeys(questions_in(pairs)))[:4]
    for work, items in (("pairs", pairs["pair_id"].tolist()[::-1]), ("parses", texts)):
        assignments.assign("shopping", work, work, items, ["ann", "Bob"], overlap=0.5, by="Lead")
    mine = queues.queue(ASSIGNED, Selection("shopping"), "Ann", None, None)
    assert mine.index.tolist() == assignments.assigned_to("Ann", "shopping", "pairs")
    assert queues.queue_names("shopping", "Ann")[0] == ASSIGNED
    session = queues.LabellingSession("shopping", "Ann", ASSIGNED, mine)
    session.act(session.position.turn, "duplicate", session.pair.id)
    text = parse_queue(ASSIGNED, "shopping", "Bob", ParseSource()).texts[0]
    corrections.correct(parse_of(text), parse_of(text), "Bob")
    tables = (
        assignments.progress("shopping", each) for each in assignments.assignments("shopping")
    )
    assert [table.to_numpy().tolist() for table in tables] == [
        [["Ann", 1, 8], ["Bob", 0, 7]],
        [["Ann", 0, 3], ["Bob", 1, 3]],
    ]
    dqi("annotations", "export", "-o", tmp_path / "all.jsonl")
    assert "0 entries are new" in dqi("annotations", "import", tmp_path / "all.jsonl").out
