"""Every layout and packing gives the same game, as does a table that went through a spreadsheet."""

import codecs
import gzip
import random
import re
import tarfile
import zipfile

import pandas as pd
import pytest

from qball.errors import InputError
from qball.league import find_team, fold, known_players, position_of
from qball.readers import archives, raw_tracking, read_game
from qball.readers.layouts import read_file
from qball.readers.pairing import with_sides_swapped
from tests import files


def converted_csv(game):
    header, *rows = files.flat_rows(game)
    rows = [[*row[:2], 10 * (row[3] - 25), 10 * (row[2] - 5.25), *row[4:], *row[2:4]] for row in rows]
    return files.to_csv([[*header, "x_loc_original", "y_loc_original"], *rows])


@pytest.mark.parametrize("write", [files.raw_json, files.single_event_json, files.flat_csv, converted_csv])
@pytest.mark.parametrize("packing", [None, *files.PACKERS])
def test_each_layout_is_told_by_content_not_by_name(tmp_path, write, packing):
    game = files.sample_game(frame_seconds=0.2)
    content = files.PACKERS[packing](write(game)) if packing else write(game)
    found = read_game(files.saved(tmp_path, "0021500177 (1).txt", content))
    assert (found.game_id, found.teams) == (game.game_id, game.teams)
    assert found.players[201939].name == "Stephen Curry"
    files.assert_same_tracking(found.tracking, game.tracking)


def cells(change):
    return lambda rows: files.to_csv([rows[0]] + [[change(cell) for cell in row] for row in rows[1:]])


def with_decimal_commas(rows):
    rows = [
        [str(cell).replace(".", ",") if isinstance(cell, float) else cell for cell in row] for row in rows
    ]
    return files.to_csv(rows, delimiter=";")


SPREADSHEET_HABITS = {
    "semicolons and decimal commas": with_decimal_commas,
    "tabs": lambda rows: files.to_csv(rows, delimiter="\t"),
    "byte-order mark": lambda rows: codecs.BOM_UTF8 + files.to_csv(rows),
    "Excel's Unicode text": lambda rows: (
        files.to_csv([["Žalgiris"], *rows], delimiter="\t", lineterminator="\r\n").decode().encode("utf-16")
    ),
    "Excel's Western code page": lambda rows: (
        files.to_csv([["Été – Žalgiris"], *rows]).decode().encode("cp1252")
    ),
    "row names, as R's write.table has them": lambda rows: files.to_csv(
        [rows[0], *([str(index), *row] for index, row in enumerate(rows[1:], 1))], quoting=2
    ),
    "CRLF": lambda rows: files.to_csv(rows, lineterminator="\r\n"),
    "everything quoted": lambda rows: files.to_csv(rows, quoting=1),
    "letter case": lambda rows: files.to_csv([[name.title() for name in rows[0]], *rows[1:]]),
    "spaces": lambda rows: files.to_csv(
        [[f" {'' if cell is None else cell} " for cell in row] for row in rows]
    ),
    "title rows": lambda rows: files.to_csv([["Warriors, first quarter"], [], *rows]),
    "blank rows": lambda rows: files.to_csv([*rows[:3], [], [""] * len(rows[0]), [" "], *rows[3:], []]),
    "a repeated header": lambda rows: files.to_csv([*rows[:4], rows[0], *rows[4:]]),
    "an index column": lambda rows: files.to_csv([[index or "", *row] for index, row in enumerate(rows)]),
    "columns reordered": lambda rows: files.to_csv([row[::-1] for row in rows]),
    "NA for a blank, as R writes it": cells(lambda cell: "NA" if cell is None else cell),
    "ids as floats": cells(lambda cell: float(cell) if isinstance(cell, int) else cell),
    "ids with thousands marks": cells(lambda cell: f"{cell:,}" if isinstance(cell, int) else cell),
    "no leading zeros": cells(lambda cell: int(cell) if cell == files.GAME_ID else cell),
}


