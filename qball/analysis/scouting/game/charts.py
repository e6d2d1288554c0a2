"""The data of a game report's two charts. They share one axis: seconds since the tip-off."""

from collections.abc import Sequence
from dataclasses import dataclass

from qball.analysis.scouting.document import Chart


@dataclass(frozen=True)
class Span:
    """A period, a run or a stint."""

    start: float
    end: float
    label: str
    hint: str = ""
    link: str = ""
    margin: int = 0  # for the team that is drawn on top, or the player whose row it is in


@dataclass(frozen=True)
class Flow(Chart):
    periods: Sequence[Span]
    teams: tuple[str, str]  # above the line, and below it
    lines: Sequence[
        Sequence[tuple[float, int]]
    ]  # for each part of the log: (time, the top team's lead from then)
    runs: Sequence[Span]


@dataclass(frozen=True)
class Rotation(Chart):
    periods: Sequence[Span]
    players: Sequence[tuple[str, Sequence[Span]]]
