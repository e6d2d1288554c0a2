"""How a model did on unseen games, from the figures that `qball evaluate --json` prints."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from qball.analysis.factors import surfaces
from qball.analysis.wording import counted, styled
from qball.figures.courts import court_box, draw_court
from qball.figures.slide import BODY_TOP, MARGIN, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme, line_trace

Evaluation = dict[str, Any]

STAGE_NAMES = {
    "frequencies": "Class frequencies",
    "baseline": "Baseline: distances",
    "S": "+S: spots and habits",
    "SD": "+SD: defenders",
    "SDT": "+SDT: time with ball",
    "motion": "Motion",
}
TASK_NAMES = {
    "overall": "Shoot, pass or hold?",
    "actions": "If he acts, how?",
    "passes": "If he passes, to whom?",
}
_FEW_FRAMES = 4.0  # in a 3 ft cell, after smoothing: any fewer, and the mean is noise
_ERROR_SMOOTHING_FEET = 2.4
AXIS_ROOM = 52  # pixels for an axis's ticks and title


def evaluation_slide(title: str, reading: str, evaluation: Evaluation, theme: Theme) -> Slide:
    slide, games = Slide(title, reading, theme), len(evaluation["games"])
    slide.footnote(f"On {counted(games, 'game')} that the model was not fitted to")
    return slide


def _stage_colours(theme: Theme) -> dict[str, str]:
    grey, sky, blue, green, orange, purple = theme.series
    return dict(zip(STAGE_NAMES, (grey, purple, sky, blue, green, orange), strict=True))


def stages_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """ROC curves and log loss by stage, for the three tasks: Figure 4(a) of Yue et al."""
    gains = {stage: evaluation["gain"][stage]["gain"] for stage in ("SDT", "motion")}
    reading = (
        f"The factors cut the error of guessing by frequency by {gains['SDT']:.0%}, and with motion by "
        f"{gains['motion']:.0%}. The real receiver is its first choice "
        f"{evaluation['receiver_ranked_first']:.0%} of the time."
    )
    slide, colours = (
        evaluation_slide("What will he do next?", reading, evaluation, theme),
        _stage_colours(theme),
    )
    lefts, width = columns(len(TASK_NAMES), gap=48)
    pens = {"motion": 3.5}
    for left, (task, question) in zip(lefts, TASK_NAMES.items(), strict=True):
        slide.text(left, BODY_TOP + 16, question, size=17, bold=True)
        curves = {stage: evaluation["roc"][stage][task] for stage in STAGE_NAMES}
        traces = [
            line_trace(curve["false_positive"], curve["true_positive"], colours[stage], pens.get(stage, 2))
            for stage, curve in curves.items()
        ]
        share = {"range": [0, 1.005], "tickformat": ".0%", "dtick": 0.25}
        box = Box(left + AXIS_ROOM + 8, BODY_TOP + 40, width - AXIS_ROOM - 20, 276)
        slide.chart(box, share | {"title": "False alarms"}, share | {"title": "Real choices called"}, traces)

        y, losses = box.bottom + 74, {stage: evaluation["log_loss"][stage][task] for stage in STAGE_NAMES}
        slide.text(left + 140, y, "Log loss: less is better", size=13, colour=theme.muted)
        slide.text(left + width, y, "ROC area", size=13, colour=theme.muted, align="right")
        for stage, name in STAGE_NAMES.items():
            y, length, bold = y + 27, 130 * losses[stage] / max(losses.values()), stage == "motion"
            slide.text(left, y, name, bold=bold)
            slide.bar(left + 140, y, length, colours[stage], 16)
            slide.text(left + 146 + length, y, f"{losses[stage]:.3f}", bold=bold)
            slide.text(left + width, y, f"{curves[stage]['area']:.2f}", bold=bold, align="right")
    return slide.figure()


def error_maps(evaluation: Evaluation, task: str) -> dict[str, np.ndarray]:
    """Each stage's mean log loss by where the handler stood, NaN where he seldom did."""
    stored = evaluation["error_over_court"]
    knots, counts = (np.array(stored["x"]), np.array(stored["y"])), np.array(stored["frames"][task])
    frames = surfaces.resampled(counts, *knots, spread=_ERROR_SMOOTHING_FEET)
    frames[frames < _FEW_FRAMES] = np.nan
    return {
        stage: surfaces.resampled(counts * np.array(tasks[task]), *knots, spread=_ERROR_SMOOTHING_FEET)
        / frames
        for stage, tasks in stored["log_loss"].items()
    }


def court_error_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """Log loss by the handler's spot, for each stage and task: Figure 4(b) of Yue et al."""
    errors = {task: error_maps(evaluation, task) for task in TASK_NAMES}
    overall = {stage: np.nan_to_num(error) for stage, error in errors["overall"].items()}
    reading = "Too few frames to map the error."
    if overall["motion"].any():
        reading = (
            f"The next move is hardest to call at the {surfaces.where(overall['motion'], 1)}. "
            "The full model gains most over distances at the "
            f"{surfaces.where(overall['baseline'] - overall['motion'], 1)}."
        )
    slide = evaluation_slide("Where the model is surprised", reading, evaluation, theme)
    stages, width = list(STAGE_NAMES)[1:], 208
    for row, (task, question) in enumerate(TASK_NAMES.items()):
        maps = np.stack([errors[task][stage] for stage in stages])
        low, high = np.nanpercentile(maps, [1, 99]) if np.isfinite(maps).any() else (0.0, 1.0)
        top = BODY_TOP + 34 + row * 180
        y = slide.text(MARGIN, top + 50, question, size=15, bold=True, width=112, max_lines=2)
        slide.text(MARGIN, y + 4, f"{low:.2f} to {high:.2f}", size=13, colour=theme.muted)
        for column, (stage, error) in enumerate(zip(stages, maps, strict=True)):
            box = court_box(160 + column * (width + 10), top, width)
            draw_court(slide, box, (error - low) / max(high - low, 1e-9))
            if not row:
                slide.text(box.left, top - 15, STAGE_NAMES[stage], size=15, bold=True)
    slide.scale(MARGIN + 96, "Least log loss", "Most in that row. Blank: too few frames")
    return slide.figure()