@pytest.mark.parametrize("habit", SPREADSHEET_HABITS.values(), ids=SPREADSHEET_HABITS)
def test_a_spreadsheet_changes_nothing(tmp_path, habit):
    game = files.sample_game(plays=4, frame_seconds=0.52)
    clean = read_game(
        files.saved(tmp_path, "a.csv", files.flat_csv(game)),
        files.saved(tmp_path, "b.csv", files.v2_csv(game)),
    )
    tracking, log = habit(files.flat_rows(game)), habit(files.v2_rows(game))
    found = read_game(files.saved(tmp_path, "c.csv", tracking), files.saved(tmp_path, "d.csv", log))
    assert (found.game_id, found.players, found.report) == (clean.game_id, clean.players, clean.report)
    files.assert_same_tracking(found.tracking, clean.tracking)
    pd.testing.assert_frame_equal(found.play_by_play, clean.play_by_play)


@pytest.mark.parametrize("order", ["reversed", "by player", "by team", "by clock", "shuffled"])
def test_sorted_rows_give_the_same_tracking(tmp_path, order):
    game = files.sample_game(frame_seconds=0.2)
    header, *rows = files.flat_rows(game)
    rows = {
        "reversed": rows[::-1],
        "by player": sorted(rows, key=lambda row: row[1]),
        "by team": sorted(rows, key=lambda row: row[0]),
        "by clock": sorted(rows, key=lambda row: row[5]),
        "shuffled": random.Random(0).sample(rows, len(rows)),
    }[order]
    found = read_game(
        files.saved(tmp_path, "a.csv", files.to_csv([header, *rows])),
        files.saved(tmp_path, "b.csv", files.v2_csv(game)),
    )
    assert found.teams == game.teams  # the play-by-play knows who is at home
    files.assert_same_tracking(found.tracking, game.tracking)


@pytest.mark.parametrize("column", [0, 1], ids=["by team", "by player"])
def test_sorting_loses_neither_dead_time_nor_a_step_back_of_the_clock(tmp_path, column):
    game = files.sample_game(plays=1)
    moments = files.moments(game)
    clocks = [moment[2] for moment in moments]
    clocks = [*clocks[:40], *[clocks[40]] * 30, *clocks[41:70], *clocks[62:]]
    for moment, clock in zip(moments, clocks, strict=False):
        moment[2] = clock
    header, *rows = files.flat_rows(game, [moments])
    clean, found = (
        read_game(files.saved(tmp_path, "a.csv", files.to_csv([header, *each])))
        for each in (rows, sorted(rows, key=lambda row: -row[column] if row[column] > 0 else -(2**32)))
    )
    assert len(clean.tracking) == len(moments)
    assert not clean.tracking.live.all()
    found = found if found.teams == clean.teams else with_sides_swapped(found)
    files.assert_same_tracking(found.tracking, clean.tracking)


def test_overlapping_events_sorted_by_the_clock_keep_their_dead_time(tmp_path):
    game = files.sample_game(plays=1)
    moments = files.moments(game)
    for moment in moments[40:70]:
        moment[2] = moments[70][2]
    header, *rows = files.flat_rows(game, [moments[:120], moments[20:]])
    clean, found = (
        read_game(files.saved(tmp_path, "a.csv", files.to_csv([header, *each])))
        for each in (rows, sorted(rows, key=lambda row: -row[5]))
    )
    files.assert_same_tracking(found.tracking, clean.tracking)


@pytest.mark.parametrize("then_by", [lambda row: 0, lambda row: row[2]], ids=["alone", "then by x"])
def test_a_sort_by_the_clock_that_mixes_two_moments_is_refused(tmp_path, then_by):
    moments = files.moments(files.sample_game(plays=1))
    for moment in moments[100:]:
        moment[2] = round(moment[2] + 2.02, 2)  # the clock is put back, and runs through the same seconds
    header, *rows = files.flat_rows(files.sample_game(), [moments])
    assert len(read_game(files.saved(tmp_path, "a.csv", files.to_csv([header, *rows]))).tracking) > 100
    rows.sort(key=lambda row: (-row[5], then_by(row)))
    with pytest.raises(InputError, match="sorted by the clock"):
        read_game(files.saved(tmp_path, "a.csv", files.to_csv([header, *rows])))


