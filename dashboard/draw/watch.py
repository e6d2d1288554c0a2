"""A drawn play's typical run as a replay: in a playlist, and in a video."""

from dataclasses import dataclass
from typing import Any

import msgspec
import streamlit as st

from dashboard import shell
from dashboard.components.mounting import mount
from dashboard.court.payloads import clip_json, scores_json
from dashboard.draw import payloads
from dashboard.film import markup
from dashboard.people import everyone
from dashboard.runs.queue import in_turn
from dashboard.runs.viewer import FROM_THE_START
from qball.analysis.drawing.answers import answer
from qball.analysis.film.simulated import typical_clip
from qball.analysis.replay import Clip
from qball.analysis.runs.clips import STAND_INS
from qball.drawing import Drawing
from qball.errors import QBallError


@dataclass(frozen=True)
class DrawnRun:
    clip: Clip
    data: dict[str, Any]  # `DrawnRun` in `web/draw/strokes.js`, with the JSON of its `clip` and `scores`


def show(drawing: Drawing, queued: markup.Queued) -> None:
    try:
        with st.spinner("Running the play…"):
            [run] = typical_runs(drawing)
    except QBallError as error:
        st.warning(shell.plain(f"“{drawing.title}” cannot be played. {error}"))
        return
    data = run.data | {"cue": FROM_THE_START | {"id": queued.cue}, "moves_on": True}
    data["film"] = markup.film_data(queued.item_id, run.clip)

    def on_report(sent: Any) -> None:
        if sent.get("cue") == queued.cue:
            queued.on_end()

    receive = markup.receiver(on_report, queued.follow)
    mount("draw/watch", "playlist_drawing", data, receive, extends=markup.SIMULATED_STYLES)


def typical_runs(drawing: Drawing, compare: bool = False, ending: str = "drawn") -> list[DrawnRun]:
    """For each defense, the run that Draw shows."""
    return _typical_runs(
        shell.model().card.fingerprint, msgspec.json.encode(drawing), compare, ending, drawing
    )


@st.cache_resource(max_entries=24, show_spinner=False)
def _typical_runs(
    fingerprint: str, encoded: bytes, compare: bool, ending: str, _drawing: Drawing
) -> list[DrawnRun]:
    model, cast, runs = shell.model(), payloads.cast(_drawing), []
    answered = in_turn(lambda pause: answer(model, _drawing, compare, pause=pause))
    worded = msgspec.json.decode(payloads.answer_json(model, answered, cast["people"]))
    for defense, column in zip(answered.defenses, worded["columns"], strict=True):
        clip = typical_clip(model, defense.best if ending == "read" else defense.drawn, everyone())
        data = {
            "clip": clip_json(clip, model.card.seen | frozenset(STAND_INS)),
            "scores": scores_json(clip, model.score(clip.scenes), model.card.no_skill),
            "answer": worded | {"columns": [column]},
            "ending": ending,
        }
        runs.append(DrawnRun(clip, cast | data))
    return runs
