"""Where a drawing starts from, and the links and files that carry one."""

import json

import numpy as np
import pytest
from hypothesis import assume, given
from msgspec.structs import replace

from qball import court, league
from qball.analysis.drawing import files, starts
from qball.analysis.drawing.reads import ball_screen
from qball.analysis.drawing.routes import play_file_of, play_of, timed, too_long, violation
from qball.analysis.drawing.tracing import from_playbook
from qball.analysis.edits import spots_in
from qball.demo import playbook
from qball.drawing import MAX_STEPS, SavedDrawing
from qball.errors import InputError
from qball.library.saved import SavedWork
from qball.matchups import defenders_of
from qball.models.card import read_card
from qball.simulation.play import PLAYER_ROUTES, decode_plays, encode_plays, is_inbound
from tests.draw.plays import BARNES, CURRY, HAMMER, THOMPSON, scribbles


@pytest.mark.parametrize("name", starts.starting_sets())
def test_every_man_of_a_formation_has_his_own_defender_on_the_side_of_the_rim_or_the_ball(name):
    scene = starts.from_set(name).scene
    spots = spots_in(scene)
    assert is_inbound(scene) == starts.starting_sets()[name].inbound
    nearer = [
        abs(spots[5:] - goal) < abs(spots[:5] - goal) for goal in (court.RIM_SPOT, spots[scene.handler])
    ]
    assert np.any(nearer, axis=0).all() and defenders_of(spots).tolist() == [5, 6, 7, 8, 9]
    assert (np.abs(spots[:, None] - spots) + 9 * np.eye(10)).min() > 2


def test_the_defense_shifts_with_the_starting_spots_and_the_ball():
    scene = starts.from_set("horns").scene
    for edited in (starts.with_spot(scene, THOMPSON, 24, 42), starts.with_ball(scene, BARNES)):
        spots = spots_in(edited)
        assert spots[5:] == pytest.approx(starts.guarding(spots[:5], edited.handler), abs=0.2)
    assert spots_in(starts.with_spot(scene, 7, 10, 10)) - spots_in(scene) == pytest.approx(
        np.eye(10)[7] * (10 + 10j - spots_in(scene)[7])
    )


def test_whoever_is_given_the_ball_in_an_inbound_becomes_the_inbounder():
    scene = starts.with_ball(starts.from_set("baseline").scene, CURRY)
    assert is_inbound(scene) and (court.feet_inside(spots_in(scene)) < 0).sum() == 1


def test_a_team_brings_its_regulars_with_the_center_for_the_center():
    players, cleveland = league.known_players(), league.find_team("CLE").team_id
    scene = starts.with_team(HAMMER.scene, False, cleveland, players, read_card())
    five = [players[player.player_id] for player in starts.from_set("box", scene).scene.offense]
    assert {player.team_id for player in five} == {scene.offense_team_id} == {cleveland}
    assert "LeBron James" in [player.name for player in five]
    assert five[4].height_inches == max(player.height_inches for player in five)


@pytest.mark.parametrize("scripted", playbook(), ids=lambda scripted: scripted.name)
def test_a_playbook_play_keeps_its_passes_and_its_shot_as_steps(scripted):
    drawing = from_playbook(scripted.name)
    names, play, last = list(scripted.offense), play_of(drawing), scripted.touches()[-1]
    assert not violation(drawing.scene, timed(drawing))
    assert [names[each.to] for each in play.passes] == [
        each.to for each in scripted.ball if hasattr(each, "to")
    ]
    if drawing.shot:
        spot = court.spots_of(play.along(PLAYER_ROUTES[names.index(last.player)], play.shot_at))
        assert abs(spot - scripted.offense[last.player].spots(last.event.at)) < 4
    assert drawing.shot == (scripted.result != "steal")
    has_ball_screen = scripted.name in ("Pick and roll", "Pick and pop", "Turnover", "Snake dribble")
    assert bool(ball_screen(timed(drawing))) == has_ball_screen


@given(scribbles)
def test_a_link_and_a_play_file_open_as_they_were_drawn(drawing):
    assume(not too_long(timed(drawing)))
    drawing = replace(drawing, title="<b>Hammer</b> & “co” 🏀")
    assert files.from_query(files.to_query(SavedDrawing(drawing))).drawing == drawing
    assert files.from_plays(decode_plays(encode_plays(play_file_of(drawing))), "mine.json") == drawing


def test_a_play_file_with_only_routes_is_traced():
    drawing = files.from_plays(play_of(HAMMER), "theirs.json")
    again, first = play_of(drawing), play_of(HAMMER)
    assert (drawing.title, [each.to for each in again.passes]) == ("theirs", [THOMPSON])
    for name in PLAYER_ROUTES[:5]:
        assert again.along(name, again.shot_at) == pytest.approx(first.along(name, first.shot_at), abs=2)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"steps": [[{"kind": "run", "player": 9, "path": [[1, 1]]}]]}, r"steps\[0\]\[0\]\.player"),
        ({"steps": [[{"kind": "run", "player": 1}]]}, "needs a `path`"),
        ({"steps": [[]] * (MAX_STEPS + 1)}, f"<= {MAX_STEPS} - at `steps`"),
        ({"format": 2}, "`format` is 2"),
        ({"shoot": True}, "unknown field `shoot`"),
    ],
)
def test_bad_strokes_in_a_file_are_refused_by_their_field(change, named):
    content = json.loads(encode_plays(play_file_of(HAMMER)))
    content["drawing"] |= change
    with pytest.raises(InputError, match=rf"mine\.json.*{named}"):
        files.from_plays(decode_plays(json.dumps(content).encode()), "mine.json")


def test_a_link_saves_over_a_play_only_in_the_library_that_it_came_from(tmp_path):
    mine, theirs = SavedWork(tmp_path / "mine"), SavedWork(tmp_path / "theirs")
    saved = mine.save_drawing(SavedDrawing(HAMMER, "Watch the corner"))
    assert theirs.save_drawing(SavedDrawing(starts.from_set("box"))).saved_id == saved.saved_id
    assert files.from_query(files.to_query(saved), mine) == saved
    assert files.from_query(files.to_query(saved), theirs) == SavedDrawing(HAMMER)
