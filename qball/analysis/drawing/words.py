"""A drawn play, and what it gives, in a coach's words. `names` are the short names of its five attackers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from qball import court
from qball.analysis.drawing.moves import Move
from qball.analysis.drawing.routes import too_long, violation
from qball.analysis.drawing.timing import Schedule
from qball.analysis.wording import number
from qball.drawing import Drawing

if TYPE_CHECKING:
    from qball.analysis.drawing.answers import Against, Answer
    from qball.analysis.drawing.outcomes import Outcome
    from qball.analysis.drawing.unusual import Unusual

Names = Sequence[str]

# Each defense's title, how a sentence names it, and what it does.
DEFENSES = {
    None: ("Usual defense", "the usual defense", "Against the league’s usual defense"),
    "drop": ("Drop", "a drop", "the screener’s man stays back"),
    "switch": ("Switch", "a switch", "the two defenders trade men"),
    "trap": ("Trap", "a trap", "both go to the ball"),
}
NO_BALL_SCREEN = (
    "This play has no ball screen, so there is nothing to drop, switch or trap. "
    "Here it is against the usual defense."
)
_SHOTS = {
    "rim": "at the rim",
    "paint": "in the paint",
    "mid_range": "from mid-range",
    "corner": "for a corner three",
    "three": "for three",
    "far": "from far out",
}
_VERBS = {
    "cut": "cuts",
    "dribble": "dribbles",
    "screen": "screens",
    "pass": "passes to",
    "hand_off": "hands off to",
    "shot": "shoots",
}
_LEAST_COVERED_SHARE = 0.5
_HAND_OFF_FEET = 6.5
_LONG_TWO_FEET = 1.5  # inside the arc: he was probably meant to be behind it


def describe(move: Move, names: Names) -> str:
    return " ".join([names[move.player], _VERBS[move.kind], *[names[move.receiver]] * (move.receiver >= 0)])


def status(drawing: Drawing, times: Schedule, names: Names) -> str:
    """How the play was understood, before it is run."""
    if not times.moves:
        return "Nothing is drawn yet. Play shows what these five usually do from here."
    screens = dict.fromkeys(
        f"{names[use.screen.player]} screens for {names[use.run.player]}." for use in times.uses
    )
    ending = "to the shot" if drawing.shot else "as drawn; with no shot, the players take it from there"
    return " ".join([*screens, f"It takes {times.seconds:.1f} s {ending}."])


def notes(drawing: Drawing, times: Schedule, names: Names) -> list[str]:
    """Whatever in the drawing is probably not what was meant."""
    lines = [too_long(times) or violation(drawing.scene, times)]
    used = {use.screen for use in times.uses}
    for move in times.moves:
        name, step = names[move.player], move.step + 1
        if move.kind == "screen" and move not in used:
            lines.append(f"Step {step}: nobody runs past {name}’s screen yet.")
        elif move.kind == "hand_off" and move.feet[-1] > _HAND_OFF_FEET:
            lines.append(f"Step {step}: {name} is {move.feet[-1]:.0f} ft from his hand-off, so it is a pass.")
        elif move.kind == "shot" and -_LONG_TWO_FEET < court.beyond_arc(court.xy_of(move.line[0])) <= 0:
            lines.append(f"{name} is just inside the arc, so his shot is a long two.")
    return list(filter(None, lines))


def shot(outcome: Outcome, names: Names) -> str:
    """As in "Thompson for a corner three"."""
    if not outcome.spot:
        return "No shot"
    return f"{names[outcome.shooter]} {_SHOTS[outcome.spot]}"


def detail(outcome: Outcome) -> str:
    summary, feet = outcome.summary, round(outcome.open_feet)
    openness = "Wide open" if feet >= 6 else "Open" if feet >= 4 else "Contested"
    facts = [f"{openness} by {feet} ft" if feet >= 4 else f"{openness} from {feet} ft"] * bool(outcome.spot)
    if outcome.play.shot_at is None and outcome.spot:
        facts.insert(0, f"The commonest shot, in {outcome.share:.0%} of runs")
    facts += [
        f"{summary.turnover_share:.0%} turnovers",
        f"range {number(summary.low)}–{number(summary.high)}",
    ]
    return " · ".join(facts)


def read_label(against: Against) -> str:
    """How the handler's other read stands beside the drawn ending."""
    if against.read is against.best:
        return "Better read"
    return "Next read" if against.read and against.drawn.beats(against.read) else "About as good"


def verdict(answer: Answer, with_reads: bool) -> str:
    """Which coverage the play beats, if any. Empty where one defense was asked for."""
    if answer.lacks_ball_screen:
        return NO_BALL_SCREEN
    if len(answer.defenses) == 1:
        return ""
    outcomes = {
        DEFENSES[each.coverage][1]: each.best if with_reads else each.drawn for each in answer.defenses
    }
    worst, *_, best = sorted(outcomes, key=lambda name: outcomes[name].points)
    low, high = number(outcomes[worst].points), number(outcomes[best].points)
    way = (
        "With the handler’s best read"
        if with_reads and any(each.best is each.read for each in answer.defenses)
        else "As drawn"
    )
    if not outcomes[best].beats(outcomes[worst]):
        return f"{way}, it is worth about the same against all three: {low} to {high} points."
    return f"{way}, it is worth most against {best} ({high} points) and least against {worst} ({low})."


def cautions(answer: Answer, names: Names) -> list[str]:
    """Why its numbers deserve less trust than usual, if they do."""
    return list(filter(None, (_unlike_training(answer.unusual, names), _coverages_missed(answer))))


def _coverages_missed(answer: Answer) -> str:
    missed = [
        f"{DEFENSES[each.coverage][1]} in {each.drawn.covered_share:.0%}"
        for each in answer.defenses
        if each.drawn.covered_share < _LEAST_COVERED_SHARE
    ]
    shares = " and ".join(missed)
    return shares and f"On this screen the defense only gets into {shares} of its runs. The rest count too."


def _unlike_training(unusual: Unusual, names: Names) -> str:
    odd = []
    if unusual.scene_steps:
        odd.append(f"the spacing in {_steps(unusual.scene_steps)}")
    else:
        odd += [f"where {names[slot]} is in {_steps(steps)}" for slot, steps in unusual.player_steps.items()]
    for move in unusual.releases:
        what = "shot" if move.kind == "shot" else f"{move.kind.replace('_', '-')} to {names[move.receiver]}"
        odd.append(f"{names[move.player]}’s {what} in {_steps([move.step])}")
    return f"Hardly ever seen in real games: {'; '.join(odd)}. Trust these numbers less." * bool(odd)


def basis(answer: Answer) -> list[str]:
    """What to hold the points against, and where they come from."""
    runs = len(answer.defenses[0].drawn.runs)
    return [
        f"With no play called, these five average {number(answer.usual_points)} from this start.",
        f"Simulated {runs} times, turnovers included. The range holds 8 runs in 10.",
        "The court shows a typical one.",
    ]


def _steps(steps: list[int]) -> str:
    *earlier, last = (str(step + 1) for step in steps)
    return f"steps {', '.join(earlier)} and {last}" if earlier else f"step {last}"
