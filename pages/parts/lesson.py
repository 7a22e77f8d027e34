"""The steps of the lesson on Learn, from what makes the task hard to the closing challenge."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from dqi_core.base.ids import pair_id
from dqi_core.comparison import pictures, tables
from dqi_core.comparison.compare import Comparison, check_questions
from dqi_core.comparison.paper_examples import AIRPORT_AND_PARK, paper_parses
from dqi_core.comparison.pictures import vector_bars
from dqi_core.drawing import html
from dqi_core.drawing.palette import SLOT_COLOURS
from dqi_core.drawing.symbols import plain_probability
from dqi_core.frames.parse import Parse
from dqi_core.matching.vectors import Match, entries
from dqi_core.matching.words import matching_words
from dqi_core.teaching.lesson import (
    LIKE_WORDS,
    ONE_PART_CHANGED,
    OTHER_WORDS,
    ROLES_REVERSED,
    SOLD_AND_BOUGHT,
    TO_START_THE_CHALLENGE,
    TWO_NAMES,
    Pair,
    by_default,
    by_the_paper,
    fooled,
    how_near,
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
from pages.parts.reasons import influences
from pages.parts.shell import controls, url
from pages.parts.widgets.text import figures, plain_text

_MOST_WORDS = 6

_DUPLICATES, _DIFFERENT = "They are duplicates", "They are not"


def two_problems() -> None:
    """What a duplicate is, and the two kinds of hard pair."""
    st.markdown(
        "Two questions are **duplicates** when the same answers serve both. A site that can spot "
        "them can send you straight to an answer that it already has. Two things make that hard."
    )
    gap, change = st.columns(2, gap="large")
    with gap, st.container(border=True):
        st.markdown("**The same question in other words.** Duplicates:")
        for question in OTHER_WORDS:
            plain_text(question, "lead")
    with change, st.container(border=True):
        st.markdown("**Another question in the same words.** Not duplicates:")
        for question in ONE_PART_CHANGED:
            plain_text(question, "lead")
    st.markdown(
        "A paper by Zhang, Sun and Wang (2018) gives each problem to a program of its own, and "
        "combines their answers. This lesson builds their method step by step, and then shows what "
        "this app adds to it."
    )


def why_overlap_misleads() -> None:
    """The word overlap rate."""
    st.markdown(
        "Why not just count the words that the questions share? The **word overlap rate**, WOR, is "
        "that count over their mean length. It runs from 0, for no shared word, to 1."
    )
    pair = _pair_in_the_boxes(ONE_PART_CHANGED)
    check_questions(*pair)
    plain_text(shared_words(*pair), "lead")
    if pair == ONE_PART_CHANGED:
        st.markdown("That is high, and yet they are not duplicates. These two are:")
        with st.container(border=True):
            for question in OTHER_WORDS:
                plain_text(question, "lead")
        plain_text(shared_words(*OTHER_WORDS), "lead")
    st.markdown("What counts is *which* words differ, and what part they play in the question.")


def what_a_frame_is() -> None:
    """Frames, targets and roles."""
    st.markdown(
        "A **frame** is a kind of situation, such as moving or buying. One word, the **target**, "
        "calls it to mind, and other words play its **roles**: who moves, from where, to where. "
        "FrameNet is a dictionary of about 1,200 frames, and a **parser** is a program that finds "
        "them in a sentence. Each column below is a frame. Its target is filled, and its roles are "
        "tinted."
    )
    pair = _pair_in_the_boxes(ONE_PART_CHANGED)
    comparison = _scored(pair)
    _each_table(*comparison.parses)
    if pair == ONE_PART_CHANGED:
        st.markdown(
            "Both questions have the frame Motion, but they differ in its Source, the place where "
            "the journey starts. That one role changes the answer."
        )
    plain_text(outside_every_frame(comparison.parses), "lead")
    if pair == AIRPORT_AND_PARK and controls.toggle(
        "Show the paper's own parse of this pair", "paper"
    ):
        _each_table(*paper_parses())
        st.caption(
            "That parse came from another parser. In FrameNet 1.7 *park* evokes "
            "Locale\\_by\\_use and not Buildings, so ours cannot agree."
        )


def why_entities() -> None:
    """Named entities as frames."""
    st.markdown(
        "FrameNet lists ordinary words, so nothing in it says that Canada is a country. The paper "
        "therefore adds each name, or **named entity**, as a frame of its kind. The kind for a "
        "country or a city is called GPE, for geopolitical entity. Two different names then meet "
        "in one frame, where the clash is easy to see."
    )
    both = _scored(_pair_in_the_boxes(TWO_NAMES))
    bare = without_entities(both)
    titled = {"FrameNet alone": bare, "With the names": both}
    for column, (title, comparison) in zip(st.columns(2, gap="large"), titled.items(), strict=True):
        with column:
            plain_text(title, "heading")
            table = tables.FRAME_VECTOR.table(comparison).drop(columns=["value", "match"])
            st.html(html.render("table", table=table))
    plain_text(what_entities_add(bare, both), "lead")


def frame_matching() -> None:
    """M^R."""
    st.markdown(
        "Each frame gets one number, for how well its words agree between the two questions. If "
        "both questions have the frame, it is the words that they share over all its words, plus a "
        "constant $b$. If only one has it, it is −1, and if neither does, 0. Thanks to $b$, a "
        "frame that both have with no word in common still differs from one that neither has. The "
        "list of these numbers is called $M^R$. It leaves out “a”, “an” and “the”."
    )
    _work_through(tables.FRAME_VECTOR)


def word_matching() -> None:
    """M^L."""
    st.markdown(
        "A second list, $M^L$, turns the question round: for each **word**, do its frames agree? "
        "It uses the same rule, on the frames that the word is part of. So a word that is in a "
        "frame in only one question gets −1."
    )
    comparison = _work_through(tables.WORD_VECTOR)
    plain_text(outside_every_frame(comparison.parses, in_the_vectors=True), "lead")


def the_trees() -> None:
    """The paper's frame model, and its reasons."""
    st.markdown(
        "The **frame model** turns those two lists into a probability, from 0 to 1, that the "
        "questions are duplicates. It is made of hundreds of decision trees, each of which asks "
        "things like “is the number for Motion above 1.8?” and nudges the answer up or down. The "
        "trees learnt which differences matter from pairs that people had labelled. They never "
        "learn what a word means."
    )
    influences(_scored(_pair_in_the_boxes(ONE_PART_CHANGED)))


