"""What real tracking files do, each on the scripted plays, where the truth is known."""

import copy
import json
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.errors import InputError
from qball.readers import read_game
from tests import files

PERIOD, UNIX_MS, CLOCK, SHOT_CLOCK, ROWS = 0, 1, 2, 3, 5


@pytest.fixture
def game():
    return files.sample_game(plays=1)


@pytest.fixture
def moments(game):
    return files.moments(game)


@pytest.fixture(params=[files.raw_json, files.flat_csv])
def read(request, game, tmp_path):
    """`read(*events)`, in the layout with a wall clock and in the one without."""
    return lambda *events: read_game(files.saved(tmp_path, "game", request.param(game, list(events))))


def stop_the_clock(moments, start, end):
    stood = moments[start][CLOCK] - moments[end][CLOCK]
    for moment in moments[end:]:
        moment[CLOCK] = round(moment[CLOCK] + stood, 2)
    for moment in moments[start:end]:
        moment[CLOCK], moment[SHOT_CLOCK] = moments[start][CLOCK], moments[start][SHOT_CLOCK]


def test_overlapping_repeated_and_unordered_events_make_one_timeline(read, game, moments):
    found = read(moments[100:], moments[:60], [], moments[40:130], moments[40:130], moments[10:20])
    files.assert_same_tracking(found.tracking, game.tracking)
    assert found.report["frames_repeated"] == found.report["frames_read"] - len(moments) > 0


@given(st.data())
def test_any_overlapping_cover_in_any_order_gives_the_same_timeline(tmp_path_factory, data):
    game = files.part(files.sample_game(plays=1), slice(80))
    moments = files.moments(game)
    stop_the_clock(moments, 20, 50)
    cuts = [0, *sorted(data.draw(st.sets(st.integers(1, 78), max_size=5))), 79]
    events = [moments[start : end + data.draw(st.integers(1, 30))] for start, end in pairwise(cuts)]
    content = files.flat_csv(game, data.draw(st.permutations(events)))
    found = read_game(files.saved(tmp_path_factory.getbasetemp(), "cover.csv", content))
    np.testing.assert_allclose(found.tracking.ball, game.tracking.ball, atol=0.002)


def test_an_event_that_ends_with_frames_from_earlier_adds_nothing(read, game, moments):
    files.assert_same_tracking(read(moments[:90], moments[80:] + moments[5:30]).tracking, game.tracking)


def test_ball_only_and_players_only_moments_at_one_time_are_joined(read, game, moments):
    split = []
    for moment in moments[50:80]:
        split += [[*moment[:ROWS], moment[ROWS][:1]], [*moment[:ROWS], moment[ROWS][1:]]]
    found = read(moments[:50] + split + moments[80:])
    files.assert_same_tracking(found.tracking, game.tracking)
    assert found.report["frames_bridged"] == 0


def test_play_is_never_joined_across_a_gap_and_the_gap_is_reported(read, moments):
    whole, holed = read(moments), read(moments[:50] + moments[100:])
    assert np.flatnonzero(np.diff(holed.tracking.stretch)).tolist() == [49]
    assert holed.report["untracked_seconds"] - whole.report["untracked_seconds"] == pytest.approx(
        2.04, abs=0.1
    )


@pytest.mark.parametrize(
    "missing", [[0], [3], [2, 9], list(range(1, 11))], ids=["ball", "nine", "eight", "only ball"]
)
def test_a_short_absence_is_bridged_and_a_long_one_cut(read, game, moments, missing):
    for moment in moments[20:25] + moments[80:110]:
        moment[ROWS] = [row for index, row in enumerate(moment[ROWS]) if index not in missing]
    found = read(moments)
    report, order = found.report, np.argsort(game.tracking.player_ids[0], axis=1)
    assert (report["frames"], report["frames_bridged"], report["stretches"]) == (len(moments) - 30, 5, 2)
    assert report["frames_without_ball" if missing == [0] else "frames_without_ten_players"] == 30
    np.testing.assert_allclose(
        found.tracking.xy[22], np.take_along_axis(game.tracking.xy[22], order[..., None], 1), atol=0.3
    )


def test_player_id_zero_is_nobody(read, moments):
    for moment in moments[20:23]:
        moment[ROWS][4][1] = 0
    found = read(moments)
    assert 0 not in found.players
    assert (found.tracking.player_ids == found.tracking.player_ids[0]).all()
    assert found.report["frames_bridged"] == 3


def test_players_are_keyed_by_id_not_by_their_place_in_the_frame(read, game, moments):
    for moment in moments[30::2]:
        moment[ROWS][1:] = moment[ROWS][:0:-1]
    files.assert_same_tracking(read(moments).tracking, game.tracking)


def test_a_substitution_starts_a_new_stretch(read, moments):
    for moment in moments[70:]:
        moment[ROWS][2][1] = 999_999
    found = read(moments)
    assert np.flatnonzero(np.diff(found.tracking.stretch)).tolist() == [69]
    assert found.players[999_999].name == "Player 999999"


def test_a_null_shot_clock_is_unknown_but_zero_is_zero(read, moments):
    for index in range(10):
        moments[index][SHOT_CLOCK], moments[10 + index][SHOT_CLOCK] = None, 0.0
    moments[20][SHOT_CLOCK] = 35.0
    shot_clock = read(moments).tracking.shot_clock
    assert len(shot_clock) == len(moments)
    assert np.isnan(shot_clock[[*range(10), 20]]).all()
    assert (shot_clock[10:20] == 0).all()


