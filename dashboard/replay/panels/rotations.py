"""Review, on defense: a team's or a player's worst and best rotations. Each opens with its ghosts."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from dashboard import address, shell
from dashboard.replay.panels import listing
from dashboard.replay.state import Viewer
from dashboard.runs.queue import in_turn
from qball.analysis.film.decisions import saved_rotation
from qball.analysis.replay.moments import Position, moment_of
from qball.analysis.rotation_review import GameRotations
from qball.analysis.wording import counted, signed
from qball.league import when

KINDS = {"worst": "Worst rotations", "best": "Best rotations"}
_MEANING = (
    "At each catch and shot, the defense is set against a simulation of the league’s usual one, which starts "
    "2.6 seconds earlier and faces the same routes. A rotation is listed where the difference is large, and "
    "mostly one defender’s. Fast breaks, fouls given on purpose and bad tracking are left out. The model "
    "does not know the scheme, so he may have done as he was told."
)


def show(viewer: Viewer, **whose: int) -> None:
    """`whose` is a `team_id` or a `player_id`."""
    position, game_id = viewer.position, viewer.position.game.game_id
    kind: Any = shell.small_switch("Rotations", **address.current().widget("rotations", KINDS))
    with st.spinner("Playing the usual defense against this game…"):
        found = _listed((shell.model().card.fingerprint, game_id, viewer.revision), kind, whose, position)
    if found.empty:
        st.caption(
            f"No rotation was clearly {'worse' if kind == 'worst' else 'better'} than usual.", help=_MEANING
        )
        return
    st.caption(f"**{counted(len(found), 'rotation')}** · against a simulated defense", help=_MEANING)
    rows = [_row(position, rotation) for rotation in found.itertuples()]
    listing.show(viewer, "Rotations", rows, (game_id, whose, kind), hint="Expected points saved or given up")


@st.cache_resource(max_entries=32, show_spinner=False)
def _listed(version: tuple[str, ...], kind: Any, whose: dict[str, int], _position: Position) -> pd.DataFrame:
    """`version` names the model and the game's revision."""
    team_id, player_id = whose.get("team_id"), whose.get("player_id")
    rows = in_turn(partial(_rotations(version, _position).clear, kind, team_id, player_id))
    # Found once here, because the search for a frame's link is slow.
    places = zip(rows["possession_id"], rows["frame"], strict=True)
    return rows.assign(moment=[moment_of(_position.game, _position.plays, *place) for place in places])


@st.cache_resource(max_entries=4, show_spinner=False)  # few, as each holds its game
def _rotations(version: tuple[str, ...], _position: Position) -> GameRotations:
    return GameRotations(_position.game, _position.plays, shell.model())


def _row(position: Position, rotation: Any) -> listing.Row:
    saved = saved_rotation(rotation, position.game.players)
    return listing.Row(
        replace(rotation.moment, ghosts=rotation.ghosts_clock),
        rotation.possession_id,
        rotation.team_id,
        when(rotation.period, rotation.game_clock),
        rotation.description,
        figure=signed(rotation.saved),
        note=saved.why,
        decision=saved,
    )
