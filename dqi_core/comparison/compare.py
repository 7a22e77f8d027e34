"""Comparing two questions."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dqi_core.base.errors import DqiError
from dqi_core.base.language import is_foreign
from dqi_core.comparison.explanation.scores import Scores
from dqi_core.comparison.explanation.writing import explain
from dqi_core.frames.formats import to_dict
from dqi_core.frames.parse import Parse
from dqi_core.frames.transfer import parses_for
from dqi_core.leakage import held_out_notes
from dqi_core.matching.alignment.pairing import align
from dqi_core.matching.alignment.result import Alignment
from dqi_core.matching.traits import tags
from dqi_core.matching.vectors import entries, frame_words, role_words, vector, word_frames
from dqi_core.matching.words import word_overlap
from dqi_core.models.card import UPGRADE
from dqi_core.models.interfaces import Explainer, Explanation, Scorer, Truncating
from dqi_core.pipeline.parsing import too_long
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import Thresholds, blend
from dqi_core.pipeline.scorers import AnyModel, StoredModel
from dqi_core.workspace.corrections import parsed_questions

_EXPLAINING = threading.Lock()


class NoPrediction(DqiError):
    """A table of predictions was asked about a pair that it does not cover."""


@dataclass(frozen=True)
class Comparison:
    """The verdict on two questions, with their parses, matching vectors and explanation.

    `dataclasses.replace` can change `alpha` or `bias` without running a model. `bias` shapes the
    vectors here and no probability, since a model keeps the b that it was trained with.
    """

    parses: tuple[Parse, Parse]
    p_gbdt: float
    p_neural: float
    alpha: float
    bias: float
    gbdt: str
    neural: str
    _thresholds: Thresholds = field(repr=False)
    _pipeline: Pipeline = field(repr=False, compare=False)
    _explain: Callable[[], Explanation | None] = field(repr=False, compare=False)

    @property
    def p(self) -> float:
        return blend(self.p_gbdt, self.p_neural, self.alpha)

    @property
    def threshold(self) -> float:
        return self._thresholds.at(self.alpha)

    @property
    def duplicate(self) -> bool:
        return self.p > self.threshold

    @property
    def alignment(self) -> Alignment:
        """How the two questions' frames and roles correspond."""
        return align(*self.parses)

    @property
    def explanation(self) -> str:
        """The reason for the verdict, in a few sentences of plain text."""
        return explain(*self.parses, scores_of(self))

    @property
    def tags(self) -> list[str]:
        """The kinds of difference between the two, such as "number differs"."""
        return tags(*self.parses)

    @property
    def frame_match(self) -> dict[str, float]:
        """M^R, without its zeros."""
        return vector(entries(frame_words, *self.parses), bias=self.bias)

    @property
    def lexical_match(self) -> dict[str, float]:
        """M^L, without its zeros."""
        return vector(entries(word_frames, *self.parses), bias=self.bias)

    @property
    def role_match(self) -> dict[str, float]:
        """M^E, without its zeros."""
        return vector(entries(role_words, *self.parses), bias=self.bias)

    @property
    def wor(self) -> float:
        return word_overlap(self.parses[0].text, self.parses[1].text)

    @property
    def shap(self) -> Explanation | None:
        """What moved `p_gbdt`, if that model can say. It is computed when first asked for."""
        with _EXPLAINING:  # a class that shares one comparison computes it once
            return self._explain()

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the verdict."""
        return _cautions(self)

    def to_dict(self) -> dict[str, Any]:
        """What `dqi compare --json` prints."""
        keys = ("frame_match", "lexical_match", "role_match", "wor", "gbdt", "neural", "p_gbdt")
        keys_after = ("p_neural", "alpha", "bias", "p", "threshold", "duplicate", "tags")
        return {
            "parses": [to_dict(parse) for parse in self.parses],
            **{key: getattr(self, key) for key in (*keys, *keys_after)},
            "explanation": self.explanation,
            "alignment": self.alignment.to_dict(),
            "shap": self.shap and vars(self.shap),
            "notes": self.notes,
        }


def compare(
    pipeline: Pipeline, q1: str, q2: str, *, bias: float = 1.0, parses: Sequence[Parse] = ()
) -> Comparison:
    """Parse, match and score two questions, with people's corrections unless they are turned off.

    bias: The b of equation 12, which shapes the matching vectors and changes no probability.
    parses: Parses to use for either question, in place of the parser's or a corrected one.
    """
    if not 0 <= bias < math.inf:
        raise DqiError(f"b is {bias}, but it is added to a similarity: give 0 or more.")
    check_questions(q1, q2)
    gbdt, neural = pipeline.models()
    source = pipeline.corrected_source.preferring(parses_for((q1, q2), parses))
    found = source.parses_without_cache((q1, q2))
    pipeline = pipeline.with_source(source.preferring(found))
    p_gbdt, p_neural, _ = pipeline.score_few([(q1, q2)]).iloc[0].tolist()
    for model, score in ((gbdt, p_gbdt), (neural, p_neural)):
        if math.isnan(score):
            raise NoPrediction(
                f"{model.name} is a table of predictions, and has none for this pair. To score "
                "new pairs with your own model, add it with `dqi register`."
            )
    frame_model = _loaded(gbdt)

    @cache
    def shap_values() -> Explanation | None:
        if isinstance(frame_model, Explainer):
            return frame_model.explain(found[q1], found[q2])
        return None

    return Comparison(
        parses=(found[q1], found[q2]),
        p_gbdt=p_gbdt,
        p_neural=p_neural,
        alpha=pipeline.alpha,
        bias=bias,
        gbdt=gbdt.name,
        neural=neural.name,
        _thresholds=pipeline.thresholds(),
        _pipeline=pipeline,
        _explain=shap_values,
    )


def check_questions(*questions: str) -> None:
    """Refuse a question that is empty, too long, or not text."""
    for number, question in enumerate(questions, start=1):
        name = f"Question {number}" if len(questions) > 1 else "The question"
        if not isinstance(question, str):
            raise DqiError(f"{name} is {question!r}, but it must be a string.")
        if not question.strip():
            raise DqiError(f"{name} is empty. Type a question to compare.")
        if fault := too_long(question, name):
            raise DqiError(f"{fault} Shorten it.")
        if any("\ud800" <= character <= "\udfff" for character in question):
            raise DqiError(f"{name} is not valid Unicode. Give it as UTF-8.")


def scores_of(comparison: Comparison) -> Scores:
    """Return the comparison's probabilities and threshold, as the explanation takes them."""
    c = comparison
    return Scores(c.p_gbdt, c.p_neural, c.alpha, c.threshold, alone=c.gbdt == c.neural)