def what_the_network_sees() -> None:
    """Embeddings, and the pair that only they get right."""
    st.markdown(
        "The **neural model** turns each word into 300 numbers, its **embedding**. Words that are "
        "used alike get numbers that are alike. A neural network reads the embeddings in order, "
        "sums up each question, and compares the two summaries. It never compares the words "
        "themselves, so it can recognise the same question in other words."
    )
    pair = _pair_in_the_boxes(OTHER_WORDS)
    _both_models(comparison := _scored(pair))
    if pair == OTHER_WORDS:
        st.markdown("These are duplicates with no word in common. Only the neural model sees it.")
    words = {word.text for parse in comparison.parses for word in matching_words(parse)}
    rows = [
        (
            word,
            ", ".join(f"{other} {cosine:.2f}" for other, cosine in nearest_words(word))
            or "It was too rare in training to get an embedding of its own.",
        )
        for word in sorted(words, key=lambda word: (-len(word), word))[:_MOST_WORDS]
    ]
    table = pd.DataFrame(
        rows, columns=["word", "the words with the nearest embeddings (1 is equal)"]
    )
    st.html(html.render("table", table=table))


def why_embeddings_blur() -> None:
    """The pair that the embeddings get wrong."""
    st.markdown(
        "That strength is also a weakness. Words that are used alike need not *mean* the same: "
        "think of two countries, or two opposites. Their embeddings are close, which blurs the "
        "difference that decides the answer. To the frame model, two words are the same or they "
        "are not."
    )
    pair = _pair_in_the_boxes(LIKE_WORDS)
    _both_models(comparison := _scored(pair))
    if pair == LIKE_WORDS:
        st.markdown("These are not duplicates. The neural model is fooled, and the frames are not.")
    ones, others = unshared_words(comparison.parses)
    if not (ones and others):
        plain_text("To see how near two words are, give each question one of its own.", "note")
        return
    with st.container(horizontal=True):
        first = controls.select("A word of question 1", "word1", ones, width=220)
        second = controls.select("A word of question 2", "word2", others, width=220)
    plain_text(how_near(first, second), "lead")


