"""Training, bundles and commands, on copies of the demo that stand in for real games."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from typer.testing import CliRunner

import qball
from qball.analysis.rankings.paper import trained_scores, trained_tables
from qball.analysis.wording import counted
from qball.cli import cli
from qball.errors import LibraryError, ModelError
from qball.library.store import Library
from qball.models import bundle
from qball.models.bundle import load_model, save_model
from qball.models.card import read_card
from qball.models.model import Model
from qball.paths import ASSETS
from tests.files import sample_game

SAMPLES = Path(__file__).parent / "samples" / "format-1"
GAMES = {"0029900003": "test", "0029900004": "validation", "0029900005": "train", "0029900006": "train"}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("library"))
    for game_id in GAMES:
        library.update(game_id, lambda _, game_id=game_id: sample_game(14, 0.52, game_id))
    return library.folder


@pytest.fixture(scope="module")
def trained(library, tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    qball.train(folder, seed=3, library=library)
    return folder


def test_training_learns_and_lists_each_games_role(trained):
    card = read_card(trained)
    assert card.games == GAMES
    losses = [tasks["overall"] for tasks in card.evaluation["log_loss"].values()]
    assert losses[0] > losses[1] > losses[4] > losses[5]
    feet = card.evaluation["movement"]["feet"]
    assert feet["network"][-1] < feet["constant_velocity"][-1]
    assert card.movement != read_card(ASSETS / "model").movement


def test_a_new_bundle_carries_the_team_totals_of_its_training_games(trained):
    report = qball.report("team", "GSW", model=trained).document
    assert f"in {counted(list(GAMES.values()).count('train'), 'game')}" in report.subtitle


def test_a_new_bundle_is_explained_against_its_own_formations(trained, plain_scene, tmp_path):
    model = load_model(trained)
    assert sum(formation.share for formation in model.card.formations) == pytest.approx(1, abs=0.01)
    save_model(Model(msgspec.structs.replace(model.card, formations=[]), model.networks), tmp_path)
    own, borrowed = (
        qball.explain(plain_scene, "shoot", model=each)["explanation"] for each in (trained, tmp_path)
    )
    assert own["value"] == pytest.approx(borrowed["value"], abs=1e-5)
    assert own["base"] != pytest.approx(borrowed["base"], abs=1e-3)


def test_the_bundle_is_the_model_that_was_measured(trained, library):
    assert qball.evaluate(model=trained, library=library) == read_card(trained).evaluation


def test_a_fresh_shot_clock_makes_no_shot_better(trained, scenes):
    full, late = (
        load_model(trained).score(replace(scenes, shot_clock=np.full(len(scenes), clock, np.float32)))
        for clock in (24, 16)
    )
    assert np.abs(full.option_points[:, 0] - late.option_points[:, 0]).max() < 0.01


def test_the_same_seed_gives_the_same_model(trained, library, tmp_path):
    assert qball.train(tmp_path, seed=3, library=library).weights_files == read_card(trained).weights_files


def test_the_papers_recipe_trains_from_the_command_line(library, tmp_path, monkeypatch, plain_scene):
    monkeypatch.setenv("QBALL_LIBRARY", str(library))
    options = ["--out", str(tmp_path), "--recipe", "paper", "--test", "0029900003", "0029900006"]
    assert CliRunner().invoke(cli, ["train", *options]).exit_code == 0
    paper = load_model(tmp_path)
    assert paper.card.evaluation["games"] == ["0029900003", "0029900006"]
    assert paper.networks.critic.encoder.lstm.hidden_size == 50
    jump_shot, a_pass = paper.networks.critic.ball_flight[[0, 4]]
    assert min(jump_shot[2] - a_pass[2], a_pass[1]) > 0.1  # a shot rises, and a pass flies at its man
    assert sum(
        o["probability"] for o in qball.score(plain_scene, model=tmp_path)["options"]
    ) == pytest.approx(1)


def test_evaluate_prints_json_or_a_table(trained, library, monkeypatch):
    monkeypatch.setenv("QBALL_LIBRARY", str(library))
    monkeypatch.setenv("QBALL_MODEL", str(trained))
    figures = json.loads(CliRunner().invoke(cli, ["evaluate", "--json"]).stdout)
    assert figures["games"] == ["0029900003"]
    assert f"{figures['log_loss']['SDT']['passes']:.3f}" in CliRunner().invoke(cli, ["evaluate"]).stdout


def test_a_damaged_game_is_named_and_left_out(trained, library, tmp_path):
    copy = Library(shutil.copytree(library, tmp_path / "copy"))
    copy.update("0029900010", lambda _: sample_game(14, 0.52, "0029900010"))
    content = bytearray(copy.path("0029900010").read_bytes())
    content[len(content) // 2] ^= 0xFF
    copy.path("0029900010").write_bytes(content)
    with pytest.warns(UserWarning, match="0029900010"):
        assert qball.evaluate(model=trained, library=copy.folder)["games"] == ["0029900003"]


def test_a_game_removed_during_training_does_not_lose_the_model(trained, library, tmp_path):
    copy = Library(shutil.copytree(library, tmp_path / "copy"))

    def remove_one(done, total, doing):
        if doing.startswith("Ranking") and done == 1:
            copy.remove("0029900006")

    scores = trained_scores(copy, load_model(trained), remove_one)
    assert trained_tables(copy, read_card(trained), scores).keys() == read_card(trained).tables.keys()
    assert len(copy.games()) == 3


def test_an_empty_library_is_told_what_it_lacks(tmp_path):
    with pytest.raises(ModelError, match="at least two games"):
        qball.train(tmp_path / "model")
    with pytest.raises(ModelError, match="import one"):
        qball.evaluate()


def test_score_answers_in_the_form_that_it_was_asked(tmp_path, plain_scene):
    path = tmp_path / "scenes.json"
    path.write_text(json.dumps([plain_scene, plain_scene | {"handler": 2}]))
    first, second = json.loads(CliRunner().invoke(cli, ["score", str(path)]).stdout)
    assert [o["option"] for o in second["options"]] == [
        "shoot",
        "pass:0",
        "pass:1",
        "pass:3",
        "pass:4",
        "hold",
    ]
    assert first["expected_points"] == pytest.approx(qball.score(plain_scene)["expected_points"], abs=1e-5)
    assert first["expected_points"] == pytest.approx(
        sum(o["probability"] * o["expected_points"] for o in first["options"])
    )


def test_someone_elses_file_is_never_replaced(tmp_path, library):
    (tmp_path / "model.json").write_text('{"mine": true}')
    with pytest.raises(ModelError, match="another folder"):
        qball.train(tmp_path, library=library)
    assert (tmp_path / "model.json").read_text() == '{"mine": true}'


def test_a_new_model_takes_the_old_ones_place(trained, model, tmp_path):
    folder = shutil.copytree(trained, tmp_path / "model")
    save_model(model, folder)
    assert load_model(folder).card.fingerprint == bundle.encode_weights(model.networks)[1]
    assert {path.name for path in folder.glob("*.safetensors")} == read_card(folder).weights_files


def test_a_full_disk_leaves_the_old_model_whole(trained, model, tmp_path, monkeypatch):
    folder, write = shutil.copytree(trained, tmp_path / "model"), bundle.write_atomically

    def until_full(path, content):
        if path.suffix == ".json":
            raise LibraryError("No space left on device.")
        write(path, content)

    monkeypatch.setattr(bundle, "write_atomically", until_full)
    with pytest.raises(LibraryError):
        save_model(model, folder)
    assert load_model(folder).card.fingerprint == read_card(trained).fingerprint


@pytest.mark.parametrize("moment", ["Fitting", "writing"])
def test_a_kill_leaves_the_old_model_whole(trained, library, tmp_path, moment):
    folder = shutil.copytree(trained, tmp_path / "model")
    fitting = f"import qball; qball.train({str(folder)!r}, library={str(library)!r}, progress=print)"
    writing = (
        "import os, pathlib, time; from qball.models.bundle import *; model = load_model()\n"
        "def sync(file, calls=[]):\n"
        "    calls.append(file)\n"
        "    if len(calls) == 2: print('writing', flush=True); time.sleep(600)\n"
        f"os.fsync = sync; save_model(model, pathlib.Path({str(folder)!r}))"
    )
    command = [sys.executable, "-u", "-c", fitting if moment == "Fitting" else writing]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        reached = any(moment in line for line in run.stdout)
        run.kill()
    assert reached
    assert load_model(folder).card.fingerprint == read_card(trained).fingerprint


@pytest.mark.parametrize(
    ("pattern", "change", "message"),
    [
        ("*.json", lambda content: content.replace(b'"format":2', b'"format":3'), "newer Q-Ball"),
        ("*.json", lambda content: content[:100], "damaged"),
        ("*.json", lambda content: content.replace(b'"lstm_cells":16', b'"lstm_cells":17'), "damaged"),
        ("weights-*", lambda content: content[:-1] + b"?", "damaged"),
    ],
)
def test_a_newer_or_damaged_bundle_is_refused(trained, tmp_path, pattern, change, message):
    folder = shutil.copytree(trained, tmp_path / "model")
    path = next(folder.glob(pattern))
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ModelError, match=message):
        load_model(folder)


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_stored_bundle_and_scene_still_give_their_numbers(tmp_path, saved_again):
    shutil.unpack_archive(SAMPLES / "model.zip", tmp_path)
    if saved_again:
        save_model(load_model(tmp_path), tmp_path)
    stored, now = (
        json.loads((SAMPLES / "answer.json").read_text()),
        qball.score(SAMPLES / "scene.json", model=tmp_path),
    )
    assert now["shot_quality"] == pytest.approx(stored["shot_quality"], abs=1e-4)
    for option, was in zip(now["options"], stored["options"], strict=True):
        assert {name: option[name] for name in was} == pytest.approx(was, abs=1e-4)
    assert read_card(tmp_path).shot_allowance == read_card(ASSETS / "model").allowance > 0
    why = qball.explain(SAMPLES / "scene.json", "shoot", model=tmp_path)["explanation"]
    released = (1.20381, 0.61606, -0.29842, 0.31124)  # by the code that wrote format 1
    parts = (why["parts"][name] for name in ("offense:0", "defense:3", "ball"))
    assert (why["base"], *parts) == pytest.approx(released, abs=1e-4)


def test_the_shipped_bundle_is_small():
    assert sum(path.stat().st_size for path in (ASSETS / "model").iterdir()) < 10_000_000
