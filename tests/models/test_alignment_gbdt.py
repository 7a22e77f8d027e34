from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

import dqi_core
from dqi_core.matching.alignment.result import State
from dqi_core.matching.phrase_vectors import phrase_vectors
from dqi_core.models.trees.alignment_features import FEATURES, features
from dqi_core.workspace import models

PAIRS = [
    ("Did the baker sell the van to the florist?", "Did the florist buy the van from the baker?"),
    ("Did the baker sell the van to the florist?", "Did the baker buy the van from the florist?"),
    ("Where can I rent a bike in Ghent?", "How much does a new bike cost?"),
    ("Why did the judge fine the driver on Monday?", "Why was the judge fined by the mayor?"),
]
FROM_WORST_TO_BEST = [State.CROSSED, State.DIFFERENT, State.SIMILAR, State.SAME]


def test_the_roles_alone_tell_a_sale_from_its_reverse():
    p = dqi_core.score(PAIRS[:2], model="alignment-gbdt")["p"]
    assert p[0] > 0.8 and p[1] < 0.35


@pytest.mark.parametrize(
    "pair",
    [
        ("Which shops sell stamps?", "Which shops do not sell stamps?"),
        ("Why does the kettle switch on?", "Why does the kettle switch off?"),
    ],
)
def test_it_rejects_a_pair_that_differs_only_in_a_negation_or_an_opposite(pair):
    assert dqi_core.score([pair], model="alignment-gbdt")["p"][0] < 0.4


@pytest.mark.parametrize("pair", PAIRS)
def test_a_better_aligned_role_never_lowers_the_score(pair):
    alignment = dqi_core.compare(*pair, model="alignment-gbdt").alignment
    [vectors] = phrase_vectors([pair])
    trees = models.load("alignment-gbdt")._trees
    for i, frames in enumerate(alignment.frames):
        for j, role in enumerate(frames.roles):
            rows = []
            for state in FROM_WORST_TO_BEST:
                roles = (*frames.roles[:j], replace(role, state=state), *frames.roles[j + 1 :])
                pairs = [*alignment.frames]
                pairs[i] = replace(frames, roles=roles)
                found = features(replace(alignment, frames=tuple(pairs)), vectors)
                rows.append([found[name] for name in FEATURES])
            assert (np.diff(trees.predict(np.array(rows))) >= 0).all()


@pytest.mark.parametrize("model", ["alignment-gbdt", "frame-gbdt"])
def test_explain_gives_shap_values_that_sum_to_the_log_odds(model):
    import shap

    explanation = dqi_core.explain(PAIRS, gbdt=model)
    assert isinstance(explanation, shap.Explanation)
    assert explanation.values.shape == explanation.data.shape
    p = expit(explanation.base_values + explanation.values.sum(axis=1))
    assert p == pytest.approx(dqi_core.score(PAIRS, model=model)["p"], abs=1e-4)
    assert (explanation.feature_names == list(FEATURES)) == (model == "alignment-gbdt")


def test_explain_names_what_it_cannot_do():
    with pytest.raises(dqi_core.DqiError, match="blstm has no SHAP values"):
        dqi_core.explain(PAIRS, model="blstm")
    with pytest.raises(dqi_core.DqiError, match="Row 1 cannot be explained"), pytest.warns():
        dqi_core.explain([PAIRS[0], ("", "Why?")])
