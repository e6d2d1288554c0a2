"""The one table of judged decisions, which Replay, Review and the export all read.

    credit   = the better of an option's value when he chose it, and its value just after
    rival    = the best other plausible option; a shot that he turned down counts less its allowance
    costly   where the rival clearly leads the credit, and for every turnover
    best     where the credit clearly leads every other plausible option

A pass is judged just after the catch and a shot at its release, so neither depends on shooting luck.
"""

from typing import Any

import numpy as np
import pandas as pd

from qball import court
from qball.game import HOLD, NOBODY, SHOOT
from qball.league import FREE_THROW_RATE
from qball.plays.choices import Choices
from qball.scene import TEAMMATES, Scenes
from qball.scores import Scores

_LEAST_ADVANTAGE = 0.25  # points: about what a man gains by going from guarded to open
_HURRIED_SECONDS = 3.0  # with less time left, no choice but a turnover is called costly
SPOTS = ("rim", "far", "corner", "three", "paint", "mid_range")
CUTTING = "cutting"  # in place of the spot of a rival's receiver who is running to the rim
_CUT_FEET, _CUT_END_FEET = 3.5, 9.0  # gained in his last step; and left to go after two more like it
RIM_FEET, _FAR_FEET = 6.0, 30.0
_OPEN_FEET = 6.0  # the NBA's "wide open"
_OPEN_AT_RIM_FEET = 4.0  # also for a cut to the rim, where some defender is always near
_DRIVE_FEET = 8.0
_DRIVE_END_FEET = 16.0  # a drive gets this near the rim; bringing the ball up does not
_DRAWN_FEET = 6.0  # a defender this near the handler has come to him
_ACTIONS = np.array(["shoot", *["pass"] * 4, "hold"])


def judge(choices: Choices, frames: np.ndarray, scenes: Scenes, scores: Scores) -> pd.DataFrame:
    """A row for each choice. `scenes` and `scores` are those of `frames`, which must hold `choices.frames`.

    period, game_clock, possession_id, team_id, player_id, frame, release_frame
    action, receiver_id          shoot, pass, or hold for a turnover that was not a pass; 0 for no receiver
    value                        the expected points of that option, when he chose it
    arrives                      a pass's chance
    value_after                  just after the catch, or at a shot's release with any free throws that it
                                 won; 0 after a turnover; NaN where the catch is not tracked
    best_other, best_other_receiver_id, best_other_value, allowance    the value is net of the allowance
    verdict                      best, too_close or costly; missing for a model that showed no skill
    turnover, tracked, free_throws    as in `Choices`
    cost                         of a costly decision: the rival's lead, or all that a turnover lost
    advantage                    `value_after`, less what the possession was worth as his touch began
    made_advantage               a best choice whose `advantage` is large, and of his own making
    open_feet, spot              the shooter's or receiver's nearest defender, and one of `SPOTS`
    best_other_open_feet, best_other_spot    the same for the rival's, at the moment of choosing
    drive_feet, defenders_drawn  how much nearer the rim he took the ball, and how many came to him
    option, best_other_option    as columns of `Scores`
    """
    start, now, release, catch = (
        np.searchsorted(frames, each).clip(max=len(frames) - 1)
        for each in (choices.start_frame, choices.frame, choices.release_frame, choices.catch_frame)
    )
    chosen, scene = scores[now], scenes[now]
    each, option, caught = np.arange(len(choices)), choices.option, choices.catch_frame != NOBODY
    worth = (scores.motion_probability * scores.option_points).sum(axis=1)

    value = chosen.option_points[each, option]
    # Free throws count at the league's rate, so that a choice is not judged by who shoots them.
    shot = scores.released_points[release] * choices.attempt + choices.free_throws * FREE_THROW_RATE
    catching = np.where(choices.shot_at_catch, scores.released_points[catch], worth[catch])
    value_after = np.select([choices.turnover, option == SHOOT, caught], [0.0, shot, catching], np.nan)
    credit = np.fmax(value, value_after)

    allowances = chosen.shot_allowance[:, None] * (np.arange(HOLD + 1) == SHOOT)
    others = chosen.contenders & (np.arange(HOLD + 1) != option[:, None])
    rivals = np.maximum(chosen.option_points - allowances, 0)
    rival = np.where(others, rivals + chosen.plausible * rivals.max(initial=0), -np.inf).argmax(axis=1)
    behind = chosen.clearly_ahead(option, rivals - credit[:, None]) & chosen.plausible
    unhurried = chosen.seconds_left > _HURRIED_SECONDS
    costly = ((behind[each, rival] & unhurried) | choices.turnover) & chosen.trusted
    # The allowance is an upper bound, so it may excuse a choice, but never makes one the best.
    best = (chosen.clearly_ahead(option, credit[:, None] - chosen.option_points) | ~others).all(axis=1)
    best &= ~costly
    verdict = np.select([costly, best], ["costly", "best"], "too_close")

    slots = np.column_stack([scene.handler, TEAMMATES[scene.handler], scene.handler])
    receiver_ids = np.pad(scene.attacker_ids[:, 1:], ((0, 0), (1, 1)))
    after = scenes[np.where(caught, catch, release)]
    open_feet, spot = _space(after, np.where(caught, after.handler, slots[each, option]))
    rival_open_feet, rival_spot = _space(scene, slots[each, rival])
    cutting = _cutting(scene, slots[each, rival]) & (rival_spot != "rim")
    from_rim = [court.rim_distance(scenes.players[rows, 0, scene.handler]) for rows in (start, release)]
    drive_feet = np.where(from_rim[1] < _DRIVE_END_FEET, from_rim[0] - from_rim[1], 0.0)
    advantage = value_after - worth[start]
    return pd.DataFrame(
        {
            "period": scene.period.astype(np.int64),
            "game_clock": scene.game_clock.astype(float).round(2),
            "possession_id": choices.possession_id,
            "team_id": scene.team_ids[:, 0],
            "player_id": choices.player_id,
            "action": _ACTIONS[option],
            "receiver_id": receiver_ids[each, option],
            "value": value,
            "arrives": np.pad(chosen.arrives, ((0, 0), (1, 1)), constant_values=np.nan)[each, option],
            "value_after": value_after,
            "best_other": _ACTIONS[rival],
            "best_other_receiver_id": receiver_ids[each, rival],
            "best_other_value": rivals[each, rival],
            "allowance": (chosen.option_points - rivals)[each, rival],
            "verdict": pd.Series(verdict, dtype="str").where(chosen.trusted),
            "turnover": choices.turnover,
            "cost": np.where(choices.turnover, worth[now], rivals[each, rival] - credit) * costly + 0.0,
            "advantage": advantage,
            # A shot makes an advantage only after a drive. If a pass made it open, the passer has the credit.
            "made_advantage": best & (advantage >= _LEAST_ADVANTAGE) & (caught | drove(drive_feet)),
            "open_feet": open_feet,
            "spot": spot,
            "best_other_open_feet": rival_open_feet,
            "best_other_spot": np.where(cutting, CUTTING, rival_spot),
            "drive_feet": drive_feet,
            "defenders_drawn": (_gaps(scene, scene.handler) < _DRAWN_FEET).sum(axis=1),
            "free_throws": choices.free_throws.astype(np.int64),
            "tracked": choices.tracked,
            "frame": choices.frame,
            "release_frame": choices.release_frame,
            "option": option,
            "best_other_option": rival,
        }
    )


