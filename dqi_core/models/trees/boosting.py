"""LightGBM with early stopping on dev, checkpoints, and a compact file."""

import gzip
import json
import os
import re
from collections.abc import Sequence
from math import inf
from pathlib import Path

import lightgbm
from joblib import cpu_count
from pydantic import BaseModel, Field, NonNegativeInt, PositiveFloat, PositiveInt
from scipy.sparse import csr_matrix

from dqi_core.base.paths import atomic
from dqi_core.models.interfaces import Curve, Training
from dqi_core.models.stopwatch import Stopwatch

_CHECKPOINT_EVERY = 50


class BoostingSettings(BaseModel, frozen=True, extra="forbid"):
    """LightGBM's parameters, by its own names."""

    num_leaves: int = Field(700, ge=2, le=131_072)
    min_data_in_leaf: NonNegativeInt = 0
    max_depth: int = -1  # no limit, as in the paper
    zero_as_missing: bool = True  # lets one split part "absent" from both −1 and a match
    learning_rate: PositiveFloat = 0.1
    feature_fraction: float = Field(0.18, gt=0, le=1)
    lambda_l2: float = Field(0.0, ge=0)
    seed: int = 0
    max_rounds: PositiveInt = 10_000
    max_minutes: PositiveFloat | None = None
    patience: PositiveInt = 100


def boost(
    train: csr_matrix,
    dev: csr_matrix,
    settings: BoostingSettings,
    training: Training,
    *,
    monotone_constraints: Sequence[int] = (),
    by_log_loss: bool = False,
) -> tuple[lightgbm.Booster, Curve]:
    """The trees up to the round of best dev accuracy or log loss, and a sample of the curve."""
    path = training.checkpoints / "trees.json"
    saved = json.loads(path.read_bytes()) if path.exists() else {"curve": [], "trees": None}
    curve: Curve = saved["curve"]
    threads = int(os.environ.get("OMP_NUM_THREADS") or cpu_count(only_physical_cores=True))
    stopwatch = Stopwatch(curve, settings.max_minutes, threads)
    booster = saved["trees"] and lightgbm.Booster(model_str=saved["trees"])

    def best() -> dict[str, float]:
        if by_log_loss:
            return min(curve, key=lambda point: point["log_loss"])
        return max(curve, key=lambda point: (point["accuracy"], -point["log_loss"]))

    def finished() -> bool:
        stalled = bool(curve) and len(curve) - best()["round"] >= settings.patience
        out_of_time = bool(curve) and curve[-1]["minutes"] >= (settings.max_minutes or inf)
        return stalled or len(curve) >= settings.max_rounds or out_of_time

    def after_round(env: lightgbm.callback.CallbackEnv) -> None:
        results = env.evaluation_result_list or []
        log_loss, error = (result[2] for result in results)
        point = {"round": len(curve) + 1, "minutes": stopwatch.minutes}
        curve.append({**point, "log_loss": log_loss, "accuracy": 1 - error})
        last, note = finished(), ""
        if last or len(curve) % _CHECKPOINT_EVERY == 0:
            with atomic(path) as draft:
                draft.write_text(json.dumps({"curve": curve, "trees": env.model.model_to_string()}))
            training.watch(_sample(curve))
            note = f"round {len(curve)}, dev accuracy {1 - error:.2%}, log loss {log_loss:.4f}"
        end = min(settings.max_rounds, int(best()["round"]) + settings.patience)
        training.progress("Boosting", len(curve), end, note)
        if last:
            raise lightgbm.EarlyStopException(env.iteration, results)

    if not finished():
        parameters = {name: getattr(settings, name) for name in BoostingSettings.model_fields}
        del parameters["max_rounds"], parameters["max_minutes"], parameters["patience"]
        parameters |= {"objective": "binary", "metric": ["binary_logloss", "binary_error"]}
        parameters |= {"verbosity": -1, "deterministic": True, "force_col_wise": True}
        parameters["num_threads"] = threads
        if monotone_constraints:
            parameters["monotone_constraints"] = list(monotone_constraints)
        train_set = lightgbm.Dataset(train, training.train_labels, params=parameters)
        with stopwatch:
            booster = lightgbm.train(
                parameters,
                train_set,
                settings.max_rounds,
                [train_set.create_valid(dev, training.dev_labels)],
                init_model=booster,
                callbacks=[after_round],
                keep_training_booster=True,
            )
    trees = booster.model_to_string(num_iteration=int(best()["round"]))
    return lightgbm.Booster(model_str=trees), _sample(curve)


def _sample(curve: Curve) -> Curve:
    return [*curve[9:-1:10], curve[-1]]


def save_trees(booster: lightgbm.Booster, path: Path) -> None:
    """Save LightGBM's text, gzipped. Its statistics lose the digits that would triple its size."""

    def shorten(line: re.Match[str]) -> str:
        digits = 6 if line[1] == "leaf_value" else 2
        return f"{line[1]}=" + " ".join(f"{float(n):.{digits}g}" for n in line[2].split())

    statistics = r"(?m)^(leaf_value|split_gain|leaf_weight|internal_value|internal_weight)=(.*)$"
    text = re.sub(statistics, shorten, booster.model_to_string())
    text = re.sub(r"(?m)^tree_sizes=.*\n", "", text)  # an optional index, which is now wrong
    path.write_bytes(gzip.compress(text.encode(), compresslevel=7, mtime=0))


def load_trees(path: Path) -> lightgbm.Booster:
    """Load what `save_trees` wrote."""
    return lightgbm.Booster(model_str=gzip.decompress(path.read_bytes()).decode())
