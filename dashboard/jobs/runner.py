"""The one runner of background jobs. They belong to the server, so no rerun or reload can end one."""

import logging
import threading
import time
import uuid
from collections.abc import Callable
from typing import Literal

from qball.errors import QBallError
from qball.library.outcomes import Outcome

Kind = Literal["download", "import", "scoring"]
UNEXPECTED = "The details are in the terminal that runs Q-Ball."
POLL_SECONDS = 0.1

_jobs: list["Job"] = []  # those at work or waiting, and those whose outcomes nobody has dismissed
_lock = threading.Lock()
ended_at: dict[Kind, float] = {}  # when a job of each kind last ended


class Job:
    """Each kind of job runs one at a time, so an upload never waits for a season to download."""

    def __init__(
        self, kind: Kind, title: str, work: Callable[["Job"], list[Outcome]], subject: object
    ) -> None:
        self.kind, self.title, self.subject = kind, title, subject
        self.job_id = uuid.uuid4().hex
        self.share, self.doing = 0.0, ""
        self.outcomes: list[Outcome] = []
        self.cancelled = self.finished = False
        # Not a daemon: one that is cut off inside torch takes the process down with a crash.
        self.thread = threading.Thread(target=self._run, args=(work,), name=kind, daemon=False)

    @property
    def should_stop(self) -> bool:
        """Whether it was cancelled, or the server is closing."""
        return self.cancelled or not threading.main_thread().is_alive()

    @property
    def game_ids(self) -> list[str]:
        """The games that it put in the library, or found there."""
        found = (outcome.game_id for outcome in self.outcomes if not outcome.refused)
        return list(dict.fromkeys(filter(None, found)))

    @property
    def failed(self) -> bool:
        return any(outcome.refused for outcome in self.outcomes)

    def progress(self, done: float, total: int, doing: str) -> None:
        self.share = min(done / max(total, 1), 1)
        self.doing = f"{int(done)} of {total} done. {doing}".strip() if total > 1 else doing

    def _run(self, work: Callable[["Job"], list[Outcome]]) -> None:
        try:
            while self is not running(self.kind)[0] and not self.should_stop:
                self.doing = f"Waiting for the {self.kind} before it"
                time.sleep(POLL_SECONDS)
            self.doing = ""
            self.outcomes = work(self)
        except QBallError as error:
            self.outcomes = [Outcome("refused", str(error))]
        except Exception:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.outcomes = [Outcome("refused", f"{self.title} failed. {UNEXPECTED}")]
        finally:
            self.finished = True
            ended_at[self.kind] = time.time()
            if not self.outcomes:
                dismiss(self)


def start(kind: Kind, title: str, work: Callable[[Job], list[Outcome]], subject: object) -> Job:
    """Run `work`, unless a job on the same `subject` is at work. A finished one is replaced."""
    with _lock:
        if earlier := find(subject):
            if not earlier.finished:
                return earlier
            _jobs.remove(earlier)
        job = Job(kind, title, work, subject)
        _jobs.append(job)
    job.thread.start()
    return job


def jobs() -> list[Job]:
    """Oldest first."""
    return list(_jobs)


def find(subject: object) -> Job | None:
    return next((job for job in jobs() if job.subject == subject), None)


def running(kind: Kind) -> list[Job]:
    return [job for job in jobs() if job.kind == kind and not job.finished]


def dismiss(job: Job) -> None:
    """Forget a job whose outcome has been read. One that is at work stays."""
    with _lock:
        if job.finished and job in _jobs:
            _jobs.remove(job)