def model_titles(comparison: Comparison) -> dict[str, str]:
    """Return a title for each of the comparison's models, by the name of its probability."""
    if comparison.gbdt == comparison.neural:
        return {"p": comparison.gbdt}
    return {"p_gbdt": "Frame model", "p_neural": "Neural model"}


def pipeline_of(comparison: Comparison) -> Pipeline:
    """The pipeline that made the comparison, at its present α and with its two parses."""
    return comparison._pipeline.replace(alpha=comparison.alpha)


def loaded_models(comparison: Comparison) -> dict[str, Scorer]:
    """Return the comparison's stored models by name, which leaves out a user's function."""
    models = comparison._pipeline.models()
    return {model.name: loaded for model in models if (loaded := _loaded(model))}


def _cut_questions(comparison: Comparison) -> list[tuple[str, int]]:
    """Each model that read only the beginning of a question, and that question's number."""
    return [
        (name, number)
        for name, model in loaded_models(comparison).items()
        for number, parse in enumerate(comparison.parses, start=1)
        if isinstance(model, Truncating) and not model.reads_all_of(parse.text)
    ]


def _cautions(comparison: Comparison) -> list[str]:
    notes, numbered = [], list(enumerate(comparison.parses, start=1))
    foreign = [n for n, parse in numbered if is_foreign(parse.text) or not _has_letters(parse.text)]
    frameless = [n for n, parse in numbered if not parse.frames and n not in foreign]
    if foreign:
        notes.append(
            f"{_which(foreign, 'looks', 'does not look')} like English, and the parser and the "
            "models know only English: do not trust this result."
        )
    if frameless:
        evokes = _which(frameless, "evokes", "does not evoke")
        notes.append(f"{evokes} a frame, so the frame model has less to go on.")
    for number, parse in numbered:
        if parse.author:
            notes.append(f"The parse of question {number} was {parse.made_by}.")
        people = parsed_questions().get(parse.text)
        if people and people.is_open and comparison._pipeline.corrections is not False:
            elsewhere = " everywhere else" if parse.author else ""
            notes.append(
                f"People's parses of question {number} differ, and nobody has adjudicated, so the "
                f"parser's parse is used{elsewhere}."
            )
    notes += held_out_notes(comparison._pipeline, *(parse.text for parse in comparison.parses))
    for name, model in loaded_models(comparison).items():
        if upgrade := model.card.settings.get(UPGRADE):
            notes.append(f"{name} {upgrade}")
    return notes + [
        f"Question {number} is so long that {model} reads only its beginning."
        for model, number in _cut_questions(comparison)
    ]


def _which(numbers: list[int], verb: str, negated: str) -> str:
    return f"Neither question {verb}" if len(numbers) == 2 else f"Question {numbers[0]} {negated}"


def _has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def _loaded(model: AnyModel) -> Scorer | None:
    return model.load() if isinstance(model, StoredModel) else None
