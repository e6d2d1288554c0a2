"""A simulated run as a `Clip`, which replays, scores and exports as a real possession's does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import msgspec
import numpy as np

from qball import league
from qball.analysis.edits import ten_of
from qball.analysis.replay import Clip
from qball.analysis.replay.captions import Result
from qball.analysis.replay.narration import narrated
from qball.analysis.wording import full_name, short_names
from qball.arrays import hundredths
from qball.game import HOLD, HOME, HORIZON_SECONDS, NOBODY, SHOOT, Player, Team
from qball.plays.choices import BUILD_UP_SECONDS, DECISION_SECONDS, SETTLE_SECONDS, Choices
from qball.scene import LAGS, Scene, Scenes
from qball.simulation.frames import FRAME_SECONDS, Frames, frames_of
from qball.simulation.paths import OUT_OF_TIME, SHOT, TURNOVER
from qball.simulation.play import Play
from qball.simulation.valuation import Runs

if TYPE_CHECKING:
    from qball.models.model import Model

SIMULATED = "Simulated"
# Ids for league-average players, so that a story can tell them apart. No model or file knows these.
STAND_INS = tuple(league.MAX_ID - slot for slot in range(10))


@dataclass(frozen=True)
class Cast:
    ids: list[int]  # of the ten
    players: dict[int, Player]
    names: list[str]  # short ones


def cast_of(scene: Scene, players: Mapping[int, Player]) -> Cast:
    ids = [player.player_id or stand_in for player, stand_in in zip(ten_of(scene), STAND_INS, strict=True)]
    known, ten = league.known_players(), {}
    for slot, player_id in enumerate(ids):
        role = f"{'O' if slot < 5 else 'X'}{slot % 5 + 1}"
        name = role if player_id in STAND_INS else full_name(player_id, players)
        ten[player_id] = players.get(player_id) or known.get(player_id) or Player(player_id, name)
    short = short_names(ten)
    return Cast(ids, ten, [short[player_id] for player_id in ids])


def without_stand_ins(scene: Scene, start: Scene) -> Scene:
    """A run's scene, with no more ids and clocks than the scene that it started from."""
    ten = [
        msgspec.structs.replace(player, player_id=first.player_id)
        for player, first in zip(ten_of(scene), ten_of(start), strict=True)
    ]
    clock = None if start.game_clock is None else scene.game_clock
    return msgspec.structs.replace(
        scene, offense=ten[:5], defense=ten[5:], period=start.period, game_clock=clock
    )


def run_clip(model: Model, play: Play, runs: Runs, run: int, players: Mapping[int, Player]) -> Clip:
    """Where the scene has no game clock, the clip's runs from the start of a game."""
    scene, one, frames = play.scene, runs[[run]], frames_of(model, play, runs, run)
    cast, rows = cast_of(scene, players), np.arange(len(frames.seconds))
    run_off = np.maximum(np.minimum(frames.seconds, frames.seconds[frames.arrival]) - one.clock_starts[0], 0)
    clocks = one.start.shot_clock[0], np.nan_to_num(one.start.game_clock[0], nan=league.PERIOD_SECONDS)
    shot_clock, game_clock = (hundredths(np.maximum(clock - run_off, 0)) for clock in clocks)
    touch = np.searchsorted(frames.first, rows, "right") - 1
    held_seconds = hundredths(
        frames.seconds - frames.seconds[frames.first[touch]] + (touch == 0) * scene.held_seconds
    )
    options, held = _options(one, frames), frames.handler != NOBODY
    soon = frames.seconds[frames.last[touch]] - frames.seconds <= HORIZON_SECONDS
    clip = Clip(
        game_id="simulated",
        possession_id=run,
        title=f"{SIMULATED} run {run}",
        note="",
        date=f"{SIMULATED}, not a real game",
        scripted=False,
        period=scene.period or 1,
        side=HOME,
        teams=(_team(scene.offense_team_id, "Offense"), _team(scene.defense_team_id, "Defenders")),
        players=cast.players,
        marks=[],
        result=_result(one, frames),
        frames=rows,
        seconds=frames.seconds,
        cut=rows == 0,
        game_clock=game_clock,
        shot_clock=shot_clock,
        score=np.full((len(rows), 2), np.nan),
        xy=frames.xy.astype(np.float32),
        ball=frames.ball.astype(np.float32),
        player_ids=np.tile(cast.ids, (len(rows), 1)),
        handler=frames.handler,
        held_seconds=held_seconds,
        taken=np.where(held, np.where(soon, options[touch], HOLD), NOBODY),
        releases=frames.last[options != HOLD],
        choices=_choices(one, frames, options, cast, run),
        scenes=one.start,
    )
    return narrated(replace(clip, scenes=_scenes(clip, one.start)))


