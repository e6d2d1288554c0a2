"""A drawn play's runs, kept for all viewers, and the real plays most like it."""

import weakref
from dataclasses import dataclass

import msgspec
import pandas as pd
import streamlit as st

from dashboard import shell
from dashboard.draw import payloads
from dashboard.jobs import scoring
from dashboard.replay.panels import listing
from dashboard.runs.queue import in_turn
from qball.analysis.drawing.real_plays import real_plays
from qball.analysis.replay.moments import Moment
from qball.analysis.wording import counted, number
from qball.drawing import Drawing
from qball.league import DEMO_GAME_ID

_NEAR_FEET = 7.0  # further than this, a possession no longer looks like the play


@dataclass(frozen=True)
class RealPlays:
    json: str
    moments: list[Moment]


def answer_json(drawing: Drawing, compare: bool) -> str:
    untitled = msgspec.json.encode(msgspec.structs.replace(drawing, title=""))
    return _answer_json(shell.model().card.fingerprint, untitled, compare, drawing)


@st.cache_resource(max_entries=40, show_spinner=False)
def _answer_json(fingerprint: str, encoded: bytes, compare: bool, _drawing: Drawing) -> str:
    from qball.analysis.drawing.outcomes import answer  # with torch, which the board does not wait for

    model, ten = shell.model(), payloads.cast(_drawing)["people"]
    return in_turn(
        lambda pause: payloads.answer_json(model, answer(model, _drawing, compare, pause=pause), ten)
    )


def similar(drawing: Drawing) -> RealPlays:
    """Searched again only when the play or the library has changed."""
    snapshot = scoring.season().snapshot()
    if len(snapshot.tables) == 1 and not snapshot.scores:  # too quick to be worth a wait in the background
        scoring.season().score(next(iter(snapshot.tables)), shell.model())
        snapshot = scoring.season().snapshot()
    asked = (drawing, weakref.ref(snapshot))  # an idle tab must not keep an old season in memory
    if st.session_state.get("draw_real_plays", (None,))[0] != asked:
        found = real_plays(drawing, snapshot)
        is_demo = DEMO_GAME_ID in snapshot.tables
        rows = [
            {
                "when": row.when + " · other side" * like.mirrored,
                "text": row.text,
                "figure": f"{like.feet:.1f} ft",
            }
            for row, like in zip(listing.possession_rows(found), found.itertuples(), strict=True)
        ]
        content = {
            "heading": f"{'Scripted' if is_demo else 'Real'} plays most like it",
            "summary": (
                "Your library has no game yet, so these are the demo’s. Add real ones on Games."
                if is_demo
                else _summary(found, len(snapshot.scores), len(snapshot.tables))
            ),
            "rows": rows,
        }
        moments = [
            Moment(like.game_id, like.period, like.game_clock, playing=True) for like in found.itertuples()
        ]
        st.session_state["draw_real_plays"] = (
            asked,
            RealPlays(msgspec.json.encode(content).decode(), moments),
        )
    return st.session_state["draw_real_plays"][1]


def _summary(found: pd.DataFrame, scored: int, games: int) -> str:
    searched = (
        f"In {counted(games, 'game')}"
        if scored == games
        else f"In the {scored} of {games} games scored so far"
    )
    points = found.loc[found["feet"] <= _NEAR_FEET, "points"].dropna()
    if points.empty:
        return f"{searched}, none comes within {_NEAR_FEET:g} ft of it."
    return (
        f"{searched}. The nearest {counted(len(points), 'play')} scored {number(points.mean())} points each."
    )
