"""When each move of a drawn play starts: as soon as it can, unless waiting lets it meet a screen or a pass.

Every rule has one form: a move starts at least so many seconds after another starts.
"""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from qball.analysis.drawing.moves import Move
from qball.simulation.flight import pass_seconds

SPEEDS = {"cut": 15.0, "dribble": 13.0, "screen": 12.0}  # ft/s, once under way; a sprint is 22
_GETTING_GOING_SECONDS = 0.25  # what a start and a stop add to a run
LEAD_IN_SECONDS = 0.3  # before anyone moves
SET_SECONDS = 0.6  # a screener stands for this long before his man comes by
_ROLL_SECONDS = 0.25  # and for this long after
_POCKET_PASS_SECONDS = 0.7  # a pass to the roller may leave this long before the dribble would have ended
# From passing a ball screen to the pass, by when the coverage has shown itself. It is the median for real
# passes to the screener.
READ_SECONDS = 1.2
_UNUSED_SCREEN_SECONDS = 0.8
_CATCH_TO_PASS_SECONDS, _CATCH_TO_SHOT_SECONDS, _CATCH_TO_LAYUP_SECONDS = 0.55, 0.7, 0.45
GATHER_SECONDS = 0.3  # from the end of a dribble to a jump shot; a layup is taken on the move
_LAYUP_FEET = 8.0
_FOLLOW_THROUGH_SECONDS = {"pass": 0.15, "hand_off": 0.6}  # the giver of a hand-off stays, as a screen
_USES_FEET = 8.0  # a run comes off a screen if it passes this near,
_ALSO_USES_FEET = 2.5  # is not much further from it than another run,
_GOES_ON_FEET = 2.0  # and goes on beyond it, or ends in a catch
_BESIDE_FEET = 4.5  # a run that only ever leads away from a screen must start this near it


@dataclass(frozen=True)
class ScreenUse:
    screen: Move
    run: Move
    seconds: float  # into the run, when he comes by


@dataclass(frozen=True)
class Schedule:
    moves: list[Move]
    starts: dict[Move, float]
    uses: list[ScreenUse]

    def end(self, move: Move) -> float:
        return self.starts[move] + duration(move)

    def passing(self, use: ScreenUse) -> float:
        return self.starts[use.run] + use.seconds

    @property
    def shot(self) -> Move | None:
        return next((move for move in self.moves if move.kind == "shot"), None)

    @property
    def passes(self) -> list[Move]:
        return [move for move in self.moves if move.kind in ("pass", "hand_off")]

    @property
    def seconds(self) -> float:
        """Until the shot, or else the end of the last move."""
        return self.starts[self.shot] if self.shot else max(map(self.end, self.moves), default=0.0)

    def step_at(self, seconds: float) -> int:
        return max((move.step for move in self.moves if self.starts[move] <= seconds), default=0)


def duration(move: Move) -> float:
    """Of a run, or of a pass's flight. A play ends as its shot is released."""
    if move.is_on_foot:
        return float(move.feet[-1]) / SPEEDS[move.kind] + _GETTING_GOING_SECONDS
    return 0.0 if move.kind == "shot" else float(pass_seconds(move.feet[-1]))


def catch_to_shot_seconds(feet_from_rim: float) -> float:
    return _CATCH_TO_SHOT_SECONDS if feet_from_rim > _LAYUP_FEET else _CATCH_TO_LAYUP_SECONDS


def schedule(moves: list[Move]) -> Schedule:
    rules, uses = _Rules(moves), _screen_uses(moves)
    rolls = {use: _next_of(use.screen.player, moves[moves.index(use.screen) + 1 :]) for use in uses}
    for index, move in enumerate(moves):
        dribble, run = (_last_of(player, moves[:index]) for player in (move.player, move.receiver))
        rolled_from = [use for use, roll in rolls.items() if roll and roll is run and use.run is dribble]
        _follow_own_moves(rules, move, moves[:index], _lead_seconds(move, moves), bool(rolled_from))
        for use in rolled_from:
            rules.add(move, use.run, min(use.seconds + READ_SECONDS, duration(use.run)))
        _follow_step_before(rules, move, moves[:index], uses)
    for use in uses:
        rules.add_unless_circular(use.run, use.screen, duration(use.screen) + SET_SECONDS - use.seconds)
        if roll := rolls[use]:
            rules.add_unless_circular(roll, use.run, use.seconds + _ROLL_SECONDS)

    starts = rules.starts()
    for index, move in enumerate(moves):
        if move.kind not in ("pass", "hand_off"):
            continue
        # The cutter arrives with the ball, and the driver passes without standing there first.
        # A screener rolls at once, whenever the pass is to come.
        met = starts[move] + duration(move) + _lead_seconds(move, moves)
        for player, due in ((move.receiver, met), (move.player, starts[move])):
            run = _last_of(player, moves[:index])
            if run and run.kind in ("cut", "dribble") and run not in rolls.values():
                starts = rules.put_off(run, due - duration(run), starts)
    for screen in dict.fromkeys(use.screen for use in uses):
        due = min(starts[use.run] + use.seconds for use in uses if use.screen is screen) - SET_SECONDS
        starts = rules.put_off(screen, due - duration(screen), starts)
    return Schedule(moves, starts, uses)


