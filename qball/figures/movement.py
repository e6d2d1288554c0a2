"""How near the simulated defense comes to the real one, from the figures of `qball evaluate --json`."""

import plotly.graph_objects as go

from qball.figures.evaluation import AXIS_ROOM, Evaluation, evaluation_slide
from qball.figures.slide import BODY_TOP, MARGIN, WIDTH, Box, Slide
from qball.figures.theme import LIGHT, Theme, line_trace

DEFENSES = {
    "network": "Our defense: its best estimate",
    "sample": "Our defense: one random run",
    "rule": "Rule: stay between man, ball and rim",
    "constant_velocity": "Keep running the same way",
}
_TITLE = "Does the defense move like a real one?"
_QUOTED_BEATS = (3, 7)  # 2.08 and 4.16 s
_PANEL_LEFT = 760
_BAR_LEFT, _BAR_LENGTH = _PANEL_LEFT + 290, 120


def movement_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """Feet from the real defenders, given the offense's real routes, beside two simple rules."""
    figures = evaluation.get("movement")
    if not figures:
        reading = "This model has no movement of its own, so it borrows the shipped model's."
        if figures is not None:
            reading = "Its test games hold no half-court possession that is tracked for 4 s."
        return Slide(_TITLE, reading, theme).figure()
    feet = figures["feet"]
    (near, far), (rule_near, rule_far) = (
        [feet[name][at] for at in _QUOTED_BEATS] for name in ("network", "rule")
    )
    reading = (
        f"Given one moment and the offense's routes, it puts a defender {near:.1f} ft from the real one "
        f"after 2 s and {far:.1f} after 4 s. A rule of thumb misses by {rule_near:.1f} and {rule_far:.1f}."
    )
    slide = evaluation_slide(_TITLE, reading, evaluation, theme)
    grey, _, blue, green, _, _ = theme.series
    colours = dict(zip(DEFENSES, (theme.accent, green, blue, grey), strict=True))

    slide.text(MARGIN, BODY_TOP + 16, "How far from the real defender", size=17, bold=True)
    traces = [
        line_trace([0, *figures["seconds"]], [0, *feet[name]], colour, 4 if name == "network" else 2)
        for name, colour in colours.items()
    ]
    box = Box(MARGIN + AXIS_ROOM, BODY_TOP + 44, _PANEL_LEFT - MARGIN - 2 * AXIS_ROOM, 470)
    highest = 1.25 * max(feet["rule"] + feet["sample"])
    x = {"title": "Seconds since the defense was last seen", "range": [0, figures["seconds"][-1]], "dtick": 1}
    slide.chart(box, x, {"title": "Feet", "range": [0, highest]}, traces)

    y, right = BODY_TOP + 16, WIDTH - MARGIN
    slide.text(_PANEL_LEFT, y, "Feet off, on average", size=17, bold=True)
    for x_right, heading in ((right - 80, "After 2 s"), (right, "After 4 s")):
        slide.text(x_right, y, heading, size=13, colour=theme.muted, align="right")
    for name, words in DEFENSES.items():
        y, bold = y + 36, name == "network"
        slide.bar(_PANEL_LEFT, y, 18, colours[name], 4)
        slide.text(_PANEL_LEFT + 26, y, words, bold=bold)
        for x_right, at in zip((right - 80, right), _QUOTED_BEATS, strict=True):
            slide.text(x_right, y, f"{feet[name][at]:.2f}", bold=bold, align="right")

    y += 64
    slide.text(_PANEL_LEFT, y, "Attackers left open by 10 ft", size=17, bold=True)
    shares = {name: figures["open_share"][name] for name in ("real", "network", "sample", "rule")}
    for name, share in shares.items():
        y, length = y + 36, _BAR_LENGTH * share / max(*shares.values(), 0.01)
        slide.text(_PANEL_LEFT, y, DEFENSES.get(name, "The real defense"), bold=name == "real")
        slide.bar(_BAR_LEFT, y, length, colours.get(name, theme.text), 16)
        slide.text(right, y, f"{share:.1%}", bold=name == "real", align="right")
    note = (
        "The best estimate is the league's usual answer. A random run makes its own choices and mistakes, "
        "as a real defense does, so it lands further from what happened that night."
    )
    slide.text(_PANEL_LEFT, y + 52, note, size=13, colour=theme.muted, width=right - _PANEL_LEFT, max_lines=4)
    slide.footnote(f"From {figures['starts']:,} half-court moments, each followed for 4 s.", "left")
    return slide.figure()
