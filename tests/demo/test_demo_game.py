"""The demo is a believable game, and the labeller finds in it exactly what was scripted."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from benchmarks.demo import movement
from qball import court
from qball.demo import demo_game, playbook, scripted_game, scripted_truth
from qball.errors import InputError
from qball.plays.label import label_game
from qball.readers import read_game

CURRY, WARRIORS, CLIPPERS = 201939, 1610612744, 1610612746


@pytest.fixture(scope="module")
def truth():
    return scripted_truth(playbook())


def rates(values, tracking):
    """Change a second from each frame to the next; NaN across a cut."""
    change = (np.diff(values, axis=0).T / np.diff(tracking.time)[: len(values) - 1]).T
    change[np.diff(tracking.stretch)[: len(values) - 1] != 0] = np.nan
    return change


def test_the_playbook_has_the_plays_that_a_coach_would_look_for():
    names = [play.name for play in playbook()]
    assert len(set(names)) == len(names)
    assert set(names) >= {
        *("Pick and roll", "Pick and pop", "Horns", "Drive and kick", "Post-up", "Backdoor cut", "Hand-off"),
        *("Pin-down", "Swing to the corner", "Fast break", "Turnover", "Late-clock shot"),
    }


def test_it_is_marked_as_scripted_and_uses_real_players():
    game = demo_game()
    assert (game.game_id, game.scripted) == ("demo", True)
    curry = game.players[CURRY]
    assert (curry.name, curry.jersey, curry.team_id) == ("Stephen Curry", "30", WARRIORS)
    for side, team in enumerate(game.teams):
        on_court = np.unique(game.tracking.player_ids[:, side])
        assert {game.players[player].team_id for player in on_court} == {team.team_id}


@pytest.mark.parametrize(
    ("frame_seconds", "offset"), [(0.04, 0), (0.2, 0), *((0.52, n / 10) for n in range(6))]
)
def test_the_labeller_finds_every_pass_and_shot_and_no_other(truth, frame_seconds, offset):
    plays = label_game(scripted_game(playbook(), frame_seconds, offset))
    found = plays.actions[plays.actions["action"] != "turnover"]
    for column in ("possession_id", "player_id", "action", "completed"):
        assert found[column].tolist() == truth[column].tolist(), column
    assert found["receiver_id"].fillna(0).tolist() == truth["receiver_id"].fillna(0).tolist()
    slack = np.where(truth["action"] == "dunk", 0.5, 0.2)  # a dunk has no clear release
    assert (np.abs(found["time"].to_numpy() - truth["time"]) <= frame_seconds + slack).all()

    ends = truth.groupby("possession_id").last()
    assert len(plays.possessions) == len(playbook())
    assert plays.possessions["team_id"].tolist() == ends["team_id"].tolist()
    assert plays.possessions["points"].tolist() == ends["points"].tolist()
    assert (plays.possessions["ending"] == "turnover").tolist() == (ends["action"] == "pass").tolist()


def test_each_team_shoots_at_its_own_rim_and_the_result_is_seen(truth):
    tracking = demo_game().tracking
    for shot in truth[truth["action"] != "pass"].itertuples():
        release = np.searchsorted(tracking.time, shot.time)
        flight = tracking.ball[release:][tracking.stretch[release:] == tracking.stretch[release]]
        flight = court.turned(flight, shot.team_id == CLIPPERS)
        off_rim = court.rim_distance(flight)
        assert (np.hypot(off_rim, flight[:, 2] - court.RIM_HEIGHT) < 1.5).any()
        through_the_net = ((off_rim < court.RIM_RADIUS) & (flight[:, 2] < 8)).any()
        assert through_the_net == (shot.points > 0)
        if shot.action == "jump_shot":
            assert 13 < flight[:, 2].max() < 19


def test_the_scoreboard_adds_up_and_makes_have_their_assists(truth):
    log = demo_game().play_by_play
    points = truth.groupby("team_id")["points"].sum()
    assert log[["home_score", "away_score"]].iloc[-1].tolist() == [points[CLIPPERS], points[WARRIORS]]
    assert log["game_clock"].is_monotonic_decreasing
    last_passers = truth[truth["action"] == "pass"].groupby("possession_id")["player_id"].last()
    makes = truth.loc[truth["points"] > 0, "possession_id"]
    assists = log.loc[log["points"] > 0, "other_player_id"]
    assert assists.tolist() == last_passers.reindex(makes, fill_value=0).tolist()


def test_players_move_like_people_stay_in_bounds_and_never_share_a_spot():
    tracking = demo_game().tracking
    spots = tracking.xy.reshape(-1, 10, 2).astype(float) @ (1, 1j)
    velocity = rates(spots, tracking)
    assert np.nanmax(np.abs(velocity)) < 22
    assert np.nanmax(np.abs(rates(velocity, tracking))) < 38
    assert (tracking.xy > 0).all() and (tracking.xy < (court.LENGTH, court.WIDTH)).all()
    assert (np.abs(spots[:, :, None] - spots[:, None]) + 9 * np.eye(10)).min() > 0.8


def test_the_ball_never_jumps_and_is_dribbled_by_a_handler_on_the_move():
    game = demo_game()
    tracking = game.tracking
    assert np.nanmax(np.linalg.norm(rates(tracking.ball, tracking), axis=1)) < 50
    first_touch = tracking.ball[tracking.time < tracking.time[0] + 4, 2]
    assert 5 <= np.count_nonzero(np.diff((first_touch < 1.5).astype(int)) == 1) <= 8


def test_a_screen_buys_the_shooter_room():
    pin_down = next(play for play in playbook() if play.name == "Pin-down")

    def room_at_the_catch(play):
        game = scripted_game([play])
        frame = np.searchsorted(game.tracking.time - game.tracking.time[0], play.touches()[-1].caught)
        return np.linalg.norm(game.tracking.xy[frame, 0] - game.tracking.ball[frame, :2], axis=1).min()

    assert room_at_the_catch(pin_down) > room_at_the_catch(replace(pin_down, defense=[])) + 3


def test_movement_is_within_the_ranges_of_a_real_game(real_data):
    game = read_game(real_data / "games" / "11.19.2015.GSW.at.LAC.7z", real_data / "play_by_play")
    real = movement(game, label_game(game))
    for name, samples in movement(demo_game(), label_game(demo_game())).items():
        lowest, low, high, highest = np.percentile(real[name], [0.1, 30, 70, 99.9])
        assert low < np.median(samples) < high, name
        assert lowest <= np.percentile(samples, 1) and np.percentile(samples, 99.9) <= highest, name


@settings(max_examples=10)
@given(st.floats(0.02, 1.0), st.floats(0, 0.99))
def test_any_frame_rate_samples_the_same_movement(frame_seconds, share):
    fine, other = (
        demo_game().tracking,
        scripted_game(playbook()[:2], frame_seconds, share * frame_seconds).tracking,
    )
    assert np.allclose(np.diff(other.time)[np.diff(other.stretch) == 0], frame_seconds)
    nearest = np.abs(other.time[:, None] - fine.time).argmin(axis=1)
    assert np.abs(other.xy - fine.xy[nearest]).max() < 0.8


def test_an_impossible_frame_rate_is_refused():
    with pytest.raises(InputError, match="Frames must be"):
        scripted_game(playbook(), frame_seconds=0)


def test_a_long_playbook_runs_into_later_periods_and_changes_ends():
    plays = playbook() * 6
    game = scripted_game(plays, 0.2)
    possessions = label_game(game).possessions
    assert len(possessions) == len(plays)
    assert game.tracking.game_clock.min() > 0
    turned = possessions[possessions["team_id"] == WARRIORS].groupby("period")["turn"].unique()
    assert turned.map(list).tolist() == [[False], [False], [True]]


def test_building_it_imports_nothing_heavy():
    script = "import sys, qball.demo as d; d.demo_game(); print(*{'scipy', 'torch'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""
    )
