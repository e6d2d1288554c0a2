"""Basketball sense: how often the model moves the way that any coach expects, over seeded ordinary scenes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from qball import court
from qball.game import HOLD, SHOOT
from qball.models.bundle import load_model
from qball.models.model import Model
from qball.scene import LAGS, Scenes

SLACK = 0.005
MOTIONS = ("unknown", "standing", "jogging")
CURRY, JORDAN = 201939, 201599
RIM = complex(*court.RIM)
Rule = Callable[[Model, "Family"], np.ndarray]


class Family:
    """Spaced, man-to-man scenes. Attacker 0 has the ball, and defender i guards attacker i."""

    def __init__(self, model: Model, motion: str, count: int = 200, seed: int = 0) -> None:
        self.random, self.count, self.motion = np.random.default_rng(seed), count, motion
        regulars = [player.player_id for player in model.card.players if player.games >= 5] or [0]
        self.ids = self.random.choice(regulars, (count, 10)) * (self.random.random((count, 1)) < 0.5)

    def around(self, nearest: float, farthest: float, widest: float = 1.3) -> np.ndarray:
        """Spots in bounds between two distances from the rim."""
        angle = self.random.uniform(-widest, widest, self.count)
        reach = np.minimum(farthest, 23.5 / np.maximum(np.abs(np.sin(angle)), 1e-6))
        return RIM + self.random.uniform(np.minimum(nearest, reach), reach) * np.exp(1j * angle)

    def spots(self, handler: np.ndarray) -> np.ndarray:
        """(count, 10) the other nine around a handler."""
        attackers = [handler]
        for nearest, farthest in ((22, 27), (22, 27), (14, 26), (7, 20)):
            spot = self.around(nearest, farthest, 1.55)
            for _ in range(100):
                crowded = np.abs(np.array(attackers) - spot).min(axis=0) < 10
                spot = np.where(crowded, self.around(nearest, farthest, 1.55), spot)
            attackers.append(spot)
        offense = np.array(attackers).T
        sag = np.minimum(self.random.uniform(3, 7, offense.shape), np.abs(RIM - offense) / 2)
        turn = np.exp(1j * self.random.normal(0, 0.25, offense.shape))
        return np.column_stack([offense, offense + sag * towards(offense, RIM) * turn])

    def scenes(
        self, spots: np.ndarray, shot_clock: float | None = None, handler_id: int | None = None
    ) -> Scenes:
        """The same family gives the same clocks and velocities each time, so that scenes can be compared."""
        random = np.random.default_rng(1)
        velocity = random.normal(0, 2.5, (self.count, 1, 10, 2)) * (self.motion == "jogging")
        players = np.stack([spots.real, spots.imag], axis=-1)[:, None] - velocity * LAGS[:, None, None]
        if self.motion == "unknown":
            players[:, 1:] = np.nan
        ids, unknown = self.ids.copy(), np.full(self.count, np.nan, np.float32)
        if handler_id is not None:
            ids[:, 0] = handler_id
        clocks = random.uniform(7, 20, self.count)
        return Scenes(
            players=players.astype(np.float32),
            ball=np.full((self.count, len(LAGS), 3), np.nan, np.float32),
            player_ids=ids,
            team_ids=np.zeros((self.count, 2), np.int64),
            handler=np.zeros(self.count, np.int64),
            held_seconds=random.uniform(0.2, 3, self.count).astype(np.float32),
            shot_clock=(clocks if shot_clock is None else np.full(self.count, shot_clock)).astype(np.float32),
            game_clock=unknown,
            period=unknown,
        )


def towards(start: np.ndarray, end: np.ndarray | complex) -> np.ndarray:
    return (end - start) / np.abs(end - start)


def guarded(spots: np.ndarray, feet: float) -> np.ndarray:
    """With the handler's man this far off him, towards the rim."""
    moved = spots.copy()
    moved[:, 5] = spots[:, 0] + feet * towards(spots[:, 0], RIM)
    return moved


def cleared(spots: np.ndarray, around: np.ndarray, feet: float) -> np.ndarray:
    """With every defender at least this far from a spot, pushed towards the top of the key."""
    moved = spots.copy()
    for _ in range(40):
        near = np.abs(moved[:, 5:] - around[:, None]) < feet
        moved[:, 5:] += near * towards(around[:, None], complex(30, 25))
    return moved


def small_drag_is_small(model: Model, family: Family) -> np.ndarray:
    scenes = family.scenes(family.spots(family.around(8, 28)))
    players, rows, slot = (
        scenes.players.copy(),
        np.arange(family.count),
        family.random.integers(0, 10, family.count),
    )
    angle = family.random.uniform(0, 2 * np.pi, family.count)
    players[rows, :, slot] += 0.1 * np.column_stack([np.cos(angle), np.sin(angle)])[:, None]
    before, after = model.score(scenes), model.score(replace(scenes, players=players))
    crossed = (court.beyond_arc(players[:, 0, :5]) * court.beyond_arc(scenes.players[:, 0, :5]) <= 0).any(
        axis=1
    )
    steady = [
        np.abs(getattr(after, n) - getattr(before, n)).max(axis=1) <= 0.02
        for n in ("option_points", "q_ball")
    ]
    return (np.abs(after.probability - before.probability).max(axis=1) <= 0.02) & (
        crossed | np.all(steady, axis=0)
    )


def _closeout(model: Model, family: Family, handler: np.ndarray, least_drop: float) -> np.ndarray:
    spots = family.spots(handler)
    steps = [model.score(family.scenes(guarded(spots, feet))) for feet in range(10, 1, -1)]
    values = np.array([[step.option_points[:, SHOOT], step.shot_quality] for step in steps])
    falls = (np.diff(values, axis=0) <= SLACK).all(axis=0) & (values[0] - values[-1] >= least_drop)
    return falls.all(axis=0) & (steps[-1].probability[:, SHOOT] < steps[0].probability[:, SHOOT])


