"""Scripted plays as a game: the same arrays and tables that a reader makes of a real one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from qball import court
from qball.demo.playbook_files import rosters
from qball.demo.playbook_format import ScriptedPlay
from qball.demo.records import play_by_play, truth
from qball.demo.run import ScriptedRun, run_plays
from qball.errors import InputError
from qball.game import Game, Player, Tracking
from qball.league import DEMO_GAME_ID, SHOT_CLOCK_SECONDS, TEAMS, known_players
from qball.readers.clocks import SPORTVU_FRAME_SECONDS

FRAME_SECONDS_RANGE = (0.001, 1.0)


def scripted_game(
    plays: Sequence[ScriptedPlay], frame_seconds: float = SPORTVU_FRAME_SECONDS, offset_seconds: float = 0.0
) -> Game:
    """The plays tracked with a frame every `frame_seconds`, the first of each `offset_seconds` late."""
    finest, coarsest = FRAME_SECONDS_RANGE
    if not (finest <= frame_seconds <= coarsest and 0 <= offset_seconds < frame_seconds):
        raise InputError(f"Frames must be {finest:g} to {coarsest:g} s apart, and offset by less than that.")
    runs = run_plays(plays)
    parts, next_frame = [], 0.0
    for run in runs:
        first = next_frame if run.play.follows_on else offset_seconds
        seconds = np.arange(first, run.play.seconds - 1e-6, frame_seconds)
        next_frame = max(seconds[-1] + frame_seconds - run.play.seconds, 0)
        parts.append(_frames(run, seconds))
    home, away = rosters()
    return Game(
        game_id=DEMO_GAME_ID,
        date="",
        teams=(TEAMS[home.team_id], TEAMS[away.team_id]),
        players=_players(),
        tracking=Tracking(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]}),
        play_by_play=play_by_play(runs),
        scripted=True,
    )


def scripted_truth(plays: Sequence[ScriptedPlay]) -> pd.DataFrame:
    """Every pass and shot of `scripted_game(plays)`, as the script has it, to check labels against."""
    return truth(run_plays(plays))


def _players() -> dict[int, Player]:
    return {
        member.id: replace(
            known_players().get(member.id, Player(member.id, name)),
            team_id=roster.team_id,
            jersey=member.jersey,
        )
        for roster in rosters()
        for name, member in roster.players.items()
    }


def _frames(run: ScriptedRun, seconds: np.ndarray) -> dict[str, np.ndarray]:
    """The fields of `Tracking` at these times in the play."""
    play, count = run.play, len(seconds)
    # By side, then in the roster's order, so that a slot stays a player's own through a change of possession.
    names = [
        name
        for side, roster in enumerate(rosters())
        for name in roster.players
        if name in (play.offense if side == run.side else play.defenders)
    ]
    spots = run.at(run.players[:, [play.ten.index(name) for name in names]], seconds).reshape(count, 2, 5)
    player_ids = np.array([run.player_id(name) for name in names], np.int32).reshape(2, 5)
    ball = run.at(run.ball, seconds)
    ball_xyz = np.column_stack([ball.real, ball.imag, run.at(run.ball_height, seconds)])
    shot_clock = np.where(seconds < play.touches()[-1].arrival, play.shot_clock - seconds, SHOT_CLOCK_SECONDS)
    return {
        "period": np.full(count, run.period, np.int8),
        "time": run.start + seconds,
        "stretch": np.full(count, run.stretch, np.int32),
        "game_clock": run.clock(seconds).astype(np.float32),
        "shot_clock": np.maximum(shot_clock, 0).astype(np.float32),
        "live": np.ones(count, bool),
        "ball": court.turned(ball_xyz, run.turn).astype(np.float32),
        "player_ids": np.tile(player_ids, (count, 1, 1)),
        "xy": court.turned(court.xy_of(spots), run.turn).astype(np.float32),
    }
