"""A team's report from a library and from a bundle: its counts, its links and its states."""

import json
import re
import shutil
from dataclasses import fields, is_dataclass, replace

import msgspec
import numpy as np
import pytest

import qball
from qball import league
from qball.analysis.find import Filter, find
from qball.analysis.links import from_query, query_of
from qball.analysis.scouting.document import Figure, plain_text
from qball.analysis.scouting.team import _shooting, carried_report, library_report
from qball.analysis.scouting.team.carried import (
    TOTALS_FILE,
    carried_totals,
    read_totals,
    shipped_totals,
    write_totals,
)
from qball.analysis.scouting.team.splits import Split
from qball.analysis.scouting.team.totals import league_totals, team_totals
from qball.analysis.season import Season
from qball.errors import InputError, ModelError
from qball.paths import ASSETS
from tests.files import sample_game
from tests.season.league import COARSE, CURRY, FINE, GSW, LAC, PLAYS, SUBSTITUTED, THOMPSON, store, with_gaps

DRUMMOND, DET = 203083, 1610612765


def figures(part):
    if isinstance(part, Figure):
        yield part
    elif is_dataclass(part):
        yield from figures([getattr(part, field.name) for field in fields(part)])
    elif isinstance(part, list | tuple | dict):
        for each in part.values() if isinstance(part, dict) else part:
            yield from figures(each)


def verdicts(document):
    section = next(section for section in document.sections if section.title == "Their players")
    return {card.title: plain_text(card.verdict) for card in section.blocks[-1].cards}


def totals_of(season, team_id=GSW):
    return team_totals(season.snapshot(), league.team(team_id), season.library.games(), season.players())


@pytest.fixture
def half_scored(library, model):
    """One game with gaps and one with no play-by-play join the league, and only some games are scored."""
    store(library, with_gaps("0029900004"))
    store(library, replace(sample_game(PLAYS, 0.52, "0029900005"), play_by_play=None))
    season = Season(library, model.card.fingerprint)
    for game_id in (COARSE, "0029900004", "0029900005"):
        season.score(game_id, model)
    return season


@pytest.mark.parametrize("team_id", [GSW, LAC])
def test_every_total_is_of_the_plays_that_find_lists(scored, team_id):
    tallies = totals_of(scored, team_id).tallies
    assert {split.role for split, _ in tallies} == {"", "handler", "screener", "shooter", "floor"}
    for split, tally in tallies:
        found = find(scored.snapshot(), split.search(team_id))
        assert (tally.plays, tally.points) == (len(found), found["points"].sum()), split


@pytest.mark.parametrize("recent", [None, 3])
def test_every_link_opens_as_many_clips_as_its_figure_counts(half_scored, recent):
    document, checked = library_report(half_scored, GSW, recent=recent), 0
    for figure in {figure for figure in figures(document) if figure.link}:
        wanted, problems = from_query(Filter, query_of(figure.link))
        count = re.search(r"(\d+) tracked", figure.count) or re.match(r"(\d+)", figure.count)
        assert (len(find(half_scored.snapshot(), wanted)), problems) == (int(count[1]), []), figure
        checked += 1
    assert checked > 30


def test_games_that_are_not_scored_or_logged_are_named_and_earn_nothing(half_scored):
    document = library_report(half_scored, GSW)
    assert "2 of these games are not scored yet" in document.notice
    assert "1 of these games is without play-by-play" in document.notice
    everything = totals_of(half_scored).of(Split())
    assert everything.known < everything.plays and everything.earned_per_play is None
    assert everything.points_per_play.value == pytest.approx(
        find(half_scored.snapshot(), Filter(team_id=GSW))["points"].mean()
    )


def test_a_library_with_no_scores_has_its_actions_and_no_shot_chart(library, model):
    document = library_report(Season(library, model.card.fingerprint), GSW)
    titles = [section.title for section in document.sections]
    assert "What they run" in titles and not {"Their shots", "Their lineups"} & set(titles)
    assert not any(figure.beside for figure in figures(document) if figure.link)


def test_small_samples_have_earned_points_unless_the_model_has_no_skill(scored, use_card):
    def earned():
        return [figure for figure in figures(library_report(scored, GSW)) if figure.beside]

    assert any(figure.link for figure in earned())
    use_card(lambda card: card["evaluation"]["value"]["frames"].update(skill=-0.01))
    assert not earned()


