"""The court that plays a possession, and the list that picks one."""

import msgspec
import streamlit as st

from dashboard import shell
from dashboard.components.mounting import GEOMETRY, component, on_report
from dashboard.court import payloads
from dashboard.replay.state import Viewer
from qball.analysis.replay import scene_numbers
from qball.errors import ModelError
from qball.models.card import read_card

NO_MODEL = "There are no numbers without a model."

_replay = component("court/replay", styled=True)
_possessions = component("lists/possessions", styled=True)


def replay_court(viewer: Viewer, key: str = "replay_court") -> None:
    """Never waits for the model: without it the play moves, and the numbers come with a later run."""
    playhead, sent = viewer.playhead, viewer.playhead.sent
    clip, motion = playhead.clip, playhead.motion
    if "clip" not in sent:
        sent["clip"] = payloads.clip_json(clip, _seen_players())
    scores = answer = None
    viewer.awaits_model = not shell.model_is_ready()
    if not viewer.awaits_model:
        model = shell.model()
        scorer = (model.card.fingerprint, motion)
        if scorer not in sent:
            scored = model.score(clip.scenes, motion) if len(clip.scenes) else None
            sent[scorer] = payloads.scores_json(clip, scored, model.card.no_skill)
        scores = sent[scorer]
        if playhead.edited:  # with no socket, this is how an edit gets its numbers
            [numbers] = scene_numbers(model, [playhead.edited], motion)
            answer = {"scene": msgspec.to_builtins(playhead.edited), "motion": motion, "numbers": numbers}
    cue = {"id": playhead.cue, "row": playhead.row, "playing": playhead.playing, "motion": motion}
    data = {
        "geometry": GEOMETRY,
        "viewer": viewer.token,
        "cue": cue | {"moves": playhead.edits.moves, "ball": playhead.edits.ball},
        "clip": sent["clip"],
        "scores": scores,
        "no_scores": NO_MODEL if viewer.model_problem else shell.LOADING,
        "answer": answer,
        "has_previous": viewer.has_previous,
        "has_next": viewer.has_next,
    }
    _replay(
        key=key,
        data=data,
        on_view_change=on_report(key, "view", viewer.hear),
        on_command_change=on_report(key, "command", viewer.hear),
    )


def possession_list(viewer: Viewer, key: str = "replay_possessions") -> None:
    playhead = viewer.playhead
    if "possessions" not in playhead.sent:
        playhead.sent["possessions"] = payloads.possessions_json(playhead.game, playhead.plays)
    _possessions(
        key=key,
        data={"rows": playhead.sent["possessions"], "current": playhead.possession_id},
        on_pick_change=on_report(key, "pick", viewer.open_possession),
    )


def load_model_once_painted(viewer: Viewer) -> None:
    """The last thing that the page does: load the model behind the moving play, then run again with it."""
    if not (viewer.painted and viewer.awaits_model) or viewer.model_problem:
        return
    try:
        shell.model()
    except ModelError as error:
        viewer.model_problem = str(error)
    st.rerun()


def _seen_players() -> frozenset[int] | None:
    try:
        return read_card().seen
    except ModelError:  # loading the model meets the same error, and the page shows it then
        return None
