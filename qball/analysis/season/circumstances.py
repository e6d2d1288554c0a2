"""The circumstances of each possession's ending, which Find filters by and the reports count."""

import numpy as np
import pandas as pd

from qball import court
from qball.analysis.decisions import spot_names
from qball.analysis.season.full_possessions import DEFENDERS
from qball.analysis.telling.selection import PASS_SECONDS
from qball.game import NOBODY, SHOT_ENDINGS, SHOT_TYPES, Game, Plays
from qball.league import SHOT_CLOCK_SECONDS
from qball.plays.endings import Ending, logged_endings
from qball.plays.second_chances import second_chances

COLUMNS = [
    *DEFENDERS,
    "passer_id",
    "matchup_id",
    "x",
    "y",
    "zone",
    "open_feet",
    "shot_clock",
    "second_chance",
]


def circumstances(game: Game, plays: Plays) -> dict[str, np.ndarray]:
    """`COLUMNS`, with a row for each possession. A player is 0 where there is none.

    defender_1_id..5     the five who defended its ending, in order of id
    passer_id            who assisted, whose pass came just before the shot or foul, or whose pass was lost
    matchup_id           who was guarding the player who ended it
    x, y, zone, open_feet    of a tracked field-goal attempt: its spot, one of `SPOTS`, and the feet to the
                         nearest defender; else NaN and ""
    shot_clock           as it ended, or the game clock if that was shorter; NaN if untracked or unknown
    second_chance        it followed the team's own miss
    """
    tracking, possessions = game.tracking, plays.possessions
    end, side = (possessions[name].to_numpy(np.int64) for name in ("end_frame", "side"))
    ours, theirs = tracking.player_ids[end, side], tracking.player_ids[end, 1 - side]
    finisher = ours == possessions["player_id"].to_numpy()[:, None]
    each, slot = np.arange(len(end)), finisher.argmax(axis=1)
    man = plays.defenders[end, slot]
    tracked = (possessions["defender_id"] != 0).to_numpy()
    game_clock = tracking.game_clock[end]
    clock = np.where(game_clock < SHOT_CLOCK_SECONDS, game_clock, np.nan)
    return {
        **dict(zip(DEFENDERS, np.sort(theirs, axis=1).T.copy(), strict=True)),
        "passer_id": _passers(game, plays),
        "matchup_id": np.where(finisher.any(axis=1) & (man != NOBODY), theirs[each, man], 0),
        **_shots(game, plays),
        "shot_clock": np.where(tracked, np.fmin(tracking.shot_clock[end], clock), np.float32(np.nan)),
        "second_chance": second_chances(game, possessions),
    }


def margins(possessions: pd.DataFrame) -> np.ndarray:
    """The attackers' lead as each possession began; NaN where the score is unknown."""
    lead = (possessions["home_score"] - possessions["away_score"]).to_numpy(np.float32, na_value=np.nan)
    return np.where(possessions["side"] == 0, lead, -lead) + 0


def _shots(game: Game, plays: Plays) -> dict[str, np.ndarray]:
    tracking, possessions = game.tracking, plays.possessions
    shots = plays.actions[plays.actions["action"].isin(SHOT_TYPES)]
    shots = shots[possessions["ending"].isin(SHOT_ENDINGS).to_numpy()[shots["possession_id"]]]
    owner, frame = (shots[name].to_numpy(np.int64) for name in ("possession_id", "frame"))
    side, xy = possessions["side"].to_numpy(np.int64)[owner], shots[["x", "y"]].to_numpy(np.float32)
    slot = (tracking.player_ids[frame, side] == shots["player_id"].to_numpy()[:, None]).argmax(axis=1)
    # At the release itself. At 0.52 s a frame, the last one before it leaves a closeout 2 ft further off.
    after = np.minimum(frame + 1, len(tracking) - 1)
    step = np.maximum(tracking.time[after] - tracking.time[frame], 1e-6)
    share = (shots["time"].to_numpy(float) - tracking.time[frame]) / step
    here, there = court.spots_of(tracking.xy[frame]), court.spots_of(tracking.xy[after])
    spots = here + (there - here) * share[:, None, None]
    each = np.arange(len(frame))
    feet = np.abs(spots[each, 1 - side] - spots[each, side, slot][:, None]).min(axis=1)

    numbers = np.full((3, len(possessions)), np.nan, np.float32)
    numbers[:, owner] = [*xy.T, feet]
    names = spot_names(xy, three=possessions["shot_value"].to_numpy()[owner] == 3)
    zone = np.full(len(possessions), "", names.dtype)
    zone[owner] = names
    return {"x": numbers[0], "y": numbers[1], "zone": zone, "open_feet": numbers[2]}


def _passers(game: Game, plays: Plays) -> np.ndarray:
    time, possessions = game.tracking.time, plays.possessions
    passes = plays.actions[plays.actions["action"] == "pass"].drop_duplicates("possession_id", keep="last")
    ended = possessions.iloc[passes["possession_id"]].set_axis(passes.index)
    turnover = ended["ending"] == "turnover"
    led_to_it = passes["completed"] & (passes["receiver_id"].fillna(0) == ended["player_id"]) & ~turnover
    led_to_it &= time[ended["end_frame"]] - time[passes["arrival_frame"]] <= PASS_SECONDS
    lost = turnover & ~passes["completed"] & (passes["player_id"] == ended["player_id"])
    counted = passes[(led_to_it & (ended["defender_id"] != 0)) | lost]
    passers = np.zeros(len(possessions), np.int32)
    passers[counted["possession_id"]] = counted["player_id"]

    # The scorer has the last word.
    logged = {ending.event_number: _logged_passer(ending) for ending in logged_endings(game)}
    named = possessions["event_number"].map(logged).to_numpy(np.int32, na_value=0)
    return np.where(named != 0, named, passers)


def _logged_passer(ending: Ending) -> int:
    if ending.detail == "bad_pass":
        return ending.player_id
    return ending.other_player_id if ending.field_goal_points else 0
