"""Getting games from a page: the one-click real game, and what became of downloads and imports."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard import shell
from dashboard.jobs import changes, runner
from dashboard.moments import open_replay
from qball.analysis.replay.moments import Moment
from qball.library.outcomes import Outcome
from qball.readers.catalogue import CREDIT, FIRST_GAME_ID, shipped_games

_AWAITED = "awaited_game"  # in the session state: the page on which the viewer asked for the real game
_LISTED = 6  # more successes than this are folded away


def real_game_button(note: DeltaGenerator | None = None, with_outcome: bool = True) -> None:
    """Offer one real game to a viewer who may add it. It opens in Replay when it has arrived.

    Its credit, or why it failed, goes in `note`, or else after the button.
    """
    if not shell.can_change_library():
        return
    game, page = shipped_games()[FIRST_GAME_ID], st.context.url

    def get() -> None:
        changes.download([game])
        st.session_state[_AWAITED] = page

    job = runner.find([FIRST_GAME_ID])
    busy = job is not None and not job.finished
    st.button(
        "Getting the game…" if busy else "Get a real game",
        key="real_game",
        on_click=get,
        disabled=busy,
        type="primary",
        icon=":material/download:",
        help=CREDIT,
    )
    with note or st.container():  # always there, so that what follows keeps its place on the page
        if job and job.failed and with_outcome:
            show(job.outcomes)
        else:
            st.caption(f"Downloads {game.title} from GitHub. The data is STATS SportVU's and the NBA's.")


def open_awaited_game() -> None:
    """Open the real game once it has arrived, unless the viewer has gone to another page."""
    job = runner.find([FIRST_GAME_ID])
    if _AWAITED not in st.session_state or (job and not job.finished):
        return
    if st.session_state.pop(_AWAITED) == st.context.url and job and job.game_ids:
        if not job.failed:
            runner.dismiss(job)
        open_replay(Moment(job.game_ids[0]))


def show(outcomes: Sequence[Outcome]) -> None:
    """What became of each file or game, refusals first."""
    if refused := [shell.plain(outcome.line) for outcome in outcomes if outcome.refused]:
        st.error("  \n".join(refused))
    if cancelled := [shell.plain(outcome.line) for outcome in outcomes if outcome.status == "cancelled"]:
        st.info("  \n".join(cancelled))
    others = [outcome for outcome in outcomes if outcome.status not in ("refused", "cancelled")]
    lines = "  \n".join(shell.plain(other.line) for other in others)
    if len(others) > _LISTED:
        st.expander(f"{len(others)} done", icon=":material/check:").markdown(lines)
    elif others:
        st.success(lines)
