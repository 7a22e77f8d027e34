"""The diagnosis and the error analysis, as one HTML file that needs no network."""

from datetime import date

import pandas as pd

from dqi_core.base.paths import assets
from dqi_core.base.progress import Progress, silent
from dqi_core.base.wording import count, probability
from dqi_core.drawing.html import render
from dqi_core.evaluation import ensemble, thresholds
from dqi_core.evaluation.charts import (
    PRECISION_RECALL,
    ROC,
    calibration_curve,
    cut_curve,
    score_scatter,
)
from dqi_core.evaluation.ensemble import better_model
from dqi_core.evaluation.error_study import ErrorStudy, slice_cells, slices_summary
from dqi_core.evaluation.evaluate import Evaluator
from dqi_core.evaluation.suspect_labels import suspect_labels, why_withheld
from dqi_core.evaluation.versus import Versus
from dqi_core.pairs.labels import label_names
from dqi_core.pipeline.selection import Selection

_EXAMPLES, _LISTED = 4, 20
_MOST_SCORED_TO_PLOT = 2_000  # pairs that have no label


def report(
    study: ErrorStudy,
    selection: Selection,
    progress: Progress = silent,
    *,
    versus: Versus | None = None,
) -> str:
    """The report on a study of that selection's errors, as HTML with the diagnosis first."""
    pipeline, scored = study.pipeline, study.scored
    diagnosis = Evaluator(pipeline, selection, scored).diagnosis(scored, progress)
    mistakes, suspects = ensemble.errors(scored), suspect_labels(selection, scored)
    groups = {"Slices found": study.found, "Saved slices": study.saved, "Tags": study.tagged}
    slices = {title: slice_cells(study.table(own), pipeline) for title, own in groups.items()}
    examples = {
        name: _pairs(mistakes[mistakes.index.isin(study.pairs(wanted).index)].head(_EXAMPLES))
        for name, wanted in (study.found | study.saved).items()
    }
    return render(
        "report",
        styles=(assets() / "styles.css").read_text(encoding="utf-8"),
        selection=selection,
        pipeline=pipeline,
        today=date.today(),
        scored=scored,
        diagnosis=[finding.text for finding in diagnosis.findings],
        figures=diagnosis.headlines(),
        baselines=diagnosis.cells(intervals=True),
        notes=list(dict.fromkeys([*study.notes, *(versus.notes if versus else [])])),
        withheld=why_withheld(scored),
        summary=slices_summary(study),
        better_model="" if pipeline.alone else better_model(scored, pipeline),
        versus=versus,
        versus_tables=versus.tables() | versus.pair_tables(_LISTED) if versus else {},
        tables=slices,
        examples=examples,
        charts=_charts(study, selection, progress),
        lists={
            f"The most confident of {len(mistakes):,} errors": _pairs(mistakes.head(_LISTED)),
            f"Labels that look wrong, of {len(suspects):,}": _pairs(suspects.head(_LISTED), "why"),
        },
    )


def _plotted(study: ErrorStudy, selection: Selection, progress: Progress) -> pd.DataFrame:
    """The study's pairs and the unlabelled ones, of which a fair sample is scored if need be."""
    unlabelled = selection.table[selection.table["label"].isna()]
    if unlabelled.empty or study.scored.ready["label"].isna().any():
        return study.scored.ready
    more = study.pipeline.score_table(
        unlabelled.sort_values("pair_id")[:_MOST_SCORED_TO_PLOT], progress=progress
    )
    return pd.concat([study.scored.ready, more.ready])


def _charts(study: ErrorStudy, selection: Selection, progress: Progress) -> dict[str, str]:
    pipeline, scored = study.pipeline, study.scored
    labels, p = scored.labelled["label"], scored.labelled["p"]
    figures = {}
    if labels.nunique() == 2:
        precision, area = thresholds.areas(cuts := thresholds.curve(labels, p))
        figures[f"Average precision {precision:.3f}"] = cut_curve(
            cuts, PRECISION_RECALL, scored.threshold
        )
        figures[f"ROC, area {area:.3f}"] = cut_curve(cuts, ROC, scored.threshold)
    figures["Calibration"] = calibration_curve(thresholds.calibration(labels, p))
    if not pipeline.alone:
        plotted = _plotted(study, selection, progress)
        figures[f"The two models' scores for {count(len(plotted), 'pair')}"] = score_scatter(
            plotted, pipeline.names, alpha=scored.alpha, threshold=scored.threshold
        )
    return {
        title: figure.update_layout(template="simple_white").to_html(
            full_html=False, include_plotlyjs=number == 0, config={"displayModeBar": False}
        )
        for number, (title, figure) in enumerate(figures.items())
    }


def _pairs(pairs: pd.DataFrame, *more: str) -> pd.DataFrame:
    table = pairs[["question1", "question2", "label", "p", *more]]
    names = {"question1": "question 1", "question2": "question 2", "p": "P"}
    table = table.assign(label=label_names(table["label"]), p=table["p"].map(probability))
    return table.rename(columns=names)
