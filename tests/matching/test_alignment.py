from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dqi_core
from builders import parse_of
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Link, State
from dqi_core.matching.phrase_vectors import phrase_vectors
from dqi_core.models.trees.alignment_features import features


def aligned(first, second):
    return align(*dqi_core.parse([first, second]))


def states(alignment):
    return {role.name: role.state for role in alignment.main.roles}


SALE = "Did the baker sell the van to the florist?"


def test_selling_and_buying_are_one_event_from_two_sides():
    alignment = aligned(SALE, "Did the florist buy the van from the baker?")
    assert (alignment.main.link, alignment.main.through) == (
        "perspective",
        "Commerce_goods-transfer",
    )
    assert states(alignment) == dict.fromkeys(["Seller", "Goods", "Buyer"], State.SAME)
    assert [f.text for f in alignment.main.roles[0].fillers] == ["the baker", "the baker"]
    assert alignment.opposites.state == alignment.unmatched.state == State.SAME


def test_the_other_verb_with_the_same_subject_crosses_the_roles():
    found = states(aligned(SALE, "Did the baker buy the van from the florist?"))
    assert found == {"Seller": State.CROSSED, "Goods": State.SAME, "Buyer": State.CROSSED}


@pytest.mark.parametrize(
    ("first", "second", "crossed"),
    [
        ("Why did the wolf attack the bear?", "Why was the bear attacked by the wolf?", False),
        ("Why did the wolf attack the bear?", "Why was the wolf attacked by the bear?", True),
        ("Do wasps pollinate figs?", "Are figs pollinated by wasps?", False),  # no frame
        ("Why does the cat lick the puppy?", "Why does the puppy lick the cat?", True),
        ("Is lead heavier than gold?", "Is gold lighter than lead?", False),
        ("Is lead heavier than gold?", "Is lead lighter than gold?", True),
        ("Is tea more popular than coffee?", "Is coffee less popular than tea?", False),
        ("How do I fly from Quito to Lima?", "How do I fly to Lima from Quito?", False),
        ("How do I fly from Quito to Lima?", "How do I fly from Lima to Quito?", True),
        ("When did Ada marry Tom?", "When did Tom marry Ada?", False),
        ("How far is Quito from Lima?", "How far is Lima from Quito?", False),
        ("Should I plant peas or beans?", "Should I plant beans or peas?", False),
        ("Can I use oil instead of butter?", "Can I use butter instead of oil?", True),
        ("Where can I sell a piano?", "Where can I buy a piano?", True),
        ("Can I use oil instead of butter?", "Is it fine to use butter instead of oil?", True),
        ("How do I copy songs from a Mac to a tablet?", "Going from a tablet to a Mac?", True),
        ("Who lent Tom the van?", "Who did Tom borrow the van from?", False),
        ("Does my aunt owe my uncle money?", "Does my uncle owe my aunt money?", True),
        ("What did Omar give Lucy for Easter?", "What did Lucy get from Omar for Easter?", False),
        ("Does Ida rent a room from Paul?", "Does Paul rent a room to Ida?", False),
        ("Does Ida rent a room from Paul?", "Does Ida rent a room to Paul?", True),
        ("Is Henry the father of Peter?", "Is Peter the son of Henry?", False),
        ("Is Henry the father of Peter?", "Is Peter the father of Henry?", True),
        ("Do pilots earn more than nurses?", "Do nurses earn less than pilots?", False),
        ("Did the Hawks win against the Jets?", "Did the Jets lose to the Hawks?", False),
        ("Did Nina dance with Oscar?", "Did Oscar dance with Nina?", False),
        ("Who is cooking for Martha?", "Who is Martha cooking for?", True),
        ("Did Simon arrive before Clara?", "Did Clara arrive before Simon?", True),
        ("Does the phone reset the watch?", "Is the phone reset by the watch?", True),
        ("Can I have red wine and white bread?", "Can I have white wine and red bread?", True),
        ("Is red wine or white wine sweeter?", "Is white wine or red wine sweeter?", False),
    ],
)
def test_roles_cross_only_when_the_meaning_does(first, second, crossed):
    assert any(pair.crossed for pair in aligned(first, second).frames) == crossed


