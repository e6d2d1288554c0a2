"""The court that plays a possession, and the list that picks one."""

import msgspec
import streamlit as st

from dashboard import address, shell
from dashboard.components.mounting import GEOMETRY, mount
from dashboard.court import payloads
from dashboard.court.reactions import kept_reaction
from dashboard.film.court import film_data, receiver
from dashboard.replay.ghosts import ghost_data
from dashboard.replay.state import Viewer
from qball.analysis.replay import scene_numbers
from qball.errors import ModelError
from qball.models.card import read_card

NO_MODEL = "There are no numbers without a model."


def replay_court(viewer: Viewer) -> None:
    """Never waits for the model: without it the play moves, and the numbers come with a later run."""
    position, sent = viewer.position, viewer.sent
    clip, motion = position.clip, position.motion
    if "clip" not in sent:
        sent["clip"] = payloads.clip_json(clip, _seen_players())
    scores, answer, ghosts, edited = None, None, None, msgspec.to_builtins(position.edited)
    viewer.awaits_model = not shell.model_is_ready()
    if not viewer.awaits_model:
        model = shell.model()
        scores_key = (model.card.fingerprint, motion)
        if scores_key not in sent:
            scored = model.score(clip.scenes, motion) if len(clip.scenes) else None
            sent[scores_key] = payloads.scores_json(clip, scored, model.card.no_skill)
        scores = sent[scores_key]
        ghosts = ghost_data(viewer)
        if position.edited and position.original:  # with no socket, this is how an edit gets its numbers
            reacted = kept_reaction(position.original, position.edited) if position.react else None
            [numbers] = scene_numbers(model, [reacted or position.edited], motion)
            answer = {"scene": edited, "motion": motion, "numbers": numbers}
            answer |= {"react": position.react, "reacted": msgspec.to_builtins(reacted)}
    cue = {"id": viewer.cue, "row": position.row, "playing": position.playing, "motion": motion}
    data = {
        "geometry": GEOMETRY,
        "cue": cue | {"scene": edited, "react": position.react, "ghosts": position.ghosts},
        "display": msgspec.to_builtins(address.current().state.display),
        "clip": sent["clip"],
        "scores": scores,
        "no_scores": NO_MODEL if viewer.model_problem else shell.LOADING,
        "answer": answer,
        "ghosts": ghosts,
        "has_previous": viewer.has_previous,
        "has_next": viewer.has_next,
        "film": film_data(viewer),
    }
    mount("court/replay", "replay_court", data, receiver(viewer), extends=("film/film",))


def possession_list(viewer: Viewer) -> None:
    def pick(possession_id: int) -> None:
        address.new_entry()
        viewer.open_possession(possession_id)

    position = viewer.position
    if viewer.listed[0] is not position.plays:  # telling a whole game is too slow to repeat for each clip
        viewer.listed = (position.plays, payloads.possessions_json(position.game, position.plays))
    data = {"rows": viewer.listed[1], "current": position.clip.possession_id}
    mount("lists/possessions", "replay_possessions", data, pick)


def load_model_once_painted(viewer: Viewer) -> None:
    """The page's last step: wait for the model behind the moving play, then run again with it."""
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
