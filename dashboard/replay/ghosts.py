"""The ghosts of the possession on the court, as the JSON that `web/court/ghosts.js` reads."""

from functools import partial

import msgspec
import numpy as np

from dashboard import shell
from dashboard.replay.state import Viewer
from dashboard.runs.queue import Pause, in_turn
from qball.analysis.replay import Clip
from qball.analysis.replay.ghosts import ghosts_from, start_row
from qball.analysis.replay.rotations import judged_rows, rotation_at
from qball.arrays import hundredths
from qball.court import xy_of


def ghost_data(viewer: Viewer) -> dict[str, object] | None:
    """None while they are off. They are worked out once for each start."""
    position, clock = viewer.position, viewer.position.ghosts
    if clock is None:
        return None
    key = ("ghosts", shell.model().card.fingerprint, position.motion, clock)
    if key not in viewer.sent:
        viewer.sent[key] = in_turn(partial(ghosts_json, position.clip, position.motion, clock))
    return {"clock": clock, "json": viewer.sent[key]}


def ghosts_json(clip: Clip, motion: bool, clock: float, pause: Pause) -> str:
    """The `GhostData` of ghosts that are asked for at `clock`."""
    model = shell.model()
    ghosts = ghosts_from(model, clip, start_row(clip, clock), pause=pause)
    judged = judged_rows(ghosts)
    rotations = [rotation_at(model, ghosts, row, motion, pause) for row in judged.tolist()]
    content = {
        "start": ghosts.start,
        "xy": hundredths(xy_of(ghosts.spots)).tolist(),
        "usual": ghosts.usual_curve(model, judged, motion, pause).round(4).tolist(),
        "rotations": [
            {"row": each.row, "occasion": each.occasion, "text": each.text, "saved": each.saved}
            | {"slot": _slot(clip.player_ids[each.row], each.defender_id)}
            for each in rotations
        ],
    }
    return msgspec.json.encode(content).decode()


def _slot(player_ids: np.ndarray, defender_id: int) -> int | None:
    return player_ids.tolist().index(defender_id) if defender_id else None
