"""An explanation in a coach's words. `names` is what each of the ten is called, the offense first.

A phrase states a fact of the scene; the number after it is the model's, and says what that fact is worth.
"""

from collections.abc import Sequence

import numpy as np

from qball import court
from qball.analysis.explanations import BALL, GAME_CLOCK, SHOT_CLOCK, Explanation
from qball.analysis.matchups import RIM, defenders_of, spots_of, velocities_in
from qball.analysis.options import SCENE, Measure, receiver_of
from qball.analysis.surfaces import place_at
from qball.scene import Scene, Scenes

WORTH_SAYING = 0.005  # points: a smaller part would read as 0.00
_TIGHT_FEET = 3.5  # an arm's length
_OPEN_FEET = 7.0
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


def opening(text: str) -> str:
    """`text` at the start of a sentence."""
    return text[:1].upper() + text[1:]


def signed(value: float, decimals: int = 2) -> str:
    size = f"{abs(value):.{decimals}f}"
    return size if float(size) == 0 else f"{'+' if value > 0 else '−'}{size}"


def amount(value: float, measure: Measure) -> str:
    number = f"{value:.2f}".replace("-", "−")
    return f"{number} points" if measure == "expected_points" else f"{number} in Q-Ball"


def whereabouts(spot: complex) -> str:
    """As in "in the left corner"."""
    feet = abs(spot - RIM)
    if feet > _DEEP_FEET or not (spot.real >= 0 and 0 <= spot.imag <= court.WIDTH):
        return f"{feet:.0f} ft from the rim"
    place = place_at(spot.real, spot.imag)
    side, _, rest = place.partition(" ")
    return _PLACES.get(rest if side in ("left", "right") else place, "at the {place}").format(
        side=side, place=place
    )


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


def ordinal(percentile: float) -> str:
    """A percentile as "75th". Nothing is better or worse than everything."""
    place = min(max(round(percentile), 1), 99)
    return f"{place}{'th' if 10 < place < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"


def part_labels(scene: Scene, names: Sequence[str]) -> list[str]:
    """A short label for each of `PARTS`."""
    players = [f"{name}’s spot" if slot == scene.handler else name for slot, name in enumerate(names)]
    return [*players, f"{names[scene.handler]} has the ball", "Shot clock", "Game clock"]


def part_facts(scene: Scene, names: Sequence[str], options: Sequence[str]) -> list[str]:
    """For each of `PARTS`, the fact about it that bears most on `options`."""
    floor = _Floor(scene, names, options)
    facts = [floor.attacker(slot) for slot in range(5)] + [floor.defender(slot) for slot in range(5, 10)]
    others = {
        BALL: floor.ball(),
        SHOT_CLOCK: "the shot clock is off" if scene.shot_clock is None else _clock("shot", scene.shot_clock),
        GAME_CLOCK: "the game clock is unknown"
        if scene.game_clock is None
        else _clock("game", scene.game_clock),
    }
    return facts + [others[part] for part in sorted(others)]


def sentences(
    explanation: Explanation,
    scene: Scene,
    names: Sequence[str],
    option: str,
    versus: str | None = None,
    measure: Measure = "expected_points",
) -> list[str]:
    """What `option` is worth, or with `versus` how much more than that; then what lifts it and what drags it down."""
    subject, value = opening(option_noun(option, names)), explanation.value
    if versus is None:
        usual = _against(value - explanation.base, f"{abs(value - explanation.base):.2f}")
        said = [f"{subject} is worth {amount(value, measure)} here, {usual} in a typical half-court set."]
        leads = "It helps that", "It hurts that"
    else:
        rival = option_noun(versus, names)
        said = [f"{subject} is worth {_against(value, amount(abs(value), measure))} {rival}."]
        leads = f"In favour of {option_noun(option, names)}:", f"In favour of {rival}:"
    facts = part_facts(scene, names, [option, versus or option])
    signs = (1, -1) if value >= explanation.base else (-1, 1)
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


def _clock(name: str, seconds: float) -> str:
    if seconds >= 60:
        return f"the {name} clock shows {int(seconds // 60)}:{int(seconds % 60):02d}"
    if seconds < _LATE_SECONDS:
        return f"the {name} clock is down to {round(seconds, 1):g} s"
    return f"the {name} clock shows {seconds:.0f} s"


class _Floor:
    """What anyone watching could say of each player."""

    def __init__(self, scene: Scene, names: Sequence[str], options: Sequence[str]) -> None:
        batch = Scenes.of([scene])
        self.scene, self.names = scene, names
        self.spots = spots_of(batch.players[0, 0].astype(np.float64))
        self.velocities = velocities_in(batch)[0]
        self.defenders = defenders_of(self.spots).tolist()
        receivers = [receiver_of(option) for option in options]
        self.receivers = [slot for slot in receivers if slot is not None]
        self.next_with_ball = [scene.handler if slot is None else slot for slot in receivers]

    def _speed_towards(self, slot: int, target: complex) -> float:
        return (self.velocities[slot] * np.exp(-1j * np.angle(target - self.spots[slot]))).real

    def attacker(self, slot: int) -> str:
        spot, name = self.spots[slot], self.names[slot]
        if self._speed_towards(slot, RIM) < _RUNNING_SPEED:
            return f"{name} is {whereabouts(spot)}"
        run = "driving" if slot == self.scene.handler else "cutting"
        return f"{name} is {'running the floor' if abs(spot - RIM) > _DEEP_FEET else run}, {abs(spot - RIM):.0f} ft out"

    def defender(self, slot: int) -> str:
        spot, name, own = self.spots[slot], self.names[slot], self.defenders.index(slot)
        passer = self.spots[self.scene.handler]
        for receiver in self.receivers:
            lane = self.spots[receiver] - passer
            seen = (spot - passer) * np.exp(-1j * np.angle(lane))
            if _LANE_FEET < seen.real < abs(lane) - _LANE_FEET and abs(seen.imag) < _LANE_FEET:
                return f"{name} is in the passing lane to {self.names[receiver]}"
        if own not in self.next_with_ball:
            for other in self.next_with_ball:
                if (feet := abs(spot - self.spots[other])) < _OPEN_FEET:
                    return f"{name} is there to help, {feet:.0f} ft from {self.names[other]}"
            if abs(spot - RIM) < _OPEN_FEET < abs(spot - self.spots[own]):
                return f"{name} has left {self.names[own]} to guard the rim"
        return f"{name} {self._on_his_man(slot, own)}"

    def _on_his_man(self, slot: int, man: int) -> str:
        spot, his, name = self.spots[slot], self.spots[man], self.names[man]
        feet = abs(spot - his)
        if abs(spot - RIM) > abs(his - RIM) + 1:
            return f"is {feet:.0f} ft behind {name}"
        if feet < _TIGHT_FEET:
            return f"is tight on {name}"
        if self._speed_towards(slot, his) > _RUNNING_SPEED > abs(self.velocities[man]):
            return f"is closing out on {name} from {feet:.0f} ft"
        return f"is {feet:.0f} ft off {name}"

    def ball(self) -> str:
        name, held = self.names[self.scene.handler], self.scene.held_seconds
        if held < _FRESH_SECONDS:
            return f"it is {name} who has just caught the ball"
        return f"it is {name} who has the ball" + (
            f", {held:.0f} s after the catch" if held > _LONG_SECONDS else ""
        )
