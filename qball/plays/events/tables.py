"""Recognise a labelled game, and give the results as the arrays and tables that `Plays` describes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from qball import court
from qball.arrays import hundredths, latest, runs_between
from qball.game import NOBODY, SHOT_ENDINGS, Game, Plays, Tracking
from qball.plays.endings import Ending
from qball.plays.events.recognition import Recognised, recognise
from qball.plays.intentional_fouls import intentional_among

_AFTERMATH_SECONDS = 1.6  # how a screen was covered may show only once the shot is up
_OUTCOME_COLUMNS = ("side", "team_id", "end_frame", "ending", "player_id", "field_goal_points", "points")


@dataclass(frozen=True)
class GameFrames:
    """The frames that are given to the recogniser: those of possessions, and the moments after each."""

    frame: np.ndarray
    possession: np.ndarray
    part: np.ndarray
    side: np.ndarray
    turn: np.ndarray

    @classmethod
    def of(cls, tracking: Tracking, possession: np.ndarray, possessions: pd.DataFrame) -> "GameFrames":
        inside = latest(possession != NOBODY)
        follows = tracking.live & (tracking.time - tracking.time[inside] <= _AFTERMATH_SECONDS)
        follows &= (inside >= 0) & (tracking.stretch == tracking.stretch[inside])
        frame = np.flatnonzero((possession != NOBODY) | follows)
        owner = possession[inside[frame]]
        cuts = (np.diff(frame) > 1) | (np.diff(owner) != 0) | (np.diff(tracking.stretch[frame]) != 0)
        side, turn = possessions["side"].to_numpy(np.intp), possessions["turn"].to_numpy(bool)
        return cls(frame, owner, np.r_[0, np.cumsum(cuts)][: len(frame)], side[owner], turn[owner])

    def arrays(self, tracking: Tracking, handler: np.ndarray) -> tuple[np.ndarray, ...]:
        """The arguments of `recognise`."""
        offense = court.turned(tracking.xy[self.frame, self.side], self.turn[:, None])
        defense = court.turned(tracking.xy[self.frame, 1 - self.side], self.turn[:, None])
        ball = court.turned(tracking.ball[self.frame], self.turn)
        return tracking.time[self.frame], offense, defense, ball, handler[self.frame], self.part


def recognise_game(
    game: Game, possession: np.ndarray, handler: np.ndarray, possessions: pd.DataFrame, logged: list[Ending]
) -> dict[str, Any]:
    """`defenders`, `helper`, `events` and `matchups` of `Plays`, by name."""
    tracking = game.tracking
    given = GameFrames.of(tracking, possession, possessions)
    frame, found = given.frame, recognise(*given.arrays(tracking, handler))

    inside = possession[frame] != NOBODY
    defenders, helper = np.full((len(tracking), 5), NOBODY, np.int8), np.full(len(tracking), NOBODY, np.int8)
    defenders[frame[inside]], helper[frame[inside]] = found.defenders[inside], found.helper[inside]
    earned = _outcomes(game, possessions, logged)
    return {
        "defenders": defenders,
        "helper": helper,
        "events": _event_table(tracking, earned, given, found, inside),
        "matchups": _matchup_table(tracking, possession, earned, defenders),
    }


def switches(game: Game, plays: Plays) -> pd.DataFrame:
    """A row each time that an attacker gets a new man: `possession_id, frame, player_id, from_id, to_id`."""
    tracking, men = game.tracking, plays.defenders
    same = (np.diff(plays.possession) == 0) & (np.diff(tracking.stretch) == 0)
    before, slot = np.nonzero((men[1:] != men[:-1]) & same[:, None])
    frame = before + 1
    side = plays.possessions["side"].to_numpy(np.intp)[plays.possession[frame]]
    columns = {
        "possession_id": plays.possession[frame],
        "frame": frame,
        "player_id": tracking.player_ids[frame, side, slot],
        "from_id": tracking.player_ids[frame, 1 - side, men[before, slot]],
        "to_id": tracking.player_ids[frame, 1 - side, men[frame, slot]],
    }
    return pd.DataFrame(columns, dtype=np.int64)


def _outcomes(game: Game, possessions: pd.DataFrame, logged: list[Ending]) -> dict[str, np.ndarray]:
    """Columns of `possessions`. A foul given on purpose is the bench's doing: it has no ending or points."""
    columns = {name: possessions[name].to_numpy() for name in _OUTCOME_COLUMNS}
    if game.play_by_play is not None and (fouls := intentional_among(logged, game.play_by_play)):
        on_purpose = possessions["event_number"].isin(fouls).to_numpy()
        columns["ending"] = np.where(on_purpose, "unknown", columns["ending"])
        columns["points"] = np.where(on_purpose, 0, columns["points"])
    return columns


