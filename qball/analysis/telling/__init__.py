"""A possession as a coach tells it: "Green screens for Curry, Clippers trap; Green drives; lob to Bogut".

It is told back from the finish: the pass that set it up, and the last actions before that. Other passes are
left out. The scorer is believed over the tracking, and whatever neither knows is not said.
"""

import re
from dataclasses import dataclass, field

from qball.analysis.telling import phrases
from qball.analysis.telling.facts import Event, Facts, Pass, facts_of
from qball.analysis.telling.phrases import Name
from qball.analysis.telling.selection import (
    FREED_SECONDS,
    INSIDE_FEET,
    is_hand_off_into,
    kept_it,
    kind_of_pass,
    last_pass,
    what_mattered,
)
from qball.analysis.wording import nickname, opening
from qball.game import NOBODY, Game, Plays

_AT_ONCE_SECONDS = 2.5  # "drives and shoots", rather than "drives, then shoots"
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
    finish, events, story = facts.finish, what_mattered(facts), _Story(facts, name)
    for event in events:
        story.add_event(event, defense)
    passer, thrown = last_pass(facts, events[-1] if events else None)
    kind = kind_of_pass(finish, thrown)
    pass_words = f"{name(passer)} {_THROWS[kind]} {name(finish.player_id)}" if passer else ""
    verb = phrases.finish_verb(finish, name)
    if not verb:
        story.clauses.append(_Clause(0, phrases.nobodys_finish(finish)))
    elif finish.frame == NOBODY:
        lead = "later " * bool(events) + name(finish.player_id)
        story.clauses.append(_Clause(finish.player_id, lead, [f"{verb} (not tracked)"]))
    elif passer:
        story.add_pass_and_finish(passer, thrown, kind, pass_words, verb)
    else:
        story.add_own_finish(verb)
    finish_words = f"{name(finish.player_id)} {verb}" if verb else opening(phrases.nobodys_finish(finish))
    told = opening(_setting(facts) + "; ".join(map(str, story.clauses)))
    return Telling(told, events, thrown, pass_words, finish_words)


@dataclass
class _Story:
    """Its clauses, as they are added in order of play."""

    facts: Facts
    name: Name
    clauses: list[_Clause] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)

    def add_event(self, event: Event, defense: str) -> None:
        if verb := phrases.event_verb(event, self.name):
            self._add_verb(event.handler_id, verb, event.time)
        elif self.events and is_hand_off_into(self.events[-1], event):
            covered = phrases.coverage_words(event, self.name, defense)
            self.clauses[-1].lead += f" and screens{', ' * bool(covered)}{covered}"
        else:
            self.clauses.append(_Clause(event.handler_id, phrases.event_words(event, self.name, defense)))
        self.events.append(event)

    def add_own_finish(self, verb: str) -> None:
        finish = self.facts.finish
        if self._still_has_it(finish.player_id, finish.time) and self.clauses[-1].verbs:
            last = self.events[-1]
            if finish.time - last.end_time > _AT_ONCE_SECONDS or (last.event == "drive" and finish.three):
                verb = f"then {verb}"
        self._add_verb(finish.player_id, verb, finish.time)

    def add_pass_and_finish(self, passer: int, thrown: Pass | None, kind: str, words: str, verb: str) -> None:
        finish, name = self.facts.finish, self.name
        who, takes = finish.player_id, f"takes {name(passer)}’s {'lob' if kind == 'lob' else 'pass'}"
        fresh = [
            each for each in self.events if thrown and thrown.catch_time <= each.end_time + FREED_SECONDS
        ]
        move = "roll" if phrases.rim_feet(finish) < INSIDE_FEET else "pop"
        if fresh and self.events[-1] is fresh[-1] and self._still_has_it(who, finish.time):
            self.clauses[-1].verbs += [takes, verb]  # he came off a screen, or cut
        elif any((each.screener_id, each.screener_move) == (who, move) for each in fresh):
            self.clauses.append(_Clause(who, name(who), [f"{move}s", takes, verb]))
        else:
            implied = thrown and self._still_has_it(passer, thrown.time)
            self.clauses.append(
                _Clause(who, f"{f'{kind} to {name(who)}' if implied else words}, who", [verb])
            )

    def _still_has_it(self, player_id: int, time: float) -> bool:
        """Whether the last clause was about him, and he has not passed since."""
        last = self.events[-1] if self.events else None
        return bool(last and last.handler_id == player_id and kept_it(self.facts, player_id, last.time, time))

    def _add_verb(self, player_id: int, verb: str, time: float) -> None:
        follows = self._still_has_it(player_id, time)
        if follows and self.events[-1].event == "hand_off":
            self.clauses[-1].lead += ", who"
        elif not (follows and self.clauses[-1].verbs):
            self.clauses.append(_Clause(player_id, self.name(player_id)))
        self.clauses[-1].verbs.append(verb)


def _setting(facts: Facts) -> str:
    if facts.finish.detail == "intentional" or facts.finish.ending == "period_end":
        return ""
    if any(event.event == "transition" for event in facts.events):
        return "In transition, "
    return "Second chance: " * facts.second_chance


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
