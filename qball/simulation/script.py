"""What plays fix, as arrays on the beat."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qball.arrays import Batch, hundredths
from qball.game import NOBODY
from qball.models.movement import AHEAD, COVERAGES, Routes
from qball.scene import BEAT_SECONDS, Scenes
from qball.simulation import ball_route
from qball.simulation.ball_route import AT_RIM, Release
from qball.simulation.paths import beats_in
from qball.simulation.play import BALL, MAX_SECONDS, PLAYER_ROUTES, Play, is_inbound


@dataclass(frozen=True)
class Scripts(Batch):
    """p plays. Times are seconds from the scene."""

    scenes: Scenes
    routes: Routes  # at the end of each step
    releases: np.ndarray  # (p, n, 3) the fields of each `Release`; the last is never reached
    chooses_from: np.ndarray  # (p,) when the model may first pass or shoot, once no release is left
    ends: np.ndarray  # (p,) when the play stops, if the possession has not
    least_steps: np.ndarray  # (p,) to take even if the possession is over
    inbound: np.ndarray  # (p,) bool
    coverage: np.ndarray  # (p,) index into `COVERAGES`, or NOBODY
    keys: np.ndarray  # (p,) of the players' spots, so that plays from one scene share their random numbers

    @classmethod
    def of(cls, plays: Sequence[Play]) -> Scripts:
        scenes = Scenes.of([play.scene for play in plays])
        ends = np.array([play.seconds or MAX_SECONDS for play in plays])
        least_steps = beats_in(np.array([play.given_seconds for play in plays]))
        routes = Routes.free(len(plays), int(beats_in(ends.max())) + AHEAD)
        listed = [_fix(play, routes[row : row + 1]) for row, play in enumerate(plays)]
        releases = np.full((len(plays), max(map(len, listed)) + 1, 3), np.inf)
        for row, each in enumerate(listed):
            releases[row, : len(each)] = np.reshape(each, (-1, 3))
        return cls(
            scenes=scenes,
            routes=routes,
            releases=releases,
            chooses_from=np.array([_chooses_from(play) for play in plays]),
            ends=ends,
            least_steps=least_steps,
            inbound=np.array([is_inbound(play.scene) for play in plays]),
            coverage=np.array([COVERAGES.index(p.coverage) if p.coverage else NOBODY for p in plays]),
            keys=np.array([zlib.crc32(spots.tobytes()) for spots in hundredths(scenes.players[:, 0]) + 0]),
        )


def _fix(play: Play, routes: Routes) -> list[Release]:
    """Write the play's routes into its one row of `routes`, and give its releases."""
    beats = np.arange(1, beats_in(play.given_seconds) + 1) * BEAT_SECONDS
    releases = [Release(each.at, each.to) for each in play.passes]
    releases += [] if play.shot_at is None else [Release(play.shot_at, AT_RIM)]
    if BALL in play.routes:
        play = ball_route.with_carriers(play)
        handlers = ball_route.handlers_of(play)
        known = min(len(handlers) - 1, len(beats))
        routes.ball[0, :known] = play.along(BALL, beats[:known])[:, :2]
        routes.handler[0, :known] = handlers[1 : known + 1]
        releases = ball_route.releases_of(play, handlers)
    for slot, name in enumerate(PLAYER_ROUTES):
        if name in play.routes:
            # A route that outlasts the play still tells the defense where he is heading.
            known = min(max(len(beats), int(beats_in(play.routes[name][-1][0]))), routes.players.shape[1])
            routes.players[0, :known, slot] = play.along(name, np.arange(1, known + 1) * BEAT_SECONDS)
    return releases


def _chooses_from(play: Play) -> float:
    return max(play.hold_until or 0.0, play.routes[BALL][-1][0] if BALL in play.routes else 0.0)
