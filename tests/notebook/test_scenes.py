"""Scenes and possessions: how they open, their edits, and their figures."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qball
from qball.analysis.cases import presets
from qball.errors import InputError
from qball.figures.replay_court import replay_figure
from qball.figures.theme import DARK
from qball.library.store import Library
from tests.files import GAME_ID, sample_game
from tests.season.league import CURRY, SUBSTITUTE, store, substituted


def trace(traces, name):
    (found,) = (each for each in traces if each.name == name)
    return found


def test_options_are_what_score_gives(scene):
    answer = qball.score(scene.scene)
    for option in answer["options"]:
        for column in ("probability", "expected_points", "q_ball"):
            assert scene.options.at[option["option"], column] == pytest.approx(option[column])
    assert scene.expected_points == pytest.approx(answer["expected_points"])
    assert scene.shot_types["probability"].sum() == pytest.approx(1)


def test_a_pass_opens_at_its_release_and_a_decision_where_it_was_judged(game):
    thrown, judged = game.passes.iloc[0], game.decisions.iloc[0]
    scene = qball.open_scene(thrown)
    assert scene.players.query("has_ball")["player"].item() == thrown.player
    assert scene.options.query("taken")["description"].item() == f"Pass to {thrown.receiver.split()[-1]}"
    taken = qball.open_scene(judged).options.query("taken")
    assert taken["expected_points"].item() == pytest.approx(judged.value, abs=1e-3)


def test_a_row_whose_player_is_off_the_ball_says_so(game):
    with pytest.warns(match="nearest scene"):
        qball.open_scene(game.actions.assign(player_id=game.actions["receiver_id"]).iloc[0])


def test_edits_leave_the_scene_as_it_was_and_show_their_change(scene):
    edited = (
        scene.move("Paul", 10, 10).swap("Bogut", "dwight howard").with_shot_clock(4).steer("Green", -9, 0)
    )
    ten = edited.players.set_index("player")
    assert ten.loc["Chris Paul", ["x", "y"]].tolist() == [10, 10]
    assert ("Dwight Howard" in ten.index, "Andrew Bogut" in ten.index) == (True, False)
    assert edited.original.scene == scene.scene != edited.scene
    gaps = edited.options["expected_points"] - scene.options["expected_points"]
    assert edited.options["change"].to_dict() == pytest.approx(gaps.to_dict())
    caught = scene.give_ball("Thompson")
    assert (
        caught.options["change"].isna().tolist()
        == (caught.options["description"] == "Pass to Curry").tolist()
    )
    assert not caught.options["taken"].any()


@settings(max_examples=10)
@given(st.integers(0, 9), st.floats(0, 94), st.floats(0, 50))
def test_any_edited_scene_comes_back_from_its_link(slot, x, y):
    scene = qball.open_scene(next(iter(presets())))
    edited = scene.move(scene.players["place"][slot], x, y)
    opened = qball.open_scene(edited.link("https://club.example/qball/"))
    assert (opened.scene, opened.original.scene) == (edited.scene, scene.scene)


def test_a_scene_comes_back_from_a_file_and_from_the_library(scene, tmp_path):
    edited = scene.move("Curry", 28, 20)
    edited.to_file(tmp_path / "a.json")
    edited.save("Deeper")
    assert qball.open_scene(tmp_path / "a.json").scene == qball.open_scene("Deeper").scene == edited.scene


def test_a_replay_link_keeps_its_edits_and_its_model(game, scene):
    link = "/?game=demo&period=1&clock=708"
    assert qball.open_scene(f"{link}&moved={CURRY}_28_20").scene == scene.move("Curry", 28, 20).scene
    factors = qball.open_scene(qball.open_scene(f"{link}&model=factors").link())
    assert factors.expected_points == pytest.approx(qball.score(scene.scene, motion=False)["expected_points"])
    assert factors.expected_points != pytest.approx(scene.expected_points)
    assert qball.open_possession(game.possession(5).link()).clip.possession_id == 5


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("/?game=demo&period=1&clock=708&moved=2544_5_5", "LeBron James, who is not on the floor"),
        ("/?game=demo&period=one", "damaged"),
        ("/rankings?ranking=Teams", "names no game and no scene"),
        ("no such scene", "No preset or saved scene"),
        ("missing.json", "cannot be read"),
    ],
)
def test_what_cannot_be_opened_whole_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        qball.open_scene(source)


def test_a_defender_is_given_no_ball_and_no_pass(scene):
    for ask in (scene.give_ball, scene.explain):
        with pytest.raises(InputError, match="Jordan is defending"):
            ask("DeAndre")


def test_an_explanation_adds_up_to_the_gap_between_two_options(scene):
    why, points = (
        scene.explain("Thompson", versus="shoot"),
        scene.options.set_index("description")["expected_points"],
    )
    assert why.base + why.parts["value"].sum() == pytest.approx(
        points["Pass to Thompson"] - points["Shoot"], abs=1e-3
    )
    assert str(why).startswith("The pass to Thompson is worth")


def test_the_map_marks_the_best_spot(game):
    scene = game.possession(0).scene().give_ball("Curry")
    answers = [scene.where_to_stand(place) for place in scene.players["place"]]
    for answer in answers:
        (cross,) = (
            each for each in answer.figure().data if each.type == "scatter" and each.marker.symbol == "x"
        )
        assert [*cross.x, *cross.y] == pytest.approx(list(answer.best or ()), abs=1e-3)
    assert any(answer.best for answer in answers)


def test_the_court_shows_each_option_where_it_leads(scene):
    figure, ten = scene.figure(DARK), scene.players
    captions = trace(figure.data, "Captions").text
    for slot in np.flatnonzero(~ten["has_ball"][:5]):
        line, option = trace(figure.data, f"pass:{slot}"), scene.options.loc[f"pass:{slot}"]
        assert (line.x[-1], line.y[-1]) == pytest.approx((ten["x"][slot], ten["y"][slot]))
        assert (
            f"{option.description.removeprefix('Pass to ')}<br><b>{option.expected_points:.2f}"
            in captions[slot]
        )
    passes = scene.options.filter(like="pass", axis=0).sort_values("probability")
    assert (np.diff([trace(figure.data, option).line.width for option in passes.index]) >= 0).all()


def test_a_possession_plays_in_real_time_from_its_clip_alone(game):
    possession = game.possession(0)
    figure, curve = possession.figure(), possession.curve.set_index("seconds")
    (slider,), (play, _) = figure.layout.sliders, figure.layout.updatemenus[0].buttons
    assert [step.args[0][0] for step in slider.steps] == [frame.name for frame in figure.frames]
    assert play.args[1]["frame"]["duration"] * (len(figure.frames) - 1) / 1000 == pytest.approx(
        curve.index[-1], abs=0.01
    )
    for frame in figure.frames[::10]:
        assert trace(frame.data, "Ball").x[0] == pytest.approx(
            curve.at[float(frame.name), "ball_x"], abs=0.01
        )
    for frame in figure.frames:  # Plotly goes on showing the last picture of a trace that has no points
        assert all(len(each.x) for each in frame.data)
        in_flight = curve["handler"].isna()[float(frame.name)]
        assert any(line.line.width for line in frame.data[:6]) != in_flight
    assert "Made" in trace(figure.frames[-1].data, "Scoreboard").text[0]
    unscored = replay_figure(replace(possession.clip, title="A simulated run"), None)
    assert (unscored.layout.title.text, len(unscored.frames)) == (
        "<b>A simulated run</b>",
        len(figure.frames),
    )


def test_only_what_is_scripted_says_so_and_names_stay_text(game, scene):
    store(Library(), substituted(sample_game(1, 0.52), CURRY, SUBSTITUTE))
    real = qball.open_game(GAME_ID).possession(0)
    for view in (game.possession(0), scene, scene.where_to_stand("Curry"), scene.explain()):
        assert "Scripted" in view.figure().layout.title.to_json()
    for view in (real, real.scene(1), real.scene(1).where_to_stand("O'Hare")):
        shown = str(view.figure().to_dict())
        assert ("Scripted" in shown, "<b>O" in shown, "&lt;b&gt;O" in shown) == (False, False, True)
