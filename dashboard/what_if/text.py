"""Words and figures on the page. Names and notes are users' text, so everything is escaped."""

from html import escape

import streamlit as st

from dashboard import shell
from dashboard.people import everyone
from dashboard.what_if.cache import ScoredScene
from qball.analysis.edits import repeated_player_cautions
from qball.analysis.options import MEASURES, Measure
from qball.analysis.react import placed_defenders
from qball.analysis.wording import number
from qball.edited_scene import EditedScene

TITLES: dict[Measure, str] = {"expected_points": "Expected points", "q_ball": "Q-Ball score"}


class Html(str):
    """Markup that `tag` made, and so does not escape again."""


def tag(name: str, *children: str, **attributes: object) -> Html:
    """`tag("td.value", "1.10", data_q_ball=1.1)` is `<td class="value" data-q-ball="1.1">1.10</td>`."""
    name, *classes = name.split(".")
    named = {
        "class": " ".join(classes),
        **{key.replace("_", "-"): value for key, value in attributes.items()},
    }
    listed = "".join(f' {key}="{escape(str(value))}"' for key, value in named.items() if value != "")
    inside = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    return Html(f"<{name}{listed}>{inside}</{name}>")


def say(*lines: str, kind: str = "") -> None:
    """A paragraph to a line. `kind` is a class of the style sheet."""
    st.html(tag(f"div.said.{kind}", *(tag("p", line) for line in lines)))


def card(title: str, heading: str, values: dict[Measure, float], detail: str) -> None:
    """An action and both of its values, large."""
    figures = (tag("div", tag("b", number(values[each])), tag("small", TITLES[each])) for each in MEASURES)
    parts = tag("small", title), tag("strong", heading), tag("div", *figures), tag("small", detail)
    st.html(tag("div.worth", *parts, data_testid="worth"))


def cautions(opened: EditedScene, scored: ScoredScene) -> None:
    """How far the numbers of this scene can be trusted."""
    if no_skill := shell.model().card.no_skill:
        say(f"{no_skill} So it calls no option best.", kind="caution")
    elif caution := scored.appraisal.caution(scored.names):
        say(caution, kind="caution")
    for caution in repeated_player_cautions(scored.scene, everyone()):
        say(caution, kind="caution")
    lines = [_reaction(opened, scored.names)]
    if not scored.motion:
        lines.append("Factor model: Likely and the whole scene’s value ignore movement. Advice does not.")
    if scored.unseen:
        lines.append(f"* New to the model, so guessed from build, or average: {', '.join(scored.unseen)}.")
    say(*lines, kind="quiet")


def _reaction(opened: EditedScene, names: list[str]) -> str:
    if not opened.react:
        return "Everyone stays where you put him. Turn on React, and the defense answers a drag."
    if placed := [names[slot] for slot in placed_defenders(opened.original, opened.edited)]:
        return f"React is on, but a defender stays where you put him: {', '.join(placed)}."
    return "React is on: a dragged attacker runs there, and a simulated defense answers him."
