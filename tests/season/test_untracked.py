"""What the play-by-play has and the tracking lacks: on the scoreboard, on the court and in Find."""

import json
from dataclasses import replace

import numpy as np
import pytest

from dashboard.court.payloads import clip_json
from qball.analysis.find import Filter, ending_value, find, left_out
from qball.analysis.replay import clip_of
from qball.analysis.replay.scoreboard import score_at
from qball.analysis.replay.untracked import ENDINGS, stops_early, unreplayed
from qball.analysis.season import Season
from qball.figures.storyboard import storyboard
from qball.library.store import Library
from qball.plays.label import label_game
from tests.files import sample_game
from tests.season.league import CUT_SHORT, FINE, LOST, PLAYS, store, with_gaps


@pytest.fixture(scope="module")
def season(tmp_path_factory, model):
    library = Library(tmp_path_factory.mktemp("gaps"))
    store(library, with_gaps(FINE))
    season = Season(library, model.card.fingerprint)
    season.fill(model)
    return season


@pytest.fixture(scope="module")
def whole():
    return label_game(sample_game(PLAYS, 0.2, FINE)).possessions


def test_points_appear_when_they_are_scored_and_never_while_he_dribbles(season):
    game, plays = season.library.load(FINE)
    for possession in plays.possessions.itertuples():
        clip = clip_of(game, plays, possession.possession_id)
        score = score_at(game, plays, clip.frames)
        assert (
            score[clip.frames <= possession.end_frame] == (possession.home_score, possession.away_score)
        ).all()
        seen = possession.field_goal_points * (possession.possession_id != CUT_SHORT)
        assert (score[-1] - score[0]).tolist() == [seen * (possession.side == side) for side in (0, 1)]


def test_a_technical_free_throw_counts_from_its_own_moment(season):
    game, plays = season.library.load(FINE)
    log, first = game.play_by_play, plays.possessions.iloc[0]
    clock = round(first["start_clock"] - 3)
    technical = {"event_number": 999, "game_clock": clock, "kind": "free_throw", "detail": "technical"}
    log = log.iloc[[0, *range(len(log))]].reset_index(drop=True)
    log.loc[1, list(technical)] = list(technical.values())
    log.loc[1:, "home_score"] += 1
    frames = np.arange(first["start_frame"], first["end_frame"])
    score = score_at(replace(game, play_by_play=log), plays, frames)
    assert score[:, 0].tolist() == (game.tracking.game_clock[frames] < clock).tolist()


def test_there_is_no_score_beyond_the_play_by_play(season):
    game, _ = season.library.load(FINE)
    ends = np.array([0, len(game.tracking) - 1])
    for log, unknown in ((None, [True, True]), (game.play_by_play.iloc[:4], [False, True])):
        short = replace(game, play_by_play=log)
        assert np.isnan(score_at(short, label_game(short), ends)).all(axis=1).tolist() == unknown


def test_a_replay_without_its_ending_says_so_and_shows_no_shot(season, model, whole):
    game, plays = season.library.load(FINE)
    assert np.flatnonzero(stops_early(plays.possessions)).tolist() == [CUT_SHORT]
    clip = clip_of(game, plays, CUT_SHORT)
    words = json.loads(clip_json(clip, None))["untracked"]
    assert words.startswith("Tracking stops at")
    assert words.endswith(whole["description"].iat[CUT_SHORT])
    assert not json.loads(clip_json(clip_of(game, plays, 0), None))["untracked"]
    slide = " ".join(storyboard(clip, model.score(clip.scenes)).data[-1].text)
    assert ("not tracked" in slide, "shoots" in slide) == (True, False)
    assert np.isnan(ending_value(season.snapshot().possessions).iat[CUT_SHORT])


@pytest.mark.parametrize(
    "wanted", [Filter(), Filter(results=("made",)), Filter(results=("turnover",)), Filter(shots=("three",))]
)
def test_what_is_found_and_what_is_left_out_make_up_the_play_by_play(season, whole, wanted):
    possessions, lost = season.snapshot().possessions, unreplayed(season.library, season.library.games())
    assert lost["player_id"].tolist() == [whole["player_id"].iat[LOST]]
    found = find(possessions[possessions["ending"].isin(ENDINGS)], wanted)
    logged = find(whole[whole["ending"].isin(ENDINGS)], wanted)
    assert len(found) + len(left_out(possessions, lost, wanted)) == len(logged)


def test_any_untracked_ending_may_have_been_against_this_defender(season):
    possessions, lost = season.snapshot().possessions, unreplayed(season.library, season.library.games())
    assert len(left_out(possessions, lost, Filter(defender_id=int(possessions["defender_id"].iat[0])))) == 2
