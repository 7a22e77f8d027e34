"""The explanation, with the scores given, so that it holds whatever the models say."""

import re
from dataclasses import replace

import pytest
from hypothesis import example, given, settings, strategies

from builders import AIRPORT, PARK, parse_of, parses
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.writing import explain
from dqi_core.pipeline.parsing import parse_texts

YES, NO = Scores(0.9, 0.9, 0.5, 0.5), Scores(0.1, 0.1, 0.5, 0.5)
SOLD = "Did the baker sell the van to the painter?"
INVADED = "Why did Sweden invade Norway?", "Why was Sweden invaded by Norway?"


def explained(first, second, scores):
    return explain(*parse_texts([first, second]), scores)


OPENING = "Hello, I hope that you are well. I sold my old car last year and bought two bicycles. "


def test_it_quotes_only_what_decides_and_says_what_was_set_aside():
    reason = explained(OPENING + "Where is my parcel?", OPENING + "Can I close my account?", NO)
    assert "“Where is my parcel”" in reason and "bicycles" not in reason
    assert reason.endswith("is set aside: 18 words of the first and 18 words of the second.")


@pytest.mark.parametrize("scores", [YES, NO])
def test_it_quotes_no_greeting_or_thanks_from_a_short_text(scores):
    reason = explained("Good morning team, my key is lost. Thanks, Jo", "I need a new fob.", scores)
    assert "“my key is lost”" in reason and not re.search("morning|team|Thanks|Jo", reason)


def test_phrases_have_not_changed_places_if_only_their_numbers_have():
    reason = explained(
        "Is 3 kg of rice enough for 8 guests?", "Is 8 kg of rice enough for 3 guests?", NO
    )
    assert "changed places" not in reason and "“Is 8 kg of rice enough for 3 guests”" in reason


@pytest.mark.parametrize(
    ("first", "second", "kind"), [("2 ml", "2 l", "quantities"), ("n++", "++n", "symbols")]
)
def test_it_names_what_conflicts(first, second, kind):
    reason = explained(f"Can I use {first} here?", f"Can I use {second} here?", NO)
    assert f"{kind} differ: “{first}” against “{second}”" in reason


@pytest.mark.parametrize(
    ("first", "second", "parts"),
    [
        (
            "inform me of the opening hours of the harbour office",
            "please tell me the opening hours of the tax office",
            ["harbour office”", "tax office”"],
        ),
        (
            "Can you book a table at the old mill?",
            "In the garden, could I book a table?",
            ["first speaks of “the old mill”, and the second of “the garden”"],
        ),
        (*INVADED, ["“invade”", "the roles are reversed", "is the Invader in the first"]),
        (SOLD, "Did the baker buy the van from the painter?", ["“sell” and “buy”", "reversed"]),
        ("Can I borrow a bike from Ana?", "Can I lend a bike to Ana?", ["“borrow”", "reversed"]),
        (AIRPORT, PARK, ["the Source differs: “the airport” in the first and “the park” in the"]),
        ("Why can't I swim?", "Why can I swim?", ["“swim”", "first has a negation (“can't”)"]),
        ("Should I run before lunch?", "Should I run after lunch?", ["its opposite, “after”"]),
        (
            "Can I run before lunch?",
            "Can I run during lunch?",
            ["“before lunch” where", "“during lunch”"],
        ),
        (
            "Is Vodafone's 3G fast?",
            "Is Vodafone's Wi-Fi fast?",
            ["Vodafone's 3G”", "Vodafone's Wi-Fi”"],
        ),
        ("Why does the moon orbit the earth?", "Why does the earth orbit the moon?", ["reversed"]),
        ("Who won in 2010?", "Who won in 1998?", ["numbers differ: “2010” against “1998”"]),
        (
            "When did Rome fall?",
            "Why did Rome fall?",
            ["asks for a time and the second for a reason"],
        ),
        (
            "How do I save money?",
            "How do I save money on rent?",
            ["only the second adds “on rent”"],
        ),
        ("Why is ice slippery?", "Who wrote Dracula?", ["different subjects", "Dracula"]),
        ("Who won the cup?", "Who won the children's cup?", ["“the children's cup” where"]),
        ("Can my son use my bus card?", "Can I use my son's bus card?", ["“Can my son use"]),
    ],
)
def test_under_not_duplicates_it_says_what_differs(first, second, parts):
    text = explained(first, second, NO)
    assert [part for part in parts if part not in text] == []
    assert "model" not in text


