"""Running spaCy's components, with the result of `Language.pipe` in about half of its time."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.pipeline import DependencyParser, EntityRecognizer, Lemmatizer, TrainablePipe
from spacy.tokens import Doc
from thinc.api import NumpyOps

from dqi_core.base.threads import one_blas_thread


def use_numpys_blas(language: Language) -> None:
    """Multiply matrices as numpy does, which is more than twice as fast as spaCy's own BLIS."""
    ops = NumpyOps(use_blis=False)
    for _, component in language.pipeline:
        if isinstance(component, TrainablePipe):
            for layer in component.model.walk():
                layer.ops = ops


@one_blas_thread
def annotate(language: Language, docs: Sequence[Doc], *, entities: bool) -> None:
    """Give the docs their tags, dependencies, lemmas and, if asked, entities."""
    docs = [doc for doc in docs if len(doc)]
    component: Any
    for _, component in language.pipeline if docs else ():
        if isinstance(component, EntityRecognizer) and not entities:
            continue
        if isinstance(component, DependencyParser | EntityRecognizer):
            _follow_transitions(component, docs)
        elif isinstance(component, Lemmatizer):
            _lemmatize(component, docs)
        else:
            docs = list(component.pipe(docs, batch_size=len(docs)))


def _follow_transitions(component: Any, docs: Sequence[Doc]) -> None:
    """Take each doc's best move until none is left, as spaCy does when it trains.

    Its loop for prediction releases Python's global lock, and then takes it back to check each
    possible move. That costs more than the network, and far more while other threads are busy.
    """
    unfinished = states = component.moves.init_batch(docs)
    scorer = component.model.predict(docs)
    while unfinished:
        unfinished = component.transition_states(unfinished, scorer.predict(unfinished))
    scorer.clear_memory()
    component.set_annotations(docs, states)


def _lemmatize(lemmatizer: Lemmatizer, docs: Sequence[Doc]) -> None:
    """spaCy remembers only the lemmas that its rules changed, and most words keep their form."""
    for token in (token for doc in docs for token in doc if not token.lemma):
        key = (token.orth, token.pos, token.morph.key)  # type: ignore[attr-defined]
        if key not in lemmatizer.cache:
            lemmatizer.cache[key] = lemmatizer.lemmatize(token)
        token.lemma_ = lemmatizer.cache[key][0]
