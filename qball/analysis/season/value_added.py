"""Value added in one game: each possession's points, divided among the players who produced them.

Frames are scored with every id hidden, since otherwise the value would already include his skill. A touch
starts at the value of its first frame, and is credited with the change from there:

    passing          value at the receiver's catch - value at his own
    shot_selection   what an average shooter gets from the shot and free throws - value at his catch
    shot_making      the points scored - what an average shooter gets
    turnovers        0 - value at his catch

Each shot or trip to the line also earns `REPLACEMENT_POINTS`. An ending that is logged but not tracked is
credited in the same way, with the average values of tracked endings of its kind.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from qball import court
from qball.analysis.season.full_possessions import rows_with_all_ten
from qball.analysis.stepping import score_in_steps
from qball.game import NOBODY, Game, Plays
from qball.league import FREE_THROW_RATE
from qball.plays.releases import releases
from qball.plays.scenes import scenes_at
from qball.plays.touches import touch_frames

if TYPE_CHECKING:
    from qball.models.model import Model

OFFENSE_PARTS = ("shot_making", "shot_selection", "passing", "turnovers")
DEFENSE_PARTS = ("rim_protection", "steals")
PARTS = (*OFFENSE_PARTS, *DEFENSE_PARTS)

# A replacement shooter would get this much less. Without this credit, never shooting would rate as average.
REPLACEMENT_POINTS = 0.2
SET_UP_SECONDS = 2.5  # a shot this soon after the catch was set up, and the passer has half of those points
RIM_FEET = 8.0  # further out, whether a shot drops says little of its nearest defender
DEFENDERS_SHARE = 0.5  # of a result at the rim: a miss may be rebounded, and others helped or were beaten

# Means over the tracked possessions of the shipped model's training games.
RIM_POINTS = 1.2
POSSESSION_POINTS = 0.9  # what a turnover loses, and a steal wins
SET_UP_SHARE = 0.6
ASSIST_POINTS = 0.52  # the credit for all passes, divided by the assists
AVERAGE_ENDINGS = pd.DataFrame(
    {"catch": [0.97, 1.09, 0.90, 0.99, POSSESSION_POINTS], "quality": [1.08, 1.22, 0.78, FREE_THROW_RATE, 0]},
    index=["three", "layup", "jumper", "free_throw", "turnover"],
)


def value_added(
    game: Game,
    plays: Plays,
    model: Model,
    pause: Callable[[], None] = lambda: None,
    intentional: Collection[int] = (),
) -> pd.DataFrame:
    """A row for each credit: `possession_id` (NOBODY if untracked), `player_id`, `part` and `points`.

    `part` is an index into `PARTS`. A possession counts only if all ten players are known. No defender is
    charged for the fouls whose `event_number` is in `intentional`.
    """
    if game.play_by_play is None:
        return no_credits()
    touches = _touches(game, plays, model, pause)
    ends = _ends(rows_with_all_ten(game, plays, game.play_by_play), plays.possessions, touches)
    excused = plays.possessions.loc[plays.possessions["event_number"].isin(intentional), "possession_id"]
    ends["defender_id"] = ends["defender_id"].mask(ends["possession_id"].isin(excused), 0)
    rows = pd.concat([*_passing(releases(plays), touches, ends), *_scoring(ends), *_defending(ends)])
    rows = rows[(rows["player_id"] > 0) & (rows["points"] != 0)]
    return rows.sort_values("possession_id", kind="stable", ignore_index=True)


def no_credits() -> pd.DataFrame:
    return _credit(PARTS[0], pd.DataFrame(columns=["possession_id", "player_id"]), 0)


def _touches(game: Game, plays: Plays, model: Model, pause: Callable[[], None]) -> pd.DataFrame:
    """The touches of possessions with a known result, valued with ids hidden.

    A player's consecutive touches, as around a fumble or a gap in the tracking, are credited as one.
    """
    possessions = plays.possessions
    first, last = touch_frames(game.tracking, plays)
    possession = plays.possession[first]
    side = possessions["side"].to_numpy(np.int64)[possession]
    handler = game.tracking.player_ids[first, side, plays.handler[first]]
    parts = pd.DataFrame({"possession_id": possession, "player_id": handler, "first": first, "last": last})
    parts = parts[possessions["points"].notna().to_numpy()[possession]]
    starts = parts[["possession_id", "player_id"]].diff().ne(0).any(axis=1)
    touches = parts[starts].reset_index(drop=True)
    touches["last"] = parts["last"][starts.shift(-1, fill_value=True)].to_numpy()
    ending = touches["possession_id"] != touches["possession_id"].shift(-1)

    scenes = scenes_at(game, plays, np.r_[touches["first"], touches.loc[ending, "last"]])
    hidden = replace(scenes, player_ids=scenes.player_ids * 0, team_ids=scenes.team_ids * 0)
    scores, count = score_in_steps(model.score, hidden, pause), len(touches)
    touches["catch"] = scores.expected_points[:count]
    touches.loc[ending, "quality"] = scores.shot_quality[count:].astype(float)
    touches.loc[ending, "rim_feet"] = court.rim_distance(scenes.handler_xy[count:])
    same_possession = ~ending.shift(fill_value=True)
    quick = plays.held_seconds[touches["last"]] < SET_UP_SECONDS
    return touches.assign(
        ending=ending,
        next_catch=touches["catch"].shift(-1).where(~ending),
        passer_id=touches["player_id"].shift(fill_value=0).where(same_possession & quick, 0),
    )


def _ends(log: pd.DataFrame, possessions: pd.DataFrame, touches: pd.DataFrame) -> pd.DataFrame:
    """The log's shots, free throws and turnovers, each with what the tracking shows of it or the average."""
    free_throw = (log["kind"] == "free_throw") & (log["detail"] != "technical")
    ends = log.reset_index(drop=True)[(log["kind"].isin(["shot", "turnover"]) | free_throw).to_numpy()]
    shot, free_throw = ends["kind"] == "shot", ends["kind"] == "free_throw"
    # The other free throws follow a basket or another free throw, or leave the team with the ball.
    trip = free_throw & (ends["detail"] == "regular") & (ends["attempt"] == 1) & (ends["attempts"] > 1)
    kinds = np.select(
        [~shot, ends["value"] == 3, ends["detail"].isin(["layup", "dunk"])],
        [ends["kind"], "three", "layup"],
        "jumper",
    )
    average = AVERAGE_ENDINGS.loc[kinds].set_axis(ends.index)

    # A foul's possession has the number of the foul's row, which comes just before its first free throw.
    rows = pd.Series(np.arange(len(log))).groupby(log["event_number"].to_numpy()).first()
    logged = possessions[possessions["event_number"].isin(rows.index) & (possessions["player_id"] > 0)]
    places = ends.index.searchsorted(rows[logged["event_number"]].to_numpy())
    logged = logged[places < len(ends)].set_axis(ends.index[places[places < len(ends)]])
    logged = logged[logged["player_id"] == ends["player_id"][logged.index]]
    logged = logged.loc[~logged.index.duplicated(), ["possession_id", "player_id", "defender_id"]]
    last_touches = touches[touches["ending"]].set_index(["possession_id", "player_id"])
    to_the_end = logged[logged["defender_id"] > 0]  # with no nearest defender, the tracking stopped before it
    seen = to_the_end.join(last_touches, on=["possession_id", "player_id"]).reindex(ends.index)

    opens = ~free_throw | trip
    follows = ~opens & (ends["player_id"] == ends["player_id"].shift())
    possession = logged["possession_id"].reindex(ends.index).fillna(NOBODY).mask(follows).ffill()
    return ends[["kind", "player_id", "other_player_id", "points"]].assign(
        possession_id=possession,
        attempt=shot | trip,
        catch=seen["catch"].fillna(average["catch"]) * opens,
        quality=seen["quality"].where(shot).fillna(average["quality"]),
        set_up=(seen["passer_id"] > 0).astype(float).where(seen["catch"].notna(), SET_UP_SHARE),
        passer_id=seen["passer_id"].fillna(0),
        defender_id=seen["defender_id"].where(seen["rim_feet"] < RIM_FEET).fillna(0),
    )