@pytest.mark.parametrize(
    ("first", "second", "parts"),
    [
        (SOLD, "Did the painter buy the van from the baker?", ["“the baker” as the Seller"]),
        (INVADED[0], "Why was Norway invaded by Sweden?", ["“Sweden” as the Invader", "passive"]),
        ("Why is my cat not happy?", "Why is my cat unhappy?", ["a negation undoes that"]),
        ("What is the capital of Peru?", "What is Peru's capital?", ["“capital”", "“Peru”"]),
    ],
)
def test_under_duplicates_it_says_what_agrees(first, second, parts):
    text = explained(first, second, YES)
    assert [part for part in parts if part not in text] == []
    assert not re.search("reversed|differs|'s”|GPE", text)


def test_it_says_when_the_frames_disagree_with_the_verdict_and_who_decided():
    text = explained(*INVADED, Scores(0.2, 0.98, 0.7, 0.5))
    assert "the frames disagree with the verdict, because the roles are reversed" in text
    assert text.endswith("The neural model (0.98) decided, against the frame model (0.20).")
    assert "model" not in explained(*INVADED, Scores(0.52, 0.02, 0.7, 0.5))  # merely undecided
    assert explained(*INVADED, YES).endswith("Both models call them duplicates all the same.")

    text = explained(INVADED[0], "Why was Norway invaded by Sweden?", Scores(0.1, 0.6, 0.5, 0.5))
    assert "The frames show no difference" in text
    assert text.endswith("The frame model (0.10) decided, against the neural model (0.60).")


@pytest.mark.parametrize(
    "pair",
    [
        (SOLD, "Did the painter buy the van from the baker?"),
        ("Why is my cat not happy?", "Why is my cat unhappy?"),
    ],
)
def test_it_invents_no_difference_to_excuse_a_wrong_verdict(pair):
    assert "The frames show no difference" in explained(*pair, NO)


@pytest.mark.parametrize(
    ("p", "threshold", "heading"),
    [
        (0.55, 0.5, "Duplicates (a close call)"),
        (0.45, 0.5, "Not duplicates (a close call)"),
        (0.7, 0.5, "Duplicates"),
        (0.99, 0.95, "Duplicates"),
        (0.01, 0.05, "Not duplicates"),
    ],
)
def test_the_heading_admits_a_close_call(p, threshold, heading):
    assert Scores(p, p, 0.5, threshold).heading == heading


@pytest.mark.parametrize(
    ("first", "second", "scores", "part"),
    [
        ("Who lent Maria the ladder?", "Who did Maria borrow the ladder from?", YES, "two sides"),
        ("Did Anna teach Ben Spanish?", "Did Anna learn Spanish from Ben?", NO, "are reversed"),
        ("How do I turn on the fan?", "How do I turn off the fan?", NO, "opposite, “turn off”"),
        ("Can I vote?", "Can my sister vote?", NO, "“my sister”"),
        ("Why does it print?", "Why does it fail to print?", NO, "a negation (“fail to”)"),
        ("Do all birds fly?", "Do some birds fly?", NO, "“all birds” where the second has “some"),
        ("Is there a bus to York?", "Is there a bus from York?", NO, "“to York” where"),
        ("How do I paint a wall?", "My roof does not keep out rain.", NO, "does not keep out rain"),
        ("Is a UTI serious?", "Is a urinary tract infection serious?", YES, "“UTI” as “urinary"),
        ("How do I verify a top up?", "Can I verify my top-up?", YES, "“verify” and “top"),
        (
            "What is the limit for auto top-up?",
            "What is the limit for top-ups?",
            YES,
            "adds “auto”",
        ),
        ("How can one grow basil?", "What is the best way to grow basil?", YES, "“grow basil”"),
        ("Can I change my PIN?", "Can I find my PIN?", NO, "“change my PIN” where"),
        ("Is my cat over weight?", "Is my cat overweight?", YES, "cat over"),
        ("Can I use my card abroad?", "Can I use my card online?", NO, "“use my card”"),
        ("Is tea safe?", "Is tea safe? Where does it grow?", NO, "ask “Where does it grow”"),
        ("Should I walk to work?", "Should I run to work?", NO, "name different actions"),
    ],
)
def test_it_finds_the_real_likeness_or_difference(first, second, scores, part):
    text = explained(first, second, scores)
    assert part in text
    assert "disagree" not in text


@pytest.mark.parametrize(
    ("first", "second", "part"),
    [
        (
            "Is the photo a hoax?",
            "Is the photo a fake?",
            "“hoax” in the first corresponds to “fake”",
        ),
        ("Is my screen dirty?", "Is my laptop screen dirty?", "“my laptop screen” where the first"),
        ("How do I plant a fern in May?", "How to plant a fern?", "ask how to “plant a fern”"),
        (
            "How do I open a jar?",
            "How do I open a jar if the lid is stuck?",
            "“if the lid is stuck”",
        ),
        ("How do I learn to paint?", "How do I learn to paint horses?", "second adds “horses”"),
        ("Dropbox error 12", "Why does Dropbox crash?", "“Dropbox”"),
        ("Is someone else using my bike?", "Why is someone else using my bike?", "using my bike”"),
        ("Why do dogs howl?", "Why does a dog howl?", "differ in no main word"),
        ("What’s a quark?", "what's a quark", "the very same words"),
    ],
)
def test_duplicates_get_their_subject_their_rewording_and_what_one_adds(first, second, part):
    assert part in explained(first, second, YES)


