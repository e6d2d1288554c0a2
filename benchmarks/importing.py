"""Importing and listing games, each as a whole process.

    python -m benchmarks.importing [each]     # `each` stops after the comparison on each whole game

The alternative to importing does less than we do: it only unpacks with py7zr and loads with
`pandas.read_json`, as the popular viewers do.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil

from benchmarks.common import real_data
from qball.library import stored
from qball.library.store import Library
from qball.readers.catalogue import shipped_games

QBALL = [sys.executable, "-c", "from qball.cli import main; main()"]
UNPACK_AND_READ_JSON = """
import pathlib, sys, tempfile, pandas, py7zr
with tempfile.TemporaryDirectory() as folder, py7zr.SevenZipFile(sys.argv[1]) as archive:
    archive.extractall(folder)
    pandas.read_json(next(pathlib.Path(folder).glob("*.json")))
"""
REPEATS = 3
SAMPLE_SECONDS = 0.02


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5.0f} MB"


def run(command: list[str | Path], library: Path | None = None) -> Cost:
    """One process with its workers, on a new library unless one is given."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | {"QBALL_LIBRARY": str(library or empty)}
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *(process.children() if "--jobs" in command else [])]
                peak = max(peak, *(member.memory_info().rss for member in family))
            time.sleep(SAMPLE_SECONDS)
        if process.returncode:
            raise SystemExit(f"{command} failed")
        return Cost(time.perf_counter() - start, peak / 1e6)


def one_game(archive: Path, logs: Path) -> None:
    ours, theirs = [], []
    for _ in range(REPEATS):
        ours.append(run([*QBALL, "import", archive, "--play-by-play", logs]))
        theirs.append(run([sys.executable, "-c", UNPACK_AND_READ_JSON, archive]))
    best, other = min(ours), min(theirs)
    print(
        f"  {archive.name:26}{best}   beside {other}   {other.seconds / best.seconds:.1f} times faster, "
        f"{best.megabytes / other.megabytes:.0%} of the memory"
    )


def many(name: str, files: list[Path], logs: Path, jobs: int) -> Cost:
    cost = run([*QBALL, "import", *files, "--play-by-play", logs, "--jobs", str(jobs)])
    print(f"  {f'{len(files)} {name}, {jobs} at once':26}{cost}   {cost.seconds / len(files):.3f} s each")
    return cost


def season(folder: Path, quarter: Path) -> None:
    """Copies of one game under the 631 public ids. Listing reads no tracking, so any game will do."""
    run([*QBALL, "import", quarter], folder)
    library = Library(folder)
    with stored.opened(library.path(library.games()[0].game_id)) as (info, parts):
        content = {name: parts.read(name) for name in parts.namelist() if name != stored.INFO}
    for game_id in shipped_games():
        stored.write(library.path(game_id), msgspec.structs.replace(info, game_id=game_id), content)


def main() -> None:
    data = real_data()
    logs = data / "play_by_play"
    games = sorted((data / "games").glob("*.7z"), key=lambda path: path.stat().st_size)
    quarters = sorted((data / "quarters").iterdir())
    print(f"One raw game, labelled and stored, beside py7zr and pandas.read_json (best of {REPEATS})")
    for archive in games:
        one_game(archive, logs)
    if "each" in sys.argv[1:]:
        return

    cores = psutil.cpu_count()
    print("Many games")
    alone, together = (many("games", games, logs, jobs) for jobs in (1, cores))
    print(f"  {cores} cores are {alone.seconds / together.seconds:.1f} times as fast as one")
    for count in (len(quarters) // 4, len(quarters)):
        many("quarters", quarters[:count], logs, cores)

    print(f"Quick commands, beside a Python that does nothing (best of {REPEATS})")
    bare = min(run([sys.executable, "-c", ""]) for _ in range(REPEATS))
    with tempfile.TemporaryDirectory() as folder:
        season(Path(folder), quarters[0])
        for name, argument, library in [
            ("qball --help", "--help", None),
            ("qball games, none", "games", None),
            (f"qball games, {len(shipped_games())}", "games", Path(folder)),
        ]:
            cost = min(run([*QBALL, argument], library) for _ in range(REPEATS))
            print(f"  {name:26}{cost}   beside {bare}   {cost.seconds - bare.seconds:.2f} s more")


if __name__ == "__main__":
    main()
