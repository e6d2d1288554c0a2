import json
import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from qball.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def beside_the_scene(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scene.json").write_text(blocks("reference.md", "json")[0])


@pytest.mark.parametrize("page", ["reference.md", "replay.md"])
def test_python_examples_run(page, beside_the_scene):
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)
    assert names["scores"].probability.sum(axis=1) == pytest.approx(1)


def test_command_examples_run(beside_the_scene):
    lines = blocks("reference.md", "sh")[0].splitlines()
    plain, explained = (json.loads(CliRunner().invoke(cli, shlex.split(line)[1:]).stdout) for line in lines)
    assert explained["explanation"]["value"] == pytest.approx(
        plain["options"][1]["expected_points"], abs=1e-3
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], target
