"""The manual's examples run, its links lead somewhere, and its pictures show the shipped model."""

import os
import re
import runpy
import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import pytest
from PIL import Image
from typer.testing import CliRunner

from qball.cli import cli
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.card import read_card
from qball.paths import ASSETS
from tests import files
from tests.browser import pictures
from tests.mirror import running_mirror

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NAMED_GAME = "0021500177"
# The games that examples name, then one to test on, one to tune on and one to train on.
GAMES = [NAMED_GAME, "0021500170", "0021500439", "0021500485", "0021500601"]
GAMES += ["0021500003", "0021500004", "0021500005"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)


def pages_with(language):
    names = ["../README.md", *(page.name for page in PAGES if page.parent.name == "docs")]
    return [name for name in names if blocks(name, language)]


@pytest.fixture(scope="module")
def samples():
    return {game_id: files.sample_game(8, 0.52, game_id) for game_id in GAMES}


@pytest.fixture
def readers_folder(samples, tmp_path, monkeypatch):
    """Every file that an example names, made from the demo, and a library that holds those games."""
    folder, named = tmp_path / "work", samples[NAMED_GAME]
    archive = files.PACKERS["7z"](files.raw_json(named))
    scene, *others = blocks("reference.md", "json")
    play_file = next(block for block in others if '"routes"' in block).replace("{...}", scene)
    contents = {
        "scene.json": scene.encode(),
        "play.json": play_file.encode(),
        "players.csv": b"PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT\n201939,Stephen Curry,6-3\n",
        "11.19.2015.GSW.at.LAC.7z": archive,
        "games/11.19.2015.GSW.at.LAC.7z": archive,
        "quarters/quarter.csv": files.flat_csv(samples[GAMES[-1]]),
        f"{NAMED_GAME}.csv": files.v2_csv(named),
        f"play_by_play/{NAMED_GAME}.csv": files.v2_csv(named),
    }
    for name, content in contents.items():
        files.saved(folder, name, content)
    for game_id, game in samples.items():
        Library().update(game_id, lambda _, game=game: game)
    monkeypatch.chdir(folder)
    return folder


# The examples of notebook.md are run beside the example notebook, with an empty library.
@pytest.mark.parametrize("page", sorted(set(pages_with("python")) - {"notebook.md"}))
def test_python_examples_run(page, readers_folder, monkeypatch):
    monkeypatch.setattr("plotly.graph_objects.Figure.show", lambda *_, **__: None)
    names = {}
    for example in blocks(page, "python"):
        exec(example, names)
    assert len(names) > 2  # besides the builtins, it imported something and made something


@pytest.mark.parametrize("page", pages_with("sh"))
def test_command_examples_run(page, readers_folder, tmp_path, monkeypatch):
    """Downloads come from a local mirror. Fitting and serving have their own tests, and are stood in for."""
    monkeypatch.setattr("qball.training.train.train_model", lambda *_: load_model(ASSETS / "model"))
    monkeypatch.setattr("qball.analysis.rankings.paper.trained_scores", lambda *_: {})
    monkeypatch.setattr("qball.analysis.rankings.paper.trained_tables", lambda *_: read_card().tables)
    monkeypatch.setattr("qball.cli.app.free_port", lambda host, port: 1)
    monkeypatch.setattr("qball.cli.app._announce", lambda *_: None)
    monkeypatch.setattr("streamlit.App.run", lambda *_, **__: None)
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    with ExitStack() as mirrors, mock.patch.dict(os.environ):
        if any(line.startswith("qball fetch") for line in lines):
            mirror = mirrors.enter_context(running_mirror(tmp_path, [NAMED_GAME]))
            os.environ.update(QBALL_SOURCE=mirror.url, QBALL_CATALOGUE=str(mirror.catalogue))
        for line in lines:
            run(line, monkeypatch)


def run(line, monkeypatch):
    words = shlex.split(line.partition(" > ")[0], comments=True)
    if "=" in words[0]:
        os.environ.update([words.pop(0).split("=")])
    if words[:2] == ["python", "-m"]:
        monkeypatch.delitem(sys.modules, words[2], raising=False)
        runpy.run_module(words[2], run_name="__main__")
        return
    arguments = [str(each) for word in words[1:] for each in (Path().glob(word) if "*" in word else [word])]
    command = arguments if arguments and not arguments[0].startswith("-") else ["app", *arguments]
    result = CliRunner().invoke(cli, command, catch_exceptions=False)
    assert (words[0], result.exit_code) == ("qball", 0), f"{line}\n{result.output}"


@pytest.mark.parametrize("subject", pictures.SUBJECTS, ids=lambda subject: subject.__name__)
def test_each_picture_is_used_and_shows_the_shipped_model(subject):
    name = f"{subject.__name__}.png"
    assert any(f"pictures/{name}" in page.read_text("utf-8") for page in PAGES)
    with Image.open(pictures.FOLDER / name) as picture:
        assert picture.info[pictures.MODEL_KEY] == read_card().fingerprint, "run `make pictures`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in slugs, f"{target}#{anchor}"
