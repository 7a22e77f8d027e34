"""Training from end to end, on a FrameNet of two frames and an encoder of one small layer."""

import random
from pathlib import Path

import pytest

from builders import parse_of, tiny_bert
from dqi_core.base import downloads
from dqi_core.base.progress import silent
from dqi_core.frames.framenet_xml import read_definitions, read_lexicon
from dqi_core.frames.lexicon import Lexicon
from dqi_core.parser import corpus
from dqi_core.parser.card import ParserCard
from dqi_core.parser.examples import Example, annotations_of
from dqi_core.parser.frame_parser import load_parser
from dqi_core.parser.location import earlier_digests, parser_digest
from dqi_core.parser.questions import as_question
from dqi_core.parser.reading import analysed, read_doc
from dqi_core.parser.scoring import f1

pytestmark = pytest.mark.slow

NS = 'xmlns="http://framenet.icsi.berkeley.edu"'
FRAMES = {
    "Eating": ("eat.v", "ate", "Eater", "Meal"),
    "Buying": ("buy.v", "bought", "Buyer", "Goods"),
}
PEOPLE = ["She", "He", "The cook", "My sister", "A sailor", "They"]
THINGS = ["bread", "an apple", "the soup", "some rice", "a pear"]


def sentence(frame, person, thing):
    unit, verb, doer, done = FRAMES[frame]
    text = f"{person} {verb} {thing} ."

    def label(name, words):
        start = text.index(words)
        return f'<label name="{name}" start="{start}" end="{start + len(words) - 1}"/>'

    return (
        f'<sentence><text>{text}</text><annotationSet frameName="{frame}" luName="{unit}">'
        f'<layer rank="1" name="Target">{label("Target", verb)}</layer>'
        f'<layer rank="1" name="FE">{label(doer, person)}{label(done, thing)}'
        '<label name="Time" itype="INI"/></layer></annotationSet></sentence>'
    )


@pytest.fixture
def release(tmp_path, monkeypatch):
    release = tmp_path / "framenet"
    for folder in ("frame", "fulltext", "lu"):
        (release / folder).mkdir(parents=True)
    (release / "frRelation.xml").write_text(f"<frameRelations {NS}/>")
    for frame, (unit, _, doer, done) in FRAMES.items():
        (release / "frame" / f"{frame}.xml").write_text(
            f'<frame {NS} name="{frame}"><definition>&lt;def-root&gt;The &lt;fen&gt;{doer}'
            "&lt;/fen&gt; acts. &lt;ex&gt;An example.&lt;/ex&gt;</definition>"
            f'<FE name="{doer}" coreType="Core"/>'
            f'<FE name="{done}" coreType="Core"/><FE name="Time" coreType="Peripheral"/>'
            f'<lexUnit name="{unit}"/></frame>'
        )
        exemplars = "".join(sentence(frame, person, thing) for person in PEOPLE for thing in THINGS)
        (release / "lu" / f"{frame}.xml").write_text(
            f'<lexUnit {NS} frame="{frame}" name="{unit}">{exemplars}</lexUnit>'
        )

    def document(path, people, things):
        sentences = "".join(sentence(f, p, t) for f in FRAMES for p in people for t in things)
        path.write_text(f"<fullTextAnnotation {NS}>{sentences}</fullTextAnnotation>")

    document(release / "fulltext" / "train.xml", PEOPLE, THINGS[:2])
    for path in corpus._documents(release, "dev") + corpus._documents(release, "test"):
        document(path, ["She"], ["bread"])
    monkeypatch.setattr(downloads, "framenet", lambda: release)
    return release


def test_no_held_out_sentence_is_trained_on(release):
    full_text, exemplars = corpus.training_sentences(release, silent)
    texts = [parse.text for parse in full_text + exemplars]
    assert len(texts) == len(set(texts)) == 2 * (len(PEOPLE) * len(THINGS) - 1)
    assert "She ate bread ." not in texts


def test_definitions_are_plain_text_without_examples(release):
    assert read_definitions(release, "Eating")[0] == "The Eater acts."


