"""Which of a possession's events and passes its story tells."""

from qball.analysis.telling import phrases
from qball.analysis.telling.facts import Event, Facts, Finish, Pass
from qball.game import NOBODY, SHOT_ENDINGS
from qball.plays.choices import SCRAMBLE_SECONDS

PASS_SECONDS = 3.0  # from a catch; a shot any later is of the shooter's own making
_MATTERS_SECONDS = 8.0  # the defense has recovered from whatever ended this long before the finish
FREED_SECONDS = 1.5  # a screen or a cut got him the ball if he catches it this soon after
_LOB_SECONDS, _LOB_FEET = 1.0, 10.5  # from the catch to the shot; and the ball's height
INSIDE_FEET = 12.0  # from the rim: a roll ends, and a kick-out starts, nearer than this
_KICK_OUT_FEET = 16.0
_TWO_MAN = ("ball_screen", "hand_off")
_OFF_BALL = ("off_ball_screen", "cut")


def got_the_ball(facts: Facts, event: Event) -> bool:
    """Whether an event was on the ball, or else freed its man for a catch."""
    return event.event not in _OFF_BALL or any(
        each.receiver_id == event.handler_id
        and event.time <= each.catch_time <= event.end_time + FREED_SECONDS
        for each in facts.passes
    )


def what_mattered(facts: Facts) -> list[Event]:
    """The last two events, and the screen or hand-off before them if neither is one."""
    finish = facts.finish
    if finish.detail == "intentional":
        return []
    events = [
        event
        for event in facts.events
        if event.event != "transition" and finish.time - event.end_time <= _MATTERS_SECONDS
        if got_the_ball(facts, event)
    ]
    # Of a man's repeated screens or drives, the last one counts.
    latest = {(event.event, event.handler_id): event for event in events}
    events = [event for event in events if event is latest[event.event, event.handler_id]]
    events = [event for event in events if event.event not in _OFF_BALL or _made_use(facts, event, events)]
    told = events[-2:]
    if not any(event.event in _TWO_MAN for event in told):
        told = [event for event in events if event.event in _TWO_MAN][-1:] + told
    return told


def _made_use(facts: Facts, freed: Event, events: list[Event]) -> bool:
    """Whether he went on to act or to finish. One who got open, only to pass, made one more swing pass."""
    own = [each for each in events if each.handler_id == freed.handler_id and each.event not in _OFF_BALL]
    times = [each.time for each in own if each.time > freed.time]
    times += [facts.finish.time] * (facts.finish.player_id == freed.handler_id)
    return bool(times) and kept_it(facts, freed.handler_id, freed.time, times[0])


def is_hand_off_into(first: Event, second: Event) -> bool:
    pair = (first.handler_id, first.screener_id) == (second.handler_id, second.screener_id)
    return pair and (first.event, second.event) == ("hand_off", "ball_screen")


def kept_it(facts: Facts, player_id: int, since: float, until: float) -> bool:
    return not any(each.passer_id == player_id and since < each.time < until for each in facts.passes)


def last_pass(facts: Facts, last: Event | None) -> tuple[int, Pass | None]:
    """Who set up the finish, and his pass if it is tracked; 0 where the finisher made it for himself."""
    finish = facts.finish
    if (
        finish.frame == NOBODY
        or finish.ending not in (*SHOT_ENDINGS, "foul")
        or finish.detail == "intentional"
    ):
        return 0, None
    thrown = facts.passes[-1] if facts.passes and facts.passes[-1].receiver_id == finish.player_id else None
    his_own = last is not None and last.handler_id == finish.player_id and last.event not in _OFF_BALL
    if last and his_own and kept_it(facts, finish.player_id, last.time, finish.time):
        return 0, None
    if assist := finish.other_player_id * bool(finish.made):
        return assist, thrown if thrown and thrown.passer_id == assist else None
    if finish.ending == "foul" and finish.detail != "shooting":
        return 0, None
    if thrown and facts.second_chance and thrown.time - facts.start_time < SCRAMBLE_SECONDS:
        return 0, None  # a rebound that was tipped about
    if thrown and finish.time - thrown.catch_time <= PASS_SECONDS:
        return thrown.passer_id, thrown
    return 0, None


def kind_of_pass(finish: Finish, thrown: Pass | None) -> str:
    if "alley oop" in finish.description.lower():
        return "lob"
    if thrown is None:
        return "pass"
    at_once = finish.time - thrown.catch_time <= _LOB_SECONDS and phrases.rim_feet(finish) < INSIDE_FEET / 2
    if at_once and thrown.peak_feet >= _LOB_FEET:
        return "lob"
    return "kick-out" if finish.three and thrown.rim_feet < _KICK_OUT_FEET else "pass"
