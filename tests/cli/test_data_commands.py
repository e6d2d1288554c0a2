"""`qball import`, `games` and `export`, as a script would call them."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pandas as pd
import pytest

import qball
from qball.cli import main
from qball.demo import playbook, scripted_truth
from qball.errors import OUT_OF_MEMORY
from qball.library.store import Library
from tests import files


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """`run(*arguments)` -> (exit code, standard output, standard error), in a folder with a game's files."""
    game = files.sample_game()
    files.saved(tmp_path, "game.7z", files.PACKERS["7z"](files.raw_json(game)))
    files.saved(tmp_path, "logs/log.csv", files.v2_csv(game))
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["qball", *arguments])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return command


def test_import_list_report_and_remove(run):
    assert "no games" in run("games")[2]
    code, out, err = run("import", "game.7z", "--play-by-play", "logs")
    assert (code, out) == (0, "")
    assert err.startswith("Imported 0029900001 GSW at LAC")
    assert re.search(r"0029900001 +2016-02-01 +GSW at LAC +0:\d\d +25 Hz +2 +yes", run("games")[1])
    assert re.search(r"Shots found +2\n", run("games", "29900001")[1])
    assert json.loads(run("games", "--json")[1])[0]["labels_report"]["shots_found"] == 2
    assert run("games", "--remove", "29900001")[0] == 0
    assert run("games", "--remove", "29900001") == (1, "", "Game 0029900001 is not in this library.\n")


@pytest.mark.parametrize("arguments", ["--remove 7 29900001 29900002", "7 29900001 29900002 --remove"])
def test_every_game_named_is_removed_past_one_that_is_missing(run, tmp_path, arguments):
    files.saved(tmp_path, "other.json", files.raw_json(replace(files.sample_game(), game_id="0029900002")))
    run("import", "game.7z", "other.json")
    code, out, err = run("games", *arguments.split())
    assert (code, out, Library().games()) == (1, "", [])
    assert "Game 0000000007 is not in this library." in err


def test_wildcards_that_the_shell_left_alone_are_expanded(run, tmp_path):
    (tmp_path / "game.7z").rename(tmp_path / "game [1].7z")
    assert run("import", "game [1]*.7z", "--play-by-play", "logs/*.csv")[0] == 0
    assert Library().info(files.GAME_ID).has_play_by_play
    assert run("import", "*.zip")[0] == 1


def test_a_file_name_cannot_forge_a_line(run):
    for arguments in (["a\nImported 1"], ["game.7z", "--play-by-play", "a\nImported 1"]):
        code, _, err = run("import", *arguments)
        assert (code, err.count("\n")) == (1, 1)


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("DefaultCPUAllocator: can't allocate memory")])
def test_any_command_that_runs_out_of_memory_says_so(run, monkeypatch, error):
    monkeypatch.setattr(Library, "damaged", Mock(side_effect=error))
    assert run("export", "actions", "--out", "a.csv") == (1, "", f"{OUT_OF_MEMORY}\n")


def test_check_reads_every_byte_of_a_game_that_is_named(run):
    run("import", "game.7z")
    path = Library().path(files.GAME_ID)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
    code, out, err = run("games", files.GAME_ID, "--check")
    assert (code, out) == (1, "")
    assert "is damaged" in err


def test_the_public_games_as_json(run):
    listed = json.loads(run("games", "--public", "--json")[1])
    assert {game["game_id"]: game["home"] for game in listed}["0021500177"] == "LAC"


def test_a_refused_file_exits_with_1_after_the_rest(run, tmp_path):
    files.saved(tmp_path, "[bold]bad.json", b"{")
    code, _, err = run("import", "[bold]bad.json", "game.7z")
    assert code == 1
    assert err.startswith("[bold]bad.json: its JSON is damaged")
    assert len(Library().games()) == 1