def test_roles_follow_their_words_into_a_question(release):
    roles = {"Eater": "She", "Meal": "an apple", "Time": "at noon"}
    statement, lexicon = (
        parse_of("She will eat an apple at noon .", ("Eating", "eat", roles)),
        read_lexicon(release),
    )
    reading, tokens = read_doc(next(analysed([statement.text]))), statement.tokens
    example = Example(reading, annotations_of(statement.frames, tokens, lexicon), "exemplar")
    asked = {}
    for seed in range(60):
        question = as_question(example, statement.text.split(), lexicon, random.Random(seed))
        text = question.text.lower()
        asked[text.rstrip("?")] = {e.name: e.of(text) for e in question.frames[0].elements}
    same = {"Eater": "she", "Meal": "an apple", "Time": "at noon"}
    assert asked["will she eat an apple at noon"] == same
    assert asked["what will she eat at noon"] == {**same, "Meal": "what"}
    assert asked["who will eat an apple at noon"] == {**same, "Eater": "who"}
    assert asked["when will she eat an apple"] == {**same, "Time": "when"}


def test_f1_weighs_its_items():
    assert f1({"core": 1, "other": 0.5}, {"core": 1, "wrong": 1}) == pytest.approx(2 / 3.5)


def sets(**settings):
    return [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]


def frames_of(text, folder):
    [parse] = load_parser(folder).parse([text])
    return [(f.frame, f.origin, [e.name for e in f.elements]) for f in parse.frames]


@pytest.fixture
def everyday(tmp_path):
    """Two verbs that this FrameNet lacks, one of which fits none of its frames."""
    lines = []
    for person in PEOPLE:
        for thing in THINGS:
            lines += [
                f"{person} nibbled {thing}",
                f"  nibbled/nibble.v Eating | Eater: {person} | Meal: {thing}",
            ]
        lines += [f"{person} mislaid {THINGS[0]}", "  mislaid/mislay.v -"]
    (tmp_path / "everyday").mkdir()
    (tmp_path / "everyday" / "mine.txt").write_text("\n".join(lines))
    return tmp_path / "everyday"


@pytest.mark.usefixtures("release")
def test_a_new_parser_learns_framenet_and_then_everyday_questions(
    dqi, tmp_path, monkeypatch, everyday
):
    encoder = tiny_bert(tmp_path, ["ate bought nibbled mislaid .", *PEOPLE, *THINGS])
    small = sets(
        encoder=encoder, batch_pieces=30, frozen_layers=0, full_text_epochs=4, everyday=everyday
    )
    assert not dqi("train-parser", "-o", tmp_path / "parser", *small).failure
    assert "exists" in dqi("train-parser", "-o", tmp_path / "parser").failure
    assert ParserCard.read(tmp_path / "parser").scores["dev"]["raw_f1"] == 1
    assert frames_of("He nibbled a pear", tmp_path / "parser") == [
        ("Eating", "workbench", ["Eater", "Meal"])
    ]
    assert frames_of("He mislaid bread", tmp_path / "parser") == []
    assert Lexicon.read(tmp_path / "parser").frames["Eating"].lexical_units == ("eat.v",)

    monkeypatch.setenv("DQI_PARSER", str(tmp_path / "parser"))
    (tmp_path / "questions.txt").write_text("They bought a pear.")
    [frame] = dqi("parse", tmp_path / "questions.txt").json()["frames"]
    assert frame["frame"] == "Buying"
    assert [element["name"] for element in frame["elements"]] == ["Buyer", "Goods"]


@pytest.mark.usefixtures("release")
def test_a_parser_from_the_first_release_parses_and_can_learn_more(dqi, tmp_path, everyday):
    """That release trained the one in first_release, on this file's FrameNet."""
    old, new = Path(__file__).with_name("first_release"), tmp_path / "parser"
    bought = [("Buying", "framenet", ["Buyer", "Goods"])]
    assert frames_of("They bought a pear.", old) == bought
    assert frames_of("They nibbled a pear.", old) == []

    settings = sets(start=old, everyday=everyday, batch_pieces=30, frozen_layers=0)
    assert not dqi("train-parser", "-o", new, *settings).failure
    assert frames_of("They bought a pear.", new) == bought
    assert frames_of("They nibbled a pear.", new) == [("Eating", "workbench", ["Eater", "Meal"])]
    assert earlier_digests(new) == [parser_digest(old)]


@pytest.mark.usefixtures("release")
@pytest.mark.parametrize(("setting", "cause"), [("start", "no parser in"), ("everyday", "No .txt")])
def test_a_folder_with_nothing_to_learn_from_is_refused(dqi, tmp_path, setting, cause):
    result = dqi("train-parser", "-o", tmp_path / "parser", *sets(**{setting: tmp_path / "typo"}))
    assert cause in result.failure
