"""An explanation in a coach's words. `names` is what each of the ten is called, the offense first.

A phrase states a fact of the scene; the number after it is the model's, and says what that fact is worth.
"""

from collections.abc import Sequence

import numpy as np

from qball import court
from qball.analysis.edits import spots_in
from qball.analysis.explanations import Explanation
from qball.analysis.matchups import RIM, defenders_of, velocities_in
from qball.analysis.options import SCENE, Measure, receiver_of
from qball.analysis.surfaces import place_at
from qball.analysis.wording import clock_text, number, opening, signed
from qball.scene import Scene, Scenes

WORTH_SAYING = 0.005  # points: a smaller part would read as 0.00
_TIGHT_FEET = 3.5  # an arm's length
_AT_THE_RIM_FEET = 7.0
_HELP_FEET = 9.0  # one long step and a reach
_LONG_TWO_FEET = 18.0
_LANE_FEET = 3.0  # from the line of a pass: he could get a hand to it
_STANDING_SPEED, _RUNNING_SPEED = 1.0, 7.0  # ft/s
_DEEP_FEET = 30.0  # from the rim: further out, no place has a name
_FRESH_SECONDS, _LONG_SECONDS = 0.6, 4.0  # with the ball
_LATE_SECONDS = 6.0
_PLACES = {
    "corner three": "in the {side} corner",
    "wing three": "on the {side} wing",
    "baseline": "on the {side} baseline",
    "mid-range wing": "inside the arc on the {side} wing",
    "low post": "in the {side} low post",
    "lane": "in the lane",
}


def option_title(option: str, names: Sequence[str]) -> str:
    """As in a table: "Shoot", "Pass to Green"."""
    receiver = receiver_of(option)
    if receiver is not None:
        return f"Pass to {names[receiver]}"
    return {"shoot": "Shoot", "hold": "Hold", SCENE: "The whole scene"}[option]


def option_noun(option: str, names: Sequence[str]) -> str:
    """As in a sentence: "shooting", "the pass to Green"."""
    receiver = receiver_of(option)
    if receiver is not None:
        return f"the pass to {names[receiver]}"
    return {"shoot": "shooting", "hold": "holding the ball", SCENE: "the scene"}[option]


def amount(value: float, measure: Measure) -> str:
    return f"{number(value)} {'points' if measure == 'expected_points' else 'in Q-Ball'}"


def whereabouts(spot: complex) -> str:
    """As in "in the left corner"."""
    feet = abs(spot - RIM)
    if feet > _DEEP_FEET or not (spot.real >= 0 and 0 <= spot.imag <= court.WIDTH):
        return f"{feet:.0f} ft from the rim"
    place = place_at(spot.real, spot.imag)
    side, _, rest = place.partition(" ")
    words = _PLACES.get(rest if side in ("left", "right") else place, "at the {place}")
    long_two = feet > _LONG_TWO_FEET and court.beyond_arc(np.array([spot.real, spot.imag])) < 0
    return words.format(side=side, place=place) + f", {feet:.0f} ft out" * bool(long_two)


def move(spot: complex, velocity: complex) -> str:
    """What a player at `spot` is told to do, as in "cut to the rim"."""
    speed = abs(velocity)
    if speed < _STANDING_SPEED:
        return "stay put"
    ahead = velocity * np.exp(-1j * np.angle(RIM - spot))
    running = speed >= _RUNNING_SPEED
    if abs(ahead.imag) > abs(ahead.real):
        return f"{'run' if running else 'slide'} to his {'left' if ahead.imag < 0 else 'right'}"
    if ahead.real > 0:
        return "go hard to the rim" if running else "move towards the rim"
    return "pop out" if running else "drift out"


def part_labels(scene: Scene, names: Sequence[str]) -> list[str]:
    """A short label for each of `PARTS`."""
    players = [f"{name}’s spot" if slot == scene.handler else name for slot, name in enumerate(names)]
    return [*players, f"{names[scene.handler]} has the ball", "Shot clock", "Game clock"]


def part_facts(
    explanation: Explanation, scene: Scene, names: Sequence[str], option: str, versus: str | None = None
) -> list[str]:
    """For each of `PARTS`, the fact about it that bears most on the option that it is for or against."""
    floor = _Floor(scene, names)
    facts = [floor.attacker(slot) for slot in range(5)]
    for slot in range(5, 10):
        helps = explanation.parts[slot] > 0
        facts.append(floor.defender(slot, *((option, versus) if helps else (versus, option))))
    return [*facts, floor.ball(), _clock("shot", scene.shot_clock), _clock("game", scene.game_clock)]


