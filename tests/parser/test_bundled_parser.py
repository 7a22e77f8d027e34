import json

import pytest
import spacy
from hypothesis import given, settings, strategies
from spacy.tokens import Doc

from builders import AIRPORT
from dqi_core.corpus.look_up import candidate_frames
from dqi_core.frames.lexicon import bundled_lexicon
from dqi_core.matching.alignment.pairing import align
from dqi_core.parser.reading import analysed, english, read_doc
from dqi_core.pipeline.parsing import ParseSource, parse_texts
from dqi_core.workspace.datasets import pairs_of


def evoked(text):
    """Target → (frame, {role: filler})"""
    [parse] = parse_texts([text])
    return {
        frame.target_text(text): (frame.frame, {e.name: e.of(text) for e in frame.elements})
        for frame in parse.frames
    }


@pytest.mark.parametrize(
    "text", [AIRPORT, AIRPORT.lower()[:-1], f"😀👩‍👩‍👧 {AIRPORT}", f"Hello.\n{AIRPORT}"]
)
def test_the_airport_is_the_source(text):
    frame, roles = evoked(text)["go"]
    assert (frame, roles["Source"]) == ("Motion", "from the airport")


def test_our_way_of_running_spacy_gives_what_its_own_does():
    ours = list(analysed(["", "I ain't gonna go. Let's!", *pairs_of("examples")["question1"]]))
    bare = (Doc(d.vocab, [t.text for t in d], [bool(t.whitespace_) for t in d]) for d in ours)
    for doc, theirs in zip(ours, english().pipe(bare), strict=True):
        assert read_doc(doc) == read_doc(theirs)
        assert [(e.text, e.label_) for e in doc.ents] == [(e.text, e.label_) for e in theirs.ents]


def test_an_entity_is_a_frame():
    [parse] = parse_texts(["What is the best travel website in Spain?"])
    [spain] = [frame for frame in parse.frames if frame.kind == "entity"]
    assert (spain.frame, spain.target_text(parse.text)) == ("GPE", "Spain")


@pytest.mark.parametrize(
    ("template", "a", "b", "roles"),
    [
        ("How do I get from {} to {}?", "Paris", "Rome", "Source and Goal"),
        ("Why did {} attack {}?", "Sweden", "Denmark", "Assailant and Victim"),
    ],
)
def test_swapped_roles_are_named(template, a, b, roles):
    parses = parse_texts([template.format(a, b), template.format(b, a)])
    assert {role.name for role in align(*parses).main.crossed} == set(roles.split(" and "))


def test_a_fronted_wh_word_fills_its_role_with_either_apostrophe():
    for apostrophe in "'’":
        frame, roles = evoked(f"What didn{apostrophe}t she buy?")["buy"]
        assert (frame, roles) == ("Commerce_buy", {"Goods": "What", "Buyer": "she"})


def test_targets_of_several_words():
    assert "give up" in evoked("Why did he give up smoking?")
    assert "turn … off" in evoked("How do I turn the alarm off?")


def test_a_frame_has_its_confidence_and_runners_up():
    [parse] = parse_texts(["Can I take it and get going after work?"])
    frames = [frame for frame in parse.frames if frame.kind == "framenet"]
    assert any(frame.runners_up for frame in frames)
    for frame in frames:
        shares = [frame.confidence, *(other.confidence for other in frame.runners_up)]
        assert shares == sorted(shares, reverse=True)
        assert 0 < sum(shares) <= 1.02


@pytest.mark.slow
def test_nothing_is_cut_from_a_text_longer_than_the_window():
    text = "we buy bread and " * 250 + "they sell milk"
    [parse] = parse_texts([text])
    frames = [frame.frame for frame in parse.frames]
    assert (frames.count("Commerce_buy"), frames.count("Commerce_sell")) == (250, 1)


@settings(max_examples=30)
@given(
    strategies.lists(strategies.text(max_size=6) | strategies.just("they buy bread"), max_size=5)
)
def test_offsets_hold_for_any_text(pieces):
    text = " ".join(pieces)
    [parse] = parse_texts([text])
    assert "".join(token.of(text) for token in parse.tokens) == "".join(text.split())
    starts, ends = {t.start for t in parse.tokens}, {t.end for t in parse.tokens}
    for frame in parse.frames:
        assert all(s.start in starts and s.end in ends for s in (*frame.target, *frame.elements))