def the_blend() -> None:
    """α and the threshold."""
    st.markdown(
        "The two models make different mistakes, so the paper takes a weighted average of their "
        "probabilities, $P^G$ from the frame model and $P^N$ from the neural model: "
        "$P = α·P^N + (1 − α)·P^G$. The weight **α** says how much the neural model counts. If $P$ "
        "is above the **threshold**, here 0.5, the verdict is “Duplicates”. Move α, and watch."
    )
    comparison = _scored(_pair_in_the_boxes(LIKE_WORDS))
    alpha = controls.slider(
        "α, the neural model's weight", "blend", 0.5, (0.0, 1.0), 0.01, width=420
    )
    st.html(pictures.verdict(replace(comparison, alpha=alpha)))
    plain_text(where_alpha_decides(comparison), "lead")
    st.caption(
        "A footnote: we trained these two models on fewer pairs than the authors did, and the "
        "paper's own examples do not divide them as they divided the authors'. Both of ours tell "
        "the airport from the park and America from Canada, and both miss the paper's pair about "
        "the most populous state. Steps 8 to 10 therefore use pairs of our own."
    )


def where_it_fails() -> None:
    """M^R and M^L cannot see reversed roles."""
    st.markdown(
        "$M^R$ and $M^L$ ask which words are in a frame, but not which role they play there. So "
        "when two words change places within a frame, its number in $M^R$ does not move. The "
        "method also fails where the parser does, and on words that FrameNet lacks."
    )
    pair = _pair_in_the_boxes(ROLES_REVERSED)
    st.html(pictures.verdict(comparison := _scored(pair)))
    plain_text(what_the_vectors_see(comparison), "lead")
    if pair == ROLES_REVERSED:
        st.markdown("These are opposite journeys, and both of the paper's models miss it.")


def the_alignment() -> None:
    """The alignment."""
    st.markdown(
        "This app goes one step further than the paper. It pairs each frame of one question with a "
        "frame of the other, and compares them role by role. The result is the **alignment**. "
        "FrameNet knows that selling and buying are one event from two sides, so those frames pair "
        "up too. A role whose words have gone to another role is marked as **reversed**."
    )
    pair = _pair_in_the_boxes(SOLD_AND_BOUGHT)
    parses = _scored(pair).parses
    st.html(html.frame_tables(*parses, brief=True))
    if pair == SOLD_AND_BOUGHT:
        st.markdown(
            "The dealer is the Seller in the first and the Buyer in the second. Exchange “dealer” "
            "and “farmer” in question 2, and the roles agree."
        )
    st.html(pictures.role_table(*parses))


def the_default_models() -> None:
    """The models that Compare starts with, beside the paper's."""
    st.markdown(
        "Compare keeps the paper's plan, two models blended by α, but starts with newer models. "
        "Its frame model reads the alignment, so it notices reversed roles, a “not”, or a changed "
        "name or number. Its neural model reads the two questions together, and asks whether each "
        "follows from the other and how close their topics are. The sentence under the verdict is "
        "written from the alignment."
    )
    pair = _pair_in_the_boxes(ROLES_REVERSED)
    with st.container(border=True):
        plain_text("The default models", "faint")
        st.html(pictures.verdict(comparison := _scored(pair, by_default)))
        plain_text(comparison.explanation, "lead")
    with st.container(border=True):
        plain_text("The paper's models, which the sidebar calls the preset “paper”", "faint")
        st.html(pictures.verdict(_scored(pair)))
    st.page_link(
        "pages/compare.py",
        label="Open this pair in Compare",
        icon=":material/arrow_forward:",
        query_params={"q1": pair[0], "q2": pair[1]},
    )


