"""Links into Replay, for the other pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

from dashboard import address
from dashboard.replay.state import Rating, ReplayState, session_viewer
from qball.analysis.find import Filter
from qball.analysis.replay.moments import Moment


def open_replay(moment: Moment, then: Sequence[Moment] = ()) -> NoReturn:
    """Go to Replay at `moment`, from any page or from Replay itself. `then` play after it, in order."""
    if then:
        session_viewer().queue, session_viewer().place = [moment, *then], 0
    address.go("", replace(address.page_at("", ReplayState).state, moment=moment))


def open_found(**search: Any) -> NoReturn:
    """Go to Replay, and play what Find lists for a `filter` or a `rating`."""
    cleared: dict[str, Any] = {"moment": Moment(), "panel": "Find", "filter": Filter(), "rating": Rating()}
    address.go("", replace(address.page_at("", ReplayState).state, **cleared | search))
