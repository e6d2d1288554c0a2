"""Importing: what is stored, what is refused, and which of two copies wins."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qball
from qball.errors import LibraryError
from qball.game import Tracking
from qball.library.copies import combined
from qball.library.store import Library
from qball.plays.label import label_game
from qball.readers import read_game
from tests import files
from tests.files import snapshot, statuses

OTHER_ID = "0029900002"


def test_a_stored_game_comes_back_as_it_was_read_and_labelled(library, game, save):
    tracking, log = (
        save("game.7z", files.PACKERS["7z"](files.raw_json(game))),
        save("log.csv", files.v2_csv(game)),
    )
    assert statuses(qball.import_games(tracking, log)) == ["imported"]
    read = read_game(tracking, log)
    labelled = label_game(read)
    stored, plays = library.load(game.game_id)
    for column in fields(Tracking):
        np.testing.assert_array_equal(
            getattr(stored.tracking, column.name), getattr(read.tracking, column.name), strict=True
        )
    assert (stored.teams, stored.players, stored.date, stored.report) == (
        read.teams,
        read.players,
        read.date,
        read.report,
    )
    np.testing.assert_array_equal(plays.next_action, labelled.next_action, strict=True)
    pd.testing.assert_frame_equal(stored.play_by_play, read.play_by_play)
    pd.testing.assert_frame_equal(plays.possessions, labelled.possessions)
    pd.testing.assert_frame_equal(library.table(game.game_id, "actions"), labelled.actions)
    (info,) = library.games()
    assert (info.title, info.frame_seconds, info.possessions) == ("GSW at LAC, 2016-02-01", 0.04, 2)


def test_importing_twice_changes_nothing(library, game, save):
    paths = [save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(game))]
    qball.import_games(paths)
    before, written = snapshot(library), library.path(game.game_id).stat().st_mtime_ns
    for again in (paths, paths[:1], paths[1:], [save("flat.csv", files.flat_csv(game))]):
        assert statuses(qball.import_games(again)) == ["unchanged"]
    assert (snapshot(library), library.path(game.game_id).stat().st_mtime_ns) == (before, written)


@pytest.mark.parametrize(
    "poorer",
    [lambda: files.sample_game(frame_seconds=0.52), lambda: files.sample_game(plays=1)],
    ids=["coarser", "shorter"],
)
def test_a_better_copy_replaces_a_poorer_one_and_never_the_reverse(library, game, save, poorer):
    good, poor = save("good.json", files.raw_json(game)), save("poor.csv", files.flat_csv(poorer()))
    qball.import_games(poor, save("log.csv", files.v2_csv(game)))
    first = library.info(game.game_id)
    assert statuses(qball.import_games(good)) == ["updated"]
    before = snapshot(library)
    assert statuses(qball.import_games(poor)) == ["kept"]
    assert snapshot(library) == before
    files.assert_same_tracking(library.load(game.game_id)[0].tracking, game.tracking)
    assert library.info(game.game_id).has_play_by_play
    assert library.info(game.game_id).revision != first.revision


def test_a_fine_fragment_does_not_replace_a_coarse_whole(library, save):
    qball.import_games(save("whole.csv", files.flat_csv(files.sample_game(plays=4, frame_seconds=0.52))))
    (outcome,) = qball.import_games(save("event.json", files.single_event_json(files.sample_game(plays=1))))
    assert library.info(files.GAME_ID).frame_seconds == 0.52
    assert "remove it first" in outcome.message


@settings(max_examples=10)
@given(st.permutations(range(4)))
def test_a_game_can_come_a_piece_at_a_time_in_any_order(order):
    game = files.sample_game(plays=4, frame_seconds=0.2)
    whole = None
    for stretch in [*order, order[0]]:
        piece = files.part(game, game.tracking.stretch == stretch)
        whole = piece if whole is None else combined(whole, piece)[0]
    np.testing.assert_array_equal(whole.tracking.xy, game.tracking.xy)
    np.testing.assert_array_equal(whole.tracking.stretch, game.tracking.stretch)
    assert (np.diff(whole.tracking.time) > 0).all()


def test_results_are_unknown_until_the_play_by_play_is_added(library, game, save):
    qball.import_games(save("game.json", files.raw_json(game)))
    assert library.table(game.game_id, "possessions")["points"].isna().all()
    with pytest.raises(LibraryError, match="no play-by-play"):
        library.table(game.game_id, "play_by_play")
    assert statuses(qball.import_games(save("log.gz", files.PACKERS["gz"](files.v3_json(game))))) == [
        "updated"
    ]
    assert library.table(game.game_id, "possessions")["points"].sum() == game.play_by_play["points"].sum() > 0


def test_a_shorter_play_by_play_does_not_replace_a_fuller_one(library, game, save):
    qball.import_games(save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(game)))
    before = snapshot(library)
    qball.import_games(save("short.csv", files.to_csv(files.v2_rows(game)[:2])))
    assert snapshot(library) == before


def test_play_by_play_of_another_game_is_refused_by_name(library, game, save):
    log = save("other.csv", files.v2_csv(replace(game, game_id=OTHER_ID)))
    imported, refused = qball.import_games(save("game.json", files.raw_json(game)), log)
    assert (imported.status, refused.status) == ("imported", "refused")
    assert refused.message == f"other.csv: it is the play-by-play of game {OTHER_ID}, not of {game.game_id}."
    assert not library.info(game.game_id).has_play_by_play
    assert statuses(qball.import_games(log)) == ["refused"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_mixed_folder_goes_on_past_its_bad_files(library, game, save, jobs):
    other = replace(game, game_id=OTHER_ID)
    save("a.7z", files.seven_zip({}))
    save("b.json", files.raw_json(game))
    save("deeper/c.csv.gz", files.PACKERS["gz"](files.flat_csv(other)))
    save("d.csv", files.v2_csv(other))
    save("e.csv", files.v2_csv(replace(game, game_id="0029900003")))
    folder = save("notes.md", b"not data").parent
    outcomes = qball.import_games([folder, folder / "missing.7z"], jobs=jobs)
    assert statuses(outcomes) == ["refused", "imported", "imported", "refused", "skipped"]
    assert outcomes[3].message.startswith("missing.7z: it cannot be opened")
    assert [(info.game_id, info.has_play_by_play) for info in library.games()] == [
        (game.game_id, False),
        (OTHER_ID, True),
    ]


def test_the_users_players_table_corrects_every_game(library, game, save):
    qball.import_games(save("game.json", files.raw_json(game)))
    table = save("mine.csv", b"PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT\n201939,Wardell Curry,6-5\n")
    assert statuses(qball.import_games(players=table) + qball.import_games(table)) == [
        "imported",
        "unchanged",
    ]
    for players in (library.players(), library.load(game.game_id)[0].players):
        curry = players[201939]
        assert (curry.name, curry.height_inches, curry.jersey) == ("Wardell Curry", 77, "30")


def test_the_demo_opens_but_is_never_listed_or_exported(library):
    assert library.load("demo")[0].scripted
    assert library.games() == []
    assert qball.export("actions").empty
    assert not library.folder.exists()


@pytest.mark.parametrize("game_id", ["0021500177", "../games/0029900001", "", "a\0b"])
def test_an_id_that_is_not_stored_says_so(library, game, save, game_id):
    qball.import_games(save("game.json", files.raw_json(game)))
    for action in (library.load, library.remove, library.info):
        with pytest.raises(LibraryError, match="not in this library"):
            action(game_id)


def test_a_library_can_be_anywhere(tmp_path, game, save):
    folder = tmp_path / "Équipe [2016] de José"
    qball.import_games(save("match à.json", files.raw_json(game)), library=folder)
    assert len(qball.export("possessions", library=folder)) == 2
    Library(folder).remove(game.game_id)
    assert Library(folder).games() == []
