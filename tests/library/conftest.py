import pytest

from qball.library.store import Library
from tests import files


@pytest.fixture
def library():
    return Library()


@pytest.fixture
def game():
    return files.sample_game()


@pytest.fixture
def save(tmp_path):
    return lambda name, content: files.saved(tmp_path / "files", name, content)
