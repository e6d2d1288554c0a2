"""Draw: real plays redrawn as strokes against what they really gave, and how long each answer takes.

`python -m benchmarks.draw [LIBRARY]` uses the whole games of the real data, or of a library that has them.
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import cycle, islice

import numpy as np
import pandas as pd

import qball
from benchmarks.common import real_data
from benchmarks.libraries import SEASON_GAMES
from qball import court
from qball.analysis.drawing import words
from qball.analysis.drawing.answers import answer
from qball.analysis.drawing.real_plays import real_plays
from qball.analysis.drawing.routes import play_of
from qball.analysis.drawing.tracing import from_playbook, traced
from qball.analysis.replay import Clip, clip_of
from qball.analysis.season import Season, Snapshot
from qball.drawing import Drawing
from qball.errors import InputError
from qball.library.store import Library
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.simulation.play import FORMAT, PLAYER_ROUTES, Pass, Play

_SECONDS = 5.0  # of a real possession, up to its shot
_PLAYS_A_GAME, _RUNS = 30, 20


def redrawn(clip: Clip) -> Drawing | None:
    """Its last seconds as a coach would copy them: the lines and the order of the passes, and no times."""
    release = clip.releases[-1]
    held = clip.scored_rows[clip.seconds[clip.scored_rows] <= clip.seconds[release] - _SECONDS]
    if not len(held) or clip.cut[held[-1] + 1 : release + 1].any():
        return None
    first, scene = held[-1], clip.scene(held[-1])
    if scene is None or clip.xy[first, :5, 0].max() > court.HALF_COURT:
        return None
    seconds, rows = (clip.seconds - clip.seconds[first]).tolist(), np.arange(first + 1, release + 1)
    touches = clip.scored_rows[(clip.scored_rows >= first) & (clip.scored_rows <= release)]
    thrown = np.flatnonzero(np.diff(clip.handler[touches]))
    play = Play(
        format=FORMAT,
        scene=scene,
        routes={
            PLAYER_ROUTES[slot]: [(seconds[row], *clip.xy[row, slot]) for row in rows] for slot in range(5)
        },
        passes=[Pass(at=seconds[touches[at]], to=int(clip.handler[touches[at + 1]])) for at in thrown],
        shot_at=seconds[release],
    )
    return traced(play, clip.title)


def real_shots(library: Library, game_ids: list[str]) -> Iterator[tuple[Clip, Drawing]]:
    for game_id in game_ids:
        game, plays = library.load(game_id, keyed=True)
        shots = plays.possessions.query("ending == 'shot'")["possession_id"].sample(frac=1, random_state=0)
        clips = (clip_of(game, plays, possession_id) for possession_id in shots)
        drawn = ((clip, drawing) for clip in clips if len(clip.releases) and (drawing := redrawn(clip)))
        yield from islice(drawn, _PLAYS_A_GAME)


def fidelity(model: Model, library: Library, snapshot: Snapshot, game_ids: list[str]) -> None:
    rows, refused = [], 0
    for clip, drawing in real_shots(library, game_ids):
        try:
            result = answer(model, drawing, runs=_RUNS)
        except InputError:
            refused += 1
            continue
        outcome, release = result.defenses[0].drawn, clip.releases[-1]
        spots, shot = court.spots_of(clip.xy[release]), clip.scenes[clip.scored_rows == release]
        found = real_plays(drawing, snapshot, 5)
        is_own = (found["game_id"] == clip.game_id) & (found["possession_id"] == clip.possession_id)
        rows.append(
            {
                "real points": model.score(shot).released_points[0],
                "drawn points": outcome.summary.shots["points"].mean(),
                "real room": np.abs(spots[5:] - spots[clip.handler[release]]).min(),
                "drawn room": outcome.open_feet,
                "drawn seconds": result.times.seconds,
                "cautioned": bool(words.cautions(result, [""] * 5)),
                "found first": is_own.iat[0],
                "found in five": is_own.any(),
            }
        )
    table = pd.DataFrame(rows)
    print(f"{len(table)} shots of {len(game_ids)} games, from {_SECONDS:g} s before ({refused} refused)")
    print(table.mean().round(3).to_string())
    for name in ("points", "room"):
        print(f"correlation of {name}: {table[f'real {name}'].corr(table[f'drawn {name}']):.2f}")


def best_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return time.process_time() - began

    return min(once() for _ in range(3))


def speed(model: Model, snapshot: Snapshot) -> None:
    drawing = from_playbook("Pick and roll")
    copies = dict(zip(map(str, range(SEASON_GAMES)), cycle(snapshot.scores.values())))
    season = Snapshot({name: scores.possessions for name, scores in copies.items()}, copies)
    works: dict[str, Callable[[], object]] = {
        "strokes to a play file": lambda: play_of(drawing),
        "Play": lambda: answer(model, drawing),
        "Compare coverages": lambda: answer(model, drawing, compare=True),
        f"real plays in {len(snapshot.scores)} games": lambda: real_plays(drawing, snapshot),
        f"real plays in {SEASON_GAMES} games": lambda: real_plays(drawing, season),
    }
    for name, work in works.items():
        print(f"{name}: {best_seconds(work):.3f} processor seconds")


def main(existing: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        library, model = Library(existing or folder), load_model()
        if not existing:
            qball.import_games([real_data() / "games"], real_data() / "play_by_play", library=library.folder)
        season = Season(library, model.card.fingerprint)
        season.fill(model)
        whole = [info.game_id for info in library.games() if len(info.periods) >= 4]
        fidelity(model, library, season.snapshot(), whole)
        speed(model, season.snapshot())


if __name__ == "__main__":
    main(*sys.argv[1:2])
