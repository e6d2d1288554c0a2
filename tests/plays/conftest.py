import pytest


@pytest.fixture(params=[False, True], ids=["25 Hz", "0.52 s"])
def coarse(request):
    return request.param