def test_two_teams_are_no_league_so_the_bundles_stands_in(scored):
    assert league_totals(scored.snapshot(), scored.library.games()) is None
    method = library_report(scored, GSW).sections[-1].blocks[1].text
    assert f"the model’s training games: {shipped_totals().league.source.possessions:,} tracked" in method


def test_a_handful_of_plays_opens_with_no_claim_about_them(library, model):
    library.remove(FINE), library.remove(COARSE)
    document = library_report(Season(library, model.card.fingerprint), GSW)
    assert "too few plays" in document.notice
    assert all(
        "open threes" in plain_text(each) or "help off" in plain_text(each) for each in document.sentences
    )


def test_an_empty_library_shows_the_training_games_and_links_to_nothing():
    report = qball.report("team", "warriors")
    assert "Your library has no game yet" in report.document.notice
    assert "trained on, so they open no clips" in report.document.notice
    assert not any(figure.link for figure in figures(report.document))
    assert list(report.tables["What they run"].columns[:2]) == ["Action", "Share of plays"]


def test_the_shipped_totals_are_of_the_shipped_model_and_tell_of_every_team(model):
    carried = shipped_totals()
    assert carried.fingerprint == model.card.fingerprint
    assert carried.league.source.games == list(model.card.games.values()).count("train")
    assert carried.teams.keys() == league.TEAMS.keys()
    for team_id in league.TEAMS:
        document = carried_report(team_id)
        assert len(document.sentences) == 5
        for figure in figures(document.sentences):
            assert figure.count and figure.interval


def test_nobody_is_told_to_leave_thompson_or_to_stay_home_on_drummond(scored):
    for document in (carried_report(GSW), library_report(scored, GSW)):
        assert verdicts(document)["Klay Thompson"].startswith("Stay home")
    assert verdicts(carried_report(DET))["Andre Drummond"].startswith("Help off")


def test_a_game_in_both_the_bundle_and_the_library_counts_once(scored, model):
    snapshot, totals = scored.snapshot(), totals_of(scored)
    own = carried_totals(scored.library, snapshot.scores, model.card)
    assert _shooting(snapshot, own, totals)[THOMPSON] == own.shooting[THOMPSON]
    both = _shooting(snapshot, shipped_totals(), totals)[THOMPSON]
    assert both.threes == own.shooting[THOMPSON].threes + shipped_totals().shooting[THOMPSON].threes


def test_a_bundle_carries_its_training_games_and_one_with_no_totals_borrows(scored, model, tmp_path):
    folder = shutil.copytree(ASSETS / "model", tmp_path / "model")
    card = msgspec.structs.replace(model.card, games={FINE: "test", COARSE: "train", SUBSTITUTED: "train"})
    own = carried_totals(scored.library, scored.snapshot().scores, card)
    write_totals(own, folder)
    assert read_totals(folder) == own
    assert (own.teams[GSW].source.games, own.shooting[CURRY].games, own.league) == (2, 2, None)
    assert "The league is the shipped model’s" in carried_report(GSW, folder).sections[-1].blocks[1].text
    with pytest.raises(InputError, match="trained on no game of this team"):
        carried_report(DET, folder)

    write_totals(msgspec.structs.replace(own, fingerprint="0" * 16), folder)
    assert read_totals(folder) is shipped_totals()
    (folder / TOTALS_FILE).unlink()
    assert read_totals(folder) is shipped_totals()
    for content, words in ((json.dumps({"format": 2, "fingerprint": ""}), "newer Q-Ball"), ("{", "damaged")):
        (folder / TOTALS_FILE).write_text(content)
        with pytest.raises(ModelError, match=words):
            read_totals(folder)


def test_a_shot_is_about_as_open_at_any_frame_rate(scored):
    fine, coarse = (scored.scores(game_id).possessions["open_feet"].to_numpy() for game_id in (FINE, COARSE))
    assert np.nanmean(np.abs(coarse - fine)) < 0.85  # feet; from the last frame before the release, 1.03


def test_a_damaged_game_is_left_out_and_the_report_says_so(library):
    library.path(FINE).write_bytes(b"not a game")
    document = qball.report("team", "GSW").document
    assert "1 damaged game left out" in document.notice and "in 2 games" in document.subtitle
