import functools

import pytest

import reproboost as rb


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
