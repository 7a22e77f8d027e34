"""The labelling queue on the Label page."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from dqi_core.annotation import queues
from dqi_core.annotation.queues import VERDICTS, LabellingSession
from dqi_core.base.errors import DqiError
from dqi_core.base.ids import digest
from dqi_core.base.wording import count, probability
from dqi_core.pairs.labels import LABEL_NAMES
from dqi_core.pairs.split import ALL
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.selection import Selection
from dqi_core.workspace import judgements
from dqi_core.workspace.corrections import corrected_parses
from dqi_core.workspace.datasets import dataset_id, dataset_info
from pages.parts.questions import compared
from pages.parts.shell import controls, url
from pages.parts.shell.controls import with_wanted
from pages.parts.shell.selection import current_pipeline
from pages.parts.widgets.components import component
from pages.parts.widgets.notices import acting
from pages.parts.widgets.pair_list import open_in_compare
from pages.parts.widgets.scores import frame_study, ready_scores
from pages.parts.widgets.text import attempt, explained, plain_text


def labelling(selection: Selection, who: str) -> None:
    """The card with the next pair, and beside it the choice of queue and the guideline."""
    work, side = st.columns([5, 2], gap="large")
    with side:
        names = queues.queue_names(selection.data, who)
        name = controls.select("Queue", "queue", with_wanted("queue", names))
        selection = replace(selection, split=split_choice(name, selection.data))
        if name in names and (data := queues.filed_under(name, selection.data)) != selection.data:
            selection = replace(selection, data=data)
            st.caption("Your labels go to the collection, and count wherever its pairs are.")
        predictions = controls.toggle("Show the models' predictions", "show_predictions")
        labels = controls.toggle("Show other people's labels", "show_labels")
        st.caption("Each of your labels records whether you had seen these.")
        _guideline(selection.data)
    with work:
        session = _session(name, selection, who)
        switches = {"predictions": predictions, "labels": labels}
        _card(session, selection, [thing for thing, is_on in switches.items() if is_on])


def split_choice(queue: str, data: str) -> str:
    """Let the visitor choose a split. The default is train, which leaves the test untouched."""
    if not queues.draws_from_a_split(queue):
        return ALL
    sizes = dataset_info(data).splits
    splits = [*(name for name, size in sizes.items() if size), ALL]
    split: str = controls.select(
        "Draw from",
        "draw",
        splits,
        "train" if sizes["train"] else ALL,
        help="The split whose pairs you label. A model is adapted on train and dev.",
    )
    if split != "train" and queues.needs_scores(queue):
        plain_text(
            "A model chooses this queue's pairs. Relabelling those outside the train split "
            "inflates the figures that are measured on them.",
            "note",
        )
    return split


def pairs_in_queue(name: str, selection: Selection, who: str) -> pd.DataFrame:
    """The named queue's pairs as they are now, by their ids."""
    scored = ready_scores(selection) if queues.needs_scores(name) else None
    return _queue(name, selection, who, scored)


def _queue(name: str, selection: Selection, who: str, scored: ScoredPairs | None) -> pd.DataFrame:
    return queues.queue(name, selection, who, scored, lambda s: frame_study(selection, s).traits)


def _session(name: str, selection: Selection, who: str) -> LabellingSession:
    """Return the visitor's session. Its queue is fixed, so that labelling cannot reorder it."""
    scored = ready_scores(selection) if queues.needs_scores(name) else None
    version = dataset_info(selection.data).version, scored and not scored.waiting
    key = name, selection, current_pipeline(), who, version, url.arrivals()
    if st.session_state.get("session_key") != key:
        session = LabellingSession(selection.data, who, name, _queue(name, selection, who, scored))
        st.session_state.update(session=session, session_key=key)
    found: LabellingSession = st.session_state["session"]
    return found


