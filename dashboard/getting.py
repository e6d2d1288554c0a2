"""Getting games from a page: the one-click real game, downloads and uploads, each with its progress."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

import qball
from dashboard import shell
from qball.library.files import write_atomically
from qball.library.outcomes import Outcome, Progress
from qball.readers.catalogue import CREDIT, FIRST_GAME_ID, shipped_games

_LISTED = 6  # more successes than this are folded away


def real_game_button() -> str | None:
    """Offer one real game to a viewer who may add it. Returns its id once it is in the library."""
    if not shell.can_change_library():
        return None
    title = shipped_games()[FIRST_GAME_ID].title
    pressed = st.button("Get a real game", type="primary", icon=":material/download:", help=CREDIT)
    st.caption(f"Downloads {title} from GitHub. The data is STATS SportVU's and the NBA's.")
    if not pressed:
        return None
    outcomes = fetch([FIRST_GAME_ID])
    show([outcome for outcome in outcomes if outcome.refused])
    return next((outcome.game_id for outcome in outcomes if not outcome.refused), None)


def fetch(game_ids: Sequence[str]) -> list[Outcome]:
    with _progress_bar() as progress:
        return qball.fetch(game_ids, progress=progress)


def import_uploads(uploads: Sequence[UploadedFile]) -> list[Outcome]:
    with on_disk(uploads) as paths, _progress_bar() as progress:
        return qball.import_games(paths, progress=progress)


@contextmanager
def on_disk(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Uploads as files. A name is kept only so that messages can use it: it cannot lead anywhere."""
    with tempfile.TemporaryDirectory(prefix="qball-") as folder:
        names = [re.sub(r"[^\w.() -]", "_", upload.name)[-60:].strip(". ") or "upload" for upload in uploads]
        paths = [Path(folder, str(index), name) for index, name in enumerate(names)]
        for path, upload in zip(paths, uploads, strict=True):
            write_atomically(path, upload.getvalue())
        yield paths


def show(outcomes: Sequence[Outcome]) -> None:
    """What became of each file or game, refusals first."""
    if refused := [shell.plain(outcome.message) for outcome in outcomes if outcome.refused]:
        st.error("  \n".join(refused))
    others = [outcome for outcome in outcomes if not outcome.refused]
    lines = "  \n".join(f"**{other.status.capitalize()}** {shell.plain(other.message)}" for other in others)
    if len(others) > _LISTED:
        st.expander(f"{len(others)} done", icon=":material/check:").markdown(lines)
    elif others:
        st.success(lines)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    bar = st.progress(0.0, "Starting")
    shown = None

    def progress(done: float, total: int, doing: str) -> None:
        nonlocal shown
        share = round(done / max(total, 1), 2)
        if (share, doing) != shown:  # a download reports far more often than a bar can show
            shown = (share, doing)
            count = f" ({done:.0f} of {total} done)" if total > 1 else ""
            bar.progress(share, shell.plain(doing + count))

    try:
        yield progress
    finally:
        bar.empty()
