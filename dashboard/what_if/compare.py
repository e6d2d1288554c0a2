"""What happened and an alternative, on two courts, as in frames 7 and 7b of Yanai et al.'s Figure 4."""

import streamlit as st

from dashboard import shell
from dashboard.court.still import still_court
from dashboard.people import everyone
from dashboard.what_if import text
from dashboard.what_if.cache import ScoredScene, editable_court
from dashboard.what_if.state import WhatIf
from qball.analysis.explanations.reasons import amount
from qball.analysis.options import Measure, Worth
from qball.analysis.wording import ordinal
from qball.scores import LEAST_GAP, option_names

_KINDS = {"shoot": "shots", "pass": "passes", "hold": "holds"}


def show(what_if: WhatIf, before: ScoredScene, scored: ScoredScene) -> None:
    opened, was, now = what_if.opened, before.appraisal, scored.appraisal
    happened = was.options.get(opened.taken or what_if.state.happened or "", was.likeliest)
    usual = now.best if opened.is_edited else now.best_besides(happened.option)
    alternative = now.options.get(what_if.state.alternative or "", usual)
    first = "What happened" if opened.taken else "The original"

    with st.container(key="what_if_compare"):
        left, right, verdict = (st.container(gap="xsmall") for _ in range(3))
    with left:
        still_court(
            opened.original,
            key="what_if_original",
            editable=False,
            title=first,
            note="Scripted" * opened.scripted,
            measure=what_if.state.shown,
            motion=what_if.motion,
            players=everyone(),
            option=happened.option,
            hold=before.title("hold"),
            headline_option=True,
        )
        text.say(opened.title, kind="quiet")
    with right:
        editable_court(
            what_if, title="Alternative", note="Simulated", option=alternative.option, headline_option=True
        )
        text.cautions(opened, scored)
    with verdict:
        if not opened.taken:
            _picker(what_if, "happened", "In the original", before, happened)
        _card(first, before, happened, what_if.measure)
        _picker(what_if, "alternative", "What if he chose to", scored, alternative)
        _card("Alternative", scored, alternative, what_if.measure)
        measure = what_if.measure  # of the courts' headlines
        gap = round(alternative.values[measure], 2) - round(happened.values[measure], 2)  # as they are shown
        if no_skill := shell.model().card.no_skill:
            text.say("No verdict.", no_skill, kind="verdict")
        elif now.too_close(happened, alternative, bool(opened.taken), measure):
            why = f"The gap, {amount(abs(gap), measure)}, is too small to be sure of."
            if abs(gap) > LEAST_GAP and (alternative if gap > 0 else happened).allowance:
                why = "The shot reads as it does for men who choose it, knowing what tracking does not."
            text.say("Too close to call.", why, kind="verdict")
        else:
            better = "The alternative" if gap > 0 else first
            text.say(f"{better} is better.", f"It leads by {amount(abs(gap), measure)}.", kind="verdict")
        if measure == "q_ball":
            text.say("That score favours shooting at once. For advice, choose Points.", kind="quiet")
        if not alternative.plausible:
            text.say(
                "Players seldom try this alternative from here, so its value is less sure.", kind="caution"
            )


def _picker(what_if: WhatIf, name: str, label: str, scored: ScoredScene, worth: Worth) -> None:
    titles = {option: scored.title(option) for option in option_names(scored.scene.handler)}
    st.selectbox(label, **what_if.widget(name, worth.option, titles))


def _card(title: str, scored: ScoredScene, worth: Worth, measure: Measure) -> None:
    kind = _KINDS[worth.option.partition(":")[0]]
    text.card(
        title,
        f"{scored.names[scored.scene.handler]}: {scored.title(worth.option)}",
        worth.values,
        f"{ordinal(worth.percentiles[measure])} percentile of the league’s {kind}"
        + f". It {worth.risk_and_reward}" * bool(worth.risk_and_reward),
    )