def _event_table(
    tracking: Tracking,
    possessions: dict[str, np.ndarray],
    given: GameFrames,
    found: Recognised,
    inside: np.ndarray,
) -> pd.DataFrame:
    # Coarse files have no dead time, and events must not depend on the rate.
    keep = (inside & tracking.live[given.frame])[found.events.frame]
    # A break in the tracking, or a whistle, is not the ending that makes a quick possession a transition.
    last_part = given.part[np.searchsorted(given.frame, possessions["end_frame"], side="right") - 1]
    played_out = ~np.isin(possessions["ending"], ("unknown", "period_end"))
    owner = given.possession[found.events.frame]
    ended = (given.part[found.events.frame] == last_part[owner]) & played_out[owner]
    keep &= ended | (found.events.event != "transition")
    finds, time = found.events[keep], found.seconds[keep]
    frame, side, possession = given.frame[finds.frame], given.side[finds.frame], given.possession[finds.frame]
    clock = tracking.game_clock[frame] - (time - tracking.time[frame])
    spot = court.turned(tracking.xy[frame, side, finds.player], given.turn[finds.frame])

    def ids(sides: np.ndarray, slots: np.ndarray) -> pd.arrays.IntegerArray:
        return pd.arrays.IntegerArray(
            tracking.player_ids[frame, sides, slots].astype(np.int64), slots == NOBODY
        )

    return pd.DataFrame(
        {
            "possession_id": possession.astype(np.int64),
            "period": tracking.period[frame].astype(np.int64),
            "game_clock": hundredths(np.maximum(clock, 0)),
            "team_id": possessions["team_id"][possession],
            "event": pd.array(finds.event, str),
            "player_id": tracking.player_ids[frame, side, finds.player].astype(np.int64),
            "other_player_id": ids(side, finds.other),
            "coverage": pd.array(finds.coverage, str),
            "screener_coverage": pd.array(finds.screener_coverage, str),
            "screener_move": pd.array(finds.screener_move, str),
            "defender_id": ids(1 - side, finds.defender),
            "other_defender_id": ids(1 - side, finds.other_defender),
            "helper_id": ids(1 - side, finds.helper),
            "x": hundredths(spot[:, 0]),
            "y": hundredths(spot[:, 1]),
            "frame": frame,
            "start_frame": given.frame[finds.start_frame],
            "end_frame": given.frame[finds.end_frame],
            "time": time,
        },
        copy=False,
    )


def _matchup_table(
    tracking: Tracking, possession: np.ndarray, possessions: dict[str, np.ndarray], defenders: np.ndarray
) -> pd.DataFrame:
    """A possession's ending counts against the man who guarded its player at that moment."""
    seconds = np.r_[np.diff(tracking.time) * (np.diff(tracking.stretch) == 0), 0] * tracking.live
    changes = (defenders[1:] != defenders[:-1]).any(axis=1)
    first, last = runs_between(changes | (np.diff(possession) != 0) | (np.diff(tracking.stretch) != 0))
    seconds = np.add.reduceat(seconds, first)
    first, last, seconds = (values[possession[first] != NOBODY] for values in (first, last, seconds))
    owner = possession[first]

    def of_owner(name: str) -> np.ndarray:
        return possessions[name][owner, None]

    side = of_owner("side")
    players = tracking.player_ids[first[:, None], side, np.arange(5)]
    men = tracking.player_ids[first[:, None], 1 - side, defenders[first]]
    keys = (
        np.stack([np.broadcast_to(owner[:, None], men.shape), players, men]).reshape(3, -1).astype(np.int64)
    )
    order = np.lexsort(keys[::-1])
    new_pair = np.flatnonzero(np.diff(keys[:, order], prepend=NOBODY).any(axis=0))
    possession_id, player_id, defender_id = keys[:, order[new_pair]]
    ended = np.r_[np.diff(owner) != 0, True][: len(owner), None] & (players == of_owner("player_id"))
    shot = ended & np.isin(of_owner("ending"), SHOT_ENDINGS)

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(np.broadcast_to(values, men.shape).ravel()[order].astype(float), new_pair)

    return pd.DataFrame(
        {
            "possession_id": possession_id,
            "team_id": possessions["team_id"][possession_id],
            "player_id": player_id,
            "defender_id": defender_id,
            "seconds": hundredths(total(seconds[:, None])),
            "shots": total(shot).astype(np.int64),
            "shots_made": total(shot & (of_owner("field_goal_points") > 0)).astype(np.int64),
            "turnovers": total(ended & (of_owner("ending") == "turnover")).astype(np.int64),
            "points": total(np.where(ended, of_owner("points"), 0)),
        },
        copy=False,
    )