def test_it_sets_the_telling_phrases_against_each_other_and_not_those_that_mean_the_same():
    first = "Where can I repair a bicycle in Lisbon?"
    text = explained(first, "In Oslo, where can I repair my bike?", NO)
    contrast = re.split("(?i)the first speaks of", text)[1]
    assert "Lisbon" in contrast and "Oslo" in contrast
    assert "bicycle" not in contrast and "bike" not in contrast


def test_a_word_that_was_set_aside_in_one_is_not_said_to_be_only_in_the_other():
    text = explained(OPENING + "Where is my parcel?", "Where is my parcel of bicycles?", YES)
    assert "adds" not in text


def test_a_few_unshared_phrases_are_all_listed():
    text = explained("My card is late, is it lost?", "Is my refund late?", NO)
    assert "The first has “card” and “lost”, while the second has “refund”." in text


@pytest.mark.parametrize("scores", [YES, NO])
def test_what_the_other_may_say_in_other_words_is_not_called_one_sided(scores):
    pair = "Can I make my photos take up less room", "Is there a tool to shrink photos for e-mail"
    text = explained(*(f"{question}?" for question in pair), scores)
    assert all(f"“{question}”" in text for question in pair)
    assert "only" not in text.lower()


@pytest.mark.parametrize(
    ("first", "second", "scores", "claim"),
    [
        ("Where is the town library?", "Is parking free in town?", NO, "“town”|“library”"),
        ("Which books teach chess?", "How do I learn chess from 0?", YES, "“0”"),
        ("Can I undo my last order?", "Can I undo a wrong order?", YES, "corresponds|adds"),
        ("Which bike costs 900?", "Which bike costs Rs.900?", YES, "adds"),
        ("I got to renew a passport", "How do I renew a passport?", YES, "“got”"),
        ("Does opera appeal to you?", "Do you like opera?", YES, "adds"),
        ("Is my dog older than yours?", "Is your dog older than mine?", YES, "adds"),
        ("Is Pluto a planet?", "Why do some call Pluto a planet?", YES, "“Pluto a planet”"),
        ("Is the Nokia G5 Plus heavy?", "Who sells the Nokia G5 Plus?", NO, "“Nokia G5”"),
        ("Where can I see my balance?", "How do I check my balance?", YES, "disagree"),
        ("Can I add Linux without losing macOS?", "Add Linux beside macOS?", YES, "disagree"),
        ("Why has my order not gone out?", "My letter has not gone out.", NO, "different subjects"),
        ("Does Ana send parcels?", "Does Ana receive parcels?", YES, "corresponds"),
        ("Cannot print from the tablet", "Who wrote Dracula?", NO, "asks “Cannot"),
        ("Is the universe old?", "Is the university old?", NO, "no difference"),
        ("Can you fly with a cold?", "Can a child fly?", YES, "speaks of"),
        ("Is my stick pan safe?", "Is my non-stick pan not safe?", YES, "no main word"),
        ("In what ways are bees like ants?", "Why do bees sting?", NO, "a method"),
        ("Are all bakers cooks?", "Are all cooks bakers?", NO, "no difference"),
        ("What does == do in PHP?", "What does === do in PHP?", NO, "no difference"),
    ],
)
def test_it_quotes_no_fragment_and_claims_no_more_than_is_so(first, second, scores, claim):
    assert not re.search(claim, explained(first, second, scores))


def test_a_reason_for_duplicates_does_more_than_object():
    text = explained("When did Rome fall?", "Why did Rome fall?", YES)
    assert "for two wordings of one request. But the frames disagree" in text


def test_a_long_text_is_quoted_by_what_it_asks():
    story = (
        "We bought an old farmhouse last spring. When it rains, water runs into its cellar. "
        "My brother thinks that it will dry by itself, but he has been wrong before. "
        "He never pays for paint if he can put it off until the following year."
    )
    text = explained(f"{story} Which paint suits a damp cellar?", "Is my cellar safe?", NO)
    assert "into its cellar” and asks “Which paint suits a damp cellar”" in text
    assert "brother" not in text