def _passing(thrown: pd.DataFrame, touches: pd.DataFrame, ends: pd.DataFrame) -> list[pd.DataFrame]:
    """A touch that a whistle cuts short is not a pass, and earns nothing."""
    passes = thrown[(thrown["action"] == "pass") & thrown["completed"]]
    passed = touches[touches["last"].isin(passes["frame"]) & ~touches["ending"]]
    untracked = ends[(ends["possession_id"] == NOBODY) & (ends["kind"] == "shot") & (ends["points"] > 0)]
    return [
        _credit("passing", passed, passed["next_catch"] - passed["catch"]),
        _credit("passing", ends[ends["attempt"]], REPLACEMENT_POINTS / 2, "passer_id"),
        _credit("passing", untracked, ASSIST_POINTS, "other_player_id"),
    ]


def _scoring(ends: pd.DataFrame) -> list[pd.DataFrame]:
    lost, shots = ends[ends["kind"] == "turnover"], ends[ends["kind"] != "turnover"]
    over_replacement = shots["attempt"] * REPLACEMENT_POINTS * (1 - shots["set_up"] / 2)
    return [
        _credit("shot_making", shots, shots["points"] - shots["quality"] + over_replacement),
        _credit("shot_selection", shots, shots["quality"] - shots["catch"]),
        _credit("turnovers", lost, -lost["catch"]),
    ]


def _defending(ends: pd.DataFrame) -> list[pd.DataFrame]:
    """A block is the blocker's. Any other attempt at the rim, with its free throws, is the nearest man's."""
    blocked = (ends["kind"] == "shot") & (ends["points"] == 0) & (ends["other_player_id"] > 0)
    contested = ends[ends["attempt"] & ~blocked & (ends["defender_id"] > 0)]
    allowed = contested["possession_id"].map(ends.groupby("possession_id")["points"].sum())
    at_stake = RIM_POINTS + REPLACEMENT_POINTS
    return [
        _credit("rim_protection", ends[blocked], DEFENDERS_SHARE * at_stake, "other_player_id"),
        _credit("rim_protection", contested, DEFENDERS_SHARE * (at_stake - allowed), "defender_id"),
        _credit("steals", ends[ends["kind"] == "turnover"], POSSESSION_POINTS, "other_player_id"),
    ]


def _credit(part: str, rows: pd.DataFrame, points: pd.Series | float, to: str = "player_id") -> pd.DataFrame:
    return pd.DataFrame(
        {
            "possession_id": rows["possession_id"].to_numpy(np.int32),
            "player_id": rows[to].to_numpy(np.int32),
            "part": np.full(len(rows), PARTS.index(part), np.int8),
            "points": np.full(len(rows), points, np.float32),
        }
    )
