"""A playlist or a game's events as Sportscode XML, timed on the user's video of that game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from qball.analysis.film.entries import rows_of
from qball.analysis.film.sync import Sync, Trust
from qball.analysis.replay.captions import titles
from qball.analysis.replay.footage import footage_of
from qball.analysis.telling.phrases import EVENT_NAMES
from qball.analysis.wording import counted, full_name, opening
from qball.game import Game, Plays
from qball.league import period_name, team_colours, when
from qball.library.bookmarks import Bookmark
from qball.library.saved import Item
from qball.plays.choices import find_choices
from qball.text import one_line

LEAD_SECONDS, LAG_SECONDS = 3.0, 3.0  # around an event, to see how it came about and what came of it
_PLAYLIST_COLOUR = "#d9480f"
_OTHER_ROLES = {
    "ball_screen": "Screener",
    "off_ball_screen": "Screener",
    "hand_off": "Receiver",
    "cut": "Passer",
}


@dataclass(frozen=True)
class Instance:
    code: str  # its row of the timeline
    colour: str  # of that row, as #rrggbb
    start: float
    end: float
    labels: dict[str, str]  # by group; empty ones are left out
    period: int
    trust: Trust


@dataclass(frozen=True)
class Timeline:
    """All that was asked for, of which only `placed` is written."""

    instances: Sequence[Instance]
    others: int = 0  # a playlist's entries that are no tracked play of this game

    @property
    def placed(self) -> list[Instance]:
        return [instance for instance in self.instances if instance.trust >= Trust.CUT]

    def cautions(self) -> list[str]:
        """What is left out, and what may be out of step."""
        counts = Counter(instance.trust for instance in self.instances)
        periods = sorted({each.period for each in self.instances if each.trust == Trust.UNMARKED})
        reasons = {
            Trust.UNMARKED: f"left out: there is no mark in {', '.join(map(period_name, periods))}",
            Trust.OUTSIDE: "left out: not in the video, by its marks",
            Trust.NEEDS_MARK: "left out: beyond a stoppage that no mark measures",
            Trust.CUT: "perhaps out of step: between two marks where the video is cut",
            Trust.ASSUMED: "in step only if the video is not cut: mark both ends of a period to be sure",
        }
        found = [
            f"{counted(counts[trust], 'clip')} {why}." for trust, why in reasons.items() if counts[trust]
        ]
        other = f"{counted(self.others, 'item')} of the playlist left out: not a tracked play of this game."
        return found + [other] * bool(self.others)

    def xml(self) -> bytes:
        """In ASCII, with accents as character references, which every reader takes alike."""
        root = ElementTree.Element("file")
        instances, rows = (ElementTree.SubElement(root, name) for name in ("ALL_INSTANCES", "ROWS"))
        for number, each in enumerate(self.placed, 1):
            times = {"start": f"{each.start:.2f}", "end": f"{each.end:.2f}"}
            instance = _add(instances, "instance", ID=number, **times, code=each.code)
            for group, text in each.labels.items():
                if one_line(text).strip():
                    _add(instance, "label", group=group, text=text)
        for code, colour in sorted({each.code: each.colour for each in self.placed}.items()):
            red, green, blue = (257 * channel for channel in bytes.fromhex(colour[1:]))  # 16 bits each
            _add(rows, "row", code=code, R=red, G=green, B=blue)
        ElementTree.indent(root)
        return b'<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root) + b"\n"


def events_timeline(game: Game, plays: Plays, synced: Sync) -> Timeline:
    """A row for each team's each kind of event."""
    teams = {team.team_id: (team.abbreviation, team_colours(team.team_id)[0]) for team in game.teams}
    descriptions, instances = plays.possessions["description"].tolist(), []

    def name(player_id: int | None) -> str:
        return "" if pd.isna(player_id) or not player_id else full_name(player_id, game.players)

    for event in plays.events.itertuples():
        team, colour = teams[event.team_id]
        labels = {
            "Team": team,
            "Player": name(event.player_id),
            _OTHER_ROLES.get(event.event, "Other player"): name(event.other_player_id),
            "Defender": name(event.defender_id),
            "Coverage": opening(event.coverage),
            "Screener's man": opening(event.screener_coverage),
            "Screener's move": opening(event.screener_move),
            "Period": period_name(event.period),
            "Clock": when(event.period, event.game_clock),
            "Result": descriptions[event.possession_id],
        }
        key, time = synced.seconds[event.frame], game.tracking.time
        start = max(key - (time[event.frame] - time[event.start_frame]) - LEAD_SECONDS, 0)
        end = key + (time[event.end_frame] - time[event.frame]) + LAG_SECONDS
        code, trust = f"{team} {EVENT_NAMES[event.event]}", Trust(synced.trust[event.frame])
        instances.append(Instance(code, colour, start, end, _marked(labels, game), event.period, trust))
    return Timeline(instances)


def playlist_timeline(game: Game, plays: Plays, synced: Sync, name: str, items: Sequence[Item]) -> Timeline:
    """One row, with the playlist's plays of this game from their in points to their out points."""
    teams, instances = {team.team_id: team.abbreviation for team in game.teams}, []
    choices, results = find_choices(game, plays), titles(game, plays)
    for position, item in enumerate(items, 1):
        play = item.content
        if not isinstance(play, Bookmark) or play.game_id != game.game_id:
            continue
        if (possession_id := play.find(plays.possessions)) is None:
            continue
        footage, decision = footage_of(game, plays, possession_id, choices), play.decision
        first, last, _ = rows_of(footage, item.markup)
        frames = footage.frames[first : last + 1]
        trust, seconds = _known_part(synced, frames, game.tracking.live[frames])
        labels = {
            "Team": teams.get(play.team_id, ""),
            "Player": decision.player if decision else "",
            "Decision": decision.text if decision else "",
            "Points": f"{decision.gain:+.2f}" if decision and decision.gain is not None else "",
            "Period": period_name(play.period),
            "Clock": when(play.period, decision.clock if decision else footage.game_clock[first]),
            "Result": results[possession_id][0],
            "Note": item.note,
            "Position": str(position),
        }
        span = seconds.min(), seconds.max()
        instances.append(Instance(name, _PLAYLIST_COLOUR, *span, _marked(labels, game), play.period, trust))
    return Timeline(instances, len(items) - len(instances))


def _known_part(synced: Sync, frames: np.ndarray, live: np.ndarray) -> tuple[Trust, np.ndarray]:
    """A play is as sure as its least sure live frame. Dead time counts only where it is placed."""
    trust = synced.trust[frames]
    least = Trust((trust[live] if live.any() else trust).min())
    return least, synced.seconds[frames][trust >= min(least, Trust.CUT)]


def _marked(labels: dict[str, str], game: Game) -> dict[str, str]:
    return labels | {"Source": "Scripted demo"} if game.scripted else labels


def _add(parent: ElementTree.Element, tag: str, **children: object) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = one_line(str(text))
    return element