def test_the_main_predicate_is_not_the_modal():
    alignment = aligned("Can I borrow a ladder from you?", "Can you lend me a ladder?")
    assert [target.frame for target in alignment.main.targets] == ["Borrowing", "Lending"]


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        ("the dogs", "a dog", State.SAME),
        ("the sofa", "the couch", State.SIMILAR),
        ("a red car", "a blue car", State.DIFFERENT),
        ("before lunch", "after lunch", State.DIFFERENT),
        ("5 apples", "five apples", State.SAME),
        ("an e-mail", "an email", State.SAME),
        ("Google Maps", "google maps", State.SAME),
        ("me", "my sister", State.DIFFERENT),
    ],
)
def test_fillers_are_compared_by_meaning(first, second, state):
    parses = [
        parse_of(f"Who wants {filler}?", ("Desiring", "wants", {"Focal_participant": filler}))
        for filler in (first, second)
    ]
    assert states(align(*parses))["Focal_participant"] == state


def test_a_corrected_parse_changes_the_alignment():
    first, second = dqi_core.parse([SALE, "Did the florist buy the van from the baker?"])
    other_names = {"Buyer": "Seller", "Seller": "Buyer"}
    frames = tuple(
        replace(
            f, elements=tuple(replace(e, name=other_names.get(e.name, e.name)) for e in f.elements)
        )
        for f in second.frames
    )
    assert len(align(first, replace(second, frames=frames)).main.crossed) == 2


@pytest.mark.parametrize(
    ("first", "second", "part", "values"),
    [
        ("Why can't cats swim?", "Why can cats swim?", "negation", (("can't",), ())),
        ("When was it built?", "Where was it built?", "asks_for", ("a time", "a place")),
        ("How deep is the lake?", "What is the depth of the lake?", "asks_for", ("an amount",) * 2),
        ("Is 40 hours enough?", "Is 25 hours enough?", "numbers", (("40",), ("25",))),
        ("Who lives in New Mexico?", "Who lives in Peru?", "names", (("New Mexico",), ("Peru",))),
        ("Why is it hot?", "Why is it cold?", "opposites", (("hot",), ("cold",))),
        ("Why does it fail to load?", "Why does it load?", "negation", (("fail",), ())),
        ("Why am I unable to pay?", "Why can't I pay?", "negation", (("unable",), ("can't",))),
        ("Who won the cup?", "Who will win the cup?", "tense", ("past", "future")),
    ],
)
def test_what_lies_outside_the_frames(first, second, part, values):
    assert getattr(aligned(first, second), part).values == values


def test_two_main_verbs_with_nothing_in_common_still_show_their_arguments():
    alignment = aligned("Do owls eat mice?", "Do owls admire mice?")
    assert alignment.main.link == Link.UNRELATED
    assert states(alignment) == {"subject": State.SAME, "object": State.SAME}


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        ("turn on the fan", "turn off the fan", State.OPPOSITE),
        ("switch the fan on", "turn off the fan", State.OPPOSITE),
        ("log in to the site", "log out of the site", State.OPPOSITE),
        ("lock the door", "unlock the door", State.OPPOSITE),
        ("turn the fan on", "turn on the fan", State.SAME),
        ("sign in", "log in", State.SIMILAR),
    ],
)
def test_a_particle_is_part_of_its_verb(first, second, state):
    assert aligned(f"How do I {first}?", f"How do I {second}?").main.words == state


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [("enable", "disable", State.OPPOSITE), ("enable", "restart", State.DIFFERENT)],
)
def test_sharing_a_frame_does_not_make_two_verbs_alike(first, second, state):
    parses = [
        parse_of(f"Can I {verb} it?", ("Change_operational_state", verb, {"Device": "it"}))
        for verb in (first, second)
    ]
    assert align(*parses).main.words == state


@pytest.mark.parametrize(
    ("first", "second", "verbs"),
    [
        ("I must delete a file. How do I do this?", "How do I erase a file?", ["delete", "erase"]),
        ("How do I send a letter?", "How do I post mail to Peru?", ["send", "post"]),
    ],
)
def test_the_main_predicates_are_paired_with_each_other(first, second, verbs):
    assert [target.text for target in aligned(first, second).main.targets] == verbs


@pytest.mark.parametrize("subject", ["X", "Russia", "the team", "maria sharapova"])
def test_an_inverted_question_is_passive(subject):
    text = f"Why is {subject} banned for four years?"
    targets = (pair.targets[0] for pair in aligned(text, text).frames)
    assert [target.passive for target in targets if target.text == "banned"] == [True]


def test_the_roles_of_a_guessed_frame_give_way_to_the_syntax():
    text = "Did the wolf chase the bear?"
    right = parse_of(text, ("Cotheme", "chase", {"Theme": "the wolf", "Cotheme": "the bear"}))
    wrong = parse_of(text, ("Cotheme", "chase", {"Cotheme": "the wolf", "Theme": "the bear"}))
    guessed = replace(wrong, frames=(replace(wrong.frames[0], origin="guess"),))
    assert states(align(right, guessed)) == {"subject": State.SAME, "object": State.SAME}


