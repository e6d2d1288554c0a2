"""The runner of background jobs, and the process behind a download."""

import threading

import psutil
import pytest

from dashboard import shell
from dashboard.jobs import changes, feed, runner
from qball.errors import InputError, LibraryError
from qball.library.outcomes import Outcome
from qball.library.store import Library
from qball.readers.catalogue import public_games
from tests.mirror import archive_path, running_mirror

FIRST, SECOND = "0029900001", "0029900002"
DONE = [Outcome("imported", "a game", FIRST)]


@pytest.fixture(autouse=True)
def no_job_left():
    yield
    for job in runner.jobs():
        job.cancelled = True
        runner.dismiss(ended(job))


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    with running_mirror(tmp_path, [FIRST, SECOND]) as running:
        monkeypatch.setenv("QBALL_SOURCE", running.url)
        monkeypatch.setenv("QBALL_CATALOGUE", str(running.catalogue))
        yield running


def ended(job):
    job.thread.join(120)
    assert job.finished
    return job


def test_jobs_of_one_kind_take_turns_and_other_kinds_do_not_wait():
    released, order = threading.Event(), []

    def work(job):
        if job.title == "first":
            released.wait(120)
        order.append(job.title)
        return DONE

    first, second = (runner.start("download", title, work, title) for title in ("first", "second"))
    assert runner.start("download", "clicked twice", work, "first") is first
    ended(runner.start("import", "upload", work, "upload"))
    runner.dismiss(first)
    released.set()
    ended(second)
    assert order == ["upload", "first", "second"]
    runner.dismiss(second)
    assert [job.title for job in runner.jobs()] == ["first", "upload"]


@pytest.mark.parametrize(
    ("error", "said"), [(InputError("Bad file."), "Bad file."), (KeyError(), "terminal")]
)
def test_a_job_that_fails_leaves_its_reason_for_the_owner_alone(error, said):
    def work(job):
        raise error

    ended(runner.start("import", "Importing", work, "file"))
    (shown,) = feed.state(may_change=True)["jobs"]
    assert (shown["title"], said in shown["lines"][0]) == ("Import failed", True)
    assert feed.state(may_change=False)["jobs"] == []


def test_a_viewer_without_the_right_starts_nothing(mirror, monkeypatch):
    monkeypatch.setattr(shell, "can_change_library", lambda: False)
    with pytest.raises(LibraryError, match="can change the library"):
        changes.download([public_games()[FIRST]])
    assert runner.jobs() == []


def test_a_download_that_the_system_kills_says_so_and_damages_nothing(mirror):
    mirror.faults[archive_path(FIRST)] = ["stalled"]
    job = changes.download([public_games()[FIRST]])
    assert mirror.stalled.wait(120)
    (worker,) = (child for child in psutil.Process().children() if "dashboard.jobs.worker" in child.cmdline())
    worker.kill()
    assert "lack of memory" in ended(job).outcomes[0].message
    assert ended(changes.download([public_games()[FIRST]])).game_ids == [FIRST]
    assert (len(runner.jobs()), Library().damaged(thorough=True)) == (1, {})
