"""Tiny games with a known truth: the ball is moved among players who stand still."""

import numpy as np
import pandas as pd

from benchmarks.labels import thinned
from qball import court
from qball.game import AWAY, HOME, Game, Team, Tracking
from qball.plays.label import label_game

STEP = 0.04
TEAMS = (Team(100, "HOM", "Home"), Team(200, "AWY", "Away"))
GUARD, WING, CORNER, FORWARD, CENTRE = 1, 2, 3, 4, 5  # the away team's are these plus 10
_ATTACK = np.array([[32.0, 25.0], [24.0, 42.0], [4.0, 48.0], [18.0, 12.0], [8.0, 22.0]])
_DEFENSE = np.array([[27.0, 25.0], [19.0, 40.0], [4.0, 42.0], [14.0, 14.0], [3.0, 19.0]])
_RIM = np.array([*court.RIM, court.RIM_HEIGHT])


class Script:
    """Each method plays on for a while, or logs a row at the present clock plus the scorekeeper's `lag`."""

    def __init__(self, lag=1.5, far=False, period=1, clock=600.0):
        self.lag, self.period, self.clock = lag, period, clock
        self.time, self.stretch, self.live = 0.0, 0, True
        self.frames, self.rows, self.releases, self.score = [], [], [], [0, 0]
        self.line_up(HOME, far)

    def line_up(self, side, far):
        self.xy = np.stack([_ATTACK, _DEFENSE] if side == HOME else [_DEFENSE, _ATTACK])
        self.far, self.holder = far, None
        return self

    def stand(self, player, x, y):
        self.xy = self.xy.copy()
        self.xy[player // 10, player % 10 - 1] = x, y
        return self

    def hands(self, player, height=4.5):
        return np.array([*self.xy[player // 10, player % 10 - 1] + (-0.8, 0.0), height])

    def _play(self, path):
        for ball in path:
            self.time += STEP
            self.clock = max(self.clock - STEP * self.live, 0)
            ball, xy = court.turned(ball, self.far), court.turned(self.xy, self.far)
            self.frames.append((self.period, self.time, self.stretch, self.clock, self.live, ball, xy))
        self.ball = path[-1]
        return self

    def fly(self, to, seconds, arc=None):
        share = np.linspace(0, 1, max(round(seconds / STEP), 1) + 1)[1:, None]
        rise = (4 * seconds**2 if arc is None else arc) * 4 * share * (1 - share) * [0, 0, 1]
        return self._play(self.ball + (np.asarray(to) - self.ball) * share + rise)

    def hold(self, player, seconds=2.0, dribbling=False):
        self.holder = player
        path = np.tile(self.hands(player), (round(seconds / STEP), 1))
        if dribbling:
            bounce = np.abs(np.sin(np.arange(len(path)) * STEP * np.pi / 0.7))
            path += bounce[:, None] * (-2.2, 0.0, -4.0)
        return self._play(path)

    def throw(self, player, hold=2.0):
        self.releases.append(self.time)
        feet = np.linalg.norm(self.hands(player) - self.ball)
        return self.fly(self.hands(player), feet / 28).hold(player, hold)

    def go_up(self):
        self.fly(self.hands(self.holder, 8.5), 0.3, arc=0)
        self.releases.append(self.time)
        return self

    def shoot(self, points, detail="jump_shot", **row):
        if self.ball[2] < 8:
            self.go_up()
        feet = np.linalg.norm(_RIM[:2] - self.ball[:2])
        self.fly(_RIM, 0.45 + feet / 30)
        value = 3 if court.beyond_arc(self.hands(self.holder)) > 0 else 2
        self.log("shot", self.holder, detail, value=value, points=points, **row)
        return self.fly((*court.RIM, 1.0), 0.8, arc=0) if points else self.fly((6.5, 24.0, 11.5), 0.3)

    def rebound(self, player, hold=2.0):
        return self.fly(self.hands(player), 0.8).log("rebound", player).hold(player, hold)

    def whistle(self, seconds=2.0):
        self.live = False
        return self._play(np.tile(self.ball, (round(seconds / STEP), 1)))

    def cut(self, seconds=0.0):
        """The tracking stops, and `seconds` of play go by unseen."""
        self.stretch, self.time, self.live = self.stretch + 1, self.time + seconds + 5, True
        self.clock -= seconds
        return self

    def change_ends(self, side):
        return self.cut().line_up(side, not self.far)

    def next_period(self, period, side, far):
        self.period, self.clock = period, 300.0
        return self.cut().line_up(side, far)

    def free_throws(self, player, *made, detail="regular"):
        for attempt, points in enumerate(made, 1):
            self.log(
                "free_throw", player, detail, value=1, points=points, attempt=attempt, attempts=len(made)
            )
        return self

    def log(self, kind, player, detail="", **columns):
        side = AWAY if player > 10 else HOME
        self.score[side] += columns.get("points", 0)
        row = {
            "event_number": len(self.rows) + 1,
            "period": self.period,
            "game_clock": float(max(round(self.clock - self.lag * self.live), 0)),
            "description": f"{kind} by {player}",
            "kind": kind,
            "detail": detail,
            "team_id": TEAMS[side].team_id if player else 0,
            "player_id": player,
            "home_score": self.score[HOME],
            "away_score": self.score[AWAY],
        }
        self.rows.append(
            row | dict.fromkeys(("other_player_id", "value", "points", "attempt", "attempts"), 0) | columns
        )
        return self

    def game(self, coarse=False, logged=True, shot_clock=lambda clock: clock * np.nan):
        period, time, stretch, clock, live, ball, xy = map(np.array, zip(*self.frames, strict=True))
        ids = np.tile(np.array([range(1, 6), range(11, 16)], np.int32), (len(time), 1, 1))
        clock, ball, xy = (values.astype(np.float32) for values in (clock, ball, xy))
        tracking = Tracking(
            period.astype(np.int8),
            time,
            stretch.astype(np.int32),
            clock,
            shot_clock(clock),
            live,
            ball,
            ids,
            xy,
        )
        log = pd.DataFrame(self.rows) if logged and self.rows else None
        game = Game("0000000001", "", TEAMS, {}, tracking, log)
        return thinned(game) if coarse else game

    def label(self, coarse=False, logged=True):
        return label_game(self.game(coarse, logged))


def story(plays):
    """Each action as (action, player) or ("pass", passer, receiver)."""
    rows = plays.actions[["action", "player_id", "receiver_id"]].itertuples(index=False)
    return [tuple(row) if row.action == "pass" else tuple(row[:2]) for row in rows]


def endings(plays):
    return list(plays.possessions[["ending", "player_id", "points"]].itertuples(index=False, name=None))
