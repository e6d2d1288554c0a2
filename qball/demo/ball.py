"""Where the ball is during a play: held, dribbled, in the air, and through the net or off the rim."""

import numpy as np

from qball import court
from qball.demo.movement import TICK_SECONDS, direction, smoothed, ticks
from qball.demo.playbook_format import Pass, ScriptedPlay, ScriptedTouch

GRAVITY = 32.17  # ft/s²
RADIUS = 0.4  # ft: the ball's height when it touches the floor
ARM_FEET = 1.1  # from the middle of the handler to the ball
HOLD_HEIGHT = 3.9
RELEASE_HEIGHTS = {
    "chest": 4.8,
    "bounce": 3.8,
    "lob": 7.0,
    "hand_off": 3.7,
    "jump_shot": 8.8,
    "layup": 8.8,
    "dunk": 10.6,
    "hook_shot": 9.2,
}
CATCH_HEIGHTS = {"chest": 4.6, "bounce": 3.4, "lob": 8.0, "hand_off": 3.7}
GATHER_SECONDS = 0.45  # from the last dribble to the release
DRIBBLE_SECONDS = 0.58
DRIBBLE_SPEED = 4.0  # ft/s; any slower and he is only pivoting
BOUNCE_SHARE = 0.6  # of the way to the receiver
NET_SECONDS = 0.3  # the net holds a make up this long, and lets it go two feet down
CAROM_SPEED, CAROM_LIFT = 5.0, 13.0  # ft/s out and up from the rim


def ball_path(play: ScriptedPlay, players: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(ticks,) complex spots and heights, given the (ticks, 10) paths of `play.ten`."""
    time = ticks(play)
    hands = _hands(players)
    spot, height = np.empty(len(time), complex), np.empty(len(time))
    caught_height = HOLD_HEIGHT
    for touch in play.touches():
        event, slot = touch.event, play.ten.index(touch.player)
        held = (time >= touch.caught) & (time <= event.at)
        spot[held] = hands[held, slot]
        speed = np.abs(np.gradient(players[:, slot], TICK_SECONDS))
        height[held] = _held_height(touch, time[held], speed[held], caught_height)

        after = time > event.at
        since_arrival = time[after] - touch.arrival
        if isinstance(event, Pass):
            catcher = hands[:, play.ten.index(event.stolen_by or event.to)]
            target, caught_height = np.interp(touch.arrival, time, catcher), CATCH_HEIGHTS[event.style]
            later = catcher[after], np.full(after.sum(), caught_height)
        else:
            front_rim = court.RIM_RADIUS * direction(spot[held][-1] - court.RIM_SPOT)
            target = court.RIM_SPOT if event.made else court.RIM_SPOT + front_rim
            caught_height = court.RIM_HEIGHT + RADIUS
            if event.made:
                later = np.full(after.sum(), court.RIM_SPOT), _through_net(since_arrival)
            else:
                later = _off_rim(since_arrival, target, players[-1, 5:])

        share = np.minimum((time[after] - event.at) / (touch.arrival - event.at), 1)
        source = np.interp(event.at, time, hands[:, slot])
        spot[after] = np.where(share < 1, source + share * (target - source), later[0])
        height[after] = np.where(share < 1, _flight_height(touch, share, caught_height), later[1])
    return spot, height


def _hands(players: np.ndarray) -> np.ndarray:
    """(ticks, 10) where each would carry the ball: ahead of him, on his right as he faces the rim."""
    to_rim = direction(court.RIM_SPOT - players)
    lead = np.gradient(players, TICK_SECONDS, axis=0) / (2 * DRIBBLE_SPEED)
    return players + ARM_FEET * smoothed(direction(lead + (0.5 + 0.8j) * to_rim), 0.1)


def _held_height(
    touch: ScriptedTouch, time: np.ndarray, speed: np.ndarray, caught_height: float
) -> np.ndarray:
    """He dribbles from his first step until he gathers, so there is no double dribble."""
    release, release_height = touch.event.at, RELEASE_HEIGHTS[touch.event.style]
    gather = release - GATHER_SECONDS
    if gather - touch.caught < DRIBBLE_SECONDS / 2:  # one motion, as on a lob
        return np.interp(time, [touch.caught, release], [caught_height, release_height])
    settled = touch.caught + DRIBBLE_SECONDS / 3
    knots = [touch.caught, settled, gather, release]
    height = np.interp(time, knots, [caught_height, HOLD_HEIGHT, HOLD_HEIGHT, release_height])
    return height - dribble_depth(time, speed, settled, gather)


def dribble_depth(time: np.ndarray, speed: np.ndarray, settled: float, gather: float) -> np.ndarray:
    """Feet below `HOLD_HEIGHT`, in whole bounces from his first step after `settled` until `gather`."""
    moving = time[(speed > DRIBBLE_SPEED) & (time >= settled)]
    if not len(moving) or (bounces := round((gather - moving[0]) / DRIBBLE_SECONDS)) <= 0:
        return np.zeros(len(time))
    phase = np.pi * bounces * np.clip((time - moving[0]) / (gather - moving[0]), 0, 1)
    return (HOLD_HEIGHT - RADIUS) * (1 - np.abs(np.cos(phase)))


def _flight_height(touch: ScriptedTouch, share: np.ndarray, end_height: float) -> np.ndarray:
    start_height, seconds = RELEASE_HEIGHTS[touch.event.style], touch.arrival - touch.event.at
    if touch.event.style == "bounce":
        return np.interp(share, [0, BOUNCE_SHARE, 1], [start_height, RADIUS, end_height])
    return start_height + share * (end_height - start_height) + GRAVITY / 2 * seconds**2 * share * (1 - share)


def _through_net(seconds: np.ndarray) -> np.ndarray:
    top, net_speed = court.RIM_HEIGHT + RADIUS, 2 / NET_SECONDS
    falling = np.maximum(seconds - NET_SECONDS, 0)
    height = top - net_speed * seconds - GRAVITY / 2 * falling**2
    landed = seconds - np.interp(-RADIUS, -height, seconds)
    bounce = RADIUS + np.abs(CAROM_LIFT * landed - GRAVITY / 2 * landed**2)
    return np.where(landed < 0, height, bounce)


def _off_rim(seconds: np.ndarray, contact: complex, defenders: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """It comes off towards the defender nearest the rim, who gets the rebound."""
    spot = contact + CAROM_SPEED * seconds * direction(defenders[rebounder(defenders)] - contact)
    return spot, court.RIM_HEIGHT + RADIUS + CAROM_LIFT * seconds - GRAVITY / 2 * seconds**2


def rebounder(defenders: np.ndarray) -> int:
    """Which of the five defenders, at their last spots, gets a miss."""
    return int(np.abs(defenders - court.RIM_SPOT).argmin())
