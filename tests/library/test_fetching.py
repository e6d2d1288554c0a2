"""Downloads, from a local server only."""

import socket
import subprocess
import sys
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest

import qball
from qball.errors import InputError
from qball.library import downloads
from qball.library.fetching import choose
from qball.readers.catalogue import FIRST_GAME_ID, public_games
from tests.files import statuses
from tests.mirror import archive_path, log_path, running_mirror

FIRST, SECOND = "0029900001", "0029900002"


@pytest.fixture
def mirror(tmp_path):
    with running_mirror(tmp_path, [FIRST, SECOND]) as running:
        yield running


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The pauses that were asked for. None is really taken."""
    taken = []
    monkeypatch.setattr(
        downloads, "time", SimpleNamespace(sleep=taken.append, time=time.time, monotonic=time.monotonic)
    )
    return taken


def test_the_git_hash_is_gits():
    assert downloads.git_sha1(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_games_are_chosen_by_id_team_or_all():
    catalogue = public_games()
    assert len(choose(catalogue, everything=True)) == 631
    assert [game.title for game in choose(catalogue, ["21500177", FIRST_GAME_ID])] == [
        "GSW at LAC, 2015-11-19"
    ]
    warriors = choose(catalogue, team="warriors")
    assert len(warriors) > 35
    assert all("GSW" in game.title for game in warriors)
    with pytest.raises(InputError, match="not among the 631"):
        choose(catalogue, [FIRST])


def test_games_arrive_with_their_play_by_play_and_a_rerun_asks_for_nothing(library, mirror):
    steps = []
    outcomes = qball.fetch(
        all=True, progress=lambda done, total, doing: steps.append(done / total), **mirror.options
    )
    assert statuses(outcomes) == ["imported", "imported"]
    assert [info.has_play_by_play for info in library.games()] == [True, True]
    assert steps == sorted(steps)
    assert (steps[0], steps[-1]) == (0, 1)
    assert not list(library.folder.rglob("*.7z"))
    mirror.requests.clear()
    assert statuses(qball.fetch(team="GSW", **mirror.options)) == ["unchanged", "unchanged"]
    assert mirror.requests == []
    library.remove(FIRST)
    assert statuses(qball.fetch(all=True, **mirror.options | {"jobs": 2})) == ["imported", "unchanged"]


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        ("stalled", "timed out", 3),
        ("truncated", "cut short", 3),
        ("corrupt", "hash", 3),
        (503, "503", 3),
        (404, "404", 1),
    ],
)
def test_a_bad_download_is_named_and_the_next_game_still_comes(
    library, mirror, monkeypatch, fault, cause, attempts
):
    if fault == "stalled":
        monkeypatch.setattr(downloads, "SILENCE_SECONDS", 0.5)
    mirror.faults[archive_path(FIRST)] = [fault] * 9
    refused, imported = qball.fetch(all=True, **mirror.options)
    assert (refused.status, imported.status) == ("refused", "imported")
    assert cause in refused.message
    assert mirror.requests.count(archive_path(FIRST)) == attempts
    assert [info.game_id for info in library.games()] == [SECOND]


def test_passing_faults_are_retried_as_late_as_the_server_asks(mirror, pauses):
    mirror.faults[archive_path(FIRST)] = [(429, "7"), "truncated"]
    mirror.faults[log_path(FIRST)] = [(429, formatdate(time.time() + 100, usegmt=True))]
    assert statuses(qball.fetch(FIRST, **mirror.options)) == ["imported"]
    assert pauses[:2] == [7, 2]
    assert 30 < pauses[2] <= 100


@pytest.mark.parametrize(
    ("fault", "path", "requests", "stored"),
    [
        (403, archive_path, 1, []),
        (429, archive_path, 3, []),
        ((503, "5"), archive_path, 3, []),
        (403, log_path, 2, ["imported"]),
        (429, log_path, 4, ["imported"]),
    ],
)
def test_a_source_that_shuts_us_out_stops_the_batch(mirror, pauses, fault, path, requests, stored):
    mirror.faults[path(FIRST)] = [fault] * 9
    outcomes = qball.fetch(all=True, **mirror.options)
    assert statuses(outcomes) == [*stored, "refused"]
    assert "The batch has stopped" in outcomes[-1].message
    assert len(mirror.requests) == requests
    assert len(pauses) == mirror.requests.count(path(FIRST)) - 1
    assert all(pause >= 1 for pause in pauses)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # those come from earlier tests' garbage
@pytest.mark.parametrize(("fault", "cause"), [(403, "HTTP 403"), (404, "5 downloads in a row")])
def test_a_failing_source_is_not_asked_for_a_whole_season_by_workers(mirror, fault, cause):
    for game in public_games().values():
        mirror.content[f"/{game.archive_path}"] = b""
        mirror.faults[f"/{game.archive_path}"] = [fault]
    first = f"/{next(iter(public_games().values())).archive_path}"  # holds one worker up
    mirror.content[first], mirror.faults[first] = bytes(200), ["stalled"]
    assert cause in qball.fetch(all=True, source=mirror.url, jobs=2)[-1].message
    assert len(mirror.requests) < 50


def test_a_server_that_asks_for_a_long_pause_is_left_alone(mirror, pauses):
    mirror.faults[archive_path(FIRST)] = [(429, "3600")]
    (outcome,) = qball.fetch(all=True, **mirror.options)
    assert "try again later" in outcome.message
    assert (mirror.requests, pauses) == ([archive_path(FIRST)], [])


@pytest.mark.parametrize(("limit", "cause"), [("MAX_BYTES", "over the limit"), ("MAX_SECONDS", "too slowly")])
def test_a_download_past_its_limits_is_given_up(mirror, monkeypatch, limit, cause):
    monkeypatch.setattr(downloads, limit, -1)
    assert cause in qball.fetch(FIRST, **mirror.options)[0].message


def test_missing_play_by_play_keeps_the_game_and_is_all_that_a_rerun_asks_for(library, mirror):
    mirror.faults[log_path(FIRST)] = [404]
    assert statuses(qball.fetch(FIRST, **mirror.options)) == ["imported", "refused"]
    mirror.requests.clear()
    assert statuses(qball.fetch(FIRST, **mirror.options)) == ["updated"]
    assert mirror.requests == [log_path(FIRST)]


def test_a_damaged_game_is_fetched_again(library, mirror):
    qball.fetch(FIRST, **mirror.options)
    library.path(FIRST).write_bytes(b"")
    assert statuses(qball.fetch(FIRST, **mirror.options)) == ["imported"]


def test_offline_is_one_sentence_that_says_how_to_import(mirror):
    with socket.socket() as deaf:  # ours, and not listening
        deaf.bind(("127.0.0.1", 0))
        (outcome,) = qball.fetch(
            all=True, **mirror.options | {"source": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        )
    assert outcome.refused
    assert "qball import" in outcome.message


def test_a_killed_fetch_loses_nothing_and_resumes(library, mirror):
    mirror.faults[log_path(SECOND)] = ["stalled"]
    options = [f"--{name}={value}" for name, value in mirror.options.items()]
    command = [sys.executable, "-c", "from qball.cli import main; main()", "fetch", "--all", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        stalled = mirror.stalled.wait(120)
        process.kill()
        assert "STATS SportVU" in process.stderr.read()
    assert stalled
    assert ([info.game_id for info in library.games()], library.damaged(thorough=True)) == ([FIRST], {})
    mirror.requests.clear()
    assert statuses(qball.fetch(all=True, **mirror.options)) == ["unchanged", "imported"]
    assert mirror.requests == [log_path(SECOND)]


def test_a_source_must_be_a_web_address():
    with pytest.raises(InputError, match="http"):
        qball.fetch(FIRST_GAME_ID, source="my mirror")
