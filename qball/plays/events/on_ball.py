"""What a handler does alone: drives, post-ups and isolations."""

import numpy as np

from qball.arrays import latest, soonest
from qball.court import RIM_SPOT
from qball.game import NOBODY
from qball.plays.events.finds import Finds
from qball.plays.events.floor import STEP_SECONDS, Floor, between, steps_in

_DRIVE_FROM_FEET, _DRIVE_TO_FEET = (18.0, 30.0), 15.0  # from outside the elbows to inside them
_DRIVE_GAIN_FEET, _DRIVE_SECONDS = 8.0, 1.5
_GOING_SPEED = 4.0  # ft/s towards the rim: the drive has begun
_DEFENDERS_BACK = 2  # nearer the rim than he is; with fewer it is a run-out

_POST_FEET, _POST_CATCH_FEET = (5.0, 17.0), 22.0  # a guard who dribbles in and stops is not posting up
_POST_SPEED = 8.0  # ft/s; a back-down is slower
_POST_GAP_FEET, _POST_SECONDS = 4.0, 1.0  # a defender is at his back for this long
_ROLLING_FEET = 6.0  # gained on the rim in the second before the catch: a roll or a cut

_SIZE_UP_SECONDS, _SIZE_UP_SPEED = 2.0, 7.0  # before he attacks; he may catch it in the first half second
_CLEARED_FEET, _FACING_FEET = 9.0, 7.0  # no teammate is this near, and his man is
_ISOLATION_FEET = (14.0, 32.0)
_SHOT_SHARE = 0.4  # a ball that soon has only this much of its way to the rim left was shot


def find_drives(floor: Floor, men: np.ndarray, helpers: np.ndarray) -> Finds:
    feet = floor.rim_feet[floor.steps, floor.handler]
    at = np.flatnonzero(floor.held & between(feet, _DRIVE_FROM_FEET))
    ahead = np.minimum(floor.window(at, 0, _DRIVE_SECONDS), floor.touch[1][at])
    nearest = feet[ahead].min(axis=0)
    back = (np.abs(floor.defense[at] - RIM_SPOT) < feet[at, None]).sum(axis=1)
    at = at[(nearest < _DRIVE_TO_FEET) & (feet[at] - nearest >= _DRIVE_GAIN_FEET) & (back >= _DEFENDERS_BACK)]
    # It ends where he stops gaining ground. Of all the starts that lead there, the first is its own.
    stops = (np.diff(feet, append=np.inf) > 0) & (feet < _DRIVE_TO_FEET) | (floor.steps == floor.touch[1])
    last, rows = np.unique(soonest(stops)[at], return_index=True)
    going = feet - feet[floor.later(floor.steps, STEP_SECONDS)] > _GOING_SPEED * STEP_SECONDS
    first = np.minimum(soonest(going)[at[rows]], last)
    return _finds("drive", floor, men, helpers, first, last)


def find_post_ups(floor: Floor, men: np.ndarray, helpers: np.ndarray, drives: Finds) -> Finds:
    steps, handler = floor.steps, floor.handler
    feet, spot = floor.rim_feet[steps, handler], floor.offense[steps, handler]
    rim_side = np.abs(floor.defense - RIM_SPOT) < feet[:, None]
    posting = floor.held & between(feet, _POST_FEET) & (floor.speed[steps, handler] < _POST_SPEED)
    posting &= (rim_side & (np.abs(floor.defense - spot[:, None]) < _POST_GAP_FEET)).any(axis=1)
    catch = floor.touch[0]
    posting &= (feet[catch] < _POST_CATCH_FEET) & (catch > floor.first)  # not a rebound
    posting &= floor.rim_feet[floor.later(catch, -1), handler] - feet[catch] < _ROLLING_FEET
    posting &= latest(drives.during(len(steps), ("drive",))) < catch  # not a drive that was stopped
    at = np.flatnonzero(posting)
    touches, rows, counts = np.unique(floor.touch[0][at], return_index=True, return_counts=True)
    long_enough = counts >= steps_in(_POST_SECONDS)
    return _finds("post_up", floor, men, helpers, at[rows][long_enough], floor.touch[1][touches][long_enough])


def find_isolations(floor: Floor, men: np.ndarray, helpers: np.ndarray, others: Finds) -> Finds:
    """A handler sizes up his man with nobody near, and then drives or shoots."""
    endings = np.unique(floor.ending[floor.held])
    flight = np.abs(floor.ball[floor.window(endings, 0, 1.5)] - RIM_SPOT)
    shots = endings[flight.min(axis=0) < flight[0] * _SHOT_SHARE]
    at = np.r_[others.frame[others.event == "drive"], shots]
    player, before = floor.handler[at], floor.window(at, -_SIZE_UP_SECONDS, 0)
    spot = floor.offense[before, player]
    alone = (np.abs(floor.offense[before] - spot[..., None]) < _CLEARED_FEET).sum(axis=2).max(axis=0) == 1
    faced = np.abs(floor.defense[before, men[at, player]] - spot).mean(axis=0) < _FACING_FEET
    sizing_up = at - floor.touch[0][at] >= steps_in(_SIZE_UP_SECONDS - 0.5)
    sizing_up &= floor.speed[before, player].mean(axis=0) < _SIZE_UP_SPEED
    placed = between(floor.rim_feet[before[0], player], _ISOLATION_FEET)
    other_action = others.during(len(floor.steps), ("ball_screen", "post_up", "transition"))
    plain = ~other_action[floor.window(at, -1, 0.5)].any(axis=0)
    at = np.sort(at[alone & faced & sizing_up & placed & plain])
    at = at[np.unique(floor.touch[0][at], return_index=True)[1]]
    first = np.maximum(floor.later(at, -_SIZE_UP_SECONDS), floor.touch[0][at])
    return _finds("isolation", floor, men, helpers, first, floor.touch[1][at])


def _finds(
    event: str, floor: Floor, men: np.ndarray, helpers: np.ndarray, first: np.ndarray, last: np.ndarray
) -> Finds:
    player = floor.handler[first]
    man = men[first, player]
    help_at = np.minimum(soonest(helpers != NOBODY)[first], last)
    helper = np.where(helpers[help_at] == man, NOBODY, helpers[help_at])
    return Finds.of(
        event, first, start_frame=first, end_frame=last, player=player, defender=man, helper=helper
    )