def sentences(
    explanation: Explanation,
    scene: Scene,
    names: Sequence[str],
    option: str,
    versus: str | None = None,
    measure: Measure = "expected_points",
) -> list[str]:
    """What `option` is worth, or how much more than `versus`; then what lifts it and what drags it down."""
    subject, value = opening(option_noun(option, names)), explanation.value
    if versus is None:
        usual = _against(value - explanation.base, f"{abs(value - explanation.base):.2f}")
        said = [f"{subject} is worth {amount(value, measure)} here, {usual} in a typical half-court set."]
        leads = "It helps that", "It hurts that"
    else:
        rival = option_noun(versus, names)
        said = [f"{subject} is worth {_against(value, amount(abs(value), measure))} {rival}."]
        leads = f"In favour of {option_noun(option, names)}:", f"In favour of {rival}:"
    facts = part_facts(explanation, scene, names, option, versus)
    signs = (1, -1) if value >= (0 if versus else explanation.base) else (-1, 1)
    for sign, count in zip(signs, (2, 1), strict=True):
        largest = np.argsort(-sign * explanation.parts, kind="stable")[:count]
        reasons = [
            f"{facts[part]} ({signed(explanation.parts[part])})"
            for part in largest
            if sign * explanation.parts[part] >= WORTH_SAYING
        ]
        if reasons:
            said.append(f"{leads[sign < 0]} {(', and ' if versus else ', and that ').join(reasons)}.")
    return said if len(said) > 1 else [*said, "Nothing on the floor moves it much."]


def _against(gap: float, size: str) -> str:
    if abs(gap) < WORTH_SAYING:
        return "the same as"
    return f"{size} {'more' if gap > 0 else 'less'} than"


def _clock(name: str, seconds: float | None) -> str:
    if seconds is None:
        return f"the {name} clock is {'off' if name == 'shot' else 'unknown'}"
    if seconds >= 60:
        return f"the {name} clock shows {clock_text(seconds)}"
    if seconds < _LATE_SECONDS:
        return f"the {name} clock is down to {round(seconds, 1):g} s"
    return f"the {name} clock shows {seconds:.0f} s"


class _Floor:
    """What anyone watching could say of each player."""

    def __init__(self, scene: Scene, names: Sequence[str]) -> None:
        self.scene, self.names = scene, names
        self.spots = spots_in(scene)
        self.velocities = velocities_in(Scenes.of([scene]))[0]
        self.defenders = defenders_of(self.spots).tolist()

    def attacker(self, slot: int) -> str:
        spot, name = self.spots[slot], self.names[slot]
        if self._speed_towards(slot, RIM) < _RUNNING_SPEED:
            return f"{name} is {whereabouts(spot)}"
        feet = abs(spot - RIM)
        run = (
            "running the floor"
            if feet > _DEEP_FEET
            else "driving"
            if slot == self.scene.handler
            else "cutting"
        )
        return f"{name} is {run}, {feet:.0f} ft out"

    def defender(self, slot: int, helped: str | None, hurt: str | None) -> str:
        """`helped` and `hurt` are the options that he is good and bad for."""
        spot, name, own = self.spots[slot], self.names[slot], self.defenders.index(slot)
        off_his_man = abs(spot - self.spots[own])
        if hurt is not None:
            threat = self._next_with_ball(hurt)
            if self._in_lane(slot, threat):
                return f"{name} is in the passing lane to {self.names[threat]}"
            if own != threat and (feet := abs(spot - self.spots[threat])) < _HELP_FEET:
                return f"{name} is there to help, {feet:.0f} ft from {self.names[threat]}"
            if own != threat and abs(spot - RIM) < _AT_THE_RIM_FEET:
                return f"{name} is guarding the rim"
            if own != threat and off_his_man > _HELP_FEET:
                return f"{name} is helping off {self.names[own]}"
        on_the_ball = abs(spot - self.spots[self.scene.handler]) < min(off_his_man, _HELP_FEET)
        if helped is not None and on_the_ball:
            return f"{name} has left {self.names[own]} to help on the ball"
        return f"{name} {self._on_his_man(slot, own)}"

    def ball(self) -> str:
        hands, held = f"the ball is in {self.names[self.scene.handler]}’s hands", self.scene.held_seconds
        if held < _FRESH_SECONDS:
            return f"{hands}, off the catch"
        return f"{hands}, and has been for {held:.0f} s" if held > _LONG_SECONDS else hands

    def _next_with_ball(self, option: str) -> int:
        receiver = receiver_of(option)
        return self.scene.handler if receiver is None else receiver

    def _in_lane(self, slot: int, receiver: int) -> bool:
        passer = self.spots[self.scene.handler]
        lane = self.spots[receiver] - passer
        seen = (self.spots[slot] - passer) * np.exp(-1j * np.angle(lane))
        return _LANE_FEET < seen.real < abs(lane) - _LANE_FEET and abs(seen.imag) < _LANE_FEET

    def _speed_towards(self, slot: int, target: complex) -> float:
        return (self.velocities[slot] * np.exp(-1j * np.angle(target - self.spots[slot]))).real

    def _on_his_man(self, slot: int, man: int) -> str:
        spot, his, name = self.spots[slot], self.spots[man], self.names[man]
        feet = abs(spot - his)
        if abs(spot - RIM) > abs(his - RIM) + 1 and abs(self.velocities[man]) > _RUNNING_SPEED:
            return f"is {feet:.0f} ft behind {name}"
        if feet < _TIGHT_FEET:
            return f"is tight on {name}"
        if self._speed_towards(slot, his) > _RUNNING_SPEED > abs(self.velocities[man]):
            return f"is closing out on {name} from {feet:.0f} ft"
        return f"is {feet:.0f} ft off {name}"
