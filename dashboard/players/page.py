"""Players: where one shoots and gets the ball, beside the league or another player."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Annotated

import msgspec
import streamlit as st

from dashboard import address, shell
from dashboard.components import slides
from dashboard.components.slides import SlideView
from dashboard.moments import open_found
from qball.analysis.find import Filter
from qball.analysis.player_search import by_other_name, near_misses, search_players
from qball.models.card import PlayerRecord, read_card

if TYPE_CHECKING:
    from qball.analysis.players import Tendencies

OTHER_MATCHES = 3
LONGEST_SEARCH = 80
Search = Annotated[str, msgspec.Meta(max_length=LONGEST_SEARCH)]


@dataclass(frozen=True)
class PlayersState:
    player: Search = ""
    versus: Search = ""
    slides: SlideView = field(default_factory=SlideView)


page = address.page(PlayersState)
card = read_card()


@st.cache_resource(max_entries=2, show_spinner=False)
def habits(fingerprint: str) -> list["Tendencies"]:
    model = shell.model()  # imports torch, so only once the search boxes are on screen
    from qball.analysis.players import HABITS, Tendencies

    return [Tendencies(model, habit) for habit in HABITS]


@st.cache_resource(max_entries=32, show_spinner=shell.LOADING)
def deck(fingerprint: str, player_id: int, other_id: int) -> list[str]:
    tendencies = habits(fingerprint)
    from qball.figures.players import mix_slide, player_slide

    return slides.pack(slide(tendencies, player_id, other_id) for slide in (player_slide, mix_slide))


def find(key: str, label: str, placeholder: str) -> PlayerRecord | None:
    """A search box. The best match is taken as he types, and the next few are a click away."""
    text = st.text_input(
        label,
        type="search",
        live=True,
        max_chars=LONGEST_SEARCH,
        placeholder=placeholder,
        label_visibility="collapsed",
        width=250,
        **page.widget(key),
    )
    if not text.strip():
        return None
    found, typed = search_players(card.players, text), shell.plain(text)
    if not found and (found := near_misses(card.players, text)):
        st.caption(f"Nearest to “{typed}”: {shell.plain(found[0].name)}", width="content")
    elif not found:
        st.caption(f"Nobody matches “{typed}”.", width="content")
        return None
    elif by_other_name(found[0], text):
        st.caption(f"Listed as {shell.plain(found[0].name)}", width="content")
    if others := found[1 : 1 + OTHER_MATCHES]:
        st.caption("or", width="content")
    for other in others:
        choose = partial(page.set, **{key: other.name})
        st.button(shell.plain(other.name), key=f"{key}_{other.player_id}", type="tertiary", on_click=choose)
    return found[0]


with st.container(horizontal=True, vertical_alignment="center"):
    player = find("player", "Player", "Search any player")
    if not page.state.player.strip():
        player = max(card.players, key=lambda each: each.shots)
    other = find("versus", "Compare with", "Compare with another")
    hint = "Those that he ended, in your library."
    if st.button("His plays", icon=":material/play_arrow:", help=hint, disabled=player is None) and player:
        open_found(filter=Filter(player_id=player.player_id))

if player is None:
    known = len(card.players) - 1
    st.info(f"None of the {known:,} players that this model knows has that name. Try part of a surname.")
else:
    shown = deck(card.fingerprint, player.player_id, other.player_id if other and other != player else 0)
    slides.show(shown, "player_slides", lambda click: page.set(versus=click.name))
