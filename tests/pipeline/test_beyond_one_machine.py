import os
import pickle
import re
import secrets
import subprocess
import sys

import pandas as pd
import pytest

from builders import shopping_pairs
from dqi_core import Pipeline
from dqi_core.base.paths import app_folder

# A cluster of two workers that talks to nothing but itself. Ray's API server is left out, since it
# asks the clouds' metadata services where it is, even when usage statistics are turned off.
LOCAL_CLUSTER = """
import ray
ray._private.node.Node.start_api_server = lambda *_, **__: None
ray.init("local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000)
"""
LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


def test_a_pipeline_that_was_sent_scores_the_same_with_no_workspace(workspace):
    pairs = pd.concat([shopping_pairs(5), shopping_pairs(1).assign(question2=" ")])
    pipeline = Pipeline("quora", alpha=0.3, threshold=0.6)
    sent = pickle.loads(pickle.dumps(pipeline))
    scores = sent.score(pairs, cache=False)
    assert not workspace.exists()
    assert sent == pipeline
    pd.testing.assert_frame_equal(scores, pipeline.score(pairs), atol=1e-4)


@pytest.mark.slow
def test_the_manuals_ray_program_gives_the_verdicts_of_dqi_score(dqi, tmp_path, workspace):
    if not os.environ.get("CI"):
        pytest.importorskip("ray")
    manual = (app_folder() / "docs" / "python.md").read_text(encoding="utf-8")
    [program] = re.findall(r"^```python cluster\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    pairs = shopping_pairs(40).rename_axis("id").reset_index()
    pairs.loc[3, "question2"] = None
    (tmp_path / "pairs").mkdir()
    for part in range(4):
        pairs[part::4].to_parquet(tmp_path / "pairs" / f"{part}.parquet", index=False)
    command = [sys.executable, "-c", LOCAL_CLUSTER + program]
    token = {"RAY_AUTH_TOKEN": secrets.token_hex()}  # or Ray would store one in the home folder
    environment = os.environ | LOOPBACK_ONLY | token
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, timeout=600)
    assert not workspace.exists()

    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    assert not dqi("score", tmp_path / "pairs.csv", "-o", tmp_path / "scores.csv").failure
    expected = pd.read_csv(tmp_path / "scores.csv")
    found = pd.read_parquet(tmp_path / "scores").sort_values("id")
    assert found["prediction"].fillna(-1).tolist() == expected["prediction"].fillna(-1).tolist()
    assert found["p"].to_numpy(float) == pytest.approx(expected["p"], abs=1e-3, nan_ok=True)
