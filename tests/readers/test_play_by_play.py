"""The scorekeeper's log, in both versions."""

import io
import itertools
import json
from dataclasses import replace

import pandas as pd
import pytest

from qball.errors import InputError
from qball.readers import read_game
from qball.readers.layouts import read_file
from qball.readers.play_by_play import clock_seconds
from tests import files

HOME, AWAY = 1610612746, 1610612744
V2_HEADER = (
    "GAME_ID,EVENTNUM,EVENTMSGTYPE,EVENTMSGACTIONTYPE,PERIOD,PCTIMESTRING,HOMEDESCRIPTION,VISITORDESCRIPTION,"
    "SCORE,PLAYER1_ID,PLAYER1_TEAM_ID,PLAYER2_ID,PLAYER3_ID\n"
)


@pytest.fixture
def read(tmp_path):
    return lambda content: next(read_file(files.saved(tmp_path, "log", content)))


def v2(*lines):
    return (V2_HEADER + "".join(f"29900001,{line}\n" for line in lines)).encode()


def action(number, person, name, kind, description, sub_type="", team=HOME, clock="PT10M05.50S"):
    return {
        "actionNumber": number,
        "clock": clock,
        "period": 1,
        "teamId": team,
        "personId": person,
        "playerName": name,
        "location": "h" if team == HOME else "v",
        "description": description,
        "actionType": kind,
        "subType": sub_type,
    }


@pytest.mark.parametrize("write", [files.v2_csv, files.v2_json, files.v3_json, files.v3_csv])
def test_every_version_gives_the_scripted_log(read, write):
    game = files.sample_game(plays=None, frame_seconds=0.52)
    log = read(write(game))
    assert (log.game_id, log.home_team_id) == (game.game_id, HOME)
    assert set(log.table) == set(game.play_by_play)
    columns = [
        "event_number",
        "period",
        "kind",
        "detail",
        "team_id",
        "player_id",
        "value",
        "points",
        "home_score",
        "away_score",
    ]
    found, expected = (table[table["team_id"] != 0][columns] for table in (log.table, game.play_by_play))
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def v2_records(game):
    header, *rows = files.v2_rows(game)
    return [dict(zip(header, row, strict=True)) for row in rows]


@pytest.mark.parametrize(
    ("usual", "wrap"),
    [
        (files.v2_csv, lambda game: json.loads(files.v2_json(game))["resultSets"][0]),
        (files.v2_csv, lambda game: json.loads(files.v2_json(game))["resultSets"]),
        (files.v2_csv, lambda game: {"AvailableVideo": [{"FLAG": 1}], "PlayByPlay": v2_records(game)}),
        (files.v2_csv, v2_records),
        (files.v2_csv, lambda game: pd.DataFrame(v2_records(game)).to_dict("records")),
        (files.v3_json, files.v3_actions),
        (files.v3_json, lambda game: json.loads(files.v3_json(game))["game"]),
    ],
    ids=["result set", "result sets", "normalized", "records", "with NaN", "actions alone", "game alone"],
)
def test_json_is_read_however_much_of_the_response_was_saved(read, usual, wrap):
    game = files.sample_game(plays=4)
    pd.testing.assert_frame_equal(read(json.dumps(wrap(game)).encode()).table, read(usual(game)).table)


def test_file_order_is_kept_although_event_numbers_are_not_in_order(read):
    log = read(
        v2(f"9,2,1,1,11:00,MISS A Jump Shot,,,5,{HOME},0,0", f"3,4,0,1,10:58,A REBOUND,,,5,{HOME},0,0")
    )
    assert log.table[["event_number", "game_clock"]].to_numpy().tolist() == [[9, 660], [3, 658]]


SORTS = {
    "newest first": lambda table: table[::-1],
    "by clock, rising": lambda table: table.sort_values("clock", kind="stable"),
    "by player": lambda table: table.sort_values("player", kind="stable"),
    "shuffled": lambda table: table.sample(frac=1, random_state=0),
    "joined to itself": lambda table: pd.concat([table, table]),
}


@pytest.mark.parametrize("sort", SORTS.values(), ids=SORTS)
@pytest.mark.parametrize(
    ("write", "clock", "player"),
    [(files.v2_csv, "PCTIMESTRING", "PLAYER1_ID"), (files.v3_csv, "clock", "personId")],
)
def test_a_sorted_log_is_put_back_in_the_order_of_play(read, sort, write, clock, player):
    content = write(files.sample_game(plays=None, frame_seconds=0.52))
    table = pd.read_csv(io.BytesIO(content), dtype=str)
    resaved = sort(table.assign(clock=table[clock], player=table[player]))[table.columns].to_csv()
    pd.testing.assert_frame_equal(read(resaved.encode()).table, read(content).table)


