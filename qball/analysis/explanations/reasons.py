"""An explanation in a coach's words. `names` is what each of the ten is called, the offense first.

A phrase states a fact of the scene; the number after it is the model's, and says what that fact is worth.
A sentence leaves out a part whose fact would not be a true reason here.
"""

from collections.abc import Sequence

import numpy as np

from qball import court
from qball.analysis.edits import spots_in
from qball.analysis.explanations import BALL, Explanation
from qball.analysis.factors.surfaces import region_at
from qball.analysis.options import SCENE, Measure, receiver_of
from qball.analysis.telling.holding import AS_OPTION, AS_RIVAL, HOLD_WORDS
from qball.analysis.wording import number, opening, signed
from qball.court import RIM_SPOT
from qball.league import clock_text
from qball.matchups import defenders_of, velocities_in
from qball.scene import Scene, Scenes

WORTH_SAYING = 0.005  # points: a smaller part would read as 0.00
_WORTH_CITING = 0.015  # twice the worst error of a sampled part
_DRIVE_FEET = 25.0  # from the rim: further out, a run towards it is no drive or cut yet
_TIGHT_FEET = 3.5  # an arm's length
_OPEN_FEET = 6.0
_AT_THE_RIM_FEET = 7.0
_HELP_FEET = 9.0  # one long step and a reach
_LONG_TWO_FEET = 18.0
_LANE_FEET = 3.0  # from the line of a pass: he could get a hand to it
_STANDING_SPEED, _RUNNING_SPEED = 1.0, 7.0  # ft/s
_DEEP_FEET = 28.5  # from the rim: further out, no place has a name
_FRESH_SECONDS = 0.6  # with the ball
_LATE_SECONDS = 6.0
_PLACES = {
    "corner three": "in the {side} corner",
    "wing three": "on the {side} wing",
    "baseline": "on the {side} baseline",
    "mid-range": "in the {side} mid-range",
    "low post": "in the {side} low post",
    "lane": "in the lane",
}
_LONG_TWO_PLACES = {"elbow": "above the {side} elbow", "free-throw line": "at the top of the key"}


def option_title(option: str, names: Sequence[str], doing: str = "") -> str:
    """As in a table: "Shoot", "Pass to Green". A hold is named for what the handler is `doing`: "Drive"."""
    receiver = receiver_of(option)
    if receiver is not None:
        return f"Pass to {names[receiver]}"
    hold = HOLD_WORDS.get(doing, HOLD_WORDS[""])[AS_OPTION]
    return {"shoot": "Shoot", "hold": hold, SCENE: "The whole scene"}[option]


def option_noun(option: str, names: Sequence[str], doing: str = "") -> str:
    """As in a sentence: "shooting", "the pass to Green"."""
    receiver = receiver_of(option)
    if receiver is not None:
        return f"the pass to {names[receiver]}"
    hold = HOLD_WORDS[doing][AS_RIVAL].lower() if doing and doing in HOLD_WORDS else "holding the ball"
    return {"shoot": "shooting", "hold": hold, SCENE: "the scene"}[option]


def amount(value: float, measure: Measure) -> str:
    return f"{number(value)} {'points' if measure == 'expected_points' else 'on the Q-Ball score'}"


def whereabouts(spot: complex) -> str:
    """As in "in the left corner"."""
    feet = abs(spot - RIM_SPOT)
    if not (0 <= spot.real <= court.LENGTH and 0 <= spot.imag <= court.WIDTH):
        return "out of bounds"
    if feet > _DEEP_FEET:
        return f"{feet:.0f} ft from the rim"
    place = region_at(spot.real, spot.imag).name
    if place == "rim" and spot.real < court.BACKBOARD_X - 1:
        return "under the backboard"
    side, _, rest = place.partition(" ")
    long_two = feet > _LONG_TWO_FEET and court.beyond_arc(np.array([spot.real, spot.imag])) < 0
    places = _PLACES | _LONG_TWO_PLACES if long_two else _PLACES
    words = places.get(rest if side in ("left", "right") else place, "at the {place}")
    return words.format(side=side, place=place) + f", {feet:.0f} ft out" * bool(long_two)


def move(spot: complex, velocity: complex) -> str:
    """What a player at `spot` is told to do, as in "cut to the rim"."""
    speed = abs(velocity)
    if speed < _STANDING_SPEED:
        return "stay put"
    ahead = velocity * np.exp(-1j * np.angle(RIM_SPOT - spot))
    running = speed >= _RUNNING_SPEED
    if abs(ahead.imag) > abs(ahead.real):
        return f"{'run' if running else 'slide'} to his {'left' if ahead.imag < 0 else 'right'}"
    if ahead.real > 0:
        return "go hard to the rim" if running else "move towards the rim"
    return "pop out" if running else "drift out"


