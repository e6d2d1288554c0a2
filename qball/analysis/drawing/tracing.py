"""Timed routes as steps of strokes, so that a playbook play or a play file can be edited on the board."""

from itertools import pairwise

import numpy as np

from qball import court
from qball.analysis.drawing.starts import standing
from qball.demo import playbook, playbook_format
from qball.demo.movement import player_paths
from qball.demo.playbook_files import attacking_side, rosters
from qball.drawing import MAX_POINTS, Drawing, Stroke, to_drawing
from qball.errors import InputError
from qball.simulation import play as play_file
from qball.simulation.flight import pass_seconds
from qball.simulation.play import PLAYER_ROUTES, Pass, Play

_SAMPLE_SECONDS = 0.1
_STANDING_SPEED = 2.5  # ft/s
_SHORTEST_STROKE_FEET = 3.5
_TOLERANCE_FEET = 1.0  # of a stroke from the route that it traces
_HAND_OFF_FEET = 6.0
_ENTRY_SECONDS = (
    2.0  # getting into the set is a step of its own, if the first pass comes this much later still
)


def playbook_titles() -> list[str]:
    return [scripted.name for scripted in playbook()]


def from_playbook(title: str) -> Drawing:
    scripted = next((each for each in playbook() if each.name == title), None)
    if scripted is None:
        raise InputError(f"The playbook has no “{title[:40]}”: choose from {', '.join(playbook_titles())}.")
    names, side = list(scripted.offense), attacking_side(scripted)
    teams = rosters()[side], rosters()[1 - side]
    ids = [teams[slot // 5].players[name].id for slot, name in enumerate(scripted.ten)]
    spots = np.r_[[each.spots(0.0) for each in scripted.offense.values()], player_paths(scripted)[0, 5:]]
    scene = standing(
        spots, ids, [team.team_id for team in teams], names.index(scripted.handler), scripted.shot_clock
    )
    last = scripted.ball[-1]
    play = Play(
        format=play_file.FORMAT,
        scene=scene,
        routes={PLAYER_ROUTES[slot]: each.route[1:] for slot, each in enumerate(scripted.offense.values())},
        passes=[
            Pass(at=event.at, to=names.index(event.to))
            for event in scripted.ball
            if isinstance(event, playbook_format.Pass)
        ],
        shot_at=last.at if isinstance(last, playbook_format.Shot) else None,
    )
    screens = [
        (names.index(duty.by), (duty.start + duty.until) / 2)
        for duty in scripted.defense
        if isinstance(duty, playbook_format.Screened)
    ]
    return traced(play, scripted.name, screens)


def traced(play: Play, title: str, screens: list[tuple[int, float]] | None = None) -> Drawing:
    """A step ends with each pass. `screens` are who sets one and when, which routes alone do not say."""
    end = play.given_seconds if play.shot_at is None else play.shot_at
    holders = [play.scene.handler, *(each.to for each in play.passes)]
    releases, catches, strokes = [each.at for each in play.passes], [], []
    for passer, each in zip(holders, play.passes, strict=False):
        feet = abs(_spots(play, each.to, each.at) - _spots(play, passer, each.at))
        catches.append(each.at + float(pass_seconds(feet)))
        strokes.append(Stroke("hand_off" if feet < _HAND_OFF_FEET else "pass", each.to))
    entry = [_ENTRY_SECONDS] * (min(releases, default=end) > 2 * _ENTRY_SECONDS)

    steps: list[list[Stroke]] = [[] for _ in range(len(entry) + len(catches) + 1)]
    for slot in range(5):
        thrown = [at for passer, at in zip(holders, releases, strict=False) if passer == slot]
        caught = [at for receiver, at in zip(holders[1:], catches, strict=True) if receiver == slot]
        sets = [at for screener, at in screens or () if screener == slot]
        legs = _legs(play, slot, end, [*thrown, *caught, *sets])
        screening = {
            max((stop for _, stop in legs if stop <= at + _SAMPLE_SECONDS), default=None) for at in sets
        }
        # For the passer a step ends as he lets go, and for all others as the ball arrives.
        ends = [*entry, *(at if at in thrown else later for at, later in zip(releases, catches, strict=True))]
        for start, stop in legs:
            line = _simplified(_spots(play, slot, np.linspace(start, stop, 40)))
            path = court.xy_of(line[1:]).clip(0, (court.LENGTH, court.WIDTH)).round(1).tolist()
            step = sum((start + stop) / 2 > at for at in ends)
            steps[step].append(Stroke("screen" if stop in screening else "run", slot, path))
    for index, stroke in enumerate(strokes, len(entry)):
        steps[index].append(stroke)
    if play.shot_at is not None and catches and all(each.player != holders[-1] for each in steps[-1]):
        steps.pop()  # he shoots on the catch, so what the others do after it is no part of the play
    drawing = Drawing(
        title=title, scene=play.scene, steps=[*filter(None, steps)], shot=play.shot_at is not None
    )
    return to_drawing(drawing, f"As steps, “{title}”")


def _legs(play: Play, slot: int, end: float, breaks: list[float]) -> list[tuple[float, float]]:
    """When each of his runs starts and stops: at a standstill, and at each of `breaks`."""
    seconds = np.arange(0, end, _SAMPLE_SECONDS)
    moving = np.abs(np.diff(_spots(play, slot, seconds))) > _STANDING_SPEED * _SAMPLE_SECONDS
    cuts = sorted({0.0, end, *(at for at in breaks if at < end), *seconds[1:-1][np.diff(moving)].tolist()})
    legs, drawn_to = [], _spots(play, slot, 0.0)
    for start, stop in pairwise(cuts):  # shuffles too short to draw add up, until they are long enough
        if np.abs(_spots(play, slot, np.linspace(start, stop, 9)) - drawn_to).max() >= _SHORTEST_STROKE_FEET:
            legs.append((start, stop))
            drawn_to = _spots(play, slot, stop)
    return legs


def _spots(play: Play, slot: int, seconds: np.ndarray | float) -> np.ndarray:
    return court.spots_of(play.along(PLAYER_ROUTES[slot], seconds))


def _simplified(line: np.ndarray) -> np.ndarray:
    """The fewest of its points that keep its shape. The furthest is added, until none is far."""
    kept, every = [0, len(line) - 1], np.arange(len(line))
    while len(kept) <= MAX_POINTS:
        traced_line = np.interp(np.linspace(0, len(line) - 1, 400), kept, line[kept])
        gaps = np.abs(line[:, None] - traced_line).min(axis=1)
        if gaps.max() < _TOLERANCE_FEET:
            break
        kept = sorted([*kept, every[gaps.argmax()]])
    return line[kept]
