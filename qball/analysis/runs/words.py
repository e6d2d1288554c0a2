"""What the runs of a play come to, in a coach's words. The page and the notebook both say this."""

from dataclasses import dataclass

import pandas as pd

from qball.analysis.options import appraise
from qball.analysis.runs import PlayedOut
from qball.analysis.wording import counted
from qball.simulation.summary import RIM_FEET, ZONES

ZONE_NAMES = dict(zip(ZONES, (f"Inside {RIM_FEET:g} ft", "Longer twos", "Threes"), strict=True))


@dataclass(frozen=True)
class Share:
    """Some of the runs: one player's shots, one zone's, or the turnovers."""

    name: str
    share: float  # of all runs
    points: float  # their mean
    runs: list[int]  # the most usual in value first


def shooters(played: PlayedOut) -> list[Share]:
    """The commonest first."""
    table, names = played.summary.table, played.names
    shares = (
        _share(played, names[slot], (table["zone"] != "") & (table["slot"] == slot)) for slot in range(5)
    )
    return sorted(shares, key=lambda each: -each.share)


def finishes(played: PlayedOut) -> list[Share]:
    """The zones and the turnovers; then the runs that were still going when the play ended, if any."""
    table = played.summary.table
    shares = [_share(played, name, table["zone"] == zone) for zone, name in ZONE_NAMES.items()]
    shares.append(_share(played, "No shot", table["ending"].isin(["turnover", "out_of_time"])))
    going = _share(played, "Still in play", table["ending"] == "unfinished")
    return shares + [going] * bool(going.runs)


def headline(played: PlayedOut) -> tuple[float, str]:
    """The expected points, and whose they are. The critic is nearer to earned points, where it applies."""
    if played.critic is None:
        return played.summary.expected_points, "by simulation"
    return played.critic, "learned from real plays"


def spread(played: PlayedOut) -> str:
    summary = played.summary
    margin = f" ± {summary.margin:.2f}" if summary.margin >= 0.005 else ""
    return (
        f"{counted(len(played.runs), 'simulated run')} average {summary.expected_points:.2f}"
        f"{margin}; 8 in 10 are worth {summary.low:.2f} to {summary.high:.2f}."
    )


def caution(played: PlayedOut) -> str:
    """Why these runs should not be trusted, if there is a reason."""
    return played.model.card.no_skill or appraise(played.model, played.play.scene).caution(played.names) or ""


def _share(played: PlayedOut, name: str, chosen: pd.Series) -> Share:
    points = played.summary.table.loc[chosen, "points"]
    runs = (points - points.median()).abs().sort_values(kind="stable").index.tolist()
    return Share(name, float(chosen.mean()), float(points.mean()) if runs else 0.0, runs)
