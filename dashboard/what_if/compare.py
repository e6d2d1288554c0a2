"""What happened and an alternative, on two courts, as in frames 7 and 7b of Yanai et al.'s Figure 4."""

import streamlit as st

from dashboard import shell
from dashboard.court.still import still_court
from dashboard.what_if import text
from dashboard.what_if.cache import Board, editable_court, everyone
from dashboard.what_if.state import Desk
from qball.analysis.explanations.reasons import option_title
from qball.analysis.options import Worth
from qball.analysis.wording import ordinal
from qball.scores import LEAST_GAP, option_names

_KINDS = {"shoot": "shots", "pass": "passes", "hold": "holds"}


def show(desk: Desk, before: Board, board: Board) -> None:
    case, was, now = desk.case, before.appraisal, board.appraisal
    happened = was.options.get(case.taken or desk.happened or "", was.likeliest)
    usual = now.best if case.is_edited else now.best_besides(happened.option)
    alternative = now.options.get(desk.alternative or "", usual)
    first = "What happened" if case.taken else "The original"

    with st.container(key="what_if_compare"):
        left, right, verdict = (st.container(gap="xsmall") for _ in range(3))
    with left:
        still_court(
            case.original,
            key="what_if_original",
            editable=False,
            title=first,
            note="Scripted" * case.scripted,
            measure=desk.shown,
            players=everyone(),
            option=happened.option,
            headline_option=True,
        )
        text.say(case.title, kind="quiet")
    with right:
        editable_court(
            desk,
            key="what_if_other",
            title="Alternative",
            note="Simulated",
            option=alternative.option,
            headline_option=True,
        )
        text.cautions(board)
    with verdict:
        if not case.taken:
            _picker(desk, "happened", "In the original", before, happened)
        _card(first, before, happened)
        _picker(desk, "alternative", "What if he chose to", board, alternative)
        _card("Alternative", board, alternative)
        gap = round(alternative.points, 2) - round(happened.points, 2)  # as the cards show them
        if no_skill := shell.model().card.no_skill:
            text.say("No verdict.", no_skill, kind="verdict")
        elif now.too_close(happened, alternative, first_taken=bool(case.taken)):
            why = f"The gap, {abs(gap):.2f} points, is too small to be sure of."
            if abs(gap) > LEAST_GAP and (alternative if gap > 0 else happened).allowance:
                why = "The shot reads as it does for men who choose it, knowing what tracking does not."
            text.say("Too close to call.", why, kind="verdict")
        else:
            better = "The alternative" if gap > 0 else first
            text.say(f"{better} is better.", f"It is worth {abs(gap):.2f} points more.", kind="verdict")
        if not alternative.plausible:
            text.say(
                "Players seldom try this alternative from here, so its value is less sure.", kind="caution"
            )


def _picker(desk: Desk, name: str, label: str, board: Board, worth: Worth) -> None:
    titles = {option: option_title(option, board.names) for option in option_names(board.scene.handler)}
    st.selectbox(label, **desk.bound(name, worth.option, titles))


def _card(title: str, board: Board, worth: Worth) -> None:
    kind = _KINDS[worth.option.partition(":")[0]]
    text.card(
        title,
        f"{board.names[board.scene.handler]}: {option_title(worth.option, board.names)}",
        worth.values,
        f"{ordinal(worth.percentiles['expected_points'])} percentile of the league’s {kind}"
        + f". It {worth.risk_and_reward}" * bool(worth.risk_and_reward),
    )
