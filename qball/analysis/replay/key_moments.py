"""The few frames that tell a possession's story."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from qball.analysis.decisions.words import name_lookup
from qball.analysis.replay import Clip
from qball.analysis.replay.captions import Mark
from qball.analysis.telling.holding import AS_DEED
from qball.game import NOBODY, SHOOT
from qball.scene import TEAMMATES

MOST_MOMENTS = 5  # more courts than this in a row are too small to read on a slide
_APART_SECONDS = 0.9  # closer frames look the same
_IN_VIEW_FEET = 37.0  # from the baseline

Action = Literal["hold", "pass", "shot", "foul", "turnover"]
_ENDINGS: dict[str, Action] = {"shot": "shot", "and_one": "shot", "foul": "foul", "turnover": "turnover"}


@dataclass(frozen=True)
class KeyMoment:
    row: int  # of the clip
    action: Action  # what the ball is doing
    receiver: int  # a pass's, by slot; else NOBODY
    caption: str
    player_ids: tuple[int, ...] = ()  # in the action that the caption tells


def key_moments(clip: Clip, curve: np.ndarray) -> list[KeyMoment]:
    """In order of play. First chosen is what the story tells, then the passes that moved `curve` most, then
    holds in the longest gaps left, no two of which say the same.
    """
    scored = clip.scored_rows
    if not len(scored):
        return []
    last, in_view = int(scored[-1]), scored[clip.ball[scored, 0] <= _IN_VIEW_FEET]
    marks = _told(clip)
    rows = list(dict.fromkeys([last, *marks]))[:MOST_MOMENTS]
    passes = sorted(set(clip.releases.tolist()) & set(in_view.tolist()) - {last})
    moved = np.abs(curve[[*passes[1:], last]] - curve[passes]) if passes else np.zeros(0)
    others = (passes[index] for index in np.argsort(-moved, kind="stable") if passes[index] not in rows)
    rows += list(others)[: max(MOST_MOMENTS - 1 - len(rows), 0)]
    holds = in_view[~np.isin(in_view, clip.releases)]
    deeds = np.array([clip.hold_words(row)[AS_DEED] for row in holds.tolist()], str)
    said = "; ".join(_moment(clip, row, marks.get(row)).caption for row in rows)
    is_new = np.array([deed not in said for deed in deeds], bool)
    holds, deeds = holds[is_new], deeds[is_new]
    while len(rows) < MOST_MOMENTS and len(holds):
        gaps = np.abs(clip.seconds[holds, None] - clip.seconds[rows]).min(axis=1)
        if gaps.max() < _APART_SECONDS:
            break
        rows.append(int(holds[gaps.argmax()]))
        is_new = deeds != deeds[gaps.argmax()]
        holds, deeds = holds[is_new], deeds[is_new]
    return [_moment(clip, row, marks.get(row)) for row in sorted(rows)]


def _told(clip: Clip) -> dict[int, Mark]:
    """The marks of the story, the last first, each at a row of its own in which someone has the ball."""
    scored = clip.scored_rows
    placed: dict[int, Mark] = {}
    told = [mark for mark in reversed(clip.marks) if mark.told]
    for mark in sorted(told, key=lambda mark: mark.kind == "action"):
        free = scored[scored < min(placed, default=scored[-1] + 1)] if mark.kind == "action" else scored
        if mark.kind in _ENDINGS.values():
            placed[int(scored[-1])] = mark
        elif len(free := free[np.abs(clip.seconds[free] - clip.seconds[mark.row]) <= _APART_SECONDS]):
            placed.setdefault(int(free[np.abs(free - mark.row).argmin()]), mark)
    return placed


def _moment(clip: Clip, row: int, mark: Mark | None) -> KeyMoment:
    released, handler = row in clip.releases, clip.handler[row]
    passing = released and clip.taken[row] != SHOOT
    receiver = int(TEAMMATES[handler, clip.taken[row] - 1]) if passing else NOBODY
    action: Action = "pass" if passing else "shot" if released else "hold"
    if row == clip.scored_rows[-1]:
        action = _ENDINGS.get(clip.result.ending, action)
    if mark:
        return KeyMoment(row, action, receiver, mark.text, mark.player_ids)
    name, ids = name_lookup(clip.players), clip.player_ids[row].tolist()
    deed = f"to {name(ids[receiver])}" if passing else "shoots" if released else clip.hold_words(row)[AS_DEED]
    return KeyMoment(row, action, receiver, f"{name(ids[handler])} {deed}")
