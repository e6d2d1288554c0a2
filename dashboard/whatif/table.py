"""The ranked table of options, and the lines of text about it."""

from html import escape

import streamlit as st

from dashboard.whatif.working import Board
from qball.analysis.options import MEASURES, Appraisal, Measure, ShotType, Worth
from qball.analysis.reasons import option_title, ordinal, signed
from qball.scores import PLAUSIBLE_PROBABILITY

TITLES: dict[Measure, str] = {"expected_points": "Expected points", "q_ball": "Q-Ball"}
_RARE_SHOT = 0.01  # of his shots from here: the value of a rarer type is a guess
_HINTS = {
    "Likely": "The chance that he does this within the next second",
    "Expected points": "What the possession is worth if he does. Second chances are not counted",
    "Q-Ball": "The same, but sooner is better and a turnover costs half a point",
    "League": "Its percentile among the shots, passes or holds that players really took",
}


def show(board: Board, before: Appraisal | None, marked: tuple[str | None, ...], taken: str | None) -> None:
    """`before` is the scene before any edit; `marked` are the options being looked at."""
    appraisal = board.appraisal
    heads = "".join(
        f'<th colspan="{1 if name == "League" else 2}" title="{_HINTS[name]}">{name}</th>'
        for name in ("Likely", "Expected points", "League", "Q-Ball", "League")
    )
    rows = "".join(
        f'<tr data-row="{worth.option}" class="{"" if worth.plausible else "unlikely"} {"marked" * (worth.option in marked)}">'
        f'<th scope="row"><span>{escape(option_title(worth.option, board.names))}</span>{_tags(appraisal, worth, taken)}</th>'
        f"{_cells(worth, before and before.options.get(worth.option), before is not None)}</tr>"
        for worth in appraisal.options.values()
    )
    shots = "".join(map(_shot, appraisal.shot_types))
    st.html(
        f'<table class="ranked" data-testid="ranked"><thead><tr><th>{escape(board.names[board.scene.handler])}’s options'
        f"{'' if before is None else ', and the change from the original'}</th>{heads}</tr></thead><tbody>{rows}</tbody></table>"
        f'<div class="shot-types" data-testid="shot-types"><span>If he shoots</span>{shots}</div>'
    )


def _tags(appraisal: Appraisal, worth: Worth, taken: str | None) -> str:
    tags = ['<i title="What he went on to do">His choice</i>'] * (worth.option == taken)
    if worth is appraisal.best:
        tags.append(
            '<i class="best" title="The most expected points, among the options that he might take">Best</i>'
        )
    elif not worth.plausible:
        tags.append(
            f'<i class="quiet" title="Under {PLAUSIBLE_PROBABILITY:.0%} likely, so never called best">Unlikely</i>'
        )
    elif appraisal.too_close(appraisal.best, worth):
        tags.append(
            '<i class="close" title="Its gap to the best is within the model’s uncertainty">Too close to call</i>'
        )
    return "".join(tags)


def _cells(worth: Worth, was: Worth | None, edited: bool) -> str:
    likely = round(worth.probability * 100)
    cells = (
        f'<td class="likely" style="--share:{likely}%" data-probability="{worth.probability}">{likely}%</td>'
    )
    cells += (
        _change(likely - round(was.probability * 100), 0)
        if was
        else f'<td class="change">{"new" * edited}</td>'
    )
    for measure in MEASURES:
        value = worth.values[measure]
        cells += f'<td class="value" data-{measure.replace("_", "-")}="{value}">{number(value)}</td>'
        # The difference of the two numbers as shown, so that a reader's own subtraction agrees.
        cells += (
            _change(round(value, 2) - round(was.values[measure], 2), 2) if was else '<td class="change"></td>'
        )
        cells += f'<td class="league">{ordinal(worth.percentiles[measure])}</td>'
    return cells


def _change(gap: float, decimals: int) -> str:
    text = signed(gap, decimals)
    return f'<td class="change" data-sign="{text[0]}">{text if text[0] in "+−" else "±0"}</td>'


def _shot(shot: ShotType) -> str:
    name = shot.name.replace("_", " ").capitalize()
    if shot.probability < _RARE_SHOT:
        return f'<span class="unlikely" title="Under {_RARE_SHOT:.0%} of shots from here">{name} –</span>'
    hint = "Its share of his shots from here, its expected points, and their percentile among all shots"
    return f'<span title="{hint}">{name} {shot.probability:.0%} <b>{shot.points:.2f}</b> <small>{ordinal(shot.percentile)}</small></span>'


def number(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def card(title: str, heading: str, values: dict[Measure, float], detail: str = "") -> None:
    """An action and both of its values, large."""
    figures = "".join(
        f"<div><b>{number(values[each])}</b><small>{TITLES[each]}</small></div>" for each in MEASURES
    )
    st.html(
        f'<div class="worth" data-testid="worth"><small>{escape(title)}</small><strong>{escape(heading)}</strong>'
        f"<div>{figures}</div><small>{escape(detail)}</small></div>"
    )


def say(*lines: str, kind: str = "") -> None:
    """Plain text, a paragraph to a line."""
    st.html(f'<div class="said {kind}">{"".join(f"<p>{escape(line)}</p>" for line in lines)}</div>')


def cautions(board: Board) -> None:
    """What the numbers of this scene should be trusted for."""
    appraisal = board.appraisal
    if appraisal.strange:
        say("This scene is far from real play, so treat its numbers as guesses.", kind="caution")
    elif odd := [board.names[slot] for slot in appraisal.strange_players]:
        say(
            f"Real games hardly ever have a player where {' or '.join(odd)} is: trust these numbers less.",
            kind="caution",
        )
    say("Defenders do not react to a drag: everyone stays where he is until you move him.", kind="quiet")
