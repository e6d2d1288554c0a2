"""Runs a job's work in a process of its own.

Parsing a game holds the GIL for seconds, which would freeze every drag. A process can also be cancelled at
once, even on a silent connection, because the library is safe against a kill.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import psutil

from dashboard.jobs.runner import POLL_SECONDS, UNEXPECTED, Job
from qball.errors import LibraryError
from qball.library.outcomes import Outcome

_NICENESS = 5  # drags come first, but a busy computer still gives it a share


def run(job: Job, work: Callable[..., list[Outcome]]) -> list[Outcome] | None:
    """The outcomes of `work(progress=...)`, or None if the job was stopped first."""
    command = [sys.executable, "-P", "-m", "dashboard.jobs.worker", str(os.getpid())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", process.nice() + _NICENESS))
        with process.stdin:
            pickle.dump(work, process.stdin)
        threading.Thread(target=_kill_when_stopped, args=(job, process), daemon=True).start()
        outcomes = _listen(job, process.stdout)
    if outcomes is not None or job.should_stop:
        return outcomes
    cause = UNEXPECTED if process.returncode == 1 else "It was killed, perhaps for lack of memory."
    raise LibraryError(f"The {job.kind} stopped early, and the games that were done are safe. {cause}")


def _listen(job: Job, reports: IO[bytes]) -> list[Outcome] | None:
    try:
        while isinstance(report := pickle.load(reports), tuple):
            job.progress(*report)
    except (EOFError, pickle.UnpicklingError):
        return None
    return report


def _kill_when_stopped(job: Job, process: psutil.Popen) -> None:
    """End a process, and the workers that it started."""
    while not job.should_stop:
        if job.finished:
            return
        time.sleep(POLL_SECONDS)
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
