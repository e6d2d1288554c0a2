"""Counting who shot, caught and stood where in the training games, as evidence for the factor maps."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from qball import court
from qball.game import SHOT_TYPES, Game, Plays
from qball.models.roster import rows_of
from qball.models.zones import HELD_EDGES, CountTable, ZoneCounts, zone_centres, zone_of
from qball.training.dataset import Dataset


def count_zones(player_ids: np.ndarray, training: Dataset, games: Iterable[tuple[Game, Plays]]) -> ZoneCounts:
    """`games` are those of `training`. They are read again for lobs and tips, which `training` lacks."""

    def by_player(ids: np.ndarray | pd.Series, zones: np.ndarray | pd.Series) -> CountTable:
        counts = np.zeros((len(player_ids), len(zone_centres())), np.int64)
        np.add.at(counts, (rows_of(player_ids, np.asarray(ids)), np.asarray(zones)), 1)
        counts[0] = counts.sum(axis=0)
        return CountTable.of(counts)

    events = [(_shots(plays), _catches(game, plays)) for game, plays in games]
    shots, catches = map(pd.concat, zip(*events, strict=True))
    makes = shots[shots["made"]]

    rows, scenes = training.where("on_beat", "half_court"), training.scenes
    ids, has_ball = scenes.player_ids[rows, :5], scenes.handler[rows, None] == np.arange(5)
    zones = np.column_stack([zone_of(scenes.players[rows, 0, slot]) for slot in range(5)])
    held = np.digitize(scenes.held_seconds[rows], HELD_EDGES[1:])
    action = np.select([training.column("shoots")[rows], training.column("passes")[rows]], [0, 1], 2)
    next_actions = np.zeros((len(zone_centres()), len(HELD_EDGES), 3), np.int64)
    np.add.at(next_actions, (zones[has_ball], held, action), 1)
    passes = np.zeros((len(zone_centres()),) * 2, np.int64)
    np.add.at(passes, (catches["thrown_from"].to_numpy(), catches["zone"].to_numpy()), 1)
    return ZoneCounts(
        shots=by_player(shots["player_id"], shots["zone"]),
        makes=by_player(makes["player_id"], makes["zone"]),
        catches=by_player(catches["player_id"], catches["zone"]),
        ball_frames=by_player(ids[has_ball], zones[has_ball]),
        off_ball_frames=by_player(ids[~has_ball], zones[~has_ball]),
        next_actions=CountTable.of(next_actions),
        passes=CountTable.of(passes),
    )


def _shots(plays: Plays) -> pd.DataFrame:
    """The logged shots. The log decides what is a three, since tracking follows the body, not the feet."""
    shots = plays.actions[plays.actions["action"].isin(SHOT_TYPES) & plays.actions["points"].notna()]
    endings = plays.possessions.iloc[shots["possession_id"]]
    return pd.DataFrame(
        {
            "player_id": shots["player_id"].to_numpy(np.int64),
            "zone": zone_of(shots[["x", "y"]].to_numpy(float), endings["shot_value"].to_numpy() == 3),
            "made": endings["field_goal_points"].to_numpy() > 0,
        }
    )


def _catches(game: Game, plays: Plays) -> pd.DataFrame:
    passes = plays.actions[(plays.actions["action"] == "pass") & plays.actions["completed"]]
    frames, receivers = passes["arrival_frame"].to_numpy(np.int64), passes["receiver_id"].to_numpy(np.int64)
    rows, sides, slots = np.nonzero(game.tracking.player_ids[frames] == receivers[:, None, None])
    turn = plays.possessions["turn"].to_numpy(bool)[passes["possession_id"].to_numpy(np.int64)[rows]]
    spots = court.turned(game.tracking.xy[frames[rows], sides, slots], turn)
    origins = zone_of(passes[["x", "y"]].to_numpy(float)[rows])
    return pd.DataFrame({"player_id": receivers[rows], "zone": zone_of(spots), "thrown_from": origins})