def test_what_macos_adds_to_an_archive_does_not_count_towards_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 2)
    members = dict.fromkeys(("a.csv", "b.csv", "__MACOSX/._a.csv", "__MACOSX/._b.csv", ".DS_Store"), b"1")
    assert len(archives.unpack(files.saved(tmp_path, "a.zip", files.zipped(members)))) == 2
    with pytest.raises(InputError, match="limit of 2 files"):
        archives.unpack(files.saved(tmp_path, "a.zip", files.zipped(members | {"c.csv": b"1"})))


def flat_with(change):
    return lambda: change(files.flat_csv(files.sample_game(frame_seconds=0.52)))


BAD_FILES = {
    "it is empty": lambda: b"",
    "not SportVU tracking": lambda: b"name,score\nAnn,3\n",
    "only the ball": flat_with(lambda content: re.sub(rb"(?m)^16106.*\n", b"", content)),
    "no column game_id": flat_with(lambda content: content.replace(b"game_id", b"match")),
    "no player ids": lambda: b"period,remaining_seconds_in_period,description\n1,706.0,A. Alpha misses\n",
    "tar archive": lambda: gzip.compress(tarfile.TarInfo("game.csv").tobuf()),
    "may have been filtered": flat_with(lambda content: re.sub(rb"(?m)^1610612744.*\n", b"", content)),
    "no column radius": flat_with(lambda content: content.replace(b"radius", b"r")),
    "more than one column x_loc": flat_with(lambda content: content.replace(b"event_id", b"X_LOC")),
    "no rows": flat_with(lambda content: content.splitlines()[0]),
    "may be cut short": flat_with(lambda content: content[:-25]),
    "holds “n/q”, which is not a whole number": flat_with(lambda content: content.replace(b"201939", b"n/q")),
    "rounded them": flat_with(
        lambda content: content.replace(b"1610612744", b"1.61061E+09").replace(b"1610612746", b"1.61061E+09")
    ),
    "JSON is damaged or cut short": lambda: files.raw_json(files.sample_game())[:5000],
    "no moments": lambda: files.raw_json(files.sample_game(), [[], []]),
    "moments is malformed: “.1, 2.” has 2 values": lambda: files.raw_json(files.sample_game(), [[[1, 2]]]),
    "moments is malformed: .*late": lambda: files.raw_json(
        files.sample_game(), [[[1, 2, "late", 4, None, []]]]
    ),
    "archive is empty": lambda: files.seven_zip({}),
    "archive is damaged": lambda: files.PACKERS["7z"](files.raw_json(files.sample_game()))[:-50],
    "workbook": lambda: files.zipped({"[Content_Types].xml": b"", "xl/workbook.xml": b""}),
    "inside archives": lambda: gzip.compress(gzip.compress(gzip.compress(b"{}"))),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_named_with_its_cause(tmp_path, cause):
    with pytest.raises(InputError, match=f"^mine.dat: .*{cause}"):
        read_game(files.saved(tmp_path, "mine.dat", BAD_FILES[cause]()))


@pytest.mark.parametrize("packing", [None, *files.PACKERS])
def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch, packing):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(archives, "_UNCOUNTED_BYTES", 2**10)
    pack = files.PACKERS.get(packing, bytes)
    with pytest.raises(InputError, match="over the limit"):
        read_game(files.saved(tmp_path, "large", pack(b" " * (2**20 + 1))))
    game = files.sample_game(frame_seconds=0.52)
    assert (
        read_game(files.saved(tmp_path, "fits", pack(files.raw_json(game).ljust(2**20)))).game_id
        == game.game_id
    )


@pytest.mark.parametrize("write", [files.raw_json, files.flat_csv])
def test_a_game_past_the_frame_limit_is_refused(tmp_path, monkeypatch, write):
    monkeypatch.setattr(raw_tracking, "MAX_FRAMES", 20)
    with pytest.raises(InputError, match="limit of 20 frames"):
        read_game(files.saved(tmp_path, "long", write(files.sample_game(frame_seconds=0.52))))


