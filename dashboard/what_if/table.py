"""The ranked table of options, and the shot by type."""

from collections.abc import Iterator

import streamlit as st

from dashboard.what_if.cache import ScoredScene
from dashboard.what_if.text import Html, tag
from qball.analysis.options import MEASURES, SCENE, Appraisal, ShotType, Worth
from qball.analysis.wording import number, ordinal, signed
from qball.scores import PLAUSIBLE_PROBABILITY

_RARE_SHOT = 0.01  # of his shots from here: the value of a rarer type is a guess
_AMONG = "a shot's among the league's shots, a pass's among passes, a hold's among holds"
_HEADS = (  # title, columns, hint
    ("Likely", 2, "The chance that he does this within the next second"),
    ("Points", 2, "Expected points of the possession if he does. Second chances are not counted"),
    ("Points percentile", 1, f"How its points compare: {_AMONG}"),
    ("Q-Ball score", 2, "Expected points, but sooner is better and a turnover costs half a point"),
    ("Score percentile", 1, f"How its Q-Ball score compares: {_AMONG}"),
)


def show(
    scored: ScoredScene, before: Appraisal | None, marked: tuple[str | None, ...], taken: str | None
) -> None:
    """`before` is the scene before any edit; `marked` are the options being looked at."""
    appraisal = scored.appraisal
    handler = scored.names[scored.scene.handler]
    title = f"{handler}’s options" + ", with the change from the original" * bool(before)
    heads = (tag("th", name, colspan=columns, title=hint) for name, columns, hint in _HEADS)
    rows = (
        tag(
            f"tr{'.unlikely' * (not worth.plausible)}{'.marked' * (option in marked)}",
            tag(
                "th",
                scored.title(option),
                *_badges(scored, worth, taken),
                *[tag("small", worth.risk_and_reward)] * bool(worth.risk_and_reward),
                scope="row",
            ),
            *_cells(worth, before),
            data_row=option,
            data_likely=worth.probability,
            data_points=worth.points,
            data_q_ball=worth.values["q_ball"],
        )
        for option, worth in appraisal.options.items()
    )
    whole_title = "The whole scene" + " (no option is clearly best)" * (not appraisal.best_is_clear)
    whole = tag(
        f"tr{'.marked' * (SCENE in marked)}",
        tag("th", whole_title, colspan=3, title="Its options, each weighted by how likely it is"),
        *_values(appraisal.whole, before.whole if before else None),
    )
    ranked = tag("thead", tag("tr", tag("th", title), *heads)), tag("tbody", *rows), tag("tfoot", whole)
    shots = tag("span", "If he shoots"), *map(_shot, appraisal.shot_types)
    st.html(
        tag("table.ranked", *ranked, data_testid="ranked")
        + tag("div.shots", *shots, data_testid="shot-types")
    )


def _badges(scored: ScoredScene, worth: Worth, taken: str | None) -> list[Html]:
    # Advice always sees movement, so it can differ from the factor model's Likely beside it.
    appraisal, given = scored.appraisal, "" if scored.motion else ", given movement"
    badges = [tag("i", "His choice", title="What he went on to do")] * (worth.option == taken)
    if worth is appraisal.best and appraisal.best_is_clear:
        badges.append(
            tag("i.best", f"Best{given}", title="Clearly more points than any other that he might take")
        )
    elif not worth.plausible:
        hint = f"Under {PLAUSIBLE_PROBABILITY:.0%} likely, or with no time for it, so never called best"
        badges.append(tag("i.quiet", f"Unlikely{given}", title=hint))
    return badges


def _cells(worth: Worth, before: Appraisal | None) -> list[Html]:
    was = before.options.get(worth.option) if before else None  # none for a pass to who had the ball
    likely = worth.probability * 100
    return [
        tag("td.likely", f"{likely:.0f}%" if likely >= 0.5 else "<1%", style=f"--share:{likely:.0f}%"),
        _change(likely, was.probability * 100, 0) if was else tag("td.change", "new" * bool(before)),
        *_values(worth, was),
    ]


def _values(worth: Worth, was: Worth | None) -> Iterator[Html]:
    for measure in MEASURES:
        yield tag("td.value", number(worth.values[measure]))
        yield _change(worth.values[measure], was.values[measure], 2) if was else tag("td.change")
        yield tag("td.league", ordinal(worth.percentiles[measure]))


def _change(now: float, was: float, decimals: int) -> Html:
    """The difference of the two numbers as shown, so that a reader's own subtraction agrees."""
    gap = round(now, decimals) - round(was, decimals)
    text = signed(gap, decimals) if gap else "±0"
    return tag("td.change", text, data_sign=text[0])


def _shot(shot: ShotType) -> Html:
    name = shot.name.replace("_", " ").capitalize()
    if shot.probability < _RARE_SHOT:
        return tag("span.unlikely", f"{name} –", title=f"Under {_RARE_SHOT:.0%} of shots from here")
    return tag(
        "span",
        f"{name} {shot.probability:.0%} ",
        tag("b", number(shot.points)),
        tag("small", f" {ordinal(shot.percentile)}"),
        title="Its share of his shots from here, its expected points, and their percentile among all shots",
    )
