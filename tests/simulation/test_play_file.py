"""A bad play file is refused by the name of its field, and one past a limit before any work is done."""

import json
import re

import pytest
from typer.testing import CliRunner

import qball
from qball.cli import cli
from qball.errors import InputError
from qball.simulation.play import MAX_FILE_BYTES, MAX_PLAYS, decode_plays, encode_plays, to_play

STANDING = {"offense:0": [[1, 30, 25]], "offense:3": [[1, 4, 2]]}
FAULTS = [
    ({"format": 2}, "newer Q-Ball"),
    ({"format": 0}, "`format`"),
    ({"scene": None}, "`scene`"),
    ({"shot": 2}, "`shot`"),
    ({"seconds": 0}, "`seconds`"),
    ({"seconds": 31}, "`seconds`"),
    ({"seconds": float("nan")}, "`seconds`"),
    ({"coverage": "zone"}, "`coverage`"),
    ({"routes": []}, "`routes`"),
    ({"routes": {"offense:5": [[1, 30, 25]]}}, "'offense:5'"),
    ({"routes": {"offense:0": []}}, "`routes.offense:0`"),
    ({"routes": {"offense:0": [[1, 30]]}}, "`routes.offense:0[0]`"),
    ({"routes": {"offense:0": [[1, 30, 25], [2, float("nan"), 25]]}}, "`routes.offense:0[1][1]`"),
    ({"routes": {"offense:0": [[1, 30, 500]]}}, "`routes.offense:0[0][2]`"),
    ({"routes": {"offense:0": [[-1, 30, 25]]}}, "`routes.offense:0[0][0]`"),
    ({"routes": {"offense:0": [[2, 30, 25], [1, 30, 25]]}}, "times of `routes.offense:0`"),
    ({"routes": {"offense:0": [[step / 100, 30, 25] for step in range(1001)]}}, "`routes.offense:0`"),
    ({"routes": {"offense:0": [[0.52, 5, 25]]}}, "`routes.offense:0` covers 25 ft"),
    ({"routes": {"offense:0": [[0, 5, 25]]}}, "`routes.offense:0` covers 25 ft"),
    ({"routes": {"offense:0": [[step / 100, 30 + 2 * step, 25] for step in range(1, 21)]}}, "than a sprint"),
    ({"routes": {"ball": [[0.1, 1, 25, 4], [0.2, 93, 25, 4]]}}, "faster than any pass"),
    ({"routes": {"ball": [[1, 30, 25]]}}, "`routes.ball[0]`"),
    ({"routes": {"ball": [[1, 30, 25, 4]]}, "shot_at": 1}, "`routes.ball` stands in"),
    ({"passes": [{"at": 1, "to": 0}]}, "`passes[0].to`"),
    ({"passes": [{"at": 1, "to": 5}]}, "`passes[0].to`"),
    ({"passes": [{"at": 1, "to": 1}, {"at": 2, "to": 1}]}, "`passes[1].to`"),
    ({"passes": [{"at": 2, "to": 1}, {"at": 1, "to": 2}]}, "`passes[1].at`"),
    ({"passes": [{"at": 2, "to": 1}], "shot_at": 1}, "`shot_at`"),
    ({"passes": [{"at": 1, "to": 3}], "shot_at": 1.1, "routes": STANDING}, "still in the air"),
    ({"shot_at": 3, "seconds": 2}, "`shot_at` is 3, after the play's end"),
]


@pytest.mark.parametrize(("change", "named"), FAULTS)
def test_a_fault_is_named(play, change, named):
    with pytest.raises(InputError, match=re.escape(named)):
        decode_plays(json.dumps(play | change).encode())


def test_a_fault_in_a_list_or_a_scene_says_where(play):
    bad = play | {"scene": play["scene"] | {"handler": 7}}
    with pytest.raises(InputError, match=r"item 1.*`scene\.handler`"):
        qball.simulate([play, bad])


def test_a_glide_in_recorded_tracking_is_accepted(play):
    glide = [[frame / 25, 30 - 1.8 * frame, 25] for frame in range(1, 14)]
    assert len(to_play(play | {"routes": {"offense:0": glide}}).routes["offense:0"]) == 13


def test_a_ball_that_the_cameras_lose_and_a_player_who_skips_are_played(play):
    ball = [[frame / 25, 30 + 50 * (10 < frame < 16), 25, 4] for frame in range(1, 40)]
    skip = [[frame / 25, 30 - 7 * (frame > 20), 25] for frame in range(1, 40)]
    answer = qball.simulate(play | {"routes": {"ball": ball, "offense:0": skip}, "seconds": 1.56}, runs=4)
    assert answer["seconds"] == [0.52, 1.04, 1.56]
    assert 0 <= answer["expected_points"] < 2


def test_a_route_given_twice_is_not_silently_dropped(play):
    text = json.dumps(play | {"routes": STANDING}).replace("offense:3", "offense:0")
    with pytest.raises(InputError, match="`offense:0` twice"):
        decode_plays(text.encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_opens_as_editors_save_it(play, encoding):
    play |= {"routes": STANDING, "passes": [{"at": 1, "to": 3}], "shot_at": 2.5, "coverage": None}
    read = decode_plays(json.dumps(play, indent=2).replace("\n", "\r\n").encode(encoding))
    assert read == to_play(play) == decode_plays(encode_plays(read))


def test_limits_come_before_the_model(play, tmp_path):
    def refused(message, plays=play, **settings):
        with pytest.raises(InputError, match=message):
            qball.simulate(plays, model=tmp_path / "no model here", **settings)

    refused("`runs`", runs=0)
    refused("`runs`", runs=2001)
    refused("`runs`", runs=2.5)
    refused("`seed`", seed=-1)
    refused("limit of 2,000", [play] * (MAX_PLAYS + 1))
    refused("in all", [play] * 201, runs=2000)
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    refused("limit of 64 MB", tmp_path / "huge.json")


def test_the_command_answers_in_the_form_of_its_file(play, tmp_path):
    play |= {"seconds": 2.08, "passes": [{"at": 0.5, "to": 1}]}
    (tmp_path / "plays.json").write_text(json.dumps([play]))
    printed = CliRunner().invoke(
        cli, ["simulate", str(tmp_path / "plays.json"), "--runs", "8", "--seed", "3"]
    )
    [answer] = json.loads(printed.stdout)
    assert answer == qball.simulate(play, 8, 3) != qball.simulate(play, 8, 4)
    assert answer["seconds"] == [0.52, 1.04, 1.56, 2.08]
    assert [len(five) for five in answer["offense"] + answer["defense"]] == [5] * 8
    assert answer["simulated"] and 0 < answer["low"] <= answer["expected_points"] <= answer["high"] < 2
    assert qball.simulate([]) == []