@st.fragment
@attempt()
def _card(session: LabellingSession, selection: Selection, shown: list[str]) -> None:
    done, total = session.position.progress
    st.progress(done / (total or 1), f"{done:,} of {count(total, 'pair')} done")
    if session.pair is None:
        plain_text(
            "This queue is finished. Choose another, or go back."
            if total
            else "This queue is empty. Choose another, or draw from another split.",
            "note",
        )
    failure = st.session_state.pop("labelling_failure", "")
    pair, mine = session.pair, session.mine()
    disabled = {"back": not session.position.can_go(-1), "forward": not session.position.can_go(1)}
    disabled |= dict.fromkeys(VERDICTS, pair is None)
    data = {
        "owner": digest(dataset_id(selection.data), session.who),
        "turn": session.position.turn,
        "answered": session.position.answered,
        "pair": pair.id if pair else "",
        "question1": pair.question1 if pair else "",
        "question2": pair.question2 if pair else "",
        **{field: getattr(mine, field, "") for field in ("verdict", "note", "cause")},
        "causes": session.causes,
        "status": "" if failure else session.status,
        "failed": bool(failure),
        "disabled": [action for action, off in disabled.items() if off],
    }
    on = {f"on_{part}_change": partial(_receive, session, part) for part in ("action", "note")}
    component("labeller", data=data, key="labeller", **on)
    if failure:
        plain_text(failure, "error")
    if pair:
        with attempt():
            _aids(session, selection, shown)


def _aids(session: LabellingSession, selection: Selection, shown: list[str]) -> None:
    pair = session.pair
    assert pair
    session.saw(shown)
    texts = pair.question1, pair.question2
    if "predictions" in shown:
        c = replace(compared(*texts), alpha=current_pipeline().alpha)
        p, p_gbdt, p_neural = map(probability, (c.p, c.p_gbdt, c.p_neural))
        plain_text(f"P = {p}: {c.gbdt} {p_gbdt}, {c.neural} {p_neural}.", "note")
    if "labels" in shown:
        others = judgements.judgements(selection.data, subject=pair.id)
        others = others[(others["who"] != session.who) & (others["verdict"] != "")]
        said = [f"the file: {LABEL_NAMES[pair.label]}"] if pair.label is not None else []
        said += (others["who"] + ": " + others["verdict"]).tolist()
        plain_text(f"Labels: {'; '.join(said) or 'none'}.", "note")
    for number, text in enumerate(texts, start=1):
        if parse := corrected_parses().get(text):
            plain_text(f"✎ The parse of question {number} was {parse.made_by}.", "faint")
    if st.button("Open in Compare", type="tertiary", icon=":material/compare_arrows:"):
        session.saw(["predictions"])
        open_in_compare(pd.DataFrame([{**pair._asdict(), "label": None}]), 0)


def _receive(session: LabellingSession, part: str) -> None:
    """Carry out what the card has sent, which is an action or a note."""
    sent = defaultdict(str, st.session_state["labeller"].get(part) or {})
    turn, action = str(sent["turn"]), str(sent["action"])
    pair, note, cause = (str(sent[field]) for field in ("pair", "note", "cause"))
    try:
        if part == "note":
            session.keep_note(pair, note, cause)
        elif turn == session.position.answered:
            pass  # it was sent again while the answer was on its way
        elif sent["late"]:
            session.recover(turn, action, pair, note, cause, str(sent["was"]))
        else:
            session.act(turn, action, pair, note, cause)
    except (DqiError, OSError) as error:
        st.session_state["labelling_failure"] = explained(error)


def _guideline(data: str) -> None:
    text, key = judgements.guideline(data), f"guideline_{data}"
    # The box follows the stored text, unless it holds an edit that has not been saved.
    stored_before = st.session_state.get(f"stored_{key}")
    if st.session_state.get(key, stored_before) == stored_before:
        st.session_state[key] = text
    st.session_state[f"stored_{key}"] = text

    def save() -> None:
        judgements.set_guideline(data, st.session_state[key], seen=text)
        st.session_state[key] = judgements.guideline(data)

    with st.container(border=True):
        st.markdown("**Guideline**")
        for paragraph in filter(str.strip, text.splitlines()):
            plain_text(paragraph)
        with st.popover("Edit", type="tertiary"), st.form("guideline", border=False):
            st.text_area("For everyone who labels this data set", height=200, key=key, width=420)
            st.form_submit_button("Save", on_click=acting(save, done="Saved the guideline."))
