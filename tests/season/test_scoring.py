from dataclasses import replace

import numpy as np
import pytest

from qball.analysis.replay import clip_of
from qball.analysis.season import Season
from qball.errors import LibraryError
from qball.game import SHOT_TYPES
from qball.plays.scenes import scenes_at
from tests.files import part, sample_game
from tests.season.league import COARSE, FINE, PLAYS, SUBSTITUTED, store


class Counted:
    """The model, counting the scenes that it is asked about."""

    def __init__(self, model):
        self.model, self.networks, self.scenes = model, model.networks, 0

    def score(self, scenes):
        self.scenes += len(scenes)
        return self.model.score(scenes)


def waiting(library, fingerprint):
    return [info.game_id for info in Season(library, fingerprint).waiting()]


def test_a_game_is_scored_once_and_kept(library, model):
    first, counted = Season(library, model.card.fingerprint), Counted(model)
    first.fill(model)
    again = Season(library, model.card.fingerprint)
    again.fill(counted)
    assert counted.scenes == 0
    assert again.scores(FINE) == first.scores(FINE)


def test_a_fill_that_is_cut_off_goes_on_where_it_stopped(library, model):
    def stop(done, total, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Season(library, model.card.fingerprint).fill(model, stop)
    assert waiting(library, model.card.fingerprint) == [COARSE, SUBSTITUTED]


def test_scores_are_redone_when_the_game_or_the_model_changes(library, model):
    season = Season(library, model.card.fingerprint)
    season.fill(model)
    assert waiting(library, "0" * 16) == [FINE, COARSE, SUBSTITUTED]

    store(library, sample_game(3, 0.52, COARSE))
    library.remove(SUBSTITUTED)
    assert [info.game_id for info in season.waiting()] == [COARSE]
    assert season.snapshot().possessions.groupby("game_id")["value"].agg(
        ["size", "count"]
    ).to_numpy().tolist() == [[PLAYS, PLAYS], [3, 0]]
    season.fill(model)
    assert season.snapshot().possessions["value"].count() == PLAYS + 3
    assert len(list((library.folder / "scores").rglob("*.zip"))) == 2


def test_damaged_scores_are_made_again(library, model):
    first = Season(library, model.card.fingerprint)
    first.fill(model)
    path = next((library.folder / "scores").rglob(f"{FINE}.*"))
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
    again = Season(library, model.card.fingerprint)
    assert again.scores(FINE) is None
    assert again.score(FINE, model) == first.scores(FINE)


def test_a_damaged_game_is_named_and_the_rest_are_scored(library, model):
    content = bytearray(library.path(FINE).read_bytes())
    content[len(content) // 2] ^= 0xFF
    library.path(FINE).write_bytes(content)
    season = Season(library, model.card.fingerprint)
    season.fill(model)
    assert list(season.damaged) == [FINE]
    assert season.waiting() == []
    assert list(season.snapshot().scores) == [COARSE, SUBSTITUTED]
    with pytest.raises(LibraryError, match="not in this library"):
        season.scores("0029900009")


def test_a_library_that_cannot_keep_scores_still_has_them(library, model):
    (library.folder / "scores").write_text("in the way")
    season = Season(library, model.card.fingerprint)
    season.fill(model)
    assert season.waiting() == []
    assert len(season.snapshot().scores) == 3


def test_games_with_no_plays_or_no_results_are_scored_too(library, model):
    store(library, part(sample_game(2, 0.52, "0029900004"), slice(0, 1)))
    store(library, replace(sample_game(2, 0.52, "0029900005"), play_by_play=None))
    season = Season(library, model.card.fingerprint)
    season.fill(model)
    assert (season.waiting(), season.damaged) == ([], {})
    unlogged = season.snapshot().possessions.query("game_id == '0029900005'")
    assert unlogged["value"].notna().all()
    assert unlogged["points"].isna().all()


def test_a_shot_is_worth_what_replay_shows_at_its_release(scored, model):
    game, plays = scored.library.load(FINE)
    shots = plays.actions[plays.actions["action"].isin(SHOT_TYPES)]
    direct = model.score(scenes_at(game, plays, shots["frame"].to_numpy()))
    rows = scored.scores(FINE).possessions.to_pandas().iloc[shots["possession_id"]]
    assert rows["value"].to_numpy() == pytest.approx(direct.option_points[:, 0], abs=1e-5)
    assert rows["expected_points"].to_numpy() == pytest.approx(direct.shot_quality, abs=1e-5)
    assert [curve[-1] / 100 for curve in rows["curve"]] == pytest.approx(rows["value"].tolist(), abs=0.006)


@pytest.mark.parametrize("motion", [True, False])
def test_review_and_replay_give_the_same_verdicts(scored, model, motion):
    game, plays = scored.library.load(FINE)
    clips = [clip_of(game, plays, possession_id) for possession_id in range(PLAYS)]
    replayed = [each.judged for clip in clips for each in clip.decisions(model.score(clip.scenes, motion))]
    rows = scored.scores(FINE).decisions.to_pandas()
    assert [(each.frame, each.verdict) for each in replayed] == list(
        zip(rows["frame"], rows["verdict"], strict=True)
    )
    assert [each.cost for each in replayed] == pytest.approx(rows["cost"].tolist(), abs=1e-5)
    points_left = scored.scores(FINE).possessions["points_left"].to_numpy()
    assert 0 < points_left.sum() == pytest.approx(rows["cost"].sum())


def test_a_game_counts_by_its_length_at_any_frame_rate(scored):
    fine, coarse = (np.sum(scored.scores(game_id).possessions["beats"]) for game_id in (FINE, COARSE))
    assert fine == pytest.approx(coarse, rel=0.1)
