"""A possession that plays: the court over its value curve, with buttons and a slider."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from qball import court
from qball.analysis.replay import Clip
from qball.analysis.replay.guarding import guarding
from qball.figures.floor import APRON_FEET, KEY, MATCHUPS_KEY, SCRIPTED, TOKEN_FEET, Floor, Trace, stroke
from qball.figures.theme import LIGHT, Theme, action_colours, axis_style, label
from qball.figures.tokens import people
from qball.league import when
from qball.scores import Scores

_STEP_SECONDS = 0.12  # between pictures: Plotly cannot draw 25 a second
_PIXELS_A_FOOT = 8.4
_GAP_PIXELS, _CURVE_PIXELS, _CONTROLS_PIXELS = 44, 110, 64
_BUTTONS_PIXELS = 130
_GHOSTS_KEY = "Grey ghosts, and the dotted curve, are the league’s usual defense: simulated."
_ON_CURVE = {"xaxis": "x2", "yaxis": "y2"}


def replay_figure(
    clip: Clip,
    scores: Scores | None,
    theme: Theme = LIGHT,
    ghosts: tuple[np.ndarray, np.ndarray] | None = None,
    matchups: bool = False,
) -> go.Figure:
    """`scores` are those of `clip.scenes`; None where nobody holds the ball.

    `ghosts` are the (n, 5) spots of the usual defense, and the (n,) expected points against it.
    """
    floor, numbers = Floor(theme, court.LENGTH, _PIXELS_A_FOOT), {}
    curve = np.full(len(clip.seconds), np.nan)
    if scores is not None:
        numbers = clip.numbers(scores)
        curve = clip.curve(scores.probability, scores.option_points)
    guarded = guarding(clip) if matchups else None
    lineups = {
        ids: people(ids, clip.players, None, clip.players)
        for ids in set(map(tuple, clip.player_ids.tolist()))
    }

    def picture(row: int) -> list[Trace]:
        xy, handler, ten = clip.xy[row], int(clip.handler[row]), lineups[tuple(clip.player_ids[row].tolist())]
        cursor = {"mode": "markers", "marker": {"size": 11, "color": theme.text}, **_ON_CURVE}
        return [
            *(floor.matchup_lines(xy, guarded, row, handler) if guarded else []),
            *floor.option_lines(xy, handler, numbers.get(row)),
            *([_ghosts(floor, ghosts[0][row], ten)] if ghosts else []),
            *floor.tokens(xy, clip.ball[row, :2], ten),
            floor.captions(xy, ten, handler, numbers.get(row)),
            _scoreboard(clip, row, curve[row], theme),
            stroke(np.array([[clip.seconds[row], curve[row]]]), theme.text, 1) | cursor,
        ]

    ticks = np.searchsorted(clip.seconds, np.arange(0, clip.seconds[-1], _STEP_SECONDS) - 1e-3)
    rows = np.union1d(ticks, [len(clip.seconds) - 1]).astype(int).tolist()
    fixed = [
        floor.markings(),
        floor.key(KEY, *[_GHOSTS_KEY] * bool(ghosts), *[MATCHUPS_KEY] * matchups),
        *_curve(clip, curve, theme),
    ]
    if ghosts:
        usual = stroke(np.column_stack([clip.seconds, ghosts[1]]), theme.muted, 2, "dot")
        fixed.append(usual | {"name": "Against the usual defense"} | _ON_CURVE)
    pictures = [picture(row) for row in rows]
    moving = list(range(len(fixed), len(fixed) + len(pictures[0])))
    frames = [
        {"name": f"{clip.seconds[row]:.2f}", "data": traces, "traces": moving}
        for row, traces in zip(rows, pictures, strict=True)
    ]
    # A paused start with no options would look like a court that has no numbers.
    first = next((index for index, row in enumerate(rows) if row in numbers), 0)
    layout = _layout(
        floor,
        clip,
        np.r_[curve, ghosts[1]] if ghosts else curve,
        [str(frame["name"]) for frame in frames],
        first,
    )
    return go.Figure(fixed + pictures[first], layout, frames)


def _ghosts(floor: Floor, spots: np.ndarray, ten: list[dict[str, Any]]) -> Trace:
    size = TOKEN_FEET * floor.pixels_a_foot
    return stroke(court.xy_of(spots), floor.theme.muted, 1) | {
        "name": "Ghosts",
        "mode": "markers+text",
        "marker": {"size": size, "color": floor.theme.muted, "opacity": 0.35},
        "text": [label(person["jersey"]) for person in ten[5:]],
        "textfont": {"color": floor.theme.muted, "size": size * 0.46},
    }


def _scoreboard(clip: Clip, row: int, points: float, theme: Theme) -> Trace:
    """A line above the floor: the clocks, the score, and the possession's value or how it ended."""
    score = zip(clip.teams, clip.score[row], strict=True)
    facts = [
        when(clip.period, clip.game_clock[row]),
        "" if np.isnan(clip.shot_clock[row]) else f"Shot clock {clip.shot_clock[row]:.1f}",
        ", ".join(f"{team.abbreviation} {scored:.0f}" for team, scored in score if not np.isnan(scored)),
        clip.result.text if row >= clip.result.row else "" if np.isnan(points) else f"Worth {points:.2f}",
    ]
    return {
        **stroke(np.array([[court.LENGTH, -APRON_FEET / 2]]), theme.text, 1),
        "name": "Scoreboard",
        "mode": "text",
        "text": [label("  ·  ".join(filter(None, facts)))],
        "textposition": "middle left",
        "textfont": {"size": 13, "weight": 700},
    }


