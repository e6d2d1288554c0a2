"""A game's worst and best rotations: each catch and shot, against ghosts that start a little before it.

One quick pass over the whole game finds the candidates. Each is then judged as Replay judges it, so the list
and the court give the same figure.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from qball import court
from qball.analysis.replay.footage import footage_of
from qball.analysis.replay.ghosts import defenses_against, ghosts_of_each, start_row
from qball.analysis.replay.rotations import LEAST_POINTS, has_a_glitch, judged_frames, rotation_at
from qball.analysis.stepping import score_in_steps
from qball.arrays import hundredths
from qball.game import NOBODY, Game, Plays
from qball.models.movement import HISTORY, MovementState, Routes, ball_handlers
from qball.plays.choices import find_choices
from qball.plays.intentional_fouls import all_intentional_fouls
from qball.plays.scenes import scenes_at
from qball.scene import BEAT_SECONDS, LAGS, Scenes

if TYPE_CHECKING:
    from qball.models.model import Model

Kind = Literal["worst", "best"]
_BEATS = len(LAGS) - HISTORY  # that the ghosts play: 2.6 s, a drive and a kick-out
_CANDIDATES = 15  # of each kind, for each team
_CANDIDATE_POINTS = 0.7 * LEAST_POINTS  # against the best estimate, which only stands in for the samples
_FINISH_SECONDS = 1.5  # from a catch to the shot that comes of it
COLUMNS = ["possession_id", "period", "game_clock", "frame", "team_id", "player_id", "description"]
COLUMNS += ["occasion", "saved", "points", "usual_points", "ghosts_clock"]


class GameRotations:
    """Each team's list of each kind is worked out when it is first asked for."""

    def __init__(self, game: Game, plays: Plays, model: Model) -> None:
        self._game, self._plays, self._model = game, plays, model
        self._candidates: pd.DataFrame | None = None
        self._lists: dict[tuple[Kind, int], pd.DataFrame] = {}

    def clear(
        self,
        kind: Kind,
        team_id: int | None = None,
        player_id: int | None = None,
        pause: Callable[[], None] = lambda: None,
    ) -> pd.DataFrame:
        """A row of `COLUMNS` for each clear rotation, the largest first. A possession has at most one.

        `team_id` and `player_id` are the defender's. `saved` is `usual_points` less `points`, so it is
        negative for a bad one. Its ghosts start at `ghosts_clock`.
        """
        teams = {team.team_id for team in self._game.teams}
        if team_id is not None:
            teams &= {team_id}
        if player := self._game.players.get(player_id or 0):
            teams &= {player.team_id}
        lists = [found for team in sorted(teams) if len(found := self._of_team(kind, team, pause))]
        if not lists:
            return pd.DataFrame(columns=COLUMNS)
        rows = _largest(pd.concat(lists).sort_index())
        return rows if player_id is None else rows[rows["player_id"] == player_id].reset_index(drop=True)

    def _of_team(self, kind: Kind, team_id: int, pause: Callable[[], None]) -> pd.DataFrame:
        if self._candidates is None:
            self._candidates = _candidates(self._game, self._plays, self._model, pause)
        if (kind, team_id) not in self._lists:
            found = self._candidates
            found = found[(found["team_id"] == team_id) & ((found["saved"] > 0) == (kind == "best"))]
            judged = _judged(self._game, self._plays, self._model, found.head(_CANDIDATES), pause)
            self._lists[kind, team_id] = judged
        return self._lists[kind, team_id]


def _candidates(game: Game, plays: Plays, model: Model, pause: Callable[[], None]) -> pd.DataFrame:
    """The `frame`, `possession_id`, `team_id` and rough `saved` of each, the largest first."""
    frames, scenes = fair_moments(game, plays, model)
    if model.card.no_skill or not len(frames):
        return pd.DataFrame(columns=["frame", "possession_id", "team_id", "saved"])
    real, usual = (
        score_in_steps(model.score, each, pause).expected_points
        for each in (scenes, _with_ghosts(model, scenes, pause))
    )
    owner = plays.possession[frames]
    teams = plays.possessions["defense_team_id"].to_numpy()[owner]
    found = pd.DataFrame({"frame": frames, "possession_id": owner, "team_id": teams, "saved": usual - real})
    listed = ~model.out_of_distribution(scenes).scene & (found["saved"].abs() >= _CANDIDATE_POINTS)
    return _largest(found[listed & ~((usual > real) & _ends_in_a_dunk_or_foul(game, plays, frames))])


