import functools
import os

import pytest
import xgboost

import reproboost as rb

assert os.environ.get("REPROBOOST_XGBOOST", xgboost.__version__) == xgboost.__version__


@functools.cache
def _why_no_gpu():
    try:
        rb.exact_sum([1.0], device="cuda")
    except rb.NoDeviceError as error:
        return str(error)
    return None


@pytest.fixture
def why_no_gpu():
    return _why_no_gpu()


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and _why_no_gpu():
        pytest.skip(_why_no_gpu())
    return request.param
