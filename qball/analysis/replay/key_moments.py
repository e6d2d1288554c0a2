"""The few frames that tell a possession's story."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from qball.analysis.replay import Clip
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
    action: Action
    receiver: int = NOBODY  # a pass's, by slot


def key_moments(clip: Clip, curve: np.ndarray) -> list[KeyMoment]:
    """In order of play. First chosen is the ending, then the passes that moved `curve` most, then holds in
    the longest gaps left.
    """
    scored = clip.scored_rows
    if not len(scored):
        return []
    released, ending = set(clip.releases.tolist()), clip.result.ending
    last = int(scored[-1])
    in_view = scored[clip.ball[scored, 0] <= _IN_VIEW_FEET]
    passes = sorted(released & set(in_view.tolist()) - {last})
    moved = np.abs(curve[[*passes[1:], last]] - curve[passes]) if passes else np.zeros(0)
    rows = [last, *(passes[index] for index in np.argsort(-moved, kind="stable")[: MOST_MOMENTS - 2])]
    holds = in_view[~np.isin(in_view, clip.releases)]
    while len(rows) < MOST_MOMENTS and len(holds):
        gaps = np.abs(clip.seconds[holds, None] - clip.seconds[rows]).min(axis=1)
        if gaps.max() < _APART_SECONDS:
            break
        rows.append(int(holds[gaps.argmax()]))

    def moment(row: int) -> KeyMoment:
        passing = row in released and clip.taken[row] != SHOOT
        receiver = int(TEAMMATES[clip.handler[row], clip.taken[row] - 1]) if passing else NOBODY
        if row == last and ending in _ENDINGS:
            return KeyMoment(row, _ENDINGS[ending], receiver)
        return KeyMoment(row, "pass" if passing else "shot" if row in released else "hold", receiver)

    return [moment(row) for row in sorted(rows)]