def challenge() -> None:
    """The student tries to fool the default models."""
    st.markdown(
        "The default models make mistakes too. Write a pair that fools **one** of them, and then "
        "one that fools **both**. Try an idiom, a rare way of saying something, or a change that "
        "takes knowledge of the world to notice."
    )
    pair = _pair_in_the_boxes(TO_START_THE_CHALLENGE)
    comparison = _scored(pair, by_default)
    # An answer belongs to its pair: once either question changes, the student is asked again.
    url.reset_on_change("truth", pair)
    truth = controls.switch_or_none("What do you say?", "truth", [_DUPLICATES, _DIFFERENT])
    if truth:
        st.html(pictures.verdict(comparison))
        plain_text(who_is_right(comparison, duplicate=truth == _DUPLICATES), "lead")
    for count, goal in ((1, "Fool one model"), (2, "Fool both")):
        key = f"fooled{count}"  # names the pair that reached the goal
        if truth and fooled(comparison, duplicate=truth == _DUPLICATES) == count:
            url.put(**{key: url.get(key, pair_id(*pair))})
        elif truth and url.get(key) == pair_id(*pair):  # they have changed their answer
            url.put(**{key: None})
        icon = "check_circle" if url.get(key) else "radio_button_unchecked"
        st.markdown(f":material/{icon}: {goal}")


def _each_table(*parses: Parse) -> None:
    for column, parse in zip(st.columns(2, gap="large"), parses, strict=True):
        column.html(html.frame_tables(parse))


def _work_through(vector: tables.Vector) -> Comparison:
    comparison = _scored(_pair_in_the_boxes(ONE_PART_CHANGED))
    found = {entry.name: entry for entry in entries(vector.members_of, *comparison.parses)}
    if not found:
        plain_text("Neither question has a frame, so every number is 0. Try another pair.", "note")
        return comparison
    # After the main verb's frame come the partial matches, which show the most of the rule.
    interest = [Match.PARTIAL, Match.ONE_SIDED, Match.FULL]
    main = comparison.alignment.main
    first_choice = main and main.targets[0] and main.targets[0].frame
    order = sorted(found, key=lambda n: (n != first_choice, interest.index(found[n].match)))
    left, right = st.columns(2, gap="large")
    with left:
        first, second = st.columns(2)
        with first:
            name = controls.select(f"Work through this {vector.row}", vector.row, order)
        with second:
            bias = controls.slider("The constant $b$", "b", 1.0, (0.0, 2.0), 0.1)
        for line in worked(found[name], vector.members, bias):
            plain_text(line, "lead")
        st.latex(
            r"m = \begin{cases} \dfrac{|r_1 \cap r_2|}{|r_1 \cup r_2|} + b & \text{in both}"
            r"\\ -1 & \text{in one} \end{cases}"
        )
        st.caption(
            f"This is the paper's equation 12, where $r_1$ and $r_2$ are the {vector.members} in "
            "each question. The table writes ∅ for none."
        )
    right.html(vector_bars(vector.table(replace(comparison, bias=bias)), bias))
    return comparison


def _pair_in_the_boxes(example: Pair) -> Pair:
    """Two boxes with the step's example. What the student types stays for every other step."""

    def keep_both() -> None:
        url.put(q1=url.get("q1", example[0]), q2=url.get("q2", example[1]))

    left, right = st.columns(2)
    with left:
        first = controls.text("Question 1", "q1", example[0], on_change=keep_both)
    with right:
        second = controls.text("Question 2", "q2", example[1], on_change=keep_both)
    with st.container(horizontal=True, vertical_alignment="center"):
        if url.get_all("q1") or url.get_all("q2"):
            st.caption("Your pair stays with you through the steps.", width="content")
            st.button(
                "Return to the examples",
                on_click=lambda: url.put(q1=None, q2=None),
                type="tertiary",
                icon=":material/undo:",
            )
        else:
            st.caption("Type over the example to take a pair of your own through the steps.")
    return first, second


def _scored(pair: Pair, models: Callable[[str, str], Comparison] = by_the_paper) -> Comparison:
    """The pair's comparison by the lesson's models, whatever the sidebar says."""
    with st.spinner("Parsing and scoring"):
        return models(*pair)


def _both_models(comparison: Comparison) -> None:
    """Each model's own answer, for the steps before they are blended."""
    models = {"gbdt": ("Frame", comparison.p_gbdt), "neural": ("Neural", comparison.p_neural)}
    figures(
        (
            f"{title} model",
            plain_probability(p),
            "says duplicates" if p > comparison.threshold else "says not duplicates",
            SLOT_COLOURS[slot],
        )
        for slot, (title, p) in models.items()
    )