def _curve(clip: Clip, curve: np.ndarray, theme: Theme) -> list[Trace]:
    """Expected points through the possession, with a dot for each action, pass, shot, turnover and foul."""
    points, rows = np.column_stack([clip.seconds, curve]), [mark.row for mark in clip.marks]
    dots = {
        "mode": "markers",
        "marker": {"size": 8, "color": [action_colours(theme)[mark.kind] for mark in clip.marks]},
        "hovertext": [label(mark.text) for mark in clip.marks],
        "hoverinfo": "text",
    }
    hint = {"hoverinfo": None, "hovertemplate": "%{y:.2f} at %{x:.1f} s<extra></extra>"}
    return [
        stroke(points, theme.series[0], 2) | {"name": "Expected points"} | hint | _ON_CURVE,
        stroke(points[rows], theme.text, 1) | dots | _ON_CURVE,
    ]


def _layout(floor: Floor, clip: Clip, curve: np.ndarray, names: list[str], first: int) -> dict[str, Any]:
    theme, (offense, defense), (width, height) = floor.theme, clip.teams, floor.size.tolist()
    facts = [
        f"{offense.name} (filled) against {defense.name}",
        SCRIPTED if clip.scripted else clip.date,
        "Its ending is not tracked" * bool(clip.result.untracked),
    ]
    layout = floor.layout(clip.title, facts, _GAP_PIXELS + _CURVE_PIXELS + _CONTROLS_PIXELS, clip.story)
    layout["margin"]["b"], plot_height = _CONTROLS_PIXELS, height + _GAP_PIXELS + _CURVE_PIXELS
    layout["yaxis"]["domain"] = [1 - height / plot_height, 1]
    apron = APRON_FEET * floor.pixels_a_foot / width
    left, right = apron + _BUTTONS_PIXELS / width, 1 - apron
    known = curve[np.isfinite(curve)] if np.isfinite(curve).any() else np.ones(1)

    def animate(frames: list[str | None] | None, seconds: float = 0) -> dict[str, Any]:
        timing = {"frame": {"duration": seconds * 1000, "redraw": False}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [frames, timing | {"mode": "immediate", "fromcurrent": True}]}

    play = animate(None, float(clip.seconds[-1]) / max(len(names) - 1, 1))
    buttons = [{"label": "Play", **play}, {"label": "Pause", **animate([None])}]
    return layout | {
        "xaxis2": {"anchor": "y2", "domain": [left, right], "range": [0, clip.seconds[-1]], "visible": False},
        "yaxis2": axis_style(theme, "Expected points")
        | {"anchor": "x2", "domain": [0, _CURVE_PIXELS / plot_height], "tickformat": ".1f", "nticks": 4}
        | {"range": [known.min() - 0.1, known.max() + 0.1], "fixedrange": True},
        "updatemenus": [
            {"type": "buttons", "direction": "right", "buttons": buttons, "showactive": False}
            | {"x": apron, "xanchor": "left", "y": 0, "yanchor": "top", "pad": {"t": 6}}
            # Plotly's buttons turn pale under the pointer, whatever the theme.
            | {"bgcolor": LIGHT.paper, "font": {"color": LIGHT.text, "size": 13}}
        ],
        "sliders": [
            {
                "steps": [{"label": f"{float(name):.1f} s", **animate([name])} for name in names],
                "active": first,
            }
            | {"x": left, "len": right - left, "y": 0, "pad": {"t": 12, "l": -10, "r": -10}}
            | {
                "currentvalue": {"visible": False},
                "ticklen": 0,
                "minorticklen": 0,
                "transition": {"duration": 0},
            }
            | {"font": {"size": 12, "color": theme.muted}}
        ],
    }
