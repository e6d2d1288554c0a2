"""A possession as a coach tells it: "Green screens for Curry, Clippers trap; Green drives; lob to Bogut".

It is told back from the finish: the pass that set it up, and the last actions before that. Other passes are
left out. The scorer is believed over the tracking, and whatever neither knows is not said.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from qball.analysis.telling import phrases
from qball.analysis.telling.facts import Event, Facts, Finish, Pass, facts_of
from qball.analysis.telling.phrases import Name
from qball.analysis.wording import nickname, opening
from qball.game import NOBODY, SHOT_ENDINGS, Game, Plays
from qball.plays.choices import SCRAMBLE_SECONDS

PASS_SECONDS = 3.0  # from a catch; a shot any later is of the shooter's own making
_MATTERS_SECONDS = 8.0  # the defense has recovered from whatever ended this long before the finish
_FREED_SECONDS = 1.5  # a screen or a cut got him the ball if he catches it this soon after
_AT_ONCE_SECONDS = 2.5  # "drives and shoots", rather than "drives, then shoots"
_LOB_SECONDS, _LOB_FEET = 1.0, 10.5  # from the catch to the shot; and the ball's height
_INSIDE_FEET = 12.0  # from the rim: a roll ends, and a kick-out starts, nearer than this
_KICK_OUT_FEET = 16.0
_TWO_MAN = ("ball_screen", "hand_off")
_OFF_BALL = ("off_ball_screen", "cut")
_THROWS = {"pass": "finds", "lob": "lobs to", "kick-out": "kicks out to"}
_UNNAMED = re.compile("\x02(\\d+)\x03")  # no user's text holds a control character


@dataclass(frozen=True)
class Telling:
    story: str
    events: list[Event]  # those that it tells
    last_pass: Pass | None  # that set up the finish, where it is told and tracked
    pass_words: str  # as in "Lob to Bogut"
    finish_words: str  # as in "Bogut dunks"


@dataclass
class _Clause:
    subject: int  # who has the ball as it ends
    lead: str
    verbs: list[str] = field(default_factory=list)  # of the subject; none where `lead` is all of it

    def __str__(self) -> str:
        *first, last = self.verbs or [""]
        joint = ", " if last.startswith("then ") else " and "
        return f"{self.lead} {', '.join(first)}{joint * bool(first)}{last}".strip()


def tell(facts: Facts, name: Name, defense: str) -> Telling:
    """`defense` is the defending team, as in "Clippers"."""
    finish, events = facts.finish, _what_mattered(facts)
    clauses: list[_Clause] = []

    def add(subject: int, verb: str, follows: bool) -> None:
        if follows and clauses and clauses[-1].subject == subject and clauses[-1].verbs:
            clauses[-1].verbs.append(verb)
        else:
            clauses.append(_Clause(subject, name(subject), [verb]))

    since = -float("inf")
    for before, event in pairwise([None, *events]):
        if verb := phrases.event_verb(event, name):
            add(event.handler_id, verb, _kept_it(facts, event.handler_id, since, event.time))
        elif before and _is_hand_off_into(before, event):
            covered = phrases.coverage_words(event, name, defense)
            clauses[-1].lead += f" and screens{', ' * bool(covered)}{covered}"
        else:
            clauses.append(_Clause(event.handler_id, phrases.event_words(event, name, defense)))
        since = event.time

    who, verb, last = finish.player_id, phrases.finish_verb(finish, name), events[-1] if events else None
    passer, thrown = _last_pass(facts, last)
    kind = _kind_of_pass(finish, thrown) if passer else ""
    found = f"{name(passer)} {_THROWS[kind]} {name(who)}" if passer else ""
    if not verb:
        clauses.append(_Clause(0, phrases.nobodys_finish(finish)))
    elif finish.frame == NOBODY:
        clauses.append(_Clause(who, f"{'then, ' * bool(clauses)}untracked, {name(who)}", [verb]))
    elif not passer:
        at_once = last is None or finish.time - last.end_time <= _AT_ONCE_SECONDS
        at_once &= not (last and last.event == "drive" and finish.three)
        follows = _kept_it(facts, who, since, finish.time)
        joins = follows and clauses and clauses[-1].subject == who and clauses[-1].verbs
        add(who, "then " * bool(joins and not at_once) + verb, follows)
    elif move := _move_to_the_ball(facts, last, thrown):
        if move in ("rolls", "pops"):
            add(who, move, False)
        clauses[-1].verbs += [f"takes {name(passer)}’s {'lob' if kind == 'lob' else 'pass'}", verb]
    else:
        has_it = last and thrown and last.handler_id == passer and _kept_it(facts, passer, since, thrown.time)
        clauses.append(_Clause(who, f"{f'{kind} to {name(who)}' if has_it else found}, who", [verb]))

    story = "; ".join(map(str, clauses))
    is_play = finish.detail != "intentional" and finish.ending != "period_end"
    if is_play and any(event.event == "transition" for event in facts.events):
        story = f"In transition, {story}"
    elif is_play and facts.second_chance:
        story = f"Second chance: {story}"
    finish_words = f"{name(who)} {verb}" if verb else opening(phrases.nobodys_finish(finish))
    return Telling(opening(story), events, thrown, found, finish_words)


def stories(game: Game, plays: Plays, name: Name) -> list[str]:
    """The story of each of a game's possessions."""
    defenses = [nickname(team) for team in reversed(game.teams)]
    pairs = zip(facts_of(game, plays), plays.possessions["side"].tolist(), strict=True)
    return [tell(facts, name, defenses[side]).story for facts, side in pairs]


