"""A player of another league is not the NBA player who has his id."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import qball
from qball import league
from qball.analysis.season.game_scores import score_game
from qball.game import Player
from qball.library import stored
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.plays.scenes import scenes_at
from tests import files

CURRY, JAMES, STRANGER = 201939, 2544, 2545999
ABROAD_ID = "0021500177"  # also the id of a public NBA game


def import_abroad(tmp_path, player_id, library=None):
    """The demo between teams 1 and 2, unnamed, with `player_id` for Curry and the others' ids unknown too."""
    game = files.sample_game(plays=None, frame_seconds=0.52, game_id=ABROAD_ID)
    ids = {each: each + 9_000_000 for each in game.players} | {CURRY: player_id}
    ids |= {team.team_id: number for number, team in enumerate(game.teams, 1)}
    names = {player.name for player in game.players.values()}

    def moved(rows):
        return files.to_csv(
            [[None if cell in names else ids.get(cell, cell) for cell in row] for row in rows]
        )

    tracking = files.saved(tmp_path, "a.csv", moved(files.flat_rows(game)))
    log = files.saved(tmp_path, "b.csv", moved(files.v2_rows(game)))
    assert files.statuses(qball.import_games(tracking, log, library=library)) == ["imported"]
    return Library(library)


def test_he_is_scored_and_exported_like_any_unknown_player(tmp_path):
    namesake, stranger = (import_abroad(tmp_path, each, tmp_path / str(each)) for each in (JAMES, STRANGER))
    assert namesake.info(ABROAD_ID).date == ""
    assert namesake.load(ABROAD_ID)[0].players[JAMES] == Player(JAMES, "Player 2544", 2)
    for table in ("frames", "decisions", "possessions", "events", "players", "ratings"):
        found, expected = (qball.export(table, library=each.folder) for each in (namesake, stranger))
        expected = expected.replace(STRANGER, JAMES).replace(str(STRANGER), str(JAMES), regex=True)
        if table in ("players", "ratings"):
            found, expected = (rows.sort_values("player_id", ignore_index=True) for rows in (found, expected))
        pd.testing.assert_frame_equal(found, expected, atol=1e-4, obj=table)
    found, expected = (
        score_game(*each.load(ABROAD_ID, keyed=True), load_model()) for each in (namesake, stranger)
    )
    np.testing.assert_allclose(
        found.possessions["expected_points"], expected.possessions["expected_points"], atol=1e-4
    )


def test_one_library_holds_both_and_a_scene_from_his_game_is_his(tmp_path):
    library = import_abroad(tmp_path, CURRY)
    qball.import_games(files.saved(tmp_path, "c.csv", files.flat_csv(files.sample_game(frame_seconds=0.52))))
    key, players = league.player_key(CURRY, 2), library.players()
    assert (players[CURRY].name, players[key]) == ("Stephen Curry", Player(key, "Player 201939", 2))
    game, plays = library.load(ABROAD_ID)
    ids = scenes_at(game, plays, np.flatnonzero(plays.handler >= 0)).player_ids
    assert key in ids
    assert not load_model().networks.roster.player_rows(ids).any()


@pytest.mark.parametrize(
    ("rows", "abroad", "at_home"),
    [
        ("201939,Ann Alpha,6-1\n1,Bo Beta,7-0\n", "Ann Alpha", "Stephen Curry"),
        ("201939,Wardell Curry,6-1\n", "Player 201939", "Wardell Curry"),
    ],
    ids=["his league's", "the NBA's"],
)
def test_a_players_table_names_only_its_own_leagues_players(tmp_path, rows, abroad, at_home):
    library = import_abroad(tmp_path, CURRY)
    qball.import_games(files.saved(tmp_path, "c.csv", files.flat_csv(files.sample_game(frame_seconds=0.52))))
    qball.import_games(
        files.saved(tmp_path, "d.csv", f"PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT\n{rows}".encode())
    )
    assert [library.load(each)[0].players[CURRY].name for each in (ABROAD_ID, files.GAME_ID)] == [
        abroad,
        at_home,
    ]
    assert library.players()[league.player_key(CURRY, 2)].name == abroad


def test_a_game_stored_with_the_nba_players_name_and_build_loses_them(tmp_path):
    library = import_abroad(tmp_path, JAMES)
    mistaken = vars(replace(league.known_players()[JAMES], team_id=2, jersey=""))
    with zipfile.ZipFile(library.path(ABROAD_ID)) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    library.path(ABROAD_ID).write_bytes(files.zipped(parts | {stored.PLAYERS: json.dumps([mistaken])}))
    assert library.load(ABROAD_ID)[0].players[JAMES] == Player(JAMES, "Player 2544", 2)


def test_he_is_scouted_without_his_namesakes_threes(tmp_path):
    library = import_abroad(tmp_path, CURRY)
    team = next(team for team in library.info(ABROAD_ID).teams if team.team_id == 2)
    report = qball.report("team", team.abbreviation)
    assert report.document.title.endswith(team.name) and "Player 201939" in report.html
    assert "Stay home" not in report.html and "team=2&amp;" in report.html
