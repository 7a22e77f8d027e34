"""Our figures against the reference implementations."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar
from statsmodels.stats.inter_rater import cohens_kappa

from dqi_core.evaluation import thresholds
from dqi_core.evaluation.error_study import by_slice
from dqi_core.evaluation.suspect_labels import broken_triangles, confidently_contradicted
from dqi_core.pairs import agreement
from dqi_core.pipeline.metrics import mcnemar, mean_interval
from dqi_core.pipeline.scored import ScoredPairs, Thresholds

RNG = np.random.default_rng(0)
P = pd.Series(RNG.random(300).round(2))
LABELS = (RNG.random(300) < P).astype(int)


def test_the_curves_are_scikit_learns():
    cuts = thresholds.curve(LABELS, P)
    false_rate, recall, _ = metrics.roc_curve(LABELS, P, drop_intermediate=False)
    assert np.allclose(cuts[["false_positive_rate", "recall"]].T, [false_rate[1:], recall[1:]])
    assert np.allclose(cuts["precision"], metrics.precision_recall_curve(LABELS, P)[0][-2::-1])
    assert np.allclose(cuts["accuracy"], [((t < P) == LABELS).mean() for t in cuts["threshold"]])
    areas = metrics.average_precision_score(LABELS, P), metrics.roc_auc_score(LABELS, P)
    assert thresholds.areas(cuts) == pytest.approx(areas)
    bins = thresholds.calibration(LABELS, P)
    assert np.allclose(bins[["share", "p"]].T, calibration_curve(LABELS, P, n_bins=10))


def test_rare_duplicates_are_the_same_as_more_copies_of_the_others():
    weights = np.where(LABELS, 1, 4)
    rarer = LABELS.sum() / weights.sum()
    precision, recall, _ = metrics.precision_recall_curve(LABELS, P, sample_weight=weights)
    best = thresholds.best_recall(thresholds.curve(LABELS, P), precision=0.6, prevalence=rarer)
    assert best.recall == pytest.approx(recall[precision >= 0.6].max())
    assert not thresholds.best_recall(
        thresholds.curve([0, 1], [0.9, 0.1]), precision=0.9, prevalence=0.5
    )


@given(st.integers(0, 200), st.integers(0, 200))
def test_mcnemar_is_statsmodels(fixed, broken):
    assert mcnemar(fixed, broken) == pytest.approx(their_mcnemar([[0, fixed], [broken, 0]]).pvalue)


def test_the_interval_of_a_mean_is_scipys():
    assert mean_interval(P) == pytest.approx(tuple(stats.ttest_1samp(P, 0).confidence_interval()))


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, np.nan])] * 3), min_size=2, max_size=30))
def test_agreement_with_missing_labels(rows):
    labels = pd.DataFrame(rows, columns=["a", "b", "c"], dtype=float)
    alpha, kappa = agreement.krippendorff_alpha(labels), agreement.cohen_kappas(labels)[0]
    assume(alpha is not None and kappa.value is not None)
    assert alpha == pytest.approx(
        krippendorff.alpha(labels.T.to_numpy(), level_of_measurement="nominal")
    )
    both = labels[["a", "b"]].dropna()
    table = metrics.confusion_matrix(both["a"], both["b"], labels=[0, 1])
    with np.errstate(all="ignore"):
        assert kappa.value == pytest.approx(cohens_kappa(table, return_results=False))


def test_agreement_that_is_undefined_says_so():
    labels = pd.DataFrame({"a": [1, 1, np.nan], "b": [1, 1, np.nan], "c": [np.nan, np.nan, 0]})
    assert agreement.krippendorff_alpha(labels) is None
    assert [kappa.value for kappa in agreement.cohen_kappas(labels)] == [None] * 3


@pytest.fixture
def scored():
    rows = [
        ("a", "b", 1, 0.9, 0.9),
        ("b", "c", 1, 0.7, 0.2),
        ("c", "a", 0, 0.6, 0.85),
        ("d", "e", 0, 0.95, 0.99),
        ("d", "f", 1, 0.05, 0.4),
    ]
    table = pd.DataFrame(rows, columns=["question1", "question2", "label", "p_gbdt", "p_neural"])
    return ScoredPairs(table.assign(problem=""), alpha=0.25, thresholds=Thresholds(0.5, 0.8))


def test_each_model_keeps_its_own_threshold(scored):
    assert scored.threshold == pytest.approx(0.575)
    [row] = by_slice(scored, {"all": np.ones(5, bool), "none": np.zeros(5, bool)}).to_dict(
        "records"
    )
    assert (row["n"], row["gbdt"], row["neural"], row["only_gbdt"]) == (5, 0.6, 0.8, 1)


def test_labels_that_look_wrong(scored):
    assert broken_triangles(scored.table).to_dict() == {2: "b"}
    assert list(confidently_contradicted(scored).index) == [3]