def test_a_stuck_shot_clock_is_unknown(read, moments):
    for moment in moments[10:110]:
        moment[SHOT_CLOCK] = 4.0
    found = read(moments)
    assert np.flatnonzero(np.isnan(found.tracking.shot_clock)).tolist() == list(range(10, 110))
    assert found.report["frames_shot_clock_stuck"] == 100


def test_a_game_clock_that_steps_back_neither_reorders_nor_cuts(read, game, moments):
    for moment in moments[60:]:
        moment[CLOCK] = round(moment[CLOCK] + 0.36, 2)
    tracking = read(moments).tracking
    np.testing.assert_allclose(tracking.ball, game.tracking.ball, atol=0.002)
    assert tracking.live.all()
    assert tracking.stretch[-1] == 0


@pytest.mark.parametrize("wild", [90.0, 720.0])
def test_a_wild_game_clock_is_repaired_and_nothing_after_it_is_lost(read, game, moments, wild):
    for moment in moments:
        moment[CLOCK] = round(moment[CLOCK] - 100, 2)
    true_clock = [moment[CLOCK] for moment in moments]
    for moment in moments[60:64]:
        moment[CLOCK] = wild
    found = read(moments)
    np.testing.assert_allclose(found.tracking.game_clock, true_clock, atol=0.02)
    assert (found.report["frames_clock_repaired"], found.report["stretches"]) == (4, 1)


def test_frames_are_dead_while_the_game_clock_stands_still(read, game, moments):
    stop_the_clock(moments, 40, 100)
    found = read(moments[70:], moments[:90])
    assert np.flatnonzero(~found.tracking.live).tolist() == list(range(41, 100))
    np.testing.assert_allclose(found.tracking.ball, game.tracking.ball, atol=0.002)
    assert not np.isnan(found.tracking.shot_clock[40:100]).any()


@pytest.mark.parametrize(("row", "feet"), [(3, 8), (0, 15)], ids=["player", "ball"])
def test_a_teleport_cuts_the_stretch(read, moments, row, feet):
    for moment in moments[60:]:
        moment[ROWS][row][2] += feet
    found = read(moments)
    assert np.flatnonzero(np.diff(found.tracking.stretch)).tolist() == [59]
    assert found.report["jumps_cut"] == 1


def test_positions_outside_the_lines_are_kept_but_one_outside_the_arena_is_not(read, moments):
    for moment in moments:
        moment[ROWS][1][2:4] = [-3.0, 52.0]
    moments[30][ROWS][1][2] = -500.0
    found = read(moments)
    side, slot = np.argwhere(found.tracking.player_ids[0] == moments[0][ROWS][1][1])[0]
    assert (found.tracking.xy[:, side, slot] == [-3, 52]).all()
    assert len(found.tracking) == len(moments)


@pytest.mark.parametrize("later_ms", [10**7, 0, -(10**7)])
def test_overtime_up_to_period_eight_comes_last_whatever_the_wall_clock_says(read, moments, later_ms):
    late = copy.deepcopy(moments)
    for moment in late:
        moment[PERIOD], moment[CLOCK] = 8, round(moment[CLOCK] - 430, 2)
        moment[UNIX_MS] += later_ms
    found = read(late, moments)
    assert (np.diff(found.tracking.time) > 0).all()
    assert found.tracking.period.tolist() == [1] * len(moments) + [8] * len(moments)
    assert found.report["tracked_seconds"] + found.report["untracked_seconds"] == pytest.approx(720 + 300)


def test_coarse_tracking_is_timed_in_seconds(tmp_path):
    game = files.sample_game(frame_seconds=0.52)
    found = read_game(files.saved(tmp_path, "coarse.csv", files.flat_csv(game)))
    files.assert_same_tracking(found.tracking, game.tracking)
    assert found.report["frame_seconds"] == 0.52


def test_events_thinned_one_by_one_do_not_replay_their_overlap(game, moments, tmp_path):
    content = files.flat_csv(game, [moments[:160:13], moments[6::13]])
    clock = read_game(files.saved(tmp_path, "thinned.csv", content)).tracking.game_clock
    assert np.diff(clock).max() < 1
    assert len(clock) <= len(moments[::13]) + 3


@pytest.mark.parametrize(
    "convert",
    [
        lambda x, y: (x * 0.3048, y * 0.3048),
        lambda x, y: (x * 10, y * 10),
        lambda x, y: (x / 94, y / 50),
        lambda x, y: (x / 0.94, y / 0.5),
        lambda x, y: (x - 47, y - 25),
        lambda x, y: (y, x),
    ],
    ids=["metres", "tenths", "fractions", "percent", "from the centre", "axes swapped"],
)
def test_coordinates_that_cannot_be_feet_are_refused(read, convert):
    moments = files.moments(files.sample_game())
    for moment in moments:
        for row in moment[ROWS]:
            row[2:4] = convert(*row[2:4])
    with pytest.raises(InputError, match="cannot be feet on an NBA court"):
        read(moments)


@pytest.mark.parametrize("nobody", [[], None])
def test_an_indented_file_with_an_empty_moment(game, moments, tmp_path, nobody):
    moments[30][ROWS] = nobody
    content = json.dumps(json.loads(files.raw_json(game, [moments])), indent="\t").replace("\n", "\r\n")
    report = read_game(files.saved(tmp_path, "game.json", content.encode())).report
    assert (report["frames"], report["frames_bridged"], report["stretches"]) == (len(moments), 1, 1)


def test_a_file_with_no_ball_says_so(read, moments):
    with pytest.raises(InputError, match="none of its frames has the ball"):
        read([[*moment[:ROWS], moment[ROWS][1:]] for moment in moments])