def part_labels(scene: Scene, names: Sequence[str]) -> list[str]:
    """A short label for each of `PARTS`."""
    players = [f"{name}’s spot" if slot == scene.handler else name for slot, name in enumerate(names)]
    return [*players, f"{names[scene.handler]} with the ball", "Shot clock", "Game clock"]


def part_facts(
    explanation: Explanation, scene: Scene, names: Sequence[str], option: str, versus: str | None = None
) -> list[str]:
    """For each of `PARTS`, the fact about it that bears most on the option that it is for or against."""
    return [fact for fact, _ in _facts(explanation, scene, names, option, versus)]


def _facts(
    explanation: Explanation, scene: Scene, names: Sequence[str], option: str, versus: str | None
) -> list[tuple[str, bool]]:
    """Each part's fact, and whether it is a reason for that part's sign."""
    floor, shooters = _Floor(scene, names), explanation.checks.shooters
    sides = [(option, versus) if part > 0 else (versus, option) for part in explanation.parts]  # helped, hurt
    facts = []
    for slot in range(5):
        grade = shooters.grades[slot]
        explains = grade * _sign_for(f"pass:{slot}", *sides[slot]) > 0
        facts.append(
            (names[slot] + f", {_shooter(grade)}," * bool(explains) + f" {floor.attacker(slot)}", True)
        )
    facts += [floor.defender(slot, *sides[slot]) for slot in range(5, 10)]
    facts.append(_ball(explanation, scene, names[scene.handler], *sides[BALL]))
    return [*facts, (_clock("shot", scene.shot_clock), True), (_clock("game", scene.game_clock), True)]


def _sign_for(option: str, helped: str | None, hurt: str | None) -> int:
    """1 if a part helps this option, -1 if it hurts it, and 0 if it is about others."""
    return (option == helped) - (option == hurt)


def _shooter(grade: int) -> str:
    return f"a {'good' if grade > 0 else 'poor'} shooter from there"


def _ball(
    explanation: Explanation, scene: Scene, name: str, helped: str | None, hurt: str | None
) -> tuple[str, bool]:
    """The ball's part is who has it, for how long, and how it moves. Only the one that matters is named."""
    checks, part = explanation.checks, explanation.parts[BALL]
    who, held = (np.sign(part) * each for each in (checks.handler, checks.held))
    enough, neutral = max(abs(checks.parts[BALL]) / 3, WORTH_SAYING), f"the ball is in {name}’s hands"
    if who >= max(held, enough):
        grade, shot_sign = checks.shooters.grades[scene.handler], _sign_for("shoot", helped, hurt)
        if grade * (shot_sign or _sign_for(SCENE, helped, hurt)) > 0:
            return f"{name} is {_shooter(grade)}", True
        if shot_sign < 0 and checks.shooters.poor_at_the_line[scene.handler]:
            return f"{name} is a poor free-throw shooter", True
        # With no record behind it, this hints at a skill that he may not have: it is said only if it leads.
        is_reason = not shot_sign or int(np.abs(explanation.parts).argmax()) == BALL
        return f"it is {name} who {'would shoot' if shot_sign else 'has the ball'}", is_reason
    if held >= enough and scene.held_seconds < _FRESH_SECONDS:
        return f"{name} has just caught the ball", True
    if held >= enough:
        return (
            f"{name} has had the ball for {round(scene.held_seconds, 1 - (scene.held_seconds > 2)):g} s",
            True,
        )
    return neutral, False


