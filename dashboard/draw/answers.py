"""A drawn play's runs, kept for all viewers, and the real plays most like it."""

import weakref
from dataclasses import dataclass, field

import msgspec
import pandas as pd
import streamlit as st

from dashboard import shell
from dashboard.draw import payloads
from dashboard.jobs import scoring
from dashboard.replay.panels import listing
from dashboard.runs.queue import in_turn
from qball.analysis.drawing.real_plays import real_plays
from qball.analysis.drawing.tracing import playbook_titles
from qball.analysis.replay.moments import Moment
from qball.analysis.season import Snapshot
from qball.analysis.wording import counted, number
from qball.drawing import Drawing
from qball.league import DEMO_GAME_ID, team

_DEMO_ONLY = "Your library has no game yet, so these are the demo’s."
_NEAR_FEET = 7.0  # further than this, a possession no longer looks like the play


@dataclass
class Kept:
    """What has been worked out so far for one viewer's play and view. Both texts are JSON."""

    asked: tuple[Drawing, str]
    answer: str = ""
    real_plays: str = ""
    is_partial: bool = False  # some of the library was not yet scored
    moments: list[Moment] = field(default_factory=list)  # of the real plays
    searched: weakref.ref[Snapshot] | None = None  # an idle tab must not keep an old season in memory


def kept(drawing: Drawing, view: str) -> Kept:
    if "draw_kept" not in st.session_state or st.session_state["draw_kept"].asked != (drawing, view):
        st.session_state["draw_kept"] = Kept((drawing, view))
    return st.session_state["draw_kept"]


def answer_json(drawing: Drawing, compare: bool) -> str:
    untitled = msgspec.json.encode(msgspec.structs.replace(drawing, title=""))
    return _answer_json(shell.model().card.fingerprint, untitled, compare, drawing)


@st.cache_resource(max_entries=40, show_spinner=False)
def _answer_json(fingerprint: str, encoded: bytes, compare: bool, _drawing: Drawing) -> str:
    from qball.analysis.drawing.answers import answer  # with torch, which the board does not wait for

    model, ten = shell.model(), payloads.cast(_drawing)["people"]
    return in_turn(
        lambda pause: payloads.answer_json(model, answer(model, _drawing, compare, pause=pause), ten)
    )


def find_real_plays(drawing: Drawing, kept: Kept) -> None:
    """Put them in `kept`, unless it has those of the library as it now is."""
    snapshot = scoring.searchable_snapshot()
    if kept.searched and kept.searched() is snapshot:
        return
    found, is_demo = real_plays(drawing, snapshot), DEMO_GAME_ID in snapshot.tables
    rows = [
        {
            "when": f"{team(row.team_id).abbreviation} · {row.when}{' · other side' * like.mirrored}",
            "text": playbook_titles()[like.possession_id] if is_demo else row.text,
            "figure": f"{like.feet:.1f} ft",
        }
        for row, like in zip(listing.possession_rows(found), found.itertuples(), strict=True)
    ]
    demo_only = _DEMO_ONLY + shell.if_may_change(" Add real ones on Games.")
    content = {
        "heading": f"{'Scripted' if is_demo else 'Real'} plays most like it",
        "summary": demo_only if is_demo else _summary(found, len(snapshot.scores), len(snapshot.tables)),
        "rows": rows,
    }
    kept.moments = [
        Moment(like.game_id, like.period, like.game_clock, playing=True) for like in found.itertuples()
    ]
    kept.is_partial = len(snapshot.scores) < len(snapshot.tables)
    kept.real_plays, kept.searched = msgspec.json.encode(content).decode(), weakref.ref(snapshot)


def _summary(found: pd.DataFrame, scored: int, games: int) -> str:
    if not scored:
        return "Your library is being scored. They will be listed when it is."
    searched = (
        f"In {counted(games, 'game')}"
        if scored == games
        else f"In the {scored} of {games} games scored so far"
    )
    points = found.loc[found["feet"] <= _NEAR_FEET, "points"].dropna()
    if points.empty:
        return f"{searched}, none comes within {_NEAR_FEET:g} ft of it."
    if len(points) == 1:
        return f"{searched}, only one comes within {_NEAR_FEET:g} ft of it."
    return f"{searched}. The nearest {len(points)} scored {number(points.mean())} points a play."
