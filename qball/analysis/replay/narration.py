"""Tell a clip that comes from no game, such as a simulated run, by the rules that tell a real one."""

from dataclasses import replace

import numpy as np
import pandas as pd

from qball import court
from qball.analysis.replay import Clip
from qball.analysis.replay.captions import told_parts
from qball.analysis.telling.facts import Facts, Finish, Pass, events_of
from qball.game import NOBODY, SHOT_ENDINGS
from qball.plays.events import Recognised, recognise


def narrated(clip: Clip) -> Clip:
    """The clip with its story, marks, matchups and words for a hold, all recognised in its own arrays."""
    found = recognise(
        clip.seconds, clip.xy[:, :5], clip.xy[:, 5:], clip.ball, clip.handler, clip.cut.cumsum()
    )
    facts = Facts(_finish(clip), events_of(_event_table(clip, found), clip.seconds), _passes(clip))
    words = told_parts(facts, np.arange(len(clip.frames)), clip.handler_ids, clip.players, clip.teams[1])
    return replace(clip, defenders=found.defenders, helper=found.helper, **words)


def _event_table(clip: Clip, found: Recognised) -> pd.DataFrame:
    finds = found.events
    columns = {name: getattr(finds, name) for name in finds.__dataclass_fields__} | {"time": found.seconds}
    sides = {"player": 0, "other": 0, "defender": 5, "other_defender": 5}
    for role, first_slot in sides.items():
        ids = np.where(columns[role] == NOBODY, 0, clip.player_ids[finds.frame, first_slot + columns[role]])
        columns["other_player_id" if role == "other" else f"{role}_id"] = ids
    last_held = clip.scored_rows.max(initial=0)
    return pd.DataFrame(columns)[finds.frame <= last_held]


def _passes(clip: Clip) -> list[Pass]:
    held, ids = clip.scored_rows, clip.handler_ids
    changes = np.flatnonzero(np.diff(clip.handler[held]))
    return [
        Pass(
            thrown,
            clip.seconds[thrown],
            clip.seconds[caught],
            int(ids[thrown]),
            int(ids[caught]),
            float(court.rim_distance(clip.xy[thrown, clip.handler[thrown]])),
            float(clip.ball[thrown : caught + 1, 2].max()),
        )
        for thrown, caught in zip(held[changes].tolist(), held[changes + 1].tolist(), strict=True)
    ]


def _finish(clip: Clip) -> Finish:
    ending = clip.result.ending
    if ending not in (*SHOT_ENDINGS, "turnover", "foul") or not len(clip.scored_rows):
        return Finish("unfinished", NOBODY, clip.seconds[-1])
    row = int(clip.scored_rows[-1])
    x, y = spot = clip.xy[row, clip.handler[row]]
    return Finish(
        ending, row, clip.seconds[row], int(clip.handler_ids[row]), (x, y), bool(court.beyond_arc(spot) > 0)
    )
