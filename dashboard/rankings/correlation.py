"""Teams' Q-Ball against their scoring, and what each figure rests on."""

import streamlit as st

from dashboard.components import slides
from qball.analysis.rankings.team_scoring import FEWEST_TEAMS, Comparison
from qball.analysis.wording import number

PAPER_CORRELATION = 0.622


def show(comparisons: list[Comparison], source: str) -> None:
    if comparisons:
        slides.show(_scoring_slide(comparisons, source), "rankings_scoring")
        st.caption("  \n".join(map(_rests_on, comparisons)))
    else:
        st.caption(
            f"Scores are set against points once {FEWEST_TEAMS} teams have a whole game's play-by-play."
        )


def verdict(comparisons: list[Comparison]) -> str:
    words = {
        "same": f"on the same games, where the paper reports {PAPER_CORRELATION}",
        "halves": "from one half of the games to the other",
        "unseen": "on games that the model was not fitted to",
    }
    parts = [
        f"**{number(each.by_q_ball.r)}** ({number(each.by_points.r)}) {words[each.name]}"
        for each in comparisons
    ]
    return f"How the Q-Ball score (and points a possession) correlate with points a game: {'; '.join(parts)}."


def _rests_on(comparison: Comparison) -> str:
    teams = len(comparison.team_ids)
    name = {"same": "Same games", "halves": "Halves", "unseen": "Not fitted to"}[comparison.name]
    fitted = comparison.fitted_scoring_games / comparison.scoring_games
    memory = (
        f"The model was fitted to {fitted:.0%} of the scoring games, so memory may flatter it."
        if fitted
        else "The model was fitted to none of the scoring games, so memory cannot help it."
    )
    return (
        f"**{name}:** {teams} teams, each with values from {comparison.value_games / teams:.0f} games "
        f"and final scores from {comparison.scoring_games / teams:.0f}, on average. {memory}"
    )


@st.cache_resource(max_entries=2, show_spinner=False, hash_funcs={Comparison: repr})
def _scoring_slide(comparisons: list[Comparison], source: str) -> list[str]:
    from qball.figures.rankings import scoring

    return slides.pack([scoring(comparisons, source)])
