"""Players: where one shoots and gets the ball, beside the league or another player."""

from __future__ import annotations

from typing import TYPE_CHECKING

import streamlit as st

from dashboard import shell, slides
from qball.analysis.search import search_players
from qball.models.card import PlayerRecord, read_card
from qball.readers.league import TEAMS

if TYPE_CHECKING:
    from qball.analysis.players import Tendencies

OTHER_MATCHES = 5

state = st.session_state
card = read_card()


@st.cache_resource(max_entries=2, show_spinner="Loading the model…")
def habits(fingerprint: str) -> list[Tendencies]:
    model = shell.model()
    from qball.analysis.players import HABITS, Tendencies

    return [Tendencies(model, habit) for habit in HABITS]


def pick(key: str, name: str) -> None:
    state[key] = name


def find(key: str, label: str, placeholder: str) -> PlayerRecord | None:
    """A search box. The best match is taken as he types, and the next few are a click away."""
    text = st.text_input(
        label,
        key=key,
        type="search",
        live=True,
        max_chars=80,
        placeholder=placeholder,
        label_visibility="collapsed",
        width=250,
        bind="query-params",
    )
    if not text.strip():
        return None
    found = search_players(card.players, text)
    if not found:
        st.caption(f"Nobody matches “{shell.plain(text)}”. Try part of a name.", width="content")
        return None
    for other in found[1 : 1 + OTHER_MATCHES]:
        team = TEAMS[other.team_id].name if other.team_id in TEAMS else None
        button = {"type": "tertiary", "help": team, "on_click": pick, "args": (key, other.name)}
        st.button(shell.plain(other.name), key=f"{key}_{other.player_id}", **button)
    return found[0]


with st.container(horizontal=True, vertical_alignment="center"):
    player = find("player", "Player", "Search any player") or max(card.players, key=lambda each: each.shots)
    other = find("versus", "Compare with", "Compare with another")

tendencies = habits(card.fingerprint)
from qball.figures.players import player_slide  # noqa: E402

figure = player_slide(tendencies, player.player_id, other.player_id if other else 0)
slides.show(slides.pack([figure]), "player_slides", lambda click: pick("versus", click.name))