def test_a_refusal_is_all_that_a_new_process_prints(tmp_path):
    command = [sys.executable, "-c", "from qball.cli import main; main()", "import", tmp_path / "absent.7z"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_a_name_in_a_file_cannot_steer_the_terminal(run, tmp_path):
    game = files.sample_game()
    game = replace(game, teams=(replace(game.teams[0], abbreviation="\x9b2J\a"), game.teams[1]))
    files.saved(tmp_path, "odd.json", files.raw_json(game))
    shown = run("import", "odd.json")[2] + run("games")[1]
    assert "2J" in shown
    assert not {"\x9b", "\a"} & set(shown)


@pytest.mark.parametrize(
    "arguments",
    [
        "import",
        "import game.7z --jobs 0",
        "fetch",
        "games --remove",
        "games --public --remove 29900001",
        "export actions",
        "export shoes --out a.csv",
        "export actions --out a.xls",
        "nonsense",
    ],
)
def test_wrong_usage_exits_with_2(run, arguments):
    code, out, err = run(*arguments.split())
    assert (code, out) == (2, "")
    assert "Usage: qball" in err


def test_exported_actions_are_the_scripted_ones(run):
    run("import", "game.7z", "logs")
    assert (
        run("export", "actions", "--out", "a.csv")[0]
        == run("export", "actions", "--out", "a.parquet")[0]
        == 0
    )
    written, truth = pd.read_csv("a.csv", dtype={"game_id": str}), scripted_truth(playbook()[:2])
    assert set(written["game_id"]) == {files.GAME_ID}
    for column in ("action", "player_id"):
        assert written[column].tolist() == truth[column].tolist()
    assert written[["x", "y"]].to_numpy() == pytest.approx(truth[["x", "y"]].to_numpy(), abs=2.5)
    pd.testing.assert_frame_equal(pd.read_parquet("a.parquet"), qball.export("actions"))


def test_exported_events_and_matchups_name_the_scripted_players(run):
    run("import", "game.7z", "logs")
    assert (
        run("export", "events", "--out", "e.csv")[0]
        == run("export", "matchups", "--out", "m.parquet")[0]
        == 0
    )
    events, matchups = pd.read_csv("e.csv"), pd.read_parquet("m.parquet")
    screen = events.iloc[0][["event", "team", "player", "other_player", "defender", "coverage"]]
    assert screen.tolist() == ["ball_screen", "GSW", "Stephen Curry", "Draymond Green", "Chris Paul", "trap"]
    assert events["coverage"].notna().tolist() == (events["event"] == "ball_screen").tolist()
    assert not matchups.duplicated(["game_id", "player_id", "defender_id"]).any()
    assert matchups[matchups["player"] == "Stephen Curry"]["defender"].iloc[0] == "Chris Paul"
    assert matchups[matchups["points"] > 0]["player"].tolist() == ["Andrew Bogut"]
    game = qball.open_game(files.GAME_ID)
    pd.testing.assert_frame_equal(game.matchups, matchups)
    pd.testing.assert_frame_equal(game.events, qball.export("events"))


def test_a_damaged_game_is_named_while_the_others_are_listed_and_exported(run):
    run("import", "game.7z")
    Library().path("0029900009").write_bytes(b"not a game")
    for arguments in (["games"], ["games", "--check"], ["export", "possessions", "--out", "p.csv"]):
        code, out, err = run(*arguments)
        assert code == 1
        assert "Game 0029900009 is damaged" in err
        assert "29900001" in (out or Path("p.csv").read_text("utf-8"))


@pytest.mark.parametrize("arguments", ["--help", "games"])
def test_quick_commands_import_nothing_heavy(run, arguments):
    run("import", "game.7z")
    command = [sys.executable, "-X", "importtime", "-c", "from qball.cli import main; main()", arguments]
    imported = set(
        re.findall(
            r"\| +(\w+)$", subprocess.run(command, capture_output=True, text=True, check=True).stderr, re.M
        )
    )
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "pyarrow", "torch", "streamlit", "httpx", "joblib"}


def test_the_manual_lists_the_exports_columns():
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    for table in ("actions", "possessions"):
        assert f"`{', '.join(qball.export(table))}`" in manual