def is_open(open_feet: Any, spot: Any) -> Any:
    """For one decision's values, or for columns of them. A player far from the rim is never open."""
    near_rim = (spot == "rim") | (spot == CUTTING)
    return ((open_feet >= _OPEN_FEET) & (spot != "far")) | ((open_feet >= _OPEN_AT_RIM_FEET) & near_rim)


def drove(drive_feet: Any) -> Any:
    return drive_feet >= _DRIVE_FEET


def _gaps(scenes: Scenes, slots: np.ndarray) -> np.ndarray:
    """(b, 5) feet from an attacker to each defender."""
    spots = scenes.players[:, 0]
    return np.linalg.norm(spots[:, 5:] - spots[np.arange(len(slots)), slots, None], axis=2)


def _cutting(scenes: Scenes, slots: np.ndarray) -> np.ndarray:
    now, before = court.rim_distance(scenes.players[np.arange(len(slots)), :2, slots]).T
    return (before - now >= _CUT_FEET) & (now - 2 * (before - now) <= _CUT_END_FEET)


def _space(scenes: Scenes, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An attacker's feet from his nearest defender, and which of `SPOTS` he is in."""
    xy = scenes.players[np.arange(len(slots)), 0, slots]
    return _gaps(scenes, slots).min(axis=1).astype(float), spot_names(xy, court.beyond_arc(xy) > 0)


def spot_names(xy: np.ndarray, three: np.ndarray) -> np.ndarray:
    """(b, 2) -> (b,) of `SPOTS`. `three` says which are beyond the arc, since a scorer may know better."""
    from_rim = court.rim_distance(xy)
    paint = (xy[:, 0] < court.FREE_THROW_X) & (np.abs(xy[:, 1] - court.RIM[1]) < court.LANE_HALF_WIDTH)
    corner = three & (xy[:, 0] < court.CORNER_END_X)
    within = [~three & (from_rim < RIM_FEET), three & (from_rim > _FAR_FEET), corner, three, paint]
    return np.select(within, SPOTS[:-1], SPOTS[-1])
