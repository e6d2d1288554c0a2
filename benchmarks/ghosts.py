"""Whether ghosts are a fair comparison, and how long they and a game's rotations take.

`python -m benchmarks.ghosts [validation|test] [POSSESSIONS A GAME]` runs on the library's games of that role,
by default the validation games. Games that the model does not list count as test games.

If the comparison is fair, real defenses give up nothing against it on average.
"""

import sys
import time

import numpy as np
import pandas as pd

from qball.analysis.replay import Clip, clip_of
from qball.analysis.replay.ghosts import ghosts_from
from qball.analysis.replay.rotations import LEAST_POINTS, is_shot, judged_rows
from qball.analysis.rotation_review import GameRotations
from qball.court import spots_of
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model

_SECONDS = [0, 2, 4, 8, 60]


def compared(model: Model, clip: Clip, start: int) -> pd.DataFrame:
    """A row for each catch and shot after `start`, and for a frame a second in between."""
    ghosts = ghosts_from(model, clip, start)
    judged, later = (
        judged_rows(ghosts),
        clip.scored_rows[clip.seconds[clip.scored_rows] > clip.seconds[start] + 1],
    )
    rows = np.union1d(judged, later[np.unique(clip.seconds[later] // 1, return_index=True)[1]])
    if not len(rows):
        return pd.DataFrame()
    real, sampled = ghosts.points(model, rows)
    best = model.score(ghosts.scenes(rows, ghosts.spots[None])).expected_points
    handler = spots_of(clip.xy[rows, clip.handler[rows]])[:, None]
    return pd.DataFrame(
        {
            "moment": [
                "shot" if is_shot(clip, row) else "catch" if row in judged else "other" for row in rows
            ],
            "seconds": clip.seconds[rows] - clip.seconds[start],
            "points": real,
            "over the best estimate": real - best,
            "over the samples": real - sampled.mean(axis=0),
            "worse than this share": (real > sampled).mean(axis=0),
            "feet off the ball": np.abs(spots_of(clip.xy[rows, 5:]) - handler).min(axis=1),
            "best estimate's": np.abs(ghosts.spots[rows] - handler).min(axis=1),
            "samples'": np.abs(ghosts.sampled[:, rows] - handler).min(axis=2).mean(axis=0),
        }
    )


def main(role: str = "validation", count: str = "10") -> None:
    library, model, random = Library(), load_model(), np.random.default_rng(0)
    games = [info for info in library.games() if model.card.games.get(info.game_id, "test") == role]
    if not games:
        print(f"Skipped: the library has no {role} games.")
        return
    parts = []
    for info in games:
        game, plays = library.load(info.game_id, keyed=True)
        for possession_id in random.permutation(len(plays.possessions))[: int(count)].tolist():
            clip = clip_of(game, plays, possession_id)
            parts.append(compared(model, clip, int(random.integers(clip.result.row + 1))))
    rows = pd.concat(parts)
    print(f"{len(games)} {role} games, {len(rows):,} moments. Points that real defenses gave up:")
    rows["seconds"] = pd.cut(rows["seconds"], _SECONDS)
    for by in ("moment", "seconds"):
        groups = rows.groupby(by, observed=True)
        table = groups.mean(numeric_only=True).assign(moments=groups.size())
        for name, sign in (("clearly worse", 1), ("clearly better", -1)):
            table[name] = (
                (sign * rows["over the samples"] >= LEAST_POINTS).groupby(rows[by], observed=True).mean()
            )
        print(table.round(3).to_string(), end="\n\n")

    game, plays = library.load(max(games, key=lambda info: info.possessions).game_id, keyed=True)
    began = time.process_time()
    rotations = GameRotations(game, plays, model)
    found = pd.concat([rotations.clear("worst"), rotations.clear("best")])
    print(
        f"{len(found)} rotations in {len(plays.possessions)} possessions: {time.process_time() - began:.2f} s"
    )
    clips = [clip_of(game, plays, possession_id) for possession_id in range(min(len(plays.possessions), 20))]
    began = time.process_time()
    for clip in clips:
        ghosts = ghosts_from(model, clip, 0)
        ghosts.usual_curve(model, judged_rows(ghosts))
    print(
        f"Ghosts of a whole possession, with their points: {(time.process_time() - began) / len(clips):.2f} s"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