def closeout_lowers_a_three(model: Model, family: Family) -> np.ndarray:
    return _closeout(model, family, family.around(24, 26.5, 1.5), 0.15)


def closeout_lowers_a_two(model: Model, family: Family) -> np.ndarray:
    return _closeout(model, family, family.around(14, 21, 1.5), 0.0)


def help_in_the_lane_deters_the_pass(model: Model, family: Family) -> np.ndarray:
    spots = family.spots(family.around(18, 28))
    lane = spots[:, 1:2] - spots[:, :1]
    along = ((spots[:, 7:] - spots[:, :1]) / lane).real.clip(0, 1)
    off_lane = np.abs(spots[:, 7:] - spots[:, :1] - along * lane)
    helper = 7 + np.where(off_lane > 5, off_lane, 100 - off_lane).argmin(axis=1)
    helped = spots.copy()
    helped[np.arange(family.count), helper] = spots[:, 0] + lane[:, 0] * family.random.uniform(
        0.35, 0.65, family.count
    )
    before, after = model.score(family.scenes(spots)), model.score(family.scenes(helped))
    deterred = after.probability[:, 1] < before.probability[:, 1]
    return deterred & (after.option_points[:, 1] <= before.option_points[:, 1] + SLACK)


def open_man_at_the_rim_beats_a_double_team(model: Model, family: Family) -> np.ndarray:
    spots = family.spots(family.around(18, 28))
    spots[:, 4] = family.around(2, 4)
    alone = cleared(spots, spots[:, 4], 10)
    doubled = alone.copy()
    doubled[:, 8:] = spots[:, 4:5] + 2 * towards(spots[:, 4:5], spots[:, :1]) * np.exp([0.8j, -1.8j])
    free, covered = (model.score(family.scenes(each)).option_points[:, 4] for each in (alone, doubled))
    return free - covered >= 0.2


def _shot_between(model: Model, scenes: Scenes, low: float, high: float) -> np.ndarray:
    scores = model.score(scenes)
    values = np.array([scores.option_points[:, SHOOT], scores.shot_quality])
    return (values.min(axis=0) > low) & (values.max(axis=0) < high)


def _open_shot(family: Family, handler: np.ndarray, player_id: int | None) -> Scenes:
    return family.scenes(cleared(family.spots(handler), handler, 9), handler_id=player_id)


def _corner(family: Family) -> np.ndarray:
    side = family.random.choice([-1, 1], family.count) * family.random.uniform(22.3, 24, family.count)
    return family.random.uniform(2, 10, family.count) + 1j * (RIM.imag + side)


def alone_at_the_rim_is_worth_much(model: Model, family: Family) -> np.ndarray:
    return _shot_between(model, _open_shot(family, family.around(1.5, 4), None), 1.4, 4)


def currys_corner_three_is_good(model: Model, family: Family) -> np.ndarray:
    return _shot_between(model, _open_shot(family, _corner(family), CURRY), 1.2, 1.9)


def jordans_corner_three_is_bad(model: Model, family: Family) -> np.ndarray:
    return _shot_between(model, _open_shot(family, _corner(family), JORDAN), 0, 0.8)


def forty_footer_is_bad(model: Model, family: Family) -> np.ndarray:
    spots = guarded(family.spots(family.around(40, 40, 0.5)), 10)
    return _shot_between(model, family.scenes(spots, handler_id=0), 0, 0.5)


def early_contested_long_two_is_not_best(model: Model, family: Family) -> np.ndarray:
    spots = guarded(family.spots(family.around(18, 21.5)), 2.5)
    return model.score(family.scenes(spots, shot_clock=18)).best_option != SHOOT  # clear or not


def last_second_shot_beats_holding(model: Model, family: Family) -> np.ndarray:
    points = model.score(family.scenes(family.spots(family.around(6, 28)), shot_clock=1)).option_points
    return points[:, SHOOT] > points[:, HOLD]


RULES: tuple[Rule, ...] = (
    small_drag_is_small,
    closeout_lowers_a_three,
    closeout_lowers_a_two,
    help_in_the_lane_deters_the_pass,
    open_man_at_the_rim_beats_a_double_team,
    alone_at_the_rim_is_worth_much,
    currys_corner_three_is_good,
    jordans_corner_three_is_bad,
    forty_footer_is_bad,
    early_contested_long_two_is_not_best,
    last_second_shot_beats_holding,
)


# These hold because training or the model's form makes them, so they check the fit and are not findings.
IMPOSED: set[Rule] = {
    closeout_lowers_a_three,
    closeout_lowers_a_two,
    help_in_the_lane_deters_the_pass,
    open_man_at_the_rim_beats_a_double_team,
    alone_at_the_rim_is_worth_much,
    forty_footer_is_bad,
    last_second_shot_beats_holding,
}


def report(model: Model, count: int) -> None:
    print(f"{'Share of scenes in which it holds, with motion':<48}" + "".join(f"{m:>10}" for m in MOTIONS))
    for rule in RULES:
        shares = (rule(model, Family(model, motion, count, seed=7)).mean() for motion in MOTIONS)
        row = "".join(f"{share:10.1%}" for share in shares)
        print(f"{rule.__name__.replace('_', ' '):<48}{row}{'  imposed' * (rule in IMPOSED)}")


def main() -> None:
    report(load_model(), 1000)


if __name__ == "__main__":
    main()
