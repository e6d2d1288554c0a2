"""Run a batch in worker processes that end when their parent does."""

import os
import threading
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import TypeVar

from qball.errors import LibraryError

_WATCH_SECONDS = 0.2

Task = TypeVar("Task")
Result = TypeVar("Result")


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int, in_order: bool = True
) -> Generator[Result, None, None]:
    """`work` on each task, in order or as each ends. A worker holds one game at a time: memory stays flat."""
    if min(jobs, len(tasks)) <= 1:
        yield from map(work, tasks)
        return
    from joblib import Parallel, delayed

    return_as, batch_size = ("generator", "auto") if in_order else ("generator_unordered", 1)
    try:
        yield from Parallel(min(jobs, len(tasks)), return_as=return_as, batch_size=batch_size)(
            delayed(_as_worker)(os.getpid(), work, task) for task in tasks
        )
    except BrokenExecutor:
        raise LibraryError(
            "A worker was killed, perhaps for lack of memory. What was imported is safe: "
            "run the command again with fewer --jobs."
        ) from None


def _as_worker(parent_id: int, work: Callable[[Task], Result], task: Task) -> Result:
    if os.getpid() != parent_id and os.name == "posix":  # elsewhere, an orphan keeps its parent's id
        _end_with(parent_id)
    return work(task)


@cache
def _end_with(parent_id: int) -> None:
    """joblib's workers would outlive a killed command by minutes, and go on changing the library."""

    def watch() -> None:
        while os.getppid() == parent_id:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
