"""What holds for any game: random ones, the scripted demo and real ones."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.events import agreement
from benchmarks.labels import after_thinning, against_the_log
from qball import court
from qball.demo import playbook, scripted_game, scripted_truth
from qball.game import NOBODY, Tracking
from qball.plays.events import EVENTS
from qball.plays.label import label_game
from qball.readers import read_game
from tests.plays.scripting import GUARD, Script, story

PLAYERS = st.sampled_from([1, 2, 3, 4, 5, 11, 12, 13, 14, 15])
STEPS = st.one_of(
    st.tuples(st.just("throw"), PLAYERS, st.sampled_from([0.04, 0.6, 3.5])),
    st.tuples(st.just("shoot"), st.sampled_from([0, 2])),
    st.tuples(st.just("rebound"), PLAYERS),
    st.tuples(st.just("whistle")),
    st.tuples(st.just("cut"), st.sampled_from([0, 20])),
    st.tuples(st.just("stand"), PLAYERS, st.sampled_from([-1.0, 6.0, 95.0]), st.sampled_from([-1.0, 25.0])),
    st.tuples(st.just("log"), st.sampled_from(["turnover", "foul", "period_end"]), PLAYERS),
    st.tuples(st.just("free_throws"), PLAYERS, st.sampled_from([0, 1])),
)


def check_contract(game, plays):
    possessions, actions, frames = plays.possessions, plays.actions, plays.actions["frame"].to_numpy()
    assert set(plays.possession) - {NOBODY} == set(range(len(possessions)))
    for row in possessions.itertuples():
        own = np.flatnonzero(plays.possession == row.possession_id)
        assert (own[0], own[-1]) == (row.start_frame, row.end_frame)
        assert row.end_frame <= row.replay_end_frame < len(game.tracking)
    assert (np.diff(plays.possession[plays.possession != NOBODY]) >= 0).all()
    assert (plays.handler[plays.possession == NOBODY] == NOBODY).all()
    assert (plays.next_action[plays.handler == NOBODY] == NOBODY).all()
    assert (plays.held_seconds >= 0).all()

    assert (plays.possession[frames] == actions["possession_id"]).all()
    assert actions["time"].is_monotonic_increasing
    assert (actions["arrival_frame"] >= frames).all()
    assert actions["event_number"].dropna().is_unique
    assert not (actions["receiver_id"] == actions["player_id"]).any()
    sides = possessions["side"].to_numpy()[actions["possession_id"]]
    handlers = game.tracking.player_ids[frames, sides, plays.handler[frames]]
    assert (plays.handler[frames] != NOBODY)[actions["on_ball"]].all()
    assert (handlers == actions["player_id"])[actions["on_ball"]].all()
    if game.play_by_play is not None:
        parts = [plays.report[f"points_{where}"] for where in ("in_possessions", "untracked", "technical")]
        assert min(parts) >= 0
        assert sum(parts) == plays.report["points_on_scoreboard"]


def clip(game, frames):
    columns = (getattr(game.tracking, column.name)[frames] for column in fields(Tracking))
    return replace(game, tracking=Tracking(*columns))


@given(st.lists(STEPS, max_size=14), st.booleans(), st.booleans())
def test_any_play_keeps_the_contract_at_either_end(steps, thin, logged):
    script = Script().hold(GUARD, 1)
    for name, *arguments in steps:
        getattr(script, name)(*arguments)
    game = script.game(thin, logged)
    plays = label_game(game)
    check_contract(game, plays)
    turned = replace(game.tracking, ball=court.turned(game.tracking.ball), xy=court.turned(game.tracking.xy))
    assert story(label_game(replace(game, tracking=turned))) == story(plays)


@pytest.mark.parametrize("logged", [False, True])
@pytest.mark.parametrize("frames", [slice(0, 1), slice(0, 2), slice(70, 71), slice(70, 80)])
def test_a_clip_of_a_few_frames_gives_the_same_columns(frames, logged):
    game = Script().hold(GUARD).shoot(3).game(logged=logged)
    whole, short = label_game(game), label_game(clip(game, frames))
    check_contract(clip(game, frames), short)
    assert short.possessions.dtypes.equals(whole.possessions.dtypes)
    assert short.actions.dtypes.equals(whole.actions.dtypes)


@pytest.mark.parametrize(("step", "offset"), [(0.04, 0), (0.2, 0), (0.52, 0), (0.52, 0.16), (0.52, 0.36)])
def test_every_scripted_pass_and_shot_is_found(step, offset):
    game = scripted_game(playbook(), frame_seconds=step, offset_seconds=offset)
    plays = label_game(game)
    check_contract(game, plays)
    columns = ["action", "player_id", "receiver_id"]
    found, truth = (
        table.loc[table["action"] != "turnover", columns].fillna(0).to_numpy().tolist()
        for table in (plays.actions, scripted_truth(playbook()))
    )
    assert found == truth
    assert len(plays.possessions) == len(playbook())


@pytest.fixture(scope="module")
def chart(real_data):
    return pd.read_csv(real_data / "shot_chart.csv.xz")


def read_quarter(real_data, game_id):
    return read_game(real_data / f"quarters/{game_id}.csv.xz", real_data / f"play_by_play/{game_id}.csv")


def test_a_real_game_agrees_with_the_scorekeeper_and_with_itself_thinned(real_data, chart):
    game = read_game(real_data / "games/11.19.2015.GSW.at.LAC.7z", real_data / "play_by_play")
    plays = label_game(game)
    check_contract(game, plays)
    counts, thin = against_the_log(game, plays, chart), after_thinning(game, plays)
    assert counts["covered_found"] / counts["covered"] >= 0.96
    assert counts["assists_found"] / counts["assists"] >= 0.97
    assert counts["on_chart"] / counts["charted"] >= 0.93
    assert 480 <= counts["passes"] * 2880 / counts["tracked_seconds"] <= 700
    assert thin["same_next_action"] / thin["both_labelled"] >= 0.97
    for name in ("shoot", "pass", "hold"):
        share = counts[name] / counts["labelled"]
        assert thin[f"thin_{name}"] / thin["thin_labelled"] == pytest.approx(share, abs=0.015)
    events = agreement(game, plays)
    same, found = (sum(events[f"{kind} {count}"] for kind in EVENTS) for count in ("same", "found"))
    assert same / found >= 0.88
    assert events["matchups same"] / events["matchups found"] >= 0.97


def test_real_first_quarters_agree_with_the_scorekeeper(real_data, chart):
    counts = []
    for path in sorted((real_data / "quarters").iterdir())[2::20]:
        game = read_quarter(real_data, path.name[:10])
        plays = label_game(game)
        check_contract(game, plays)
        counts.append(against_the_log(game, plays, chart))
    total = pd.DataFrame(counts).sum()
    assert total["covered_found"] / total["covered"] >= 0.93
    assert total["assists_found"] / total["assists"] >= 0.94
    assert total["on_chart"] / total["charted"] >= 0.90
    assert total["made_found"] / total["made"] == pytest.approx(
        total["missed_found"] / total["missed"], abs=0.02
    )


@pytest.mark.parametrize("game_id", ["0021500117", "0021500207", "0021500287"])
def test_real_quarters_with_gaps_an_early_scorekeeper_or_a_wrong_lineup(real_data, game_id):
    game = read_quarter(real_data, game_id)
    plays = label_game(game)
    check_contract(game, plays)
    report = plays.report
    assert (
        report["shots_found"] + report["shots_unmatched"] + report["shots_untracked"]
        == report["shots_logged"]
    )
    assert report["shots_unmatched"] <= 0.1 * report["shots_covered"]
