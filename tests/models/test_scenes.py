import json
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball.errors import InputError
from qball.game import Tracking
from qball.plays.scenes import scenes_at
from qball.scene import LAGS, MAX_FILE_BYTES, Scenes, decode_scenes, encode_scenes, to_scene

JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=8,
)
WHERE = [(), ("offense", 0), ("defense", 4), ("ball",)]
NAMES = [
    "format",
    "handler",
    "held_seconds",
    "shot_clock",
    "offense",
    "period",
    "x",
    "vx",
    "path",
    "player_id",
]


def test_a_saved_frame_scores_exactly_as_it_did_in_the_replay(model, scenes):
    saved = decode_scenes(encode_scenes([scenes.scene(row) for row in range(len(scenes))]))
    again, original = model.score(Scenes.of(saved)), model.score(scenes)
    np.testing.assert_array_equal(again.probability, original.probability)
    np.testing.assert_array_equal(again.option_points, original.option_points)


@pytest.mark.parametrize("which", [30, 400, 1200])
def test_changing_everything_after_a_frame_changes_nothing_in_it(model, demo, which):
    game, plays = demo
    frame = np.flatnonzero(plays.handler >= 0)[[which]]
    arrays = {field.name: getattr(game.tracking, field.name).copy() for field in fields(Tracking)}
    for name in ("xy", "ball", "shot_clock", "game_clock", "time"):
        arrays[name][frame[0] + 1 :] += 3
    arrays["player_ids"][frame[0] + 1 :] = 7
    arrays["stretch"][frame[0] + 1 :] += 1
    changed = replace(game, tracking=Tracking(**arrays))
    before, after = (model.score(scenes_at(each, plays, frame)) for each in (game, changed))
    np.testing.assert_array_equal(before.probability, after.probability)
    np.testing.assert_array_equal(before.option_points, after.option_points)


def test_a_velocity_stands_for_a_straight_path(plain_scene):
    plain_scene["offense"][0] |= {"vx": -6, "vy": 2}
    by_velocity = Scenes.of([to_scene(plain_scene)]).players
    plain_scene["offense"][0] = {"x": 30, "y": 25, "path": [[5, 60, 15], [2.5, 45, 20]]}
    np.testing.assert_allclose(Scenes.of([to_scene(plain_scene)]).players, by_velocity, atol=1e-4)
    np.testing.assert_allclose(by_velocity[0, :, 0, 0], 30 + 6 * LAGS, atol=1e-4)


def test_a_short_path_gives_a_velocity_and_no_more(plain_scene):
    plain_scene["offense"][0]["path"] = [[0.13, 31, 25]]
    history = Scenes.of([to_scene(plain_scene)]).players[0, :, 0]
    assert history[1].tolist() == [34, 25]
    assert np.isnan(history[2:]).all()


def test_unknown_motion_is_not_standing_still(plain_scene):
    unknown = qball.score(plain_scene)
    for player in plain_scene["offense"] + plain_scene["defense"]:
        player |= {"vx": 0, "vy": 0}
    pairs = zip(unknown["options"], qball.score(plain_scene)["options"], strict=True)
    assert max(abs(a["probability"] - b["probability"]) for a, b in pairs) > 0.005


def test_an_unknown_id_is_a_league_average_player(plain_scene):
    average = qball.score(plain_scene)
    plain_scene["offense"][0]["player_id"] = 999_999_999
    assert qball.score(plain_scene) == average
    plain_scene["offense"][0]["player_id"] = 201939
    assert qball.score(plain_scene)["shot_quality"] > average["shot_quality"] + 0.05


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_reads_the_same(plain_scene, encoding):
    assert decode_scenes(json.dumps(plain_scene).encode(encoding)) == to_scene(plain_scene)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"handler": 5}, "handler"),
        ({"shot_clock": 25}, "shot_clock"),
        ({"held_seconds": float("nan")}, "held_seconds"),
        ({"shotclock": 3}, "shotclock"),
        ({"defense": []}, "defense"),
        ({"ball": {"x": 500, "y": 3, "z": 1}}, r"ball\.x"),
        ({"ball": {"x": 5, "y": 3, "z": 1, "vx": 3}}, "vy"),
        ({"format": 2}, "newer"),
    ],
)
def test_a_malformed_scene_names_its_field(plain_scene, change, named):
    with pytest.raises(InputError, match=named):
        to_scene(plain_scene | change)


@pytest.mark.parametrize(
    "content", [b"", b"\xff\xfe\x00", b"[" * 100_000, b" " * (MAX_FILE_BYTES + 1)], ids=len
)
def test_what_is_not_a_scene_file_is_refused(content):
    with pytest.raises(InputError, match=r"play\.json"):
        decode_scenes(content, "play.json")


@given(st.sampled_from(WHERE), st.sampled_from(NAMES), JSON_VALUES)
def test_any_change_to_a_scene_gives_numbers_or_our_error(model, scenes, where, name, value):
    data = part = json.loads(encode_scenes(scenes.scene(20)))
    for step in where:
        part = part[step]
    part[name] = value
    try:
        scene = decode_scenes(json.dumps(data).encode())
    except InputError:
        return
    assert np.isfinite(model.score(Scenes.of([scene])).expected_points).all()
