"""Running a study: train what is missing, and store the tables after each model."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from math import inf
from pathlib import Path

from dqi_core.base.errors import DqiError, unknown
from dqi_core.base.paths import assets, atomic, workspace
from dqi_core.base.progress import Progress
from dqi_core.evaluation.ensemble import alpha_sweep, best_alpha
from dqi_core.models.card import ModelCard
from dqi_core.models.registry import KINDS, model_class
from dqi_core.pairs.split import SPLITS
from dqi_core.pipeline.pipeline import Pipeline
from dqi_core.pipeline.scored import ScoredPairs
from dqi_core.pipeline.scoring import scored_pairs
from dqi_core.pipeline.selection import Selection, labelled
from dqi_core.training import train
from dqi_core.training.reproduction.results import (
    Array,
    Chart,
    Reproduction,
    Row,
    Table,
    measured,
    with_gain,
)
from dqi_core.training.reproduction.studies import (
    BLSTM,
    FRAME_GBDT,
    STUDIES,
    Line,
    Model,
    Plan,
    alpha_chart,
    augmentation_sizes,
    length_chart,
    overlap_chart,
    split_sizes,
)
from dqi_core.workspace import models
from dqi_core.workspace.datasets import dataset_id, dataset_ids, has_any_of, pairs_of, questions_in
from dqi_core.workspace.names import folders_with


def reproduce(
    study: str,
    data: str,
    *,
    second_data: str | None = None,
    minutes: float | None = None,
    assignments: Sequence[str] = (),
    train: bool = True,
    progress: Progress,
) -> Reproduction:
    """Train the models that a study lacks, unless `train` is false, and store its results."""
    if study not in STUDIES:
        raise unknown("study", study, STUDIES)
    options = {
        "--data": data,
        "--second-data": second_data,
        "--minutes": minutes and f"{minutes:g}",
    }
    words = [str(word) for option in options.items() if option[1] is not None for word in option]
    words += [word for text in assignments for word in ("--set", text)]
    limit = [] if minutes is None else [f"max_minutes={minutes}"]
    study_models = StudyModels(data, [*assignments, *limit], progress)
    lines = [line for plan in STUDIES[study].plans for line in plan.lines]
    needed = {model: study_models.card(model) for line in lines for model in _models_of(line)}
    measurer = _Measurer(
        study, study_models, second_data, shlex.join(["dqi", "reproduce", study, *words])
    )

    for model in needed if train else ():
        if not study_models.trained(model):
            study_models.train(model)
            write(study, data, measurer.reproduction())
    found = measurer.reproduction()
    write(study, data, found)
    return found


def stored_reproductions(study: str) -> tuple[Reproduction, dict[str, Reproduction]]:
    """Return a study's bundled results, and the user's own by data set."""
    return bundled(study), own(study)


class StudyModels:
    """Finds, trains and runs a study's models. Each takes those `assignments` that it knows."""

    def __init__(self, data: str, assignments: Sequence[str], progress: Progress) -> None:
        self.selection = Selection(data)
        self._assignments, self._progress = assignments, progress
        self._source = replace(Pipeline(data=data).source, kept={})
        self._planned: dict[Model, ModelCard] = {}
        settings = {name for kind in KINDS for name in model_class(kind).Settings.model_fields}
        for name in {text.partition("=")[0] for text in assignments} - settings:
            raise unknown("setting", name, sorted(settings))

    def card(self, model: Model) -> ModelCard:
        if model not in self._planned:
            known = model_class(model.kind).Settings.model_fields
            shared = [text for text in self._assignments if text.partition("=")[0] in known]
            assignments = [*shared, *model.assignments]
            self._planned[model] = train.planned_card(
                model.kind, self.selection, self._source, assignments
            )
        return self._planned[model]

    def trained(self, model: Model) -> str | None:
        """The name of a model with the same settings and data, which had as long as it would."""
        wanted = self.card(model)
        for name in models.names():
            card = models.card(name)
            if card.kind == wanted.kind and _pairs_of(card) == _pairs_of(wanted):
                # An older card may lack a setting, which then had its default.
                settings = model_class(card.kind).Settings(**card.settings).model_dump()
                had_time = not card.cut_short or _allowance(card) >= _allowance(wanted)
                same = card.model_copy(update={"settings": settings}).run_id == wanted.run_id
                if same and had_time:
                    return name
        return None

    def train(self, model: Model) -> None:
        card = self.card(model)
        name = f"{card.kind}-{card.run_id[:6]}"
        self._progress(f"Training {name}", 1, 1, self.command(card))
        train.fit(card, name, self.selection, self._source, self._progress, replace=True)
        splits = ["test"] if card.kind == "gru-stack" else ["dev", "test"]  # none is ever blended
        train.with_scores(
            name, self.selection, Pipeline(data=self.selection.data).source, splits, self._progress
        )

    def scored(self, gbdt: str, neural: str, split: str) -> ScoredPairs:
        pipeline = Pipeline(gbdt=gbdt, neural=neural, data=self.selection.data)
        return scored_pairs(pipeline, replace(self.selection, split=split), progress=self._progress)

    def command(self, card: ModelCard) -> str:
        defaults = model_class(card.kind).Settings().model_dump()
        changed = [f"{k}={_typed(v)}" for k, v in card.settings.items() if v != defaults[k]]
        options = [word for change in changed for word in ("--set", change)]
        return shlex.join(["dqi", "train", card.kind, "--data", self.selection.data, *options])


