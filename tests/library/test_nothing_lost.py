"""Kills, full disks, rival writers, damage, and other versions."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import DEFAULT, Mock

import pandas as pd
import pytest

import qball
from qball.errors import OUT_OF_MEMORY, LibraryError
from qball.library import stored
from qball.library.importer import import_files
from qball.library.store import Library
from tests import files
from tests.files import snapshot, statuses

SAMPLE = Path(__file__).with_name("samples")
# The command, once `sys.argv[1]` has run: that is how a test makes the disk slow or full.
QBALL = [sys.executable, "-c", "import os, sys; exec(sys.argv.pop(1)); from qball.cli import main; main()"]
STALL_BEFORE_RENAME = "os.fsync = lambda _: (print(flush=True), sys.stdin.read())"
ANNOUNCE_LOCK = (
    "import filelock; lock = filelock.FileLock;"
    "filelock.FileLock = lambda *given, **named: print(flush=True) or lock(*given, **named)"
)
DISK_OF_20_KB = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"


@pytest.fixture
def coarse(library, save):
    """The library holds a coarse copy, which importing `game` would replace."""
    qball.import_games(save("coarse.csv", files.flat_csv(files.sample_game(frame_seconds=0.52))))
    return snapshot(library)


def rewrite_info(path, other_parts=(), **changes):
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    parts[stored.INFO] = json.dumps(json.loads(parts[stored.INFO]) | changes).encode()
    path.write_bytes(files.zipped(parts | dict(other_parts)))


def test_a_kill_in_the_middle_of_writing_leaves_the_old_game_and_no_lock(library, game, save, coarse):
    path = save("game.json", files.raw_json(game))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*QBALL, STALL_BEFORE_RENAME, "import", path], **pipes) as process:
        assert process.stdout.readline()
        process.kill()
    assert list(library.folder.rglob("*.tmp"))
    assert snapshot(library) == coarse
    assert statuses(qball.import_games(path)) == ["updated"]
    assert not list(library.folder.rglob("*.tmp"))


def test_kills_at_other_moments_of_a_batch_leave_only_whole_games(library, save):
    games = [replace(files.sample_game(frame_seconds=0.2), game_id=f"00299001{n:02d}") for n in range(16)]
    for game in games:
        folder = save(f"{game.game_id}.json", files.raw_json(game)).parent
    for pause, jobs in [(0.0, "2"), (0.013, "1"), (0.029, "1")]:
        count = len(library.games())
        with subprocess.Popen(
            [*QBALL, "", "import", folder, "--jobs", jobs], stdout=subprocess.PIPE
        ) as process:
            while len(library.games()) == count and process.poll() is None:
                time.sleep(0.005)
            time.sleep(pause)
            process.kill()
            if os.name == "posix":
                process.communicate(timeout=60)  # its workers share the pipe, so they must have ended too
        assert library.damaged(thorough=True) == {}
    assert set(statuses(qball.import_games(folder, jobs=1))) <= {"imported", "unchanged"}
    assert len(library.games()) == len(games)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot limit a process's files")
def test_a_full_disk_gets_a_sentence_and_changes_nothing(library, game, save, coarse):
    command = [*QBALL, DISK_OF_20_KB, "import", save("game.json", files.raw_json(game))]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.count("\n") == 1
    assert "Cannot write" in result.stderr
    assert snapshot(library) == coarse
    assert not list(library.folder.rglob("*.tmp"))


def test_two_imports_at_once_keep_what_each_brought(library, game, save, coarse):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    tracking, log = save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(game))
    with subprocess.Popen([*QBALL, STALL_BEFORE_RENAME, "import", tracking], **pipes) as first:
        assert first.stdout.readline()
        with subprocess.Popen([*QBALL, ANNOUNCE_LOCK, "import", log], **pipes) as second:
            assert second.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                second.wait(0.5)
            first.stdin.close()
            assert (first.wait(), second.wait()) == (0, 0)
    info = library.info(game.game_id)
    assert (info.frame_seconds, info.has_play_by_play) == (0.04, True)


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:-200], lambda old: old[:9000] + bytes(50) + old[9050:]],
    ids=["emptied", "cut short", "overwritten inside"],
)
def test_a_damaged_game_is_named_stops_no_other_and_is_mended_by_importing(library, game, save, damage):
    other = replace(game, game_id="0029900002")
    paths = [save("a.json", files.raw_json(game)), save("b.json", files.raw_json(other))]
    qball.import_games(paths)
    before, path = snapshot(library), library.path(game.game_id)
    path.write_bytes(damage(path.read_bytes()))
    assert list(library.damaged(thorough=True)) == [game.game_id]
    with pytest.raises(LibraryError, match=f"Game {game.game_id} is damaged"):
        library.load(game.game_id)
    assert len(library.load(other.game_id)[1].possessions) == 2
    assert statuses(qball.import_games(paths)) == ["imported", "unchanged"]
    assert snapshot(library) == before


@pytest.mark.parametrize("cause", [errno.EACCES, errno.EIO, errno.EMFILE])
def test_a_game_that_cannot_be_read_just_now_is_not_replaced(library, game, save, monkeypatch, cause):
    qball.import_games(save("game.json", files.raw_json(game)), save("log.csv", files.v2_csv(game)))
    before, poorer = (
        snapshot(library),
        save("poor.csv", files.flat_csv(files.sample_game(frame_seconds=0.52))),
    )
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZipFile", Mock(side_effect=OSError(cause, os.strerror(cause))))
        (outcome,) = qball.import_games(poorer)
        assert (outcome.status, os.strerror(cause) in outcome.message) == ("refused", True)
        assert os.strerror(cause) in library.damaged()[game.game_id]
    assert (snapshot(library), library.damaged()) == (before, {})


def test_a_renamed_game_is_not_written_over(library, game, save, coarse):
    library.path(game.game_id).rename(library.path("0029900002"))
    before = snapshot(library)
    other = save("other.json", files.raw_json(replace(game, game_id="0029900002")))
    assert (statuses(qball.import_games(other)), snapshot(library)) == (["refused"], before)


def test_a_game_is_replaced_once_its_reader_lets_go_as_windows_requires(
    library, game, save, coarse, monkeypatch
):
    held = PermissionError(errno.EACCES, "Access is denied")
    refusals, rename = [held, held], os.replace

    def windows_replace(*paths):
        if refusals:
            raise refusals.pop()
        rename(*paths)

    monkeypatch.setattr(os, "replace", windows_replace)
    assert statuses(qball.import_games(save("game.json", files.raw_json(game)))) == ["updated"]
    refusals += [held, held]  # the first try, and the only retry
    monkeypatch.setattr("qball.library.files._READER_WAIT_SECONDS", 0)
    assert "may have it open" in qball.import_games(save("log.csv", files.v2_csv(game)))[0].message


@pytest.mark.parametrize(
    "step",
    ["qball.readers.archives._read_stream", "qball.readers.sportvu._numbers", "qball.library.columns.encode"],
)
def test_running_out_of_memory_costs_one_game_of_a_batch(library, game, save, monkeypatch, step):
    monkeypatch.setattr(
        step, Mock(wraps=resolve_name(step), side_effect=chain([MemoryError], repeat(DEFAULT)))
    )
    games = (game, replace(game, game_id="0029900002"))
    paths = [save(f"{each.game_id}.gz", files.PACKERS["gz"](files.raw_json(each))) for each in games]
    refused, imported = qball.import_games(paths, jobs=1)
    assert (refused.message, imported.status) == (f"{paths[0].name}: {OUT_OF_MEMORY}", "imported")


class FatalLibrary(Library):
    """Its process dies on one game, as when the system kills it for its memory."""

    def update(self, game_id, change):
        if game_id == files.GAME_ID:
            os._exit(1)
        return super().update(game_id, change)


def test_a_killed_worker_costs_one_game_of_a_batch(library, save):
    games = [files.sample_game(frame_seconds=0.52, game_id=f"002990000{number}") for number in (1, 2)]
    paths = [save(f"{each.game_id}.json", files.raw_json(each)) for each in games]
    outcomes = import_files(FatalLibrary(library.folder), paths, jobs=2)
    assert [outcome.message for outcome in outcomes if outcome.refused] == [
        f"{paths[0].name}: {OUT_OF_MEMORY}"
    ]
    assert [info.game_id for info in library.games()] == ["0029900002"]


@pytest.mark.parametrize("version", ["format", "labels_version"])
def test_a_game_from_a_newer_version_is_refused_and_left_alone(library, game, save, coarse, version):
    rewrite_info(library.path(game.game_id), **{version: 999}, teams="laid out anew")
    before = snapshot(library)
    assert library.games() == []
    assert "newer Q-Ball" in library.damaged()[game.game_id]
    (outcome,) = qball.import_games(save("game.json", files.raw_json(game)))
    assert outcome.refused
    assert "newer Q-Ball" in outcome.message
    assert snapshot(library) == before


def test_older_labels_are_made_again_and_get_a_new_revision(library, game, coarse):
    rewrite_info(library.path(game.game_id), labels_version=0, revision="old", possessions=99)
    assert library.info(game.game_id).revision != "old"
    assert len(library.table(game.game_id, "possessions")) == 2
    assert snapshot(library) == coarse


def test_the_first_stored_format_still_opens(library):
    """The sample is the demo's first two plays and a players table, as stored then. Never remake it."""
    shutil.copytree(SAMPLE / "format-1", library.folder)
    game, plays = library.load(files.GAME_ID)
    assert (game.date, game.players[201939].name, game.report["frame_seconds"]) == (
        files.DATE,
        "Wardell Curry",
        0.52,
    )
    assert plays.possessions["points"].sum() == game.play_by_play["points"].sum() > 0