def test_members_are_never_written_by_their_own_paths(tmp_path, monkeypatch):
    inside = tmp_path / "inside"
    path = files.saved(
        inside, "game.zip", files.zipped({"../escaped.json": files.raw_json(files.sample_game())})
    )
    monkeypatch.chdir(inside)
    assert zipfile.ZipFile(path).namelist() == ["../escaped.json"]
    assert read_game(path).game_id == files.GAME_ID
    assert [found for found in tmp_path.rglob("*") if found.is_file()] == [path]


def test_an_archive_or_a_table_can_hold_several_games(tmp_path):
    games = [files.sample_game(frame_seconds=0.52, game_id=f"002990000{number}") for number in (1, 2)]
    members = {
        "a.7z": files.PACKERS["7z"](files.raw_json(games[0])),
        "bad.json": b"{",
        "b.json": files.raw_json(games[1]),
    }
    archive = files.zipped(members | {"__MACOSX/._b.json": b"\0", "notes.pdf": b"%PDF"})
    table = files.to_csv(files.flat_rows(games[0]) + files.flat_rows(games[1])[1:])
    errors = []
    for content in (archive, table):
        found = read_file(files.saved(tmp_path, "season", content), errors.append)
        assert [game.game_id for game in found] == ["0029900001", "0029900002"]
    assert [str(error)[:35] for error in errors] == ["season (bad.json): its JSON is dama"]


def test_the_players_table(tmp_path):
    content = "PLAYER_ID,PLAYER_NAME,PLAYER_HEIGHT,PLAYER_WEIGHT,POSITION\n"
    content += "1,Nikola Jokić,6-11,284.0,Center\n2,Nene,83,,\n"
    (roster,) = read_file(files.saved(tmp_path, "players.csv", content.encode()))
    found = [(p.name, p.height_inches, p.weight_pounds, p.position) for p in roster.players.values()]
    assert found == [("Nikola Jokić", 83, 284, "C"), ("Nene", 83, None, "")]
    for old, new, cause in [("6-11", "11-Jun", "made a date of it"), ("284.0", "110", "cannot be pounds")]:
        with pytest.raises(InputError, match=cause):
            list(read_file(files.saved(tmp_path, "players.csv", content.replace(old, new).encode())))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        "PERSON_ID,DISPLAY_FIRST_LAST,HEIGHT,WEIGHT,JERSEY\n7,Zoë O’Šea,6-3,190,30\n",
        "TeamID,SEASON,PLAYER,NUM,HEIGHT,WEIGHT,PLAYER_ID\n1610612744,2015,Zoë O’Šea,30,6-3,190,7\n",
        "PERSON_ID,PLAYER_LAST_NAME,PLAYER_FIRST_NAME,JERSEY_NUMBER,HEIGHT,WEIGHT\n7,O’Šea,Zoë,30.0,6-3,190\n",
        '{"resultSets": [{"headers": ["PLAYER_ID", "PLAYER_NAME", "PLAYER_HEIGHT", "PLAYER_WEIGHT", "NUM"],'
        r'"rowSet": [[7, "Zo\u00eb O\u2019\u0160ea", "6-3", "190", 30]]},'
        '{"headers": ["COACH"], "rowSet": []}]}',
    ],
    ids=["player info", "team roster", "player index", "bio stats"],
)
def test_the_nbas_own_player_tables(tmp_path, content, encoding):
    (roster,) = read_file(files.saved(tmp_path, "players", content.encode(encoding)))
    player = roster.players[7]
    assert (player.name, player.jersey, player.height_inches, player.weight_pounds) == (
        "Zoë O’Šea",
        "30",
        75,
        190,
    )


def test_search_ignores_accents_and_case():
    assert fold("JOKIC") in fold("Nikola Jokić")
    assert fold("Nenê") == fold(known_players()[2403].name)


def test_teams_and_positions_as_people_write_them():
    assert {find_team(text).abbreviation for text in ("gsw", "Warriors", "golden state")} == {"GSW"}
    assert [position_of(text) for text in ("Guard-Forward", "PF/C", "coach")] == ["G-F", "F-C", ""]
    with pytest.raises(InputError, match="choose from LAC, LAL"):
        find_team("Los Angeles")