class _Measurer:
    """Builds a study's tables and charts from the models that are trained so far."""

    def __init__(
        self, study: str, study_models: StudyModels, second_data: str | None, command: str
    ) -> None:
        self._study, self._study_models, self._command = study, study_models, command
        self._splits = {
            split: labelled(replace(study_models.selection, split=split).table) for split in SPLITS
        }
        train, test, data = self._splits["train"], self._splits["test"], study_models.selection.data
        if test.empty:
            raise DqiError(f"The test split of {data!r} has no labelled pairs. Import more pairs.")
        self._unseen = ~has_any_of(test, set(questions_in(train))).to_numpy()
        self._labels = test["label"].to_numpy(float)
        self._scores: dict[tuple[str, ...], tuple[Array, float]] = {}
        self._tables: list[Table] = []
        self._charts: list[Chart] = []
        if study == "zhang":
            self._tables = [split_sizes(self._splits)]
            both = {name: pairs_of(name) for name in (data, second_data) if name}
            self._charts = [overlap_chart(both)]
        elif study == "godbole":
            self._tables = [augmentation_sizes(train)]
            self._charts = [length_chart(train)]

    def reproduction(self) -> Reproduction:
        study, charts = STUDIES[self._study], list(self._charts)
        if self._study == "zhang" and (names := self._names([FRAME_GBDT, BLSTM])):
            scored = {s: self._study_models.scored(names[0], names[1], s) for s in ("test", "dev")}
            charts.append(alpha_chart(scored))
        return Reproduction(
            title=study.title,
            command=self._command,
            train_pairs=len(self._splits["train"]),
            test_pairs=len(self._labels),
            unseen_pairs=int(self._unseen.sum()),
            tables=[*self._tables, *map(self._table, study.plans)],
            charts=charts,
        )

    def _table(self, plan: Plan) -> Table:
        rows: dict[str, Row] = {}
        scores: dict[str, Array] = {}
        for line in plan.lines:
            row = Row(label=line.label, paper=line.paper, note="not trained yet")
            if names := self._names(_models_of(line)):
                p, alpha = self._test_scores(names)
                cards = [models.card(name) for name in names]
                note = f"α = {alpha:.2f}" if line.blended_with else cards[0].training_summary
                about = {"note": note, "commands": list(map(self._study_models.command, cards))}
                row = row.model_copy(update=about)
                row = measured(row, plan.measure, p, self._labels, self._unseen)
                if line.over in scores:
                    row = with_gain(row, rows[line.over], p, scores[line.over], self._labels)
                scores[line.label] = p
            rows[line.label] = row
        return Table(title=plan.title, measure=plan.measure, rows=list(rows.values()))

    def _names(self, wanted: Sequence[Model]) -> tuple[str, ...]:
        """Empty unless all are trained."""
        names = tuple(filter(None, map(self._study_models.trained, wanted)))
        return names if len(names) == len(wanted) else ()

    def _test_scores(self, names: tuple[str, ...]) -> tuple[Array, float]:
        """Of one model, or of two with the α that is best on dev."""
        key = tuple(map(models.digest, names))
        if key not in self._scores:
            gbdt, neural, alpha = names[0], names[-1], 1.0
            if gbdt != neural:
                alpha = best_alpha(alpha_sweep(self._study_models.scored(gbdt, neural, "dev")))
            test = replace(self._study_models.scored(gbdt, neural, "test"), alpha=alpha)
            self._scores[key] = test.labelled["p"].to_numpy(), alpha
        return self._scores[key]


def _models_of(line: Line) -> list[Model]:
    return [line.blended_with, line.model] if line.blended_with else [line.model]


def _typed(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else json.dumps(value).strip('"')


def _pairs_of(card: ModelCard) -> str | None:
    """The digest of its training data, which a rename of the data set does not change."""
    return card.data.digest if card.data else None


def _allowance(card: ModelCard) -> float:
    return float(card.settings.get("max_minutes") or inf)


def bundled(study: str) -> Reproduction:
    return _read(assets() / "results" / f"{study}.json")


def own(study: str) -> dict[str, Reproduction]:
    """Return the user's own results for a study, by data set."""
    folders = folders_with(f"{study}.json", workspace() / "reproductions")
    found = {data: folders[id_] for data, id_ in dataset_ids().items() if id_ in folders}
    return {data: _read(folder / f"{study}.json") for data, folder in found.items()}


def write(study: str, data: str, reproduction: Reproduction) -> None:
    with atomic(workspace() / "reproductions" / dataset_id(data) / f"{study}.json") as draft:
        draft.write_text(reproduction.model_dump_json(indent=1) + "\n", encoding="utf-8")


def _read(path: Path) -> Reproduction:
    try:
        return Reproduction.model_validate_json(path.read_bytes())
    except ValueError as error:
        raise DqiError(f"{path} is damaged. Run `dqi reproduce` again.") from error