def _judged(
    game: Game, plays: Plays, model: Model, candidates: pd.DataFrame, pause: Callable[[], None]
) -> pd.DataFrame:
    """Those that are clear, as `COLUMNS`, under the same index."""
    wanted, starts, choices = [], [], find_choices(game, plays)
    for each in candidates.itertuples():
        footage = footage_of(game, plays, each.possession_id, choices)
        row = footage.row(each.frame)
        earlier = np.abs(footage.seconds[row] - LAGS[_BEATS] - footage.seconds).argmin()
        starts.append(float(hundredths(footage.game_clock[earlier])))
        wanted.append((footage, start_row(footage, starts[-1]), row))
    rows, played = {}, ghosts_of_each(model, wanted, pause)
    for each, ghosts, ghosts_clock in zip(candidates.itertuples(), played, starts, strict=True):
        rotation = rotation_at(model, ghosts, ghosts.clip.row(each.frame), pause=pause)
        if rotation.defender_id and rotation.saved * each.saved > 0:
            clock = hundredths(ghosts.clip.game_clock[rotation.row])
            place = each.possession_id, int(game.tracking.period[each.frame]), clock, each.frame
            words = rotation.text, rotation.occasion
            worth = rotation.saved, rotation.points, rotation.usual_points
            rows[each.Index] = (*place, each.team_id, rotation.defender_id, *words, *worth, ghosts_clock)
    return pd.DataFrame(rows.values(), list(rows), COLUMNS)


def fair_moments(game: Game, plays: Plays, model: Model) -> tuple[np.ndarray, Scenes]:
    """The frames and scenes of the catches and shots that a set defense can be judged on."""
    tracking, choices = game.tracking, find_choices(game, plays)
    frames = judged_frames(choices)
    fouls = all_intentional_fouls(game, plays, model.networks.roster.free_throw_rate)
    is_excused = plays.possessions["event_number"].isin(fouls).to_numpy(bool)
    frames = frames[(plays.handler[frames] != NOBODY) & ~is_excused[plays.possession[frames]]]
    start = np.searchsorted(tracking.time, tracking.time[frames] - LAGS[_BEATS] - BEAT_SECONDS / 2)
    stops = np.cumsum(~tracking.live | (plays.possession == NOBODY))
    frames = frames[(stops[start] == stops[frames]) & (plays.possession[start] == plays.possession[frames])]

    scenes = scenes_at(game, plays, frames)
    is_tracked = np.isfinite(scenes.players).all(axis=(1, 2, 3)) & np.isfinite(scenes.ball).all(axis=(1, 2))
    is_set = (scenes.players[:, : _BEATS + 1, :, 0] < court.HALF_COURT).all(axis=(1, 2))  # no fast break
    fair = is_tracked & is_set & ~has_a_glitch(scenes)
    return frames[fair], scenes[fair]


def _ends_in_a_dunk_or_foul(game: Game, plays: Plays, frames: np.ndarray) -> np.ndarray:
    """(frames,) However close the defender got, that was no good rotation. Whether a shot falls is luck."""
    ends, time = plays.possessions.iloc[plays.possession[frames]], game.tracking.time
    beaten = (ends["shot_type"] == "dunk") | ends["ending"].isin(["foul", "and_one"])
    return beaten.to_numpy(bool) & (
        time[ends["end_frame"].to_numpy(np.int64)] - time[frames] <= _FINISH_SECONDS
    )


def _with_ghosts(model: Model, scenes: Scenes, pause: Callable[[], None]) -> Scenes:
    """With the best estimate of the usual defense in place of the real one, over the last `_BEATS`."""
    players, ball = scenes.players[:, ::-1].copy(), scenes.ball[:, ::-1]  # in order of play
    handler = ball_handlers(ball, players[:, :, :5])
    state = replace(
        MovementState.of(scenes),
        players=scenes.players[:, _BEATS:],
        ball=scenes.ball[:, _BEATS:, :2],
        handler=handler[:, HISTORY - 1].clip(NOBODY),
        shot_clock=scenes.shot_clock + np.float32(LAGS[_BEATS]),
    )
    players[:, HISTORY:, 5:] = np.nan
    routes = Routes(players[:, HISTORY:], ball[:, HISTORY:, :2], handler[:, HISTORY:])
    players[:, HISTORY:, 5:] = defenses_against(model, state, routes, [None] * _BEATS, pause)
    return replace(scenes, players=players[:, ::-1].copy())


def _largest(rows: pd.DataFrame) -> pd.DataFrame:
    """Each possession's largest gain and largest loss, the largest first."""
    rows = rows.sort_values("saved", key=abs, ascending=False, kind="stable")
    return rows.groupby(["possession_id", rows["saved"] > 0]).head(1).reset_index(drop=True)
