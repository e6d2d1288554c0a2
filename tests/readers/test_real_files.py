"""The oddities of the public files, on the files themselves."""

import numpy as np
import pytest

from qball.errors import InputError
from qball.readers import read_game
from qball.readers.catalogue import public_games
from qball.readers.layouts import read_file


def test_the_empty_archive_and_the_game_with_no_moments_name_their_cause(real_data):
    with pytest.raises(InputError, match=r"CLE\.at\.SAS\.7z: the archive is empty"):
        read_game(real_data / "odd_files/01.14.2016.CLE.at.SAS.7z")
    with pytest.raises(InputError, match="466 events, but no moments"):
        read_game(real_data / "odd_files/01.23.2016.CHI.at.CLE.7z")


def test_every_frame_of_the_ten_events_is_kept_or_counted(real_data):
    report = read_game(real_data / "odd_files/0021500433_ten_events.json.xz").report
    dropped = sum(count for name, count in report.items() if name.startswith("frames_without"))
    assert dropped > 0
    assert report["frames"] + dropped + report["frames_repeated"] == report["frames_read"]


def test_the_single_event(real_data):
    game = read_game(real_data / "odd_files/single_event_0041400235.json")
    assert (game.game_id, [team.abbreviation for team in game.teams]) == ("0041400235", ["HOU", "LAC"])
    assert (len(game.tracking), game.report["stretches"]) == (700, 1)


def test_v3_points_add_up_and_second_persons_are_found(real_data):
    (log,) = read_file(real_data / "odd_files/play_by_play_v3.json")
    table = log.table
    at_home = table["team_id"] == log.home_team_id
    assert [table["points"][side].sum() for side in (at_home, ~at_home)] == [116, 117]
    assert table[["home_score", "away_score"]].iloc[-1].tolist() == [116, 117]
    second = table["description"].str.contains(r" AST\)| STEAL | BLOCK |S\.FOUL")
    assert second.sum() > 50
    assert (table["other_player_id"][second] > 0).all()


def test_a_whole_game_with_split_moments_and_a_wild_clock(real_data):
    game = read_game(real_data / "games/01.15.2016.CLE.at.HOU.7z", real_data / "play_by_play")
    tracking = game.tracking
    second = tracking.game_clock[tracking.period == 2]
    assert np.diff(second).max() < 3
    assert len(np.unique(second.astype(int))) > 550
    assert game.report["frames_without_ten_players"] < 10
    assert (np.diff(tracking.time) > 0).all()
    assert game.play_by_play["points"].sum() == game.play_by_play[["home_score", "away_score"]].iloc[-1].sum()


def test_a_stuck_shot_clock_and_ten_untracked_minutes_are_reported(real_data):
    stuck, holed = (
        read_game(real_data / f"quarters/{game_id}.csv.xz") for game_id in ("0021500090", "0021500117")
    )
    assert stuck.report["frames_shot_clock_stuck"] > 0.7 * stuck.report["frames"]
    assert holed.report["untracked_seconds"] > 590
    assert (holed.date, holed.teams[0].abbreviation) == (public_games()[holed.game_id].date, "ATL")