def test_a_game_stored_without_events_gains_them_once(library, monkeypatch):
    shutil.copytree(SAMPLE / "format-1", library.folder)
    events = library.table(files.GAME_ID, "events")
    assert events[events["event"] == "ball_screen"]["player_id"].tolist() == [201939, 101108]
    monkeypatch.setattr("qball.plays.label.label_game", Mock(side_effect=AssertionError("labelled again")))
    _, plays = library.load(files.GAME_ID)
    pd.testing.assert_frame_equal(plays.events, events)
    assert (plays.defenders[plays.possession >= 0] >= 0).all()


def test_names_are_cleaned_both_in_files_and_in_games_stored_with_them(library, game, save):
    wild = "Bad\x00\x1b\n\u202eName" + "x" * 5000
    log = game.play_by_play.assign(description=wild.replace("\x00", ""))
    content = files.raw_json(game).replace(b'"Curry"', json.dumps(wild).encode())
    content = content.replace(b'"GSW"', json.dumps(wild).encode())
    qball.import_games(save("a.json", content), save("b.csv", files.v2_csv(replace(game, play_by_play=log))))

    def check():
        loaded, plays = library.load(game.game_id)
        assert loaded.players[201939].name == library.players()[201939].name == f"Stephen Bad Name{'x' * 43}…"
        assert library.info(game.game_id).matchup == "Bad Nam… at LAC"
        for text in (*loaded.play_by_play["description"], *plays.possessions["description"]):
            assert text.isprintable()
            assert len(text) <= 300

    check()
    path = library.path(game.game_id)
    with zipfile.ZipFile(path) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    for name, cleaned in ((stored.PLAYERS, f"Bad Name{'x' * 43}…"), (stored.INFO, "Bad Nam…")):
        assert cleaned.encode() in parts[name]
        parts[name] = parts[name].replace(cleaned.encode(), json.dumps(wild)[1:-1].encode())
    path.write_bytes(files.zipped(parts))
    rewrite_info(path, {"play_by_play.parquet": log.to_parquet()}, labels_version=3)
    check()


def test_a_wrong_score_stored_with_older_labels_is_put_right(library, game, save):
    qball.import_games(save("a.json", files.raw_json(game)), save("b.csv", files.v2_csv(game)))
    basket = game.play_by_play.query("points > 0").iloc[0].to_dict() | {"team_id": game.teams[0].team_id}
    rows = [
        {"kind": "period_start", "description": "", "points": 0, "home_score": 111, "away_score": 95},
        {"kind": "shot", "description": "Layup (2 PTS)", "points": 2, "home_score": 2, "away_score": 0},
        {"kind": "free_throw", "description": "Free Throw", "points": 1, "home_score": 3, "away_score": 0},
        {"kind": "shot", "description": "Layup (4 PTS)", "points": 2, "home_score": 4, "away_score": 0},
    ]
    path = library.path(game.game_id)
    rewrite_info(
        path,
        {"play_by_play.parquet": pd.DataFrame([basket | row for row in rows]).to_parquet()},
        labels_version=3,
    )
    log = library.table(game.game_id, "play_by_play")
    assert log[["points", "home_score", "away_score"]].to_numpy().tolist() == [
        [0, 0, 0],
        [2, 2, 0],
        [0, 2, 0],
        [2, 4, 0],
    ]
