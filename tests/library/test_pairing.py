"""Play-by-play that comes in parts, and files with no game id."""

import json
from dataclasses import replace
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import qball
from qball.game import Player
from qball.readers.log_joins import joined_tables
from tests import files
from tests.files import statuses

OTHER_ID = "0029900002"


@pytest.fixture
def game():
    return files.sample_game(plays=None, frame_seconds=0.52)


def rows(game, start, stop=None):
    return replace(game, play_by_play=game.play_by_play[start:stop])


def results(library, game_id=files.GAME_ID):
    table = library.table(game_id, "possessions")
    return table[["ending", "points", "home_score", "away_score"]].to_numpy().tolist()


@pytest.fixture
def expected(game, save, library):
    """The results that the whole log gives."""
    qball.import_games(save("whole/a.csv", files.flat_csv(game)), save("whole/b.csv", files.v2_csv(game)))
    found = results(library)
    library.remove(game.game_id)
    return found


@pytest.mark.parametrize("overlap", [0, 3])
@pytest.mark.parametrize("way", ["folder", "mixed layouts", "archive", "one by one"])
def test_play_by_play_in_two_files_is_joined(library, game, save, expected, overlap, way):
    middle = len(game.play_by_play) // 2
    first, second = rows(game, 0, middle + overlap), rows(game, middle)
    tracking, halves = save("game.csv", files.flat_csv(game)), {"b.csv": files.v2_csv(first)}
    halves["a.csv"] = (files.v3_json if way == "mixed layouts" else files.v2_csv)(second)
    paths = [save(f"logs/{name}", content) for name, content in halves.items()]
    if way == "one by one":
        outcomes = qball.import_games(tracking, paths[1]) + qball.import_games(paths[0])
    elif way == "mixed layouts":
        outcomes = qball.import_games([tracking, *paths])
    else:
        outcomes = qball.import_games(
            tracking, paths[0].parent if way == "folder" else save("logs.zip", files.zipped(halves))
        )
    assert statuses(outcomes) == ["imported", "updated"][: 1 + (way == "one by one")]
    assert results(library) == expected


@given(st.data())
def test_any_cover_of_a_log_joins_to_the_whole_in_any_order(data):
    log = files.sample_game(plays=None, frame_seconds=0.52).play_by_play
    whole = pd.concat([log, log.assign(period=2, event_number=log["event_number"] + 100)], ignore_index=True)
    whole = whole.assign(home_score=whole["points"].cumsum(), away_score=0, team_id=1)
    cuts = [0, *sorted(data.draw(st.sets(st.integers(1, len(whole) - 1), max_size=4))), len(whole)]
    parts = [whole[start : stop + data.draw(st.integers(0, 4))] for start, stop in pairwise(cuts)]
    joined, *rest = data.draw(st.permutations(parts))
    for part in rest:
        joined = joined_tables(joined, part, 1)
    pd.testing.assert_frame_equal(joined.reset_index(drop=True), whole)


def test_a_part_that_shows_no_score_goes_on_from_the_part_before(game):
    first = game.play_by_play
    joined = joined_tables(first, first.assign(period=2), game.teams[0].team_id)
    scores = ["home_score", "away_score"]
    assert joined[scores].iloc[-1].tolist() == (2 * first[scores].iloc[-1]).tolist()


def test_a_corrected_period_replaces_the_stored_one_and_keeps_the_others(game):
    log = game.play_by_play
    corrected = log.assign(description="corrected")
    joined = joined_tables(pd.concat([log, log.assign(period=2)]), corrected, game.teams[0].team_id)
    assert (joined["description"] == "corrected").tolist() == [True] * len(log) + [False] * len(log)


def test_a_damaged_half_is_named_and_the_other_is_kept(library, game, save):
    save("logs/a.csv", files.v2_csv(rows(game, 0, 8)))
    folder = save("logs/b.csv", files.v2_csv(rows(game, 8))[:-9]).parent
    refused, imported = qball.import_games(save("game.csv", files.flat_csv(game)), folder)
    assert (refused.message[:14], imported.status) == ("b.csv: the row", "imported")
    assert len(library.table(game.game_id, "play_by_play")) == 8


@pytest.mark.parametrize("way", ["named", "beside it", "in a folder", "later"])
def test_the_action_list_saved_alone_finds_its_game(library, game, save, expected, way):
    tracking = save("game.csv", files.flat_csv(game))
    save("logs/other.csv", files.v2_csv(replace(game, game_id=OTHER_ID)))
    log = save("logs/actions.json", json.dumps(files.v3_actions(game)).encode())
    if way == "later":
        outcomes = qball.import_games(tracking) + qball.import_games(log)
    else:
        outcomes = qball.import_games(
            *{"named": (tracking, log), "in a folder": (tracking, log.parent)}.get(way, ([tracking, log],))
        )
    assert statuses(outcomes) == ["imported", "updated"][: 1 + (way == "later")]
    assert results(library) == expected


@pytest.mark.parametrize("write", [files.v2_csv, files.v2_json])
def test_tracking_with_no_id_takes_that_of_the_log_that_fits_it(library, game, save, expected, write):
    tracking = save("game.csv", files.flat_csv(game).replace(b"game_id", b"match"))
    assert "no column game_id" in qball.import_games(tracking)[0].message
    log = game.play_by_play
    rematch = log.assign(player_id=log["team_id"] % 100)
    others = {team.team_id % 100: Player(team.team_id % 100, "Other", team.team_id) for team in game.teams}
    wrong = save("logs/a.csv", write(replace(game, game_id=OTHER_ID, play_by_play=rematch, players=others)))
    assert statuses(qball.import_games(tracking, wrong)) == ["refused"]
    save("logs/b.csv", write(game))
    assert statuses(qball.import_games([tracking, wrong.parent])) == ["imported", "skipped"]
    assert results(library) == expected
