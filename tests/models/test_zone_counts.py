"""The evidence behind the maps: every shot and catch is counted once, in the zone where it happened."""

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball import court
from qball.game import SHOT_TYPES
from qball.models.zones import CountTable, zone_centres, zone_of
from qball.training.dataset import collect
from qball.training.zone_counts import count_zones


@pytest.fixture(scope="module")
def counted(demo):
    ids = np.array([0, *sorted(demo[0].players)])
    return ids, count_zones(ids, collect([demo]), [demo])


@given(st.floats(0, 34), st.floats(0, court.WIDTH))
def test_a_zone_is_small_and_on_one_side_of_the_arc(x, y):
    spot = np.array([[x, y]])
    centre = zone_centres()[zone_of(spot)]
    assert np.linalg.norm(centre - spot) < 7
    assert (court.beyond_arc(centre) > 0) == (court.beyond_arc(spot) > 0)


def test_every_shot_and_make_in_the_play_by_play_is_counted_for_its_shooter(demo, counted):
    (ids, counts), log = counted, demo[0].play_by_play
    shots, three = log[log["kind"] == "shot"], court.beyond_arc(zone_centres()) > 0
    for row, player_id in enumerate(ids):
        his = shots[shots["player_id"] == player_id] if row else shots
        assert counts.shots.array[row].sum() == len(his)
        assert counts.shots.array[row, three].sum() == (his["value"] == 3).sum()
        assert counts.makes.array[row].sum() == (his["points"] > 0).sum()


def test_a_shooter_off_the_catch_caught_it_where_he_shot(demo, counted):
    (ids, counts), actions = counted, demo[1].actions
    assert counts.catches.array[0].sum() == (actions["action"].eq("pass") & actions["completed"]).sum()
    assert (counts.passes.array.sum(axis=0) == counts.catches.array[0]).all()
    shots = actions[actions["action"].isin(SHOT_TYPES)]
    corner_threes = shots[(shots["x"] < 12) & (court.beyond_arc(shots[["x", "y"]].to_numpy()) > 0)]
    assert len(corner_threes)
    for shot in corner_threes.itertuples():
        caught = zone_centres()[counts.catches.array[ids.searchsorted(shot.player_id)] > 0]
        assert np.linalg.norm(caught - (shot.x, shot.y), axis=1).min() < 6


def test_each_frame_has_one_handler_and_four_teammates(counted):
    _, counts = counted
    assert counts.off_ball_frames.array[0].sum() == 4 * counts.ball_frames.array[0].sum() > 0
    assert (counts.next_actions.array.sum(axis=(1, 2)) == counts.ball_frames.array[0]).all()
    shoots, _, holds = counts.next_actions.array.sum(axis=1).T
    feet = court.rim_distance(zone_centres())
    assert shoots[feet < 8].sum() > holds[feet < 8].sum() and holds[feet > 32].sum() > shoots[feet > 32].sum()


def test_counts_survive_json_and_damaged_ones_are_refused():
    table = CountTable.of(np.array([[0, 70_000], [3, 0]]))
    assert msgspec.json.decode(msgspec.json.encode(table), type=CountTable).array.tolist() == [
        [0, 70_000],
        [3, 0],
    ]
    for damage in ({"content": b"junk"}, {"shape": [3, 3]}):
        with pytest.raises(msgspec.DecodeError, match="counts by zone"):
            msgspec.json.decode(msgspec.json.encode(msgspec.to_builtins(table) | damage), type=CountTable)