class _Rules:
    def __init__(self, moves: list[Move]) -> None:
        self._after: dict[Move, dict[Move, float]] = {move: {} for move in moves}
        self._earliest = dict.fromkeys(moves, LEAD_IN_SECONDS)
        self._order = moves

    def add(self, move: Move, earlier: Move, seconds: float) -> None:
        self._after[move][earlier] = max(seconds, self._after[move].get(earlier, seconds))

    def add_unless_circular(self, move: Move, earlier: Move, seconds: float) -> None:
        """Two men who are each drawn to wait for the other cannot both."""
        try:
            waits = self._after | {move: self._after[move] | {earlier: seconds}}
            self._order = list(TopologicalSorter(waits).static_order())
        except CycleError:
            return
        self.add(move, earlier, seconds)

    def starts(self) -> dict[Move, float]:
        starts: dict[Move, float] = {}
        for move in self._order:
            waits = (starts[earlier] + seconds for earlier, seconds in self._after[move].items())
            starts[move] = max([self._earliest[move], *waits])
        return starts

    def put_off(self, run: Move, start: float, starts: dict[Move, float]) -> dict[Move, float]:
        """The `starts` with `run` at `start`, if that holds up neither the ball nor a later step."""
        if start <= starts[run]:
            return starts
        was, self._earliest[run] = self._earliest[run], start
        later = self.starts()
        fixed = (move for move in starts if not move.is_on_foot or move.step > run.step)
        if all(later[move] < starts[move] + 1e-6 for move in fixed):
            return later
        self._earliest[run] = was
        return starts


def _lead_seconds(move: Move, moves: list[Move]) -> float:
    """How long before the end of his run the receiver catches this pass: a layup is finished in stride."""
    following = _next_of(move.receiver, moves[moves.index(move) + 1 :]) if move.kind == "pass" else None
    is_layup = following and following.kind == "shot" and following.feet[-1] <= _LAYUP_FEET
    return _CATCH_TO_LAYUP_SECONDS if is_layup else 0.0


def _follow_own_moves(
    rules: _Rules, move: Move, before: list[Move], lead_seconds: float, to_roller: bool
) -> None:
    """Each man does one thing at a time, and so does the ball."""
    if last := _last_of(move.player, before):
        seconds = _busy_seconds(last) if last.is_on_foot else _FOLLOW_THROUGH_SECONDS[last.kind]
        gathers = move.kind == "shot" and last.kind == "dribble" and move.feet[-1] > _LAYUP_FEET
        rules.add(
            move,
            last,
            seconds + GATHER_SECONDS * gathers - min(_POCKET_PASS_SECONDS, seconds / 2) * to_roller,
        )
    if (run := _last_of(move.receiver, before)) and run.is_on_foot:
        rules.add(move, run, _busy_seconds(run) - duration(move) - lead_seconds)
    caught = next((earlier for earlier in reversed(before) if not earlier.is_on_foot), None)
    if caught and caught.receiver == move.player:
        holds = catch_to_shot_seconds(move.feet[-1]) if move.kind == "shot" else _CATCH_TO_PASS_SECONDS
        rules.add(move, caught, duration(caught) + (0 if move.is_on_foot else holds))


def _follow_step_before(rules: _Rules, move: Move, before: list[Move], uses: list[ScreenUse]) -> None:
    """A step starts when the last has ended, but a pass is already on its way by then."""
    step = max((earlier.step for earlier in before if earlier.step < move.step), default=None)
    awaited = [earlier for earlier in before if earlier.step == step]
    if move.kind == "shot":
        awaited = [earlier for earlier in before if earlier.step == move.step]
        if any(move.player in (earlier.player, earlier.receiver) for earlier in awaited):
            return  # he shoots when he is ready, whoever is still running
    last = _last_of(move.player, before)
    if move.is_on_foot and any(use.screen is last and use.run.step == step for use in uses):
        return  # a screener rolls as soon as he has been used
    for earlier in awaited:
        rules.add(move, earlier, duration(earlier) - (0 if move.is_on_foot else duration(move)))


def _screen_uses(moves: list[Move]) -> list[ScreenUse]:
    """Who comes off each screen: in its own step, or else in the next, if the screener is still there."""
    uses: list[ScreenUse] = []
    for index, screen in enumerate(moves):
        if screen.kind != "screen":
            continue
        leaves = _next_of(screen.player, moves[index + 1 :])
        steps = [screen.step] + [screen.step + 1] * (leaves is None or leaves.step > screen.step)
        for step in steps:
            near = []
            for run in moves:
                if run.step == step and run.kind in ("cut", "dribble") and run.player != screen.player:
                    along, gap = run.nearest(screen.line[-1])
                    reach = _USES_FEET if along > 0 else _BESIDE_FEET
                    following = _next_of(run.player, moves[moves.index(run) + 1 :])
                    catches = following is not None and following.receiver == run.player
                    if gap <= reach and (catches or along <= run.feet[-1] - _GOES_ON_FEET):
                        near.append(
                            (gap, ScreenUse(screen, run, duration(run) * along / float(run.feet[-1])))
                        )
            if near:
                least = min(gap for gap, _ in near)
                uses += [use for gap, use in near if gap <= least + _ALSO_USES_FEET]
                break
    return uses


def _busy_seconds(run: Move) -> float:
    return duration(run) + _UNUSED_SCREEN_SECONDS * (run.kind == "screen")


def _last_of(player: int, moves: list[Move]) -> Move | None:
    return next((move for move in reversed(moves) if move.player == player), None)


def _next_of(player: int, moves: list[Move]) -> Move | None:
    """His next move, or the pass that he turns to catch."""
    return next((move for move in moves if player in (move.player, move.receiver)), None)
