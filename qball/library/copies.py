"""Merge two copies of one game, never replacing anything with a poorer version."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np

from qball import league
from qball.arrays import runs
from qball.errors import InputError
from qball.game import HOME, Game, Tracking
from qball.readers.log_joins import joined_tables
from qball.readers.pairing import with_sides_swapped
from qball.readers.timeline import coverage

if TYPE_CHECKING:
    import pandas as pd

_SAME_RATE = 1.25  # frame times within this ratio are one rate
_AS_FULL = 0.95  # a finer copy may cover this much less: it is cut at faults that a coarse one skips
_LEAST_NEW_SECONDS = 2.0  # less than this is only a difference in where a stretch ends
_PAUSE_SECONDS = 60.0  # put between pieces from different files, whose times are unrelated


def combined(old: Game, new: Game) -> tuple[Game, bool]:
    """The merged game, and whether the new tracking was rejected as poorer.

    Copies at one rate are joined, so a game can come an event or a quarter at a time. Otherwise the new one
    must be finer, and as full.
    """
    if {team.team_id for team in old.teams} != {team.team_id for team in new.teams}:
        raise InputError(f"the library's game {old.game_id} is between other teams; remove it first.")
    if old.teams[0].team_id != new.teams[0].team_id:
        old, new = (
            (old, with_sides_swapped(new)) if new.play_by_play is None else (with_sides_swapped(old), new)
        )
    had, has = coverage(old.tracking), coverage(new.tracking)
    finer_by = had["frame_seconds"] / has["frame_seconds"]
    if 1 / _SAME_RATE < finer_by < _SAME_RATE:
        fuller = has["tracked_seconds"] > had["tracked_seconds"] + _LEAST_NEW_SECONDS
        best, other = (new, old) if fuller else (old, new)
        tracking = _joined(best.tracking, other.tracking)
        poorer = tracking is old.tracking and has["tracked_seconds"] < _AS_FULL * had["tracked_seconds"]
    else:
        poorer = finer_by < 1 or has["tracked_seconds"] < _AS_FULL * had["tracked_seconds"]
        best, other = (old, new) if poorer else (new, old)
        tracking = best.tracking
    players = other.players | {
        id_: league.completed(player, other.players.get(id_)) for id_, player in best.players.items()
    }
    game = replace(
        best, date=best.date or other.date, players=dict(sorted(players.items())), tracking=tracking
    )
    return replace(game, play_by_play=joined_play_by_play(old, new)), poorer


def joined_play_by_play(old: Game, new: Game) -> pd.DataFrame | None:
    """All that either has. It is `old`'s own table where `new` has nothing better."""
    if old.play_by_play is None or new.play_by_play is None:
        return new.play_by_play if old.play_by_play is None else old.play_by_play
    return joined_tables(old.play_by_play, new.play_by_play, new.teams[HOME].team_id)


def _joined(base: Tracking, other: Tracking) -> Tracking:
    """`base`, with the pieces of `other` from seconds of the game that it lacks."""
    played, other_played = (league.elapsed(t.period.astype(int), t.game_clock) for t in (base, other))
    lacking = ~np.isin(np.floor(other_played), np.floor(played))
    first, last = runs(other.stretch, lacking)
    wanted = lacking[first] & (other_played[last] - other_played[first] >= _LEAST_NEW_SECONDS)
    if not wanted.any():
        return base
    added = np.flatnonzero(np.repeat(wanted, last - first + 1))
    # Each new piece goes in whole, before the first of the base's stretches that begins after it.
    starts = runs(base.stretch)[0]
    place = np.searchsorted(np.maximum.accumulate(played[starts]), other_played[first[wanted]])
    before = np.repeat(np.r_[starts, len(base)][place], (last - first + 1)[wanted])
    arrays = {
        column.name: np.insert(getattr(base, column.name), before, getattr(other, column.name)[added], axis=0)
        for column in fields(Tracking)
    }
    piece = np.insert(base.stretch, before, -1 - np.repeat(np.arange(len(first)), last - first + 1)[added])
    cut = np.diff(piece) != 0
    steps = np.diff(arrays["time"])
    foreign = cut & ((piece[1:] < 0) | (piece[:-1] < 0))
    arrays["time"] = np.r_[0.0, np.cumsum(np.where(foreign, _PAUSE_SECONDS, steps))]
    arrays["stretch"] = np.r_[0, np.cumsum(cut)].astype(np.int32)
    return Tracking(**arrays)