def test_v3_finds_the_fouled_player_and_counts_a_steal_once_however_it_was_saved(read):
    actions = [
        action(1, 5, "Paul", "Turnover", "Paul Bad Pass Turnover", "Bad Pass", clock="PT11M00.00S"),
        action(1, 7, "Green", "", "Green STEAL (1 STL)", team=AWAY, clock="PT11M00.00S"),
        action(2, 7, "Green", "Foul", "Green S.FOUL (P1.T1)", "Shooting", team=AWAY),
        action(3, 5, "Paul", "Free Throw", "Paul Free Throw 1 of 1", "Free Throw 1 of 1"),
    ]
    for saved in (actions[::-1], actions * 2):
        assert read(files.v3_json(files.sample_game(), saved)).table["other_player_id"].tolist() == [7, 5, 0]


def shooting_game(periods=(1, 2)):
    """In each minute both teams make a shot and miss one, and the visitors make a free throw."""
    lines, score = [], {AWAY: 0, HOME: 0}
    for period, minute in itertools.product((1, 2), range(11, 0, -1)):
        for second, (code, team) in enumerate([(2, HOME), (2, AWAY), (1, HOME), (1, AWAY), (3, AWAY)]):
            score[team] += {1: 2, 2: 0, 3: 1}[code]
            shown = "" if code == 2 else f"{score[AWAY]} - {score[HOME]}"
            text = "Shot," if team == HOME else ",Shot"
            lines.append(f"{len(lines)},{code},1,{period},{minute}:{50 - second},{text},{shown},5,{team},0,0")
    return [line for line in lines if int(line.split(",")[3]) in periods]


@pytest.mark.parametrize(
    ("column", "kept", "cause"),
    [
        (1, {"1", "2"}, "20 points on its scoreboard are in none of its rows"),
        (1, {"1", "3"}, "all its shots are made"),
        (9, {str(HOME)}, "all its shots are by one team"),
    ],
    ids=["shots only", "scoring plays only", "one team only"],
)
def test_a_filtered_log_is_refused_rather_than_changing_results(read, column, kept, cause):
    assert read(v2(*shooting_game())).table["points"].sum() == 110
    with pytest.raises(InputError, match=f"{cause}.*filtered"):
        read(v2(*(line for line in shooting_game() if line.split(",")[column] in kept)))


def test_one_period_of_a_log_has_the_scores_of_the_whole(read):
    whole, second = (read(v2(*shooting_game(periods))).table for periods in [(1, 2), (2,)])
    pd.testing.assert_frame_equal(second, whole[whole["period"] == 2].reset_index(drop=True))


@pytest.mark.parametrize(("later", "points"), [("0 - 4", 0), ("0 - 5", 1), ("", 0)])
def test_a_free_throw_with_no_miss_and_no_score_is_made_only_if_the_scoreboard_needs_it(read, later, points):
    log = read(
        v2(
            f"1,1,1,1,11:00,Paul Layup (2 PTS),,0 - 2,1,{HOME},0,0",
            f"2,3,10,1,10:00,Free Throw 1 of 1,,,1,{HOME},0,0",
            f"3,1,1,1,9:00,Paul Layup,,{later},1,{HOME},0,0",
        )
    ).table
    assert log["points"].tolist() == [2, points, 2]
    assert log["home_score"].tolist() == [2, 2 + points, 4 + points]


@pytest.mark.parametrize(("period", "basket", "before"), [(1, "0 - 2", [0, 0]), (3, "50 - 42", [40, 50])])
def test_a_score_on_a_periods_opening_row_is_not_believed(read, period, basket, before):
    opening = f"0,12,0,{period},12:00,,,95 - 111,0,0,0,0"
    log = read(v2(opening, f"1,1,1,{period},11:00,Paul Layup (2 PTS),,{basket},1,{HOME},0,0")).table
    assert log.loc[0, ["home_score", "away_score"]].tolist() == before


def test_a_team_id_in_a_player_column_is_the_team(read):
    table = read(v2(f"1,4,0,1,11:00,,Warriors Rebound,,{AWAY}.0,,0,0")).table
    assert table[["kind", "team_id", "player_id"]].to_numpy().tolist() == [["rebound", AWAY, 0]]


def test_rows_with_no_text_are_read_by_their_codes(read):
    table = read(
        v2(
            f"1,6,29,1,9:00,,,,7,{AWAY},5,0",
            f"2,3,11,1,9:00,,,,5,{HOME},0,0",
            f"3,3,12,1,9:00,,,0 - 1,5,{HOME},0,0",
        )
    ).table
    assert table[["detail", "other_player_id", "attempt", "attempts", "points"]].to_numpy().tolist() == [
        ["shooting", 5, 0, 0, 0],
        ["regular", 0, 1, 2, 0],
        ["regular", 0, 2, 2, 1],
    ]


