"""One player beside the league, or beside another player."""

from functools import partial

import numpy as np
import plotly.graph_objects as go

from qball.analysis.factors import times
from qball.analysis.factors.surfaces import highlights
from qball.analysis.players import ENOUGH_IN_AREA, LEAGUE, Tendencies, evidence, most_like
from qball.figures.courts import court_box, draw_counts, draw_court
from qball.figures.panels import Picture
from qball.figures.slide import BODY_TOP, FOOTER_Y, MARGIN, Box, Slide, columns
from qball.figures.theme import LIGHT, Theme
from qball.league import TEAMS
from qball.models.card import PlayerRecord

_WIDEST_MAP, _ROW_HEIGHT = 254, 262
_MIX_NAMES_WIDTH = 270
_FULL_LOG_ODDS = 0.7  # scales reach at least this far, twice the odds, so that a small gap looks small


def describe(player: PlayerRecord) -> str:
    """Team, position and height, as far as they are known."""
    team = TEAMS[player.team_id].abbreviation if player.team_id in TEAMS else ""
    height = "{}′{}″".format(*divmod(round(player.height_inches), 12)) if player.height_inches else ""
    return " · ".join(filter(None, [team, player.position, height]))


def player_slide(
    habits: list[Tendencies], player_id: int, other_id: int = LEAGUE, theme: Theme = LIGHT
) -> go.Figure:
    """A row for each habit: his real shots or catches and his map, the other's, and their difference."""
    player, other = (habits[0].players[habits[0].row(each)] for each in (player_id, other_id))
    if other_id == LEAGUE:
        slide = Slide(
            player.name, " · ".join(filter(None, [describe(player), evidence(habits, player_id)])), theme
        )
        heading = "Most like him" if habits[0].events else "Nearest maps"
        _most_like(slide, heading, most_like(habits, player_id))
    else:
        slide = Slide(f"{player.name} and {other.name}", f"{describe(player)}  |  {describe(other)}", theme)
        for y, each, colour in zip((642, 663), (player, other), _colours(theme), strict=True):
            slide.key(MARGIN, y, {f"{each.name}: {evidence(habits, each.player_id)}.": colour})
    for row, habit in enumerate(habits):
        _habit_row(slide, habit, player, other, BODY_TOP + 10 + row * _ROW_HEIGHT)
    slide.scale(MARGIN + 42, "Weak", "Strong")
    slide.scale(MARGIN + 340, "Less", "More", diverging=True)
    slide.footnote(
        "A map is not a shot chart: it is how tempted he is once at a spot, beyond what distance explains"
    )
    return slide.figure()


def mix_slide(
    habits: list[Tendencies], player_id: int, other_id: int = LEAGUE, theme: Theme = LIGHT
) -> go.Figure:
    """How much of each factor he has, with his shots or catches in its area."""
    ids = [player_id] + [other_id] * (other_id != LEAGUE)
    names = [habits[0].players[habits[0].row(each)].name for each in ids]
    reading = "Each bar is one habit: at 2.0×, he is twice as tempted as the average player."
    slide = Slide(f"The habits of {' and '.join(names)}", reading, theme)
    lefts, width = columns(len(habits), gap=48)
    for left, habit in zip(lefts, habits, strict=True):
        slide.text(left, BODY_TOP + 16, habit.habit.capitalize(), size=17, bold=True)
        _mix(slide, habit, ids, Box(left, BODY_TOP + 36, width, 520))
    if len(ids) > 1:
        slide.key(MARGIN, FOOTER_Y, dict(zip(names, _colours(theme), strict=True)))
    if habits[0].events is not None:
        slide.footnote(
            f"Grey: fewer than {ENOUGH_IN_AREA} shots or catches there, so the bar rests on other places"
        )
    return slide.figure()


def _colours(theme: Theme) -> tuple[str, str]:
    """As in the difference map: orange where the first does more, blue where the second does."""
    return theme.contrast[-2], theme.contrast[1]