def sentences(
    explanation: Explanation,
    scene: Scene,
    names: Sequence[str],
    option: str,
    versus: str | None = None,
    measure: Measure = "expected_points",
    doing: str = "",
) -> list[str]:
    """What `option` is worth, or how much more than `versus`; then what lifts it and what drags it down."""
    subject, value = opening(option_noun(option, names, doing)), explanation.value
    if versus is None:
        usual = _against(value - explanation.base, f"{abs(value - explanation.base):.2f}")
        said = [f"{subject} is worth {amount(value, measure)} here, {usual} in a typical half-court set."]
        leads = "It helps that", "It hurts that"
    else:
        rival = option_noun(versus, names, doing)
        said = [f"{subject} is worth {_against(value, amount(abs(value), measure))} {rival}."]
        leads = f"In favour of {option_noun(option, names, doing)}:", f"In favour of {rival}:"
    facts, is_reason = zip(*_facts(explanation, scene, names, option, versus), strict=True)
    holds_here = explanation.parts * explanation.checks.parts > 0
    cited = np.where(holds_here & np.array(is_reason), explanation.parts, 0)
    signs = (1, -1) if value >= (0 if versus else explanation.base) else (-1, 1)
    for sign, count in zip(signs, (2, 1), strict=True):
        largest = np.argsort(-sign * cited, kind="stable")[:count]
        reasons = [
            f"{facts[part]} ({signed(explanation.parts[part])})"
            for part in largest
            if sign * cited[part] >= _WORTH_CITING
        ]
        if reasons:
            said.append(f"{leads[sign < 0]} {(', and ' if versus else ', and that ').join(reasons)}.")
    return said if len(said) > 1 else [*said, "No one thing on the floor accounts for much of it."]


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
        spot = self.spots[slot]
        if self._speed_towards(slot, RIM_SPOT) < _RUNNING_SPEED:
            return f"is {whereabouts(spot)}"
        feet = abs(spot - RIM_SPOT)
        if feet > _DRIVE_FEET:
            return f"is {feet:.0f} ft out, heading for the rim"
        return f"is {'driving' if slot == self.scene.handler else 'cutting'}, {feet:.0f} ft out"

    def defender(self, slot: int, helped: str | None, hurt: str | None) -> tuple[str, bool]:
        """His fact, and whether it is a reason. He is good for `helped`, and bad for `hurt`."""
        name, own = self.names[slot], self.defenders.index(slot)
        if hurt is not None and (fact := self._in_the_way(slot, own, self._next_with_ball(hurt))):
            return f"{name} {fact}", True
        feet, to_the_ball = np.abs(self.spots[slot] - self.spots[[own, self.scene.handler]])
        if helped is not None and to_the_ball < min(feet, _HELP_FEET) and feet > _OPEN_FEET:
            return f"{name} has left {self.names[own]} to help on the ball", helped not in ("shoot", "hold")
        frees_him = helped is not None and self._next_with_ball(helped) == own
        stops_him = hurt is not None and self._next_with_ball(hurt) == own
        if self._trails(slot, own):
            return f"{name} is {max(feet, 1):.0f} ft behind {self.names[own]}", not stops_him or frees_him
        helps = frees_him if frees_him != stops_him else hurt is None
        # Being tight on a man is no help to that man, and being far off him is no hindrance.
        is_reason = not (frees_him and feet < _TIGHT_FEET) if helps else feet < _HELP_FEET
        return f"{name} {self._on_his_man(slot, own, helps)}", is_reason

    def _in_the_way(self, slot: int, own: int, threat: int) -> str:
        """What he does against the man who would have the ball, beyond guarding his own; "" for nothing."""
        spot = self.spots[slot]
        if self._in_lane(slot, threat):
            return f"is in the passing lane to {self.names[threat]}"
        if own == threat:
            return ""
        gaps = np.abs(self.spots[5:] - self.spots[threat])
        if (feet := gaps[slot - 5]) < _HELP_FEET:
            if feet == gaps.min():  # whoever was paired with the man, the nearest defender is no helper
                return self._on_his_man(slot, threat, helps=False)
            return f"is there to help, {feet:.0f} ft from {self.names[threat]}"
        if abs(spot - RIM_SPOT) < _AT_THE_RIM_FEET:
            return "is guarding the rim"
        return f"is sagging off {self.names[own]}" if abs(spot - self.spots[own]) > _HELP_FEET else ""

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

    def _trails(self, slot: int, man: int) -> bool:
        """His man runs at the rim, and is nearer to it."""
        nearer = abs(self.spots[slot] - RIM_SPOT) > abs(self.spots[man] - RIM_SPOT) + 1
        return nearer and self._speed_towards(man, RIM_SPOT) > _RUNNING_SPEED

    def _on_his_man(self, slot: int, man: int, helps: bool) -> str:
        """`helps` is whether the gap is told as room for the attacker, or as pressure on him."""
        his, name = self.spots[man], self.names[man]
        feet = abs(self.spots[slot] - his)
        if feet < _TIGHT_FEET:
            return f"is tight on {name}"
        if self._speed_towards(slot, his) > _RUNNING_SPEED > abs(self.velocities[man]):
            if helps:
                return f"is closing out on {name} but still {feet:.0f} ft away"
            return f"is closing out on {name} from {feet:.0f} ft"
        return (
            f"is {feet:.0f} ft off {name}"
            if helps or feet >= _HELP_FEET
            else f"is within {np.ceil(feet):.0f} ft of {name}"
        )
