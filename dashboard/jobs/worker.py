"""The process in which a download or an import runs. It reads its work from standard input, and reports on
standard output: `(done, total, doing)` as it goes, and then the list of outcomes."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from qball.errors import QBallError
from qball.library.outcomes import Outcome, Progress
from qball.library.store import Library


def attach_play_by_play(path: Path, game_id: str, library: Path, progress: Progress) -> list[Outcome]:
    from qball.library.importer import log_for
    from qball.library.storing import add_play_by_play

    progress(0, 1, "Labelling")
    return [add_play_by_play(Library(library), game_id, log_for(path, game_id))]


def _end_with(server_id: int) -> None:
    """A server that was killed cannot stop this process itself."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(server_id).wait()
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C stops the server, which stops this
    threading.Thread(target=_end_with, args=(int(sys.argv[1]),), daemon=True).start()
    with os.fdopen(os.dup(sys.stdout.fileno()), "wb") as reports:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints must not pass for a report

        def report(message: object) -> None:
            pickle.dump(message, reports)
            reports.flush()

        try:
            report(pickle.load(sys.stdin.buffer)(progress=lambda *state: report(state)))
        except QBallError as error:
            report([Outcome("refused", str(error))])


if __name__ == "__main__":
    main()
