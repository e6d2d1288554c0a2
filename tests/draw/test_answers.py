"""What a drawn play gives, when it says not to trust that, and the plays most like it."""

import numpy as np
import pytest
from msgspec.structs import replace

import qball
from qball import court
from qball.analysis.drawing import words
from qball.analysis.drawing.answers import answer
from qball.analysis.drawing.real_plays import real_plays
from qball.analysis.drawing.tracing import from_playbook, playbook_titles
from qball.analysis.season import Season
from qball.drawing import Stroke
from qball.errors import InputError
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.paths import ASSETS
from tests.draw.plays import (
    BOGUT,
    CURRY,
    HAMMER,
    NAMES,
    OFF_THE_PICK,
    PICK,
    PICK_AND_ROLL,
    ROLL,
    THOMPSON,
    drawn,
)

RUNS = 30


@pytest.fixture(scope="module")
def model():
    return load_model(ASSETS / "model")


def test_a_hammer_gives_a_corner_three_and_has_no_coverages_to_compare(model):
    result = answer(model, HAMMER, compare=True, runs=RUNS)
    (against,) = result.defenses
    assert (against.coverage, against.read) == (None, None)
    assert words.shot(against.drawn, NAMES) == "Thompson for a corner three"
    assert 0.9 < against.drawn.points < 1.5
    assert "no ball screen" in words.verdict(result, True)
    assert words.cautions(result, NAMES) == []
    assert answer(model, HAMMER, runs=RUNS).defenses[0].drawn.points == against.drawn.points


def test_against_each_coverage_the_handler_has_a_better_read_than_a_long_two(model):
    result = answer(model, drawn("spread", [PICK, OFF_THE_PICK, ROLL]), compare=True, runs=RUNS)
    assert [against.coverage for against in result.defenses] == ["drop", "switch", "trap"]
    for against in result.defenses:
        assert (against.drawn.shooter, against.drawn.spot) == (CURRY, "mid_range")
        assert against.best is against.read and against.read.spot != "mid_range"
    *_, trap = result.defenses
    assert trap.read.shooter != CURRY
    assert words.verdict(result, True).startswith("With the handler’s best read")


def test_with_no_shot_the_players_finish_it_after_the_strokes(model):
    result = answer(model, replace(PICK_AND_ROLL, shot=False), runs=RUNS)
    shots = result.defenses[0].drawn.summary.shots
    assert shots["seconds"].min() >= result.times.seconds - 0.01
    assert shots["slot"].mode().item() == BOGUT


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ([[Stroke("run", CURRY, [(45, 45)])]], "Curry’s shot in step 1"),
        ([[Stroke("run", BOGUT, [(80, 1)])], [Stroke("pass", THOMPSON)]], "where Bogut is in step"),
    ],
)
def test_a_caution_says_where_a_play_is_unlike_real_ones(model, steps, named):
    (caution,) = words.cautions(answer(model, drawn("four_out", *steps), runs=RUNS), NAMES)
    assert named in caution


def test_each_playbook_play_finds_itself_among_the_demos_on_either_side(model, tmp_path):
    season = Season(Library(tmp_path), model.card.fingerprint)
    assert real_plays(HAMMER, season.snapshot()).empty  # nothing is scored yet
    season.score("demo", model)
    for possession_id, title in enumerate(playbook_titles()):
        drawing = from_playbook(title)
        if not drawing.shot:
            continue  # its pass is stolen, so the demo has no frames of what is drawn after it
        offense = [replace(player, y=court.WIDTH - player.y) for player in drawing.scene.offense]
        steps = [
            [replace(stroke, path=[(x, court.WIDTH - y) for x, y in stroke.path]) for stroke in step]
            for step in drawing.steps
        ]
        other_side = replace(drawing, scene=replace(drawing.scene, offense=offense), steps=steps)
        found, flipped = (real_plays(each, season.snapshot()) for each in (drawing, other_side))
        assert (found["possession_id"].iat[0], found["mirrored"].iat[0]) == (possession_id, False), title
        assert (flipped["possession_id"].iat[0], flipped["mirrored"].iat[0]) == (possession_id, True), title
        assert found["possession_id"].is_unique and (np.diff(found["feet"]) >= 0).all()


def test_the_notebook_draws_keeps_and_reopens_a_play(tmp_path):
    play = qball.draw("four_out").dribble((14, 39), (5, 36), (3, 31)).screen("Bogut", (12, 7.5))
    play = play.cut("Klay", (12, 3), (3, 1.5)).pass_to("Thompson").shoot()
    play.to_file(tmp_path / "hammer.json")
    play.save("<i>Hammer</i>", playlist="Sets")
    for source in (tmp_path / "hammer.json", play.link(), "<i>Hammer</i>"):
        assert qball.draw(source).moves.equals(play.moves)
    assert qball.playlists()[["playlist", "kind"]].to_numpy().tolist() == [["Sets", "drawn play"]]
    simulated = qball.simulate(tmp_path / "hammer.json", runs=RUNS)
    assert play.play(RUNS)["expected_points"].item() == pytest.approx(simulated["expected_points"], abs=1e-3)
    texts = " ".join(qball.draw("<i>Hammer</i>").figure().data[-1].text)
    assert "&lt;i&gt;Hammer" in texts and "not a real one" in texts and "Bogut screens" in texts


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        (lambda: qball.draw("hornz"), "choose from four_out"),
        (lambda: qball.draw().cut("Curry", (5, 5)), "Curry has the ball"),
        (lambda: qball.draw().pass_to("Curry"), "Curry has the ball"),
        (lambda: qball.draw("sideline").dribble((5, 5)), "Barnes is inbounding"),
        (lambda: qball.draw().cut("Paul", (5, 5)), "Paul is defending"),
        (lambda: qball.draw().cut("Green", 5, 5), r"as \(x, y\)"),
        (lambda: qball.draw().cut("Green", (5, 70)), r"path\[0\]\[1\]"),
    ],
)
def test_the_notebook_names_a_slip(slip, said):
    with pytest.raises(InputError, match=said):
        slip()