def unnamed(player_id: int) -> str:
    """The `name` for a story that is kept: a players' table can rename anyone without changing a game."""
    return f"\x02{player_id}\x03"


def named(story: str, name: Name) -> str:
    """A story that was told with `unnamed`, with its names."""
    return _UNNAMED.sub(lambda found: name(int(found[1])), story)


def got_the_ball(facts: Facts, event: Event) -> bool:
    """Whether an event was on the ball, or else freed its man for a catch."""
    return event.event not in _OFF_BALL or any(
        each.receiver_id == event.handler_id
        and event.time <= each.catch_time <= event.end_time + _FREED_SECONDS
        for each in facts.passes
    )


def _what_mattered(facts: Facts) -> list[Event]:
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
    # A man who got open, only to pass the ball on, is one more swing pass.
    acts = {finish.player_id, *(event.handler_id for event in events[-2:] if event.event not in _OFF_BALL)}
    events = [event for event in events if event.event not in _OFF_BALL or event.handler_id in acts]
    told = events[-2:]
    if not any(event.event in _TWO_MAN for event in told):
        told = [event for event in events if event.event in _TWO_MAN][-1:] + told
    return told


def _is_hand_off_into(first: Event, second: Event) -> bool:
    pair = (first.handler_id, first.screener_id) == (second.handler_id, second.screener_id)
    return pair and (first.event, second.event) == ("hand_off", "ball_screen")


def _kept_it(facts: Facts, player_id: int, since: float, until: float) -> bool:
    return not any(each.passer_id == player_id and since < each.time < until for each in facts.passes)


def _last_pass(facts: Facts, last: Event | None) -> tuple[int, Pass | None]:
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
    if last and his_own and _kept_it(facts, finish.player_id, last.time, finish.time):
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


def _kind_of_pass(finish: Finish, thrown: Pass | None) -> str:
    if "alley oop" in finish.description.lower():
        return "lob"
    if thrown is None:
        return "pass"
    at_once = finish.time - thrown.catch_time <= _LOB_SECONDS and phrases.rim_feet(finish) < _INSIDE_FEET / 2
    if at_once and thrown.peak_feet >= _LOB_FEET:
        return "lob"
    return "kick-out" if finish.three and thrown.rim_feet < _KICK_OUT_FEET else "pass"


def _move_to_the_ball(facts: Facts, last: Event | None, thrown: Pass | None) -> str:
    """How the finisher came from the last event to this pass: "rolls", "pops", "off_ball", or "" if not."""
    finish = facts.finish
    if last is None or thrown is None or thrown.catch_time > last.end_time + _FREED_SECONDS:
        return ""
    if last.event in _OFF_BALL and last.handler_id == finish.player_id:
        return "off_ball" if _kept_it(facts, finish.player_id, last.time, finish.time) else ""
    move = "roll" if phrases.rim_feet(finish) < _INSIDE_FEET else "pop"
    return f"{move}s" if (last.screener_id, last.screener_move) == (finish.player_id, move) else ""
