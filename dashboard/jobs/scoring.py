"""Scores the library in the background, once the model is loaded. It gives way to drags and to pages."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path

import streamlit as st

from dashboard import live, shell
from dashboard.jobs import runner
from qball.analysis.replay.untracked import unreplayed
from qball.analysis.season import Season, Snapshot
from qball.analysis.season.game_scores import GameScores
from qball.errors import QBallError
from qball.library.outcomes import Outcome
from qball.library.store import Library
from qball.models.card import read_card

PROGRESS_SECONDS = 1.5
_PATIENCE_SECONDS = 3.0  # a page that runs longer is doing slow work of its own, and not painting
_NAP_SECONDS = 0.05

_page_runs: dict[int, float] = {}  # when each began, by thread
_lock = threading.Lock()


class _StopError(Exception):
    """The server is closing."""


class LibraryScoring:
    """One library and one model. Its job lives only while there is work."""

    def __init__(self, folder: Path, fingerprint: str) -> None:
        self.season = Season(Library(folder), fingerprint)
        self.problem = ""
        self._thread: threading.Thread | None = None

    def wake(self) -> None:
        with _lock:
            if self._thread is None or (not self._thread.is_alive() and self.season.waiting()):
                self._thread = runner.start("scoring", "Scoring the library", self._work, self).thread

    def _work(self, job: runner.Job) -> list[Outcome]:
        """Score the library. Errors are shown by the pages that need scores, not in the tray."""
        season, self.problem = self.season, ""

        def pause() -> None:
            _give_way()
            if job.should_stop:
                raise _StopError

        def report(*_: object) -> None:
            job.progress(*self.count(), "Values fill in as games are scored.")

        try:
            _read_ahead(season, pause)
            while season.waiting() and (model := shell.model()).card.fingerprint == season.fingerprint:
                report()
                season.fill(model, report, pause)
                _read_ahead(season, pause)
        except QBallError as error:
            self.problem = str(error)
        except _StopError:
            pass
        except Exception:
            self.problem = runner.UNEXPECTED
            logging.getLogger(__name__).exception("Scoring failed")
        return []

    def count(self) -> tuple[int, int]:
        """The games that are scored, and all of them."""
        total = len(self.season.library.games())
        return max(total - len(self.season.waiting()), 0), total


def _read_ahead(season: Season, pause: Callable[[], None]) -> None:
    """Whatever the first search or report would otherwise wait for, the most needed first."""
    library, games = season.library, season.library.games()
    steps: list[Callable[[], object]] = [partial(season.scores, info.game_id) for info in games]
    steps += [lambda: season.snapshot().possessions, lambda: season.snapshot().events, season.players]
    steps += [partial(unreplayed, library, [info]) for info in games]
    for step in steps:
        pause()
        with suppress(QBallError):
            step()


_scoring_job = lru_cache(maxsize=1)(LibraryScoring)


def season() -> Season:
    """The library with the scores of the model in use, shared by all viewers."""
    return _current().season


def game_scores(game_id: str) -> GameScores:
    """One game's scores, computed now if the background job has not reached it."""
    if scores := season().scores(game_id):
        return scores
    with st.spinner("Scoring this game…"):
        return season().score(game_id, shell.model())


def searchable_snapshot() -> Snapshot:
    """The library as scored so far. A lone game is too quick to be worth a wait, so it is scored now."""
    snapshot = season().snapshot()
    if len(snapshot.tables) == 1 and not snapshot.scores:
        game_scores(next(iter(snapshot.tables)))
        return season().snapshot()
    return snapshot


@contextmanager
def page_run() -> Iterator[None]:
    """Around every run of a page: scoring waits for it, and then looks for new games."""
    _page_runs[threading.get_ident()] = time.monotonic()
    try:
        yield
    finally:
        del _page_runs[threading.get_ident()]
    if shell.model_is_ready():
        with suppress(QBallError):  # the pages that need the model say what is wrong with it
            _current().wake()


def show_progress() -> None:
    """While games wait to be scored: a bar that keeps itself up to date, until the tray reruns the page."""
    scoring_job = _current()
    if scoring_job.problem:
        st.warning(shell.plain(f"The library cannot be scored. {scoring_job.problem}"))
    elif scoring_job.season.waiting():
        scoring_job.wake()
        with st.container(key="awaits_scores"):
            _progress_bar(scoring_job)


@st.fragment(run_every=PROGRESS_SECONDS)
def _progress_bar(scoring_job: LibraryScoring) -> None:
    done, total = scoring_job.count()
    st.progress(done / max(total, 1), f"Scoring the library: {done} of {total} games")


def _current() -> LibraryScoring:
    folder, fingerprint = shell.library().folder, read_card().fingerprint
    with _lock:
        return _scoring_job(folder, fingerprint)


def _give_way() -> None:
    live.wait_for_drags()
    while any(time.monotonic() - began < _PATIENCE_SECONDS for began in list(_page_runs.values())):
        time.sleep(_NAP_SECONDS)