def test_a_parse_does_not_depend_on_its_neighbours():
    others = ["Hm", "Who sold the old house on the hill to the farmer who lives next door?"]
    assert parse_texts([*others, AIRPORT])[-1] == parse_texts([AIRPORT])[0]


@pytest.mark.slow
def test_a_thousand_lines_give_a_thousand_parses_in_order(dqi, tmp_path):
    kinds = ["", "???", "  ", "😀 Who sold {} cows?", "a\u2028b {}"]
    lines = [kinds[number % 5].format(number) for number in range(1000)]
    (tmp_path / "lines.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    parses = [json.loads(line) for line in dqi("parse", tmp_path / "lines.txt").out.splitlines()]
    assert [parse["text"] for parse in parses] == lines
    assert parses[3]["frames"][0]["target"] == [{"start": 6, "end": 10}]


def test_a_line_past_the_limit_is_reported_and_the_rest_go_on(dqi, tmp_path):
    (tmp_path / "lines.txt").write_text(f"{'buy ' * 2000}\n{AIRPORT}")
    result = dqi("parse", tmp_path / "lines.txt")
    assert [bool(json.loads(line)["frames"]) for line in result.out.splitlines()] == [False, True]
    assert "Line 1 has 8,000 characters" in result.err


def test_the_spacy_component():
    nlp = spacy.blank("en")
    nlp.add_pipe("framenet")
    doc, empty = nlp.pipe([AIRPORT, ""])
    assert doc._.parse == parse_texts([AIRPORT])[0]
    assert ("go", "Motion") in [(span.text, span.label_) for span in doc.spans["frames"]]
    assert empty._.parse.frames == ()
    assert spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.parse == doc._.parse


def frame_at(text, target):
    [parse] = parse_texts([text])
    return next((frame for frame in parse.frames if frame.target_text(text) == target), None)


@pytest.mark.parametrize(
    ("text", "target", "frame", "origin"),
    [
        ("How do I uninstall a game?", "uninstall", "Removing", "workbench"),
        ("Why won't my tablet charge overnight?", "charge", "Filling", "workbench"),
        ("Did the garage charge you for the tyres?", "charge", "Commerce_collect", "framenet"),
        ("Who lent the museum this painting?", "lent", "Lending", "framenet"),
        (
            "can i switch the oven off remotely",
            "switch … off",
            "Change_operational_state",
            "workbench",
        ),
        ("Video player freezes on startup", "freezes", "Process_stop", "workbench"),
    ],
)
def test_an_everyday_verb_gets_its_sense_and_says_whose_unit_it_is(text, target, frame, origin):
    found = frame_at(text, target)
    assert (found.frame, found.origin) == (frame, origin)


def test_a_sense_that_framenet_lacks_gets_no_frame():
    assert frame_at("Why was my Netflix account locked?", "account") is None
    assert not {"log", "log in"} & evoked("Why can't my son log in?").keys()
    assert frame_at("He wrote a vivid account of the battle.", "account").frame == "Text"


def test_two_objects_fill_two_roles():
    _, roles = evoked("Can I give my hamster carrots?")["give"]
    assert (roles["Recipient"], roles["Theme"]) == ("my hamster", "carrots")


def test_a_verb_that_is_no_lexical_unit_gets_a_guess_or_nothing():
    guess = frame_at("How can I rectify this mistake?", "rectify")
    assert (guess.frame, guess.origin, guess.lexical_unit) == (
        "Resolve_problem",
        "guess",
        "rectify.v",
    )
    assert frame_at("Why do gnomes florp?", "florp") is None


def test_the_reading_has_the_lemma_of_an_irregular_past():
    [parse] = parse_texts(["Who lent the museum this painting?"])
    assert parse.reading.lemmas[1] == "lend"


def test_the_editor_is_offered_our_senses_too():
    own = candidate_frames("Why won't the tablet charge?", (5,))
    assert {"Filling", "Commerce_collect"} <= set(own) <= bundled_lexicon().frames.keys()


def test_models_that_learnt_from_the_first_releases_parses_suit_this_parser():
    first_release = "2d97017c666259c7"
    assert ParseSource().digest != first_release
    assert first_release in ParseSource().compatible_digests
    assert first_release not in ParseSource(imported_digest="other").compatible_digests
