"""A scene played out: one run on the court, beside what all of them came to."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from typing import Annotated, Any, Literal

import msgspec
import streamlit as st

from dashboard import shell
from dashboard.components.mounting import GEOMETRY, mount
from dashboard.court import payloads
from dashboard.film import markup
from dashboard.replay.panels import dialogs, storyboard
from dashboard.runs.queue import in_turn
from qball.analysis.explanations.reasons import option_title
from qball.analysis.replay.moments import held_row
from qball.analysis.runs import PlayedOut, first_options, play_out_choice, possible, words
from qball.analysis.runs.clips import STAND_INS
from qball.arrays import hundredths
from qball.edited_scene import NAMED_RUNS, EditedScene, RunChoice
from qball.errors import InputError
from qball.game import Player
from qball.library.tables import csv_bytes
from qball.scene import Scene, encode_scenes
from qball.simulation.play import COVERAGES, encode_plays

FROM_THE_START = {"row": 0, "playing": True, "motion": True, "react": False, "ghosts": None}


class Report(msgspec.Struct):
    """Another choice, or what the viewer asks of the run that he sees."""

    choice: RunChoice
    command: Literal["what_if", "storyboard", "ended"] | None = None
    row: Annotated[int, msgspec.Meta(ge=0)] = 0


def show_runs(
    scene: Scene,
    choice: RunChoice,
    *,
    key: str,
    on_choice: Callable[[RunChoice], object],
    on_frame: Callable[[EditedScene], object],
    players: Mapping[int, Player] | None = None,
    title: str = "",
    queued: markup.Queued | None = None,
) -> None:
    """The caller owns `choice`. `on_frame` is given a frame of a run that the viewer wants to explore.

    `queued` is the item of a playlist that this run is.
    """

    def played_out(chosen: RunChoice) -> PlayedOut:
        return _played_out(shell.model().card.fingerprint, scene, replace(chosen, run=0), players)

    def on_report(sent: Any) -> None:
        try:
            report = msgspec.convert(sent, Report)
        except msgspec.ValidationError as error:
            raise InputError(f"That choice cannot be used: {error}.") from None
        chosen = possible(scene, report.choice)
        if report.command is None:
            on_choice(chosen)
            return
        if report.command == "ended":
            if queued:
                queued.on_end()
            return
        played = played_out(chosen)
        clip = played.clip(chosen.run)
        if report.command == "what_if":
            on_frame(played.scene(chosen.run, held_row(clip, report.row)))
        else:
            dialogs.ask(storyboard.dialog, clip, {})

    choice = possible(scene, choice)
    with st.spinner("Running the play…") if queued else nullcontext():
        played = played_out(choice)
    run, identity = played.number(choice.run), f"{zlib.crc32(encode_plays(played.play))}-{choice.seed}"
    names = played.names
    options = {option: option_title(option, names) for option in first_options(scene)}
    data = {
        "geometry": GEOMETRY,
        **_run_data(shell.model().card.fingerprint, identity, run, played),
        "cue": FROM_THE_START | {"id": f"{identity}-{run}-{queued and queued.cue}"},
        "film": queued and markup.film_data(queued.item_id, played.clip(run)),
        "choice": msgspec.to_builtins(choice),
        "run": run,
        "scene_title": title,
        "moves_on": queued is not None,
        "options": [["", f"{names[scene.handler]} chooses"], *options.items()],
        "coverages": [
            ["", "Usual defense"],
            *((each, f"{each.capitalize()} on screens") for each in COVERAGES),
        ],
    }
    receive = markup.receiver(on_report, queued.follow if queued else None)
    mount("runs/viewer", key, data, receive, extends=markup.SIMULATED_STYLES)


# 200 runs are about a megabyte.
@st.cache_resource(max_entries=48, show_spinner=False, hash_funcs={Scene: encode_scenes})
def _played_out(
    fingerprint: str, scene: Scene, choice: RunChoice, _players: Mapping[int, Player] | None
) -> PlayedOut:
    model = shell.model()
    return in_turn(lambda pause: play_out_choice(model, scene, choice, players=_players, pause=pause))


@st.cache_resource(max_entries=24, show_spinner=False)
def _run_data(fingerprint: str, identity: str, run: int, _played: PlayedOut) -> dict[str, Any]:
    """The rest of the `Data` of `web/runs/viewer.js`."""
    played, model, shots = _played, _played.model, _played.summary.shots
    clip = played.clip(run)
    value, source = words.headline(played)
    return {
        "clip": payloads.clip_json(clip, model.card.seen | frozenset(STAND_INS)),
        "scores": payloads.scores_json(clip, model.score(clip.scenes), model.card.no_skill),
        "files": {"play": encode_plays(played.play).decode(), "run": csv_bytes(played.frames(run)).decode()},
        "summary": {
            "points": value,
            "source": source,
            "spread": words.spread(played),
            "caution": words.caution(played),
            "named": {name: played.number(name) for name in NAMED_RUNS},
            "shots": hundredths(shots[["run", "x", "y", "points"]].to_numpy(float)).tolist(),
            "finishes": msgspec.to_builtins(words.finishes(played)),
            "shooters": msgspec.to_builtins(words.shooters(played)),
        },
    }