WORDS = "who did not n't the cook sell buy to from by than more bigger 5 Ada , ? . 🙂 is or".split()
WORDS += "turn on off - give my owe does u fail banned".split()
TEXTS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)


@given(TEXTS, TEXTS)
@settings(max_examples=60, deadline=None, derandomize=True)
def test_any_two_texts_align_the_same_way_in_either_order(first, second):
    a, b = dqi_core.parse([first, second])
    alignment = align(a, b)
    [vectors] = phrase_vectors([(first, second)])
    assert features(align(b, a), vectors[::-1]) == pytest.approx(
        features(alignment, vectors), abs=1e-5
    )
    assert not any(pair.crossed for pair in align(a, a).frames)
    for pair in alignment.frames:
        for role in pair.roles:
            for filler, parse in zip(role.fillers, (a, b), strict=True):
                assert not filler or all(s.of(parse.text) in filler.text for s in filler.spans)


OPENING = (
    "Hello, I hope that you are well. I did not sell my old car last year, and so I bought two "
    "bicycles for my daughters. "
)


def test_only_the_deciding_text_is_aligned():
    first, second = OPENING + "Where is my parcel?", OPENING + "Can I close my account?"
    alignment = aligned(first, second)
    assert alignment.matched == (0, 0)
    assert alignment.negation.values == ((), ())
    targets = [target for pair in alignment.frames for target in pair.targets if target]
    assert targets and all(target.spans[0].start >= len(OPENING) for target in targets)
    assert alignment.to_dict()["deciding"] == [[[len(OPENING), len(t)]] for t in (first, second)]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("How do I treat IBS?", "How do I treat irritable bowel syndrome?"),
        ("Why did you block my account?", "y did u blokc my acount"),
        ("Can I carry 2 kg?", "Can I carry 2,000 grams?"),
        ("Can I send £40?", "CAN I SEND FORTY POUNDS?"),
        ("Why can't I buy fish & chips?", "Why can&#39;t I&nbsp;buy fish &amp; chips?"),
    ],
)
def test_two_spellings_of_one_thing_are_the_same(first, second):
    alignment = aligned(first, second)
    assert alignment.identical == (1, 1)
    assert alignment.negation.state == alignment.numbers.state == State.SAME
    assert not {State.DIFFERENT, State.SIMILAR} & set(states(alignment).values())


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("2 ml", "2 l", "quantity"),
        ("7 am", "7 pm", "quantity"),
        ("-3", "3", "quantity"),
        ("&&", "||", "symbol"),
        ("n++", "++n", "symbol"),
    ],
)
def test_what_conflicts_is_recorded_and_matches_nothing(first, second, kind):
    alignment = aligned(f"Can I use {first} here?", f"Can I use {second} here?")
    assert alignment.to_dict()["conflicts"] == [{"kind": kind, "values": [first, second]}]
    assert alignment.unmatched.values == ((first,), (second,))
    assert (alignment.numbers.state == State.DIFFERENT) == (kind == "quantity")


def test_two_unknown_words_that_look_alike_are_different():
    alignment = aligned("Can I take clonazepam?", "Can I take clobazam?")
    assert alignment.unmatched.values == (("clonazepam",), ("clobazam",))


AS_TYPED = [OPENING, "Thanks!\n", "&amp;", "don&#39;t", "\u200b", "UTI", "urinary tract infection"]
AS_TYPED += ["5 mg", "5 g", "5,000 mg", "€", "euros", "i++", "++i", "slel", "&", "and", *WORDS]
TYPED_TEXTS = st.lists(st.sampled_from(AS_TYPED), min_size=1, max_size=7).map(" ".join)


@given(st.sampled_from(["", OPENING]), TYPED_TEXTS, TYPED_TEXTS)
@settings(max_examples=50, deadline=None, derandomize=True)
def test_every_span_lies_in_the_deciding_part_of_the_stored_text(opening, first, second):
    parses = dqi_core.parse([opening + first, opening + second])
    alignment = align(*parses)
    assert first == second or align(*parses[::-1]) == alignment.swapped()
    for side, parse in enumerate(parses):
        parts = [pair.targets[side] for pair in alignment.frames]
        parts += [role.fillers[side] for pair in alignment.frames for role in pair.roles]
        for part in filter(None, parts):
            for span in part.spans:
                assert span.of(parse.text) in part.text
                assert any(
                    d.start <= span.start < span.end <= d.end for d in alignment.deciding[side]
                )
