"""A drawing and its answers, as the JSON that `web/draw/` reads. `types.js` there has the shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import msgspec

from dashboard.components.mounting import GEOMETRY
from dashboard.people import everyone
from qball import drawing as limits
from qball import league
from qball.analysis.drawing import files, words
from qball.analysis.drawing.routes import play_file_of, timed, too_long
from qball.analysis.drawing.starts import starting_sets
from qball.analysis.drawing.timing import Schedule
from qball.analysis.drawing.tracing import playbook_titles
from qball.analysis.edits import repeated_player_cautions, ten_of
from qball.analysis.wording import file_stem, number
from qball.arrays import hundredths
from qball.drawing import Drawing, SavedDrawing
from qball.figures.drawing import caption
from qball.figures.tokens import kits, people
from qball.game import NOBODY, Player
from qball.models.card import read_card
from qball.simulation.play import INBOUNDER_FEET, encode_plays

if TYPE_CHECKING:
    from qball.analysis.drawing.answers import Answer
    from qball.analysis.drawing.outcomes import Outcome
    from qball.models.model import Model

_FOLLOW_THROUGH_FRAMES = 4
_LIMITS = {
    "steps": limits.MAX_STEPS,
    "strokes": limits.MAX_STROKES,
    "points": limits.MAX_POINTS,
    "file_bytes": 2**20,  # a play with every route at its longest is a third of this
}


def cast(drawing: Drawing) -> dict[str, Any]:
    """All that a court needs to show it."""
    scene = drawing.scene
    ids = [player.player_id or 0 for player in ten_of(scene)]
    return {
        "geometry": GEOMETRY | {"inbounder_feet": INBOUNDER_FEET},
        "drawing": msgspec.to_builtins(drawing),
        "people": people(ids, everyone(), read_card().seen),
        "kits": kits(scene.offense_team_id, scene.defense_team_id),
    }


def board(drawing: Drawing, saved: Sequence[SavedDrawing], view: str) -> dict[str, Any]:
    """The `cast`, and what is known of the play without running it."""
    data, times = cast(drawing), timed(drawing)
    names = [person["short"] for person in data["people"]]
    query = files.to_query(SavedDrawing(drawing)) | ({} if view == "draw" else {"view": view})
    return data | {
        "limits": _LIMITS,
        "starts": _json(_starts(saved)),
        "rosters": _json(_rosters(drawing)),
        "status": words.status(drawing, times, names),
        "notes": [*repeated_player_cautions(drawing.scene, everyone()), *words.notes(drawing, times, names)],
        "caption": caption(drawing, times),
        "link": f"./{files.PAGE}?{urlencode(query)}",
        "file": "" if too_long(times) else encode_plays(play_file_of(drawing)).decode(),
        "file_stem": file_stem(drawing.title.lower(), "play"),
    }


def answer_json(model: Model, answer: Answer, ten: list[dict[str, Any]]) -> str:
    names = [person["short"] for person in ten]

    def shown(outcome: Outcome) -> dict[str, Any]:
        return {
            "shot": words.shot(outcome, names),
            "points": number(outcome.points),
            "detail": words.detail(outcome),
            "run": _run(model, outcome, answer.times),
        }

    columns = [
        {
            "title": words.DEFENSES[each.coverage][0],
            "meaning": words.DEFENSES[each.coverage][2],
            "drawn": shown(each.drawn),
            "read": each.read and shown(each.read),
            "is_read_better": each.best is each.read,
            "read_label": words.read_label(each),
        }
        for each in answer.defenses
    ]
    unseen = ", ".join(person["short"] for person in ten if person["unseen"])
    cautions = [model.card.no_skill, *words.cautions(answer, names)]
    cautions.append(unseen and f"* New to the model, so guessed from build, or average: {unseen}.")
    return _json(
        {
            "columns": columns,
            "verdicts": {"drawn": words.verdict(answer, False), "read": words.verdict(answer, True)},
            "cautions": list(filter(None, cautions)),
            "basis": " ".join(words.basis(answer)),
        }
    )


def _run(model: Model, outcome: Outcome, times: Schedule) -> dict[str, Any]:
    """The typical one. It stops just after the shot, so that the court is left showing how open that was."""
    from qball.simulation.frames import frames_of  # SciPy takes a second, and the board does not need it

    frames = frames_of(model, outcome.play, outcome.runs, outcome.typical)
    release, drawn_seconds = frames.last[-1], outcome.play.given_seconds
    shown = slice(release + _FOLLOW_THROUGH_FRAMES if outcome.spot else None)
    run = {name: hundredths(getattr(frames, name)[shown]).tolist() for name in ("seconds", "xy", "ball")}
    shot = {"seconds": run["seconds"][release], "spot": run["xy"][release][outcome.shooter]}
    return run | {
        "handler": frames.handler[shown].tolist(),
        "step": [times.step_at(at) if at <= drawn_seconds else NOBODY for at in run["seconds"]],
        "shot": shot if outcome.spot else None,
    }


def _starts(saved: Sequence[SavedDrawing]) -> list[tuple[str, list[tuple[str, str]]]]:
    sets = starting_sets()
    groups = {
        "Formations": [(f"set:{name}", each.title) for name, each in sets.items() if not each.inbound],
        "Inbounds": [(f"set:{name}", each.title) for name, each in sets.items() if each.inbound],
        "Your saved plays": [(f"saved:{each.saved_id}", each.drawing.title) for each in saved],
        "Playbook (scripted)": [(f"playbook:{title}", title) for title in playbook_titles()],
    }
    return [(title, choices) for title, choices in groups.items() if choices]


def _rosters(drawing: Drawing) -> list[dict[str, Any]]:
    """Everyone who can be chosen, by team."""
    ids = filter(None, (player.player_id for player in ten_of(drawing.scene)))
    players = {key: Player(key, league.unnamed(key)) for key in ids} | dict(everyone())
    teams: dict[int, list[tuple[int, str]]] = {}
    for key, player in sorted(players.items(), key=lambda pair: league.fold(pair[1].name)):
        teams.setdefault(player.team_id, []).append(
            (key, " · ".join(filter(None, (player.name, player.position))))
        )
    rosters = [
        {"id": key, "name": league.team(key).name if key else "Others", "players": own}
        for key, own in teams.items()
    ]
    return sorted(rosters, key=lambda roster: (not roster["id"], roster["name"]))


def _json(content: Any) -> str:
    return msgspec.json.encode(content).decode()
