"""Progress and messages, on standard error."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from qball.library.outcomes import Outcome, Progress
from qball.text import one_line

_LISTED = 20  # in a longer batch, only what went wrong is listed
_LOG_EVERY_SECONDS = 10.0


def say(message: str) -> None:
    """Always one line: names come from files, and must not inject escape codes or line breaks."""
    typer.echo(one_line(message), err=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    """A bar on a terminal. In a log, a line now and then."""
    if not sys.stderr.isatty():
        logged = time.monotonic()

        def log(done: float, total: int, doing: str) -> None:
            nonlocal logged
            if time.monotonic() - logged >= _LOG_EVERY_SECONDS:
                logged = time.monotonic()
                say(f"{title}: {int(done)} of {total} done. {doing}")

        yield log
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.SpinnerColumn(),
        title,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, doing: bar.update(
            task, completed=done, total=total, description=one_line(doing)
        )


def report(outcomes: list[Outcome]) -> None:
    """Say what became of a batch, and exit with 1 if any of it was refused."""
    for outcome in outcomes:
        if outcome.refused:
            say(outcome.message)
        elif len(outcomes) <= _LISTED:
            say(outcome.line)
    if len(outcomes) > 1:
        counts = Counter(outcome.status for outcome in outcomes)
        say(", ".join(f"{count} {status}" for status, count in counts.items()) + ".")
    if any(outcome.refused for outcome in outcomes):
        raise typer.Exit(1)