def _calibration_chart(
    slide: Slide, box: Box, bins: dict[str, Any], axis: dict[str, Any], titles: tuple[str, str]
) -> None:
    """Outcome against prediction. A dot's area is its share of the cases."""
    theme, count = slide.theme, np.array(bins["count"])
    perfect = line_trace(axis["range"], axis["range"], theme.muted, 1, dash="dash")
    measured = line_trace(bins["predicted"], bins["observed"], theme.accent, 2) | {
        "mode": "lines+markers",
        "cliponaxis": False,
        "marker": {
            "size": 6 + 24 * np.sqrt(count / count.sum()),
            "opacity": 1,
            "line": {"color": theme.paper, "width": 1.5},
        },
    }
    inner = Box(box.left + AXIS_ROOM + 8, box.top, box.width - AXIS_ROOM - 20, box.height - AXIS_ROOM)
    slide.chart(inner, axis | {"title": titles[0]}, axis | {"title": titles[1]}, [perfect, measured])


def calibration_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """Whether a stated chance of a shot, or of a pass, comes true that often."""
    both = evaluation["calibration"]
    reading = (
        f"The chance shown is off by {100 * both['shot']['error']:.1f} percentage points on average "
        f"for a shot, and by {100 * both['pass']['error']:.1f} for a pass."
    )
    slide = evaluation_slide("Do the chances come true?", reading, evaluation, theme)
    lefts, width = columns(2, gap=48)
    for left, (action, bins) in zip(lefts, both.items(), strict=True):
        slide.text(left, BODY_TOP + 16, f"A {action} within a second", size=17, bold=True)
        axis = {"range": [0, 1.005], "tickformat": ".0%", "dtick": 0.2}
        box = Box(left, BODY_TOP + 44, width, 520)
        _calibration_chart(slide, box, bins, axis, ("The model's chance", "How often it happened"))
    slide.footnote("The dashed line is perfect. A larger dot holds more cases.", "left")
    return slide.figure()


def values_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """Shot quality and expected points against the points that followed."""
    value = evaluation["value"]
    reading = "Skill is the share of the error that the model removes. It is small: points are mostly luck."
    scores = {
        "Shot quality, at the release": value["shots"],
        "Expected points, at every moment": value["frames"],
    }
    return _value_charts(
        evaluation_slide("Are the values worth what they say?", reading, evaluation, theme), scores
    )


def options_slide(evaluation: Evaluation, theme: Theme = LIGHT) -> go.Figure:
    """The value of the option taken against the points that followed, for each kind of option."""
    reading = "Advice compares options, so each kind must be right: a slope near 1, and a bias near 0."
    scores = {f"When he chose to {kind}": each for kind, each in evaluation["value"]["taken"].items()}
    return _value_charts(
        evaluation_slide("Is each kind of option valued fairly?", reading, evaluation, theme), scores
    )


def _value_charts(slide: Slide, scores: dict[str, dict[str, Any]]) -> go.Figure:
    muted = slide.theme.muted
    lefts, width = columns(len(scores), gap=48)
    for left, (name, score) in zip(lefts, scores.items(), strict=True):
        slide.text(left, BODY_TOP + 16, name, size=17, bold=True)
        if not score["count"]:
            slide.text(left, BODY_TOP + 60, "The test games hold no such case.", colour=muted)
            continue
        slide.text(
            left + width, BODY_TOP + 16, f"{score['count']:,} cases", size=13, colour=muted, align="right"
        )
        bins = score["calibration"]
        points = bins["predicted"] + bins["observed"]
        axis = {"range": [min(points) - 0.05, max(points) + 0.05], "tickformat": ".2f", "nticks": 7}
        box = Box(left, BODY_TOP + 44, width, 420)
        _calibration_chart(slide, box, bins, axis, ("Points expected", "Points scored"))
        for column, (measure, form) in enumerate({"skill": ".2%", "slope": ".2f", "bias": "+.3f"}.items()):
            x, (low, high) = left + (column + 0.5) * width / 3, score[f"{measure}_interval"]
            slide.text(x, box.bottom + 22, measure.capitalize(), size=13, colour=muted, align="center")
            slide.text(x, box.bottom + 48, styled(score[measure], form), size=24, bold=True, align="center")
            ends = styled(low, form), styled(high, form)
            interval = " to ".join(ends) if ends[0] != ends[1] else "needs more games"
            slide.text(x, box.bottom + 73, interval, size=13, colour=muted, align="center")
    slide.footnote("The dashed line is perfect. Ranges are 95% intervals, from resampling games.", "left")
    return slide.figure()
