"""The ways that a handler could end a play as he comes off its ball screen.

Everyone runs what was drawn, so a read only changes who gets the ball. Nobody is given a route that the coach
did not draw: a made-up drive would always get to the rim, whoever stood in its way.
"""

from dataclasses import dataclass

from msgspec.structs import replace

from qball import court
from qball.analysis.drawing.timing import (
    GATHER_SECONDS,
    READ_SECONDS,
    Schedule,
    ScreenUse,
    catch_to_shot_seconds,
)
from qball.simulation.flight import pass_seconds
from qball.simulation.play import PLAYER_ROUTES, Pass, Play

_PULL_UP_SECONDS = 0.7  # after he passes the screen
DECIDING_SECONDS = 0.2  # before he pulls up or lets go
_FINISH_SECONDS = 1.5  # a cutter who catches this near the end of his run goes on to it


@dataclass(frozen=True)
class Read:
    play: Play
    option: str  # that the handler takes: "shoot", or as in "pass:3"
    seconds: float  # when he decides on it


def ball_screen(times: Schedule) -> ScreenUse | None:
    """The play's last."""
    return max((use for use in times.uses if use.run.kind == "dribble"), key=times.passing, default=None)


def reads(play: Play, times: Schedule, use: ScreenUse) -> list[Read]:
    """A pull-up, a shot where his dribble ends, and a pass to each teammate, who shoots."""
    handler, dribble_ends = use.run.player, times.end(use.run)
    thrown = min(times.passing(use) + READ_SECONDS, dribble_ends)
    before = [each for each in play.passes if each.at < times.starts[use.run]]
    # What he would do is read from runs of the play as drawn, while he still has the ball in them.
    kept_until = min([dribble_ends, *(each.at for each in play.passes[len(before) :])])
    stops = {min(times.passing(use) + _PULL_UP_SECONDS, dribble_ends), dribble_ends}
    found = [
        Read(
            _ended(play, before, handler, stop, stop + GATHER_SECONDS),
            "shoot",
            min(stop, kept_until) - DECIDING_SECONDS,
        )
        for stop in sorted(stops)
    ]
    for receiver in sorted({*range(5)} - {handler}):
        passer, target = (
            court.spots_of(play.along(PLAYER_ROUTES[slot], thrown)) for slot in (handler, receiver)
        )
        caught = thrown + float(pass_seconds(abs(target - passer)))
        cuts = (move for move in times.moves if move.player == receiver and move.kind == "cut")
        ends = (times.end(move) for move in cuts if times.starts[move] < caught)
        stop = max([caught, *(end for end in ends if end < caught + _FINISH_SECONDS)])
        passes = [*before, Pass(at=round(thrown, 2), to=receiver)]
        ready = caught + catch_to_shot_seconds(
            float(court.rim_distance(play.along(PLAYER_ROUTES[receiver], stop)))
        )
        ended = _ended(play, passes, receiver, stop, max(stop, ready))
        found.append(Read(ended, f"pass:{receiver}", min(thrown, kept_until) - DECIDING_SECONDS))
    return found


def _ended(play: Play, passes: list[Pass], shooter: int, stop: float, shot_at: float) -> Play:
    """With these passes, and a shot from where the shooter is at `stop`."""
    name = PLAYER_ROUTES[shooter]
    route = [point for point in play.routes[name] if point[0] < stop]
    route.append((stop, *play.along(name, stop).tolist()))
    return replace(
        play, routes=play.routes | {name: route}, passes=passes, shot_at=round(shot_at, 2), hold_until=None
    )
