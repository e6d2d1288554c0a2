"""What every benchmark needs."""

import os
import time
from collections.abc import Callable
from pathlib import Path


def real_data() -> Path:
    """The folder of real NBA data. Without it the benchmark is skipped, with the reason."""
    folder = Path(os.environ.get("QBALL_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "games").is_dir():
        print(f"Skipped: no real tracking in {folder}. Set QBALL_TEST_DATA.")
        raise SystemExit(0)
    return folder.resolve()


def seconds(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    work()
    return clock() - start
