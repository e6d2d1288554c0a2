import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share the server, or the trained models, keep to one worker."""
    for item in items:
        folder = item.path.parent.name
        if folder == "models" or (folder == "browser" and "server" in item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(folder))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real NBA data, which cannot ship with the project."""
    folder = Path(os.environ.get("QBALL_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "games").is_dir():
        pytest.skip(f"no real tracking in {folder}: set QBALL_TEST_DATA")
    return folder.resolve()


@pytest.fixture(autouse=True)
def own_library(tmp_path, monkeypatch):
    """No test may touch the user's library or model."""
    monkeypatch.setenv("QBALL_LIBRARY", str(tmp_path / "library"))
    monkeypatch.delenv("QBALL_MODEL", raising=False)