def test_blocks_assists_threes_and_a_score_that_became_a_date(read):
    table = read(
        v2(
            f"1,2,5,1,9:00,B BLOCK (1 BLK),MISS A Driving Layup,,7,{AWAY},0,5",
            f"2,1,1,1,8:50,,A 3PT Jump Shot (3 PTS) (C 1 AST),3 - 0,7,{AWAY},8,0",
            f"3,1,7,1,8:40,B Hook Shot (2 PTS),,2-Mar,5,{HOME},0,0",
        )
    ).table
    assert table["description"][0] == "MISS A Driving Layup; B BLOCK (1 BLK)"
    assert table[
        ["detail", "other_player_id", "value", "points", "away_score", "home_score"]
    ].to_numpy().tolist() == [
        ["layup", 5, 2, 0, 0, 0],
        ["jump_shot", 8, 3, 3, 3, 0],
        ["hook_shot", 0, 2, 2, 3, 2],
    ]


@pytest.mark.parametrize("write", [files.v3_json, files.v3_csv])
def test_v3_works_out_the_second_person(read, write):
    actions = [
        action(1, 5, "Jokić", "Turnover", "Jokic Bad Pass Turnover (P1.T1)", "Bad Pass"),
        action(1, 7, "Green", "", "Green STEAL (1 STL)", team=AWAY),
        action(2, 6, "Paul", "Made Shot", "Paul 2' Dunk (2 PTS) (Jokic 1 AST)", "Dunk Shot"),
        action(3, 7, "Green", "Foul", "Green S.FOUL (P1.T1)", "Shooting", team=AWAY),
        action(4, 5, "Jokić", "Free Throw", "Jokic Free Throw Technical (1 PTS)", "Free Throw Technical"),
        action(5, 6, "Paul", "Free Throw", "MISS Paul Free Throw 1 of 1", "Free Throw 1 of 1"),
    ]
    table = read(write(files.sample_game(), actions)).table
    assert table[["detail", "other_player_id", "points", "home_score"]].to_numpy().tolist() == [
        ["bad_pass", 7, 0, 0],
        ["dunk", 5, 2, 2],
        ["shooting", 6, 0, 2],
        ["technical", 0, 1, 3],
        ["regular", 0, 0, 3],
    ]
    assert set(table["game_clock"]) == {605.5}


@pytest.mark.parametrize(
    "texts",
    [
        ["12:00", "11:39", "0:45"],
        ["12:00:00", "11:39:00", "00:45:00"],
        ["12:00:00 PM", "11:39:00 AM", "12:45:00 AM"],
        ["0:12:00", "0:11:39", "0:00:45"],
        ["12.00", "11.39", "0.45"],
        ["12.00.00", "11.39.00", "00.45.00"],
        ["PT12M00.00S", "PT11M39.00S", "PT00M45.00S"],
    ],
)
def test_clocks_as_spreadsheets_rewrite_them(texts):
    assert clock_seconds(texts) == [720, 699, 45]


@pytest.mark.parametrize("text", ["0.485416667", "48:00", ""])
def test_a_clock_that_cannot_be_read_is_quoted(text):
    with pytest.raises(InputError, match=f"“{text}”"):
        clock_seconds(["11:39", text])


def test_a_folder_is_paired_by_the_id_inside_each_file(tmp_path):
    game, other = (
        files.sample_game(plays, 0.52, game_id) for plays, game_id in [(2, files.GAME_ID), (4, "0029900002")]
    )
    files.saved(tmp_path, f"logs/{game.game_id}.csv", files.v2_csv(other))
    files.saved(tmp_path, "logs/broken.csv", b"\xff")
    files.saved(tmp_path, "logs/copy of final.csv", files.v2_csv(game))
    found = read_game(files.saved(tmp_path, "game.json", files.raw_json(game)), tmp_path / "logs")
    assert len(found.play_by_play) == len(game.play_by_play) != len(other.play_by_play)


def test_a_log_with_other_teams_is_refused_even_under_the_right_id(tmp_path):
    game = files.sample_game(frame_seconds=0.52)
    log = files.saved(tmp_path, "log.csv", files.v2_csv(game).replace(b"1610612746", b"1610612738"))
    with pytest.raises(InputError, match="Boston Celtics"):
        read_game(files.saved(tmp_path, "game.json", files.raw_json(game)), log)


def test_the_log_names_players_whom_the_flat_file_does_not(tmp_path):
    game = files.sample_game(frame_seconds=0.52)
    shooter = int(game.play_by_play.query("kind == 'shot'")["player_id"].iloc[0])
    game = replace(game, players=game.players | {shooter: replace(game.players[shooter], name="Žan Novák")})
    tracking, log = (
        write(game).replace(b"%d" % shooter, b"999999") for write in (files.flat_csv, files.v2_csv)
    )
    found = read_game(files.saved(tmp_path, "a.csv", tracking), files.saved(tmp_path, "b.csv", log))
    assert found.players[999999].name == "Žan Novák"
