"""Runs a job's work in a process of its own.

Parsing a game holds the GIL for seconds, which would freeze every drag. A process can also be cancelled at
once, even on a silent connection, because the library is safe against a kill.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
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
    with (
        psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process,
        ThreadPoolExecutor(1) as listener,
    ):
        process.nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", process.nice() + _NICENESS))
        with process.stdin:
            pickle.dump(work, process.stdin)
        heard = listener.submit(_listen, job, process.stdout)
        while wait([heard], POLL_SECONDS).not_done:
            if job.should_stop:
                _kill(process)
    if (outcomes := heard.result()) is not None or job.should_stop:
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


def _kill(process: psutil.Process) -> None:
    """With the workers that it started."""
    with suppress(psutil.NoSuchProcess):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                member.kill()