@pytest.mark.parametrize("doubt", [{"origin": "guess"}, {"confidence": 0.4}])
def test_an_unsure_frame_gives_no_role_its_name(doubt):
    def bite(biter, bitten):
        roles = {"Assailant": f"the {biter}", "Victim": f"the {bitten}"}
        return parse_of(f"Did the {biter} bite the {bitten}?", ("Attack", "bite", roles))

    first, second = bite("dog", "man"), bite("man", "dog")
    assert "is the Assailant in the first and the Victim in" in explain(first, second, NO)
    first = replace(first, frames=(replace(first.frames[0], **doubt),))
    assert "is the subject in the first and the object in" in explain(first, second, NO)


# Questions are built from these phrases. Those in one tuple differ only in form or by a synonym.
SUBJECTS = [("I",), ("my sister", "my Sister"), ("the doctor", "the physician"), ("New York",)]
VERBS = [("print", "Print"), ("turn off",), ("turn on",), ("delete", "erase"), ("not share",)]
OBJECTS = [("the docs", "the Docs", "a doc"), ("an e-mail", "emails"), ("the old photos",)]
OBJECTS += [("the Wi-Fi", "the wifi"), ("a web site", "a website"), ("Google Maps", "google maps")]
ENDINGS = [("",), ("on Windows 11", "on windows 11"), ("before lunch",), ("in New Mexico",)]
SLOTS = SUBJECTS, VERBS, OBJECTS, ENDINGS
MEANINGS = strategies.tuples(*map(strategies.sampled_from, SLOTS))
NEVER_LAST = set("a an the my of on in to and new old turn e web wi google".split())


@strategies.composite
def questions(draw):
    """A question, and the forms that each of its phrases could have had."""
    meaning = draw(MEANINGS)
    phrases = [draw(strategies.sampled_from(forms)) for forms in meaning]
    return f"Why should {' '.join(filter(None, phrases))}?", meaning


def quotations(text):
    """Each quoted phrase, with the numbers of the questions that it may be said of."""
    for sentence in re.split(r"(?<=\.) (?=[A-Z])", text):
        for found in re.finditer("“(.*?)”", sentence):
            named = re.findall(
                r"the (first|second)(?: has| adds| specifies| asks| says| “)",
                sentence[: found.start() + 1],
                re.I,
            )
            yield found[1], [["first", "second"].index(named[-1])] if named else [0, 1]


def has_phrase(text, phrase):
    return bool(re.search(rf"(?<![\w-]){re.escape(phrase)}(?![\w-])", text))


@given(questions(), questions(), strategies.sampled_from([YES, NO]))
def test_every_quotation_is_a_whole_phrase_of_its_question(first, second, scores):
    texts = first[0], second[0]
    for phrase, sides in quotations(explained(*texts, scores)):
        assert any(has_phrase(texts[side], phrase) for side in sides)
        is_verb = phrase.endswith("turn on")
        assert is_verb or phrase.lower().split()[-1] not in NEVER_LAST
        assert phrase.split()[0] not in ("York", "Mexico", "mail", "Fi", "off", "11")


def uninflected(text):
    return re.sub(r"s\b", "", text.lower())


@given(questions(), questions(), strategies.sampled_from([YES, NO]))
@example(("Why is the fee for my card so high?",), ("Why is my card fee high?",), YES)
@example(("Should I start saving to buy a flat?",), ("Can I start a fund to buy a flat?",), YES)
def test_what_is_said_of_both_stands_in_both(first, second, scores):
    texts = first[0], second[0]
    said_of_both = r"(?:mention|ask how to|have the words?|use the \w+) ((?:“[^”]*”(?:, | and )?)+)"
    for claim in re.findall(said_of_both, explained(*texts, scores)):
        for phrase in re.findall("“(.*?)”", claim):
            assert all(has_phrase(uninflected(text), uninflected(phrase)) for text in texts)


@given(questions(), questions(), strategies.sampled_from([YES, NO]))
def test_what_only_one_mentions_is_not_in_the_other_in_any_form(first, second, scores):
    text = explained(first[0], second[0], scores)
    for ordinal, claim in re.findall(
        r"(?i)only the (first|second) (?:adds|has) (“.*?)[,.] ?(?!“)", text
    ):
        other = (second if ordinal == "first" else first)[1]
        for phrase in re.findall("“(.*?)”", claim):
            assert not any(
                has_phrase(form.lower(), phrase.lower()) for forms in other for form in forms
            )
    if first[1] == second[1]:
        assert not re.search("(?i)only the|the first has|differs", text)


@settings(max_examples=40, deadline=None)
@given(parses(), parses(), strategies.sampled_from([YES, NO]))
def test_any_parses_get_a_reason_that_quotes_them_as_typed(first, second, scores):
    text = explain(first, second, scores)
    assert text.endswith(".")
    for phrase, sides in quotations(text):
        for part in filter(None, map(str.strip, phrase.split("…"))):
            assert any(has_phrase((first, second)[side].text, part) for side in sides)
