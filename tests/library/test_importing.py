"""Importing: what is stored, what is refused, and which of two copies wins."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import qball
from qball.api import exports
from qball.errors import InputError, LibraryError
from qball.game import Tracking
from qball.library.copies import combined
from qball.library.store import Library
from qball.library.tables import write_parts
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


def test_a_period_that_the_play_by_play_lacks_has_no_score_or_result(library, game, save):
    later = replace(game, play_by_play=game.play_by_play.assign(period=2))
    qball.import_games(save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(later)))
    possessions = library.table(game.game_id, "possessions")
    assert len(possessions) == 2
    assert possessions[["home_score", "away_score", "points"]].isna().all(axis=None)


def test_overtime_is_imported_and_exported_like_any_period(library, game, save):
    regular = game.tracking
    tracking = replace(regular, period=regular.period + 5, game_clock=regular.game_clock - 420)
    log = game.play_by_play.assign(period=6, game_clock=game.play_by_play["game_clock"] - 420)
    overtime = replace(game, game_id=OTHER_ID, tracking=tracking, play_by_play=log)
    for each in (game, overtime):
        qball.import_games(
            save("a.csv", files.flat_csv(each)), save(f"{each.game_id}.csv", files.v2_csv(each))
        )
    first, sixth = (rows for _, rows in qball.export("actions").groupby("period"))
    same = ["player_id", "action", "x", "y", "points"]
    assert sixth[same].to_numpy().tolist() == first[same].to_numpy().tolist()
    report = library.info(OTHER_ID).reading_report
    assert report["tracked_seconds"] + report["untracked_seconds"] == pytest.approx(300)


def test_games_with_and_without_play_by_play_export_to_one_file(library, game, save, tmp_path):
    other = replace(game, game_id=OTHER_ID)
    qball.import_games([save("a.json", files.raw_json(game)), save("b.json", files.raw_json(other))])
    qball.import_games(save("b.csv", files.v2_csv(other)))
    write_parts(exports.parts("possessions", library, pytest.fail), tmp_path / "all.parquet")
    assert pd.read_parquet(tmp_path / "all.parquet")["points"].isna().tolist() == [True, True, False, False]


def test_a_shorter_play_by_play_does_not_replace_a_fuller_one(library, game, save):
    qball.import_games(save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(game)))
    before = snapshot(library)
    (outcome,) = qball.import_games(save("short.csv", files.to_csv(files.v2_rows(game)[:2])))
    assert (outcome.status, "play-by-play is longer" in outcome.message) == ("kept", True)
    assert snapshot(library) == before


def test_play_by_play_of_another_game_is_refused_by_name(library, game, save):
    log = save("other.csv", files.v2_csv(replace(game, game_id=OTHER_ID)))
    imported, refused = qball.import_games(save("game.json", files.raw_json(game)), log)
    assert (imported.status, refused.status) == ("imported", "refused")
    assert refused.message == f"other.csv: it is the play-by-play of game {OTHER_ID}, not of {game.game_id}."
    assert not library.info(game.game_id).has_play_by_play
    assert statuses(qball.import_games(log)) == ["refused"]


def test_play_by_play_with_no_id_must_fit_the_tracking(library, save):
    game = files.sample_game(plays=None, frame_seconds=0.52)
    tracking = save("game.json", files.raw_json(game))
    log = game.play_by_play
    rematch = log.assign(player_id=log["player_id"].where(log["kind"] != "shot", 999999))
    for table, expected in [(rematch, ["refused", "imported"]), (log, ["updated"])]:
        unnamed = save("log.json", files.v3_json(replace(game, game_id=None, play_by_play=table)))
        assert statuses(qball.import_games(tracking, unnamed)) == expected
        assert library.info(game.game_id).has_play_by_play == (table is log)


def test_a_table_saved_as_text_is_found_in_a_folder_and_notes_are_not(library, game, save):
    save("tracking.TXT", files.to_csv(files.flat_rows(game), delimiter="\t"))
    save("log.txt", files.to_csv(files.v2_rows(game), delimiter="\t").decode().encode("utf-16"))
    for clutter in ("README.txt", "~$log.csv", "._log.csv", "__MACOSX/log.csv", ".git/config.json"):
        folder = save(clutter, b"not data").parent
    assert statuses(qball.import_games(folder.parent)) == ["imported"]
    assert library.info(game.game_id).has_play_by_play


def test_a_stray_file_in_an_archive_does_not_cost_a_game_its_play_by_play(library, game, save):
    logs = save("logs.zip", files.zipped({"a.csv": b"my,notes\n", "b.csv": files.v2_csv(game)}))
    assert statuses(qball.import_games(save("game.json", files.raw_json(game)), logs)) == ["imported"]
    assert library.info(game.game_id).has_play_by_play


def test_one_bad_game_in_a_table_is_named_and_the_others_are_imported(library, game, save):
    other, third = (replace(game, game_id=game_id) for game_id in (OTHER_ID, "0029900003"))
    without_ball = [row for row in files.flat_rows(third)[1:] if row[1] != -1]
    tracking = files.flat_rows(game) + files.flat_rows(other)[1:] + without_ball
    logs = files.v2_rows(game) + [[*row[:5], "late", *row[6:]] for row in files.v2_rows(other)[1:]]
    outcomes = qball.import_games([save("a.csv", files.to_csv(tracking)), save("b.csv", files.to_csv(logs))])
    assert [outcome.message[:39] for outcome in outcomes if outcome.refused] == [
        "b.csv: game 0029900002: its clock reads",
        "a.csv: game 0029900003: none of its fra",
    ]
    assert [(info.game_id, info.has_play_by_play) for info in library.games()] == [
        (game.game_id, True),
        (OTHER_ID, False),
    ]


def test_unreadable_play_by_play_in_a_folder_is_named_when_a_game_goes_without(library, game, save):
    save("logs/other.csv", files.v2_csv(replace(game, game_id=OTHER_ID)))
    logs = save("logs/mine.csv", files.v2_csv(game)[:-9]).parent
    refused, imported = qball.import_games(save("game.json", files.raw_json(game)), logs)
    assert refused.message.startswith("mine.csv: the row")
    assert imported.status == "imported"


@pytest.mark.parametrize(
    "name", ["~$book.csv", "~nobody/game.json", "a" * 5000], ids=["lock", "home", "long"]
)
def test_a_name_that_no_file_can_have_is_refused_like_any_missing_file(game, save, name):
    assert statuses(qball.import_games([name, save("game.json", files.raw_json(game))])) == [
        "refused",
        "imported",
    ]
    with pytest.raises(InputError, match="no such file"):
        qball.import_games(play_by_play=name)
    with pytest.raises(InputError, match="cannot be read"):
        qball.score(name)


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