def _team(team_id: int | None, role: str) -> Team:
    return league.team(team_id) if team_id else Team(0, role[:3].upper(), role)


def _options(one: Runs, frames: Frames) -> np.ndarray:
    """(touches,) the column of what ended each; `HOLD` where that was no pass or shot."""
    receivers = np.r_[frames.holders[1:], one.lost_pass_to[0]]
    options = np.where(receivers == NOBODY, HOLD, 1 + receivers - (receivers > frames.holders))
    options[-1] = SHOOT if one.ending[0] == SHOT else options[-1]
    return options


def _result(one: Runs, frames: Frames) -> Result:
    worth = f"worth {one.points[0]:.2f}"
    if one.ending[0] == SHOT:
        return Result("shot", f"Shot {worth}", int(frames.last[-1]))
    if one.ending[0] == TURNOVER:
        return Result("turnover", "Turnover", frames.arrival)
    if one.ending[0] == OUT_OF_TIME:
        return Result("out_of_time", "The clock runs out", frames.arrival)
    return Result("unfinished", f"Still in play, {worth}", frames.arrival)


def _choices(one: Runs, frames: Frames, options: np.ndarray, cast: Cast, run: int) -> Choices:
    """As `find_choices` would time them."""
    first, last, ends = frames.first, frames.last, np.arange(len(options)) == len(options) - 1
    turnover = ends & (one.ending[0] == TURNOVER)
    decision, build_up, settle = (
        round(seconds / FRAME_SECONDS) for seconds in (DECISION_SECONDS, BUILD_UP_SECONDS, SETTLE_SECONDS)
    )
    frame = np.maximum(last - decision, first)
    catch = np.r_[np.minimum(first + settle, last)[1:], NOBODY]
    return Choices(
        possession_id=np.full(len(options), run),
        player_id=np.take(cast.ids, frames.holders),
        option=options,
        turnover=turnover,
        tracked=np.ones(len(options), bool),
        free_throws=np.zeros(len(options)),
        attempt=options == SHOOT,
        start_frame=np.maximum(frame - build_up, first),
        frame=frame,
        release_frame=last,
        catch_frame=catch,
        shot_at_catch=(catch == last[-1]) & (options[-1] == SHOOT),
    )[(options != HOLD) | turnover]


def _scenes(clip: Clip, start: Scenes) -> Scenes:
    """Of the clip's scored rows. Their history runs back through the clip into that of `start`."""
    rows, seconds = clip.scored_rows, np.r_[-LAGS[:0:-1], clip.seconds]

    def history(past: np.ndarray, played: np.ndarray) -> np.ndarray:
        track = np.concatenate([past[0, :0:-1], played])
        place = np.interp(clip.seconds[rows, None] - LAGS, seconds, np.arange(len(seconds))).round(4)
        earlier, later = track[place.astype(int)], track[np.ceil(place).astype(int)]
        return hundredths((earlier.T + (later - earlier).T * (place % 1).T).T).astype(np.float32)

    return Scenes(
        players=history(start.players, clip.xy),
        ball=history(start.ball, clip.ball),
        player_ids=clip.player_ids[rows],
        team_ids=start.team_ids.repeat(len(rows), axis=0),
        handler=clip.handler[rows],
        held_seconds=clip.held_seconds[rows].astype(np.float32),
        shot_clock=clip.shot_clock[rows].astype(np.float32),
        game_clock=clip.game_clock[rows].astype(np.float32),
        period=np.full(len(rows), clip.period, np.float32),
    )
