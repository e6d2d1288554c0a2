"""One player beside the league, or beside another player."""

from __future__ import annotations

import numpy as np
import plotly.graph_objects as go

from qball.analysis.factors import times
from qball.analysis.players import LEAGUE, Tendencies, evidence, most_like
from qball.analysis.surfaces import highlights
from qball.figures.courts import court_box, draw_court
from qball.figures.slide import BODY_TOP, MARGIN, WIDTH, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme
from qball.models.card import PlayerRecord
from qball.readers.league import TEAMS

_MAP_WIDTH, _MAP_GAP, _ROW_HEIGHT = 236, 14, 262
_MIX_LEFT, _MIX_NAMES_WIDTH = 812, 215
_FULL_LOG_ODDS = 0.7  # scales reach at least this far, twice the odds, so that a small gap looks small


def describe(player: PlayerRecord) -> str:
    """Team, position and height, as far as they are known."""
    team = TEAMS[player.team_id].abbreviation if player.team_id in TEAMS else ""
    height = "{}′{}″".format(*divmod(round(player.height_inches), 12)) if player.height_inches else ""
    return " · ".join(filter(None, [team, player.position, height]))


def player_slide(
    habits: list[Tendencies], player_id: int, other_id: int = LEAGUE, theme: Theme = LIGHT
) -> go.Figure:
    """A row for each habit: his map, the other's, their difference, and the factor mix."""
    player, other = (habits[0].players[habits[0].row(each)] for each in (player_id, other_id))
    if other_id == LEAGUE:
        slide = Slide(player.name, " · ".join(filter(None, [describe(player), evidence(player)])), theme)
        _most_like(slide, most_like(habits, player_id))
    else:
        slide = Slide(f"{player.name} and {other.name}", f"{describe(player)}  |  {describe(other)}", theme)
        for y, each, colour in zip((642, 663), (player, other), _colours(theme), strict=True):
            slide.key(MARGIN, y, {f"{each.name}. {evidence(each)}.": colour})
    for row, habit in enumerate(habits):
        _habit_row(slide, habit, player, other, BODY_TOP + 12 + row * _ROW_HEIGHT)
    slide.scale(MARGIN + 42, "Weak", "Strong")
    slide.scale(MARGIN + 2 * (_MAP_WIDTH + _MAP_GAP) + 36, "Less", "More", diverging=True)
    slide.footnote("His odds when he is at that spot: habits, not accuracy")
    return slide.figure()


def _colours(theme: Theme) -> tuple[str, str]:
    """As in the difference map: orange where the first does more, blue where the second does."""
    return theme.contrast[-2], theme.contrast[1]


def _habit_row(slide: Slide, habit: Tendencies, player: PlayerRecord, other: PlayerRecord, y: float) -> None:
    muted = slide.theme.muted
    slide.text(MARGIN, y, habit.habit.capitalize(), size=17, bold=True)
    slide.text(MARGIN + 96, y, habit.reading(player.player_id, other.player_id), width=_MIX_LEFT - 120)
    his, theirs = habit.surface(player.player_id), habit.surface(other.player_id)
    gap, (his, theirs) = his - theirs, highlights(np.stack([his, theirs]))  # on one scale
    widest = max(np.abs(gap).max(), _FULL_LOG_ODDS)
    maps = [
        (player.name, his),
        ("League average" if other.player_id == LEAGUE else other.name, theirs),
        (f"Difference: {times(gap.min())} to {times(gap.max())} the odds", gap / widest),
    ]
    for column, (caption, shares) in enumerate(maps):
        box = court_box(MARGIN + column * (_MAP_WIDTH + _MAP_GAP), y + 42, _MAP_WIDTH)
        slide.text(box.left, box.top - 13, caption, size=13, colour=muted, width=box.width)
        draw_court(slide, box, shares, diverging=column == 2)
    slide.text(_MIX_LEFT, y + 29, "Factor mix, as a multiple of the odds", size=13, colour=muted)
    ids = [each.player_id for each in (player, other) if each.player_id != LEAGUE]
    _mix(slide, habit, ids, Box(_MIX_LEFT, box.top, WIDTH - MARGIN - _MIX_LEFT, box.height))


def _mix(slide: Slide, habit: Tendencies, player_ids: list[int], box: Box) -> None:
    """A bar for each factor, out from the league's average."""
    theme, mixes = slide.theme, np.array([habit.mix(player_id) for player_id in player_ids])
    figures_width = 36 * len(mixes)
    half = (box.width - _MIX_NAMES_WIDTH - figures_width - 8) / 2
    middle, step = box.left + _MIX_NAMES_WIDTH + half, box.height / len(habit.names)
    per_unit = half / max(np.abs(mixes).max(), _FULL_LOG_ODDS)
    slide.line([(middle, box.top - 2), (middle, box.bottom)], theme.court_line)
    slide.text(middle, box.top - 13, "League", size=13, colour=theme.muted, align="center")
    for row, (name, values) in enumerate(zip(habit.names, mixes.T, strict=True)):
        y = box.top + (row + 0.5) * step
        slide.text(box.left, y, name, size=13, width=_MIX_NAMES_WIDTH + 10)
        for index, value in enumerate(values):
            colour = _colours(theme)[index if len(mixes) > 1 else int(value < 0)]
            thickness = 12 / len(mixes)
            slide.bar(middle, y - 6 + (index + 0.5) * thickness, value * per_unit, colour, thickness)
            right = box.right - 36 * (len(mixes) - 1 - index)
            slide.text(right, y, times(value), size=13, colour=theme.muted, align="right")


def _most_like(slide: Slide, players: list[PlayerRecord]) -> None:
    lefts, width = columns(6)
    slide.text(MARGIN, 640, "Most like him", size=17, bold=True)
    for left, player in zip(lefts[1:], players, strict=False):
        below = slide.text(left, 640, player.name, size=15, bold=True, width=width)
        slide.text(left, below, describe(player), size=13, colour=slide.theme.muted)
        slide.link(Box(left - 4, 629, width, 42), player.name)
