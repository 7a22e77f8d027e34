"""Numpy's threads are limited while we multiply small matrices, and then given back."""

import numpy as np  # noqa: F401  (it loads the library whose threads are counted)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from dqi_core.base.threads import one_blas_thread


def numpys_threads():
    pools = threadpool_info()
    return [pool["num_threads"] for pool in pools if "numpy" in pool["filepath"]]


@pytest.mark.skipif(not numpys_threads(), reason="This numpy brings no BLAS of its own.")
def test_the_limit_lasts_until_the_last_caller_has_left():
    with threadpool_limits(2, "blas"):
        with one_blas_thread:
            with one_blas_thread:
                assert numpys_threads() == [1]
            assert numpys_threads() == [1]
        assert numpys_threads() == [2]