def _habit_row(slide: Slide, habit: Tendencies, player: PlayerRecord, other: PlayerRecord, y: float) -> None:
    slide.text(MARGIN, y, habit.habit.capitalize(), size=17, bold=True)
    slide.fitted(MARGIN + 96, y, habit.reading(player.player_id, other.player_id), size=14)
    maps = highlights(np.stack([habit.surface(each.player_id) for each in (player, other)]))  # on one scale
    pictures = []
    for each, shares in zip((player, other), maps, strict=True):
        if habit.events is not None and each.player_id != LEAGUE:
            row = habit.row(each.player_id)
            counts = habit.events.counts[row]
            made = f", {habit.makes[row].sum()} made" if habit.makes is not None and counts.any() else ""
            pictures.append(
                Picture(f"His {habit.counted(counts.sum())}{made}", partial(draw_counts, counts=counts))
            )
        whose = "The league" if each.player_id == LEAGUE else each.name
        pictures.append(Picture(f"{whose}'s map", partial(draw_court, shares=shares)))
    gap = habit.difference(player.player_id, other.player_id)
    shares = gap / max(np.abs(gap).max(), _FULL_LOG_ODDS)
    caption = f"Difference: {times(gap.min())} to {times(gap.max())} as tempted"
    pictures.append(Picture(caption, partial(draw_court, shares=shares, diverging=True)))
    lefts, width = columns(len(pictures), widest=_WIDEST_MAP)
    for left, picture in zip(lefts, pictures, strict=True):
        slide.text(left, y + 26, picture.caption, size=13, colour=slide.theme.muted, width=width + 12)
        picture.draw(slide, court_box(left, y + 38, width))


def _mix(slide: Slide, habit: Tendencies, player_ids: list[int], box: Box) -> None:
    """A bar for each factor and player, out from the league's average."""
    theme, mixes = slide.theme, np.array([habit.mix(player_id) for player_id in player_ids])
    half = (box.width - _MIX_NAMES_WIDTH - 124) / 2
    middle, step = box.left + _MIX_NAMES_WIDTH + half, box.height / len(habit.names)
    per_unit = half / max(np.abs(mixes).max(), _FULL_LOG_ODDS)
    slide.line([(middle, box.top), (middle, box.bottom)], theme.court_line)
    slide.text(middle, box.top - 13, "League", size=13, colour=theme.muted, align="center")
    for factor, (name, area) in enumerate(zip(habit.names, habit.areas, strict=True)):
        centre = box.top + (factor + 0.5) * step
        slide.text(box.left, centre, name, size=14, width=_MIX_NAMES_WIDTH + 10)
        for index, (player_id, value) in enumerate(zip(player_ids, mixes[:, factor], strict=True)):
            y, figure = centre + 18 * (index - (len(mixes) - 1) / 2), times(value)
            colour = _colours(theme)[index if len(mixes) > 1 else int(value < 0)]
            if habit.events is not None:
                count = habit.events.inside(area)[habit.row(player_id)]
                figure = f"{habit.counted(count)} · {figure}"
                colour = colour if count >= ENOUGH_IN_AREA else theme.series[0]
            slide.bar(middle, y, value * per_unit, colour, 14)
            slide.text(box.right, y, figure, size=13, colour=theme.muted, align="right")


def _most_like(slide: Slide, heading: str, players: list[PlayerRecord]) -> None:
    lefts, width = columns(6)
    slide.text(MARGIN, 640, heading, size=17, bold=True)
    if not players:
        slide.text(
            lefts[1], 640, "The training games hold too little to say.", size=15, colour=slide.theme.muted
        )
    for left, player in zip(lefts[1:], players, strict=False):
        below = slide.text(left, 640, player.name, size=15, bold=True, width=width)
        slide.text(left, below, describe(player), size=13, colour=slide.theme.muted)
        slide.link(Box(left - 4, 629, width, 42), player.name)
