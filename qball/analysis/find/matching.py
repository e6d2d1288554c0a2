"""Which possessions, events and games meet a filter. A column is read only if the filter needs it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from qball.analysis.find.filters import ANY_MARGIN, OPEN_FEET, OVERTIME, Filter
from qball.analysis.season import Snapshot
from qball.analysis.season.full_possessions import DEFENDERS, LINEUP
from qball.league import elapsed

_OFF_BALL = ("off_ball_screen", "cut")
_EVENT_ATTACKERS = ("handler_id", "screener_id")
_EVENT_DEFENDERS = ("defender_id", "other_defender_id")
_ROLE_IN_EVENT = {"handler": ("handler_id",), "screener": ("screener_id",), "defender": _EVENT_DEFENDERS}


def matching_possessions(possessions: pd.DataFrame, wanted: Filter) -> np.ndarray:
    """(possessions,) bool, by all of the filter but its event and `recent`."""
    conditions = (*_when(possessions, wanted), *_who(possessions, wanted), *_how(possessions, wanted))
    return _all(conditions, len(possessions))


def matching_events(events: pd.DataFrame, wanted: Filter) -> np.ndarray:
    """(events,) bool: the one event has the action, the coverage and the players."""
    kinds = {"event": wanted.actions, "coverage": wanted.coverages}
    kinds["screener_coverage"] = wanted.screener_coverages
    conditions = [_is_among(events[column], words) for column, words in kinds.items() if words]
    if wanted.player_id is not None and wanted.role != "floor":
        # The passer to a cutter is in that event too.
        columns = (*_EVENT_ATTACKERS, *["other_player_id"] * (wanted.role == "passer"))
        conditions.append(_has(events, _ROLE_IN_EVENT.get(wanted.role, columns), wanted.player_id))
        if wanted.role == "handler" and not wanted.actions:
            conditions.append(~_is_among(events["event"], _OFF_BALL))
    if wanted.partner_id is not None:
        conditions.append(_has(events, ("player_id", "other_player_id"), wanted.partner_id))
    if wanted.defender_id is not None:
        conditions.append(_has(events, _EVENT_DEFENDERS, wanted.defender_id))
    return _all(conditions, len(events))


def recent_games(snapshot: Snapshot, wanted: Filter) -> list[str]:
    """The last `wanted.recent` games by date: of its team, else its defending team, else its player."""
    possessions = snapshot.possessions
    game_ids = possessions["game_id"]
    if team_id := wanted.team_id or wanted.defense_team_id:
        game_ids = game_ids[_has(possessions, ("team_id", "defense_team_id"), team_id)]
    elif wanted.player_id:
        game_ids = game_ids[_has(possessions, ("player_id", *LINEUP, *DEFENDERS), wanted.player_id)]
    in_order = sorted(game_ids.unique(), key=lambda game_id: (snapshot.dates.get(game_id, ""), game_id))
    return in_order[-(wanted.recent or len(in_order)) :]


def _when(possessions: pd.DataFrame, wanted: Filter) -> Iterator[pd.Series | np.ndarray]:
    period, clock = possessions["period"].to_numpy(), possessions["end_clock"]
    yield clock.between(*wanted.clock)
    if wanted.game_id is not None:
        yield possessions["game_id"] == wanted.game_id
    if wanted.possession_ids:
        yield possessions["possession_id"].isin(wanted.possession_ids)
    if wanted.periods:
        yield np.isin(np.minimum(period, OVERTIME), wanted.periods)
    if wanted.stretch:
        seconds = elapsed(period, clock.to_numpy(float)).round(2)
        yield (seconds > wanted.stretch[0]) & (seconds <= wanted.stretch[1])
    if wanted.changed("shot_clock"):
        yield possessions["shot_clock"].between(*wanted.shot_clock)
    if wanted.changed("margin"):
        yield possessions["margin"].clip(-ANY_MARGIN, ANY_MARGIN).between(*wanted.margin)
    if wanted.second_chance is not None:
        yield possessions["second_chance"] == wanted.second_chance


def _who(possessions: pd.DataFrame, wanted: Filter) -> Iterator[pd.Series | np.ndarray]:
    players = [(wanted.shooter_id, ["player_id"]), (wanted.matchup_id, ["matchup_id"])]
    players += [(wanted.team_id, ["team_id"]), (wanted.defense_team_id, ["defense_team_id"])]
    players += [(each, LINEUP) for each in wanted.on_court] + [
        (each, DEFENDERS) for each in wanted.on_defense
    ]
    players += [(each, LINEUP + DEFENDERS) for each in wanted.on_floor]
    roles = {"shooter": ["player_id"], "passer": ["passer_id"], "floor": LINEUP + DEFENDERS}
    if not wanted.asks_for_event:
        roles |= {"": ["player_id"], "defender": ["defender_id"]}
        players.append((wanted.defender_id, ["defender_id"]))
    if wanted.role in roles:
        players.append((wanted.player_id, roles[wanted.role]))
    for player_id, columns in players:
        if player_id is not None:
            yield _has(possessions, columns, player_id)
            if columns in (["defender_id"], ["matchup_id"]):  # a foul given on purpose is no defender's
                yield ~possessions["intentional"].isin([True])


def _how(possessions: pd.DataFrame, wanted: Filter) -> Iterator[pd.Series | np.ndarray]:
    if wanted.results:
        yield np.any([_has_result(possessions, result) for result in wanted.results], axis=0)
    if wanted.shots:
        three = (possessions["shot_value"] == 3).to_numpy()
        yield np.where(three, "three" in wanted.shots, possessions["shot_type"].isin(wanted.shots))
    if wanted.zones:
        yield possessions["zone"].isin(wanted.zones)
    if wanted.openness:
        feet = possessions["open_feet"]
        yield np.any([feet.between(*OPEN_FEET[name], inclusive="left") for name in wanted.openness], axis=0)


def _has_result(possessions: pd.DataFrame, result: str) -> pd.Series:
    ending, made = possessions["ending"], possessions["field_goal_points"] > 0
    if result == "made":
        return made
    if result == "missed":
        return (ending == "shot") & ~made & possessions["points"].notna()
    return ending.isin(["turnover"] if result == "turnover" else ["foul", "and_one"])


def _has(table: pd.DataFrame, columns: Sequence[str], value: int) -> np.ndarray:
    return np.any([table[column].to_numpy() == value for column in columns], axis=0)


def _is_among(categories: pd.Series, words: Sequence[str]) -> np.ndarray:
    """`isin`, several times faster on a season's events."""
    return categories.cat.categories.isin(words)[categories.cat.codes.to_numpy()]


def _all(conditions: Sequence[pd.Series | np.ndarray], rows: int) -> np.ndarray:
    return np.all([np.ones(rows, bool), *conditions], axis=0)
