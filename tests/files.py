"""The scripted plays, written out in each layout that users bring."""

import csv
import gzip
import io
import json
import lzma
import zipfile
from dataclasses import fields, replace
from functools import cache

import numpy as np
import py7zr

from qball.demo import playbook, scripted_game
from qball.game import Tracking

GAME_ID = "0029900001"  # in no catalogue
DATE = "2016-02-01"
FLAT_HEADER = "team_id,player_id,x_loc,y_loc,radius,game_clock,shot_clock,quarter,game_id,event_id"
_V2_KINDS = {"free_throw": 3, "rebound": 4, "turnover": 5, "foul": 6, "period_start": 12, "period_end": 13}
_V2_ACTIONS = {"shooting": 2, "offensive": 4, "bad_pass": 1, "lost_ball": 2}


@cache
def sample_game(plays=2, frame_seconds=0.04, game_id=GAME_ID):
    """The first plays of the demo, as if they were a real game."""
    game = scripted_game(playbook()[:plays], frame_seconds=frame_seconds)
    return replace(game, game_id=game_id, date=DATE, scripted=False)


def part(game, frames):
    """A game with only some of its frames."""
    return replace(
        game, tracking=Tracking(*(getattr(game.tracking, f.name)[frames] for f in fields(Tracking)))
    )


def moments(game):
    tracking, found = game.tracking, []
    for frame in range(len(tracking)):
        rows = [[-1, -1, *tracking.ball[frame].astype(float).round(3).tolist()]]
        for side, team in enumerate(game.teams):
            spots = tracking.xy[frame, side].astype(float).round(3).tolist()
            rows += [
                [team.team_id, id_, *xy, 0.0]
                for id_, xy in zip(tracking.player_ids[frame, side].tolist(), spots, strict=True)
            ]
        shot_clock = float(tracking.shot_clock[frame])
        found.append(
            [
                int(tracking.period[frame]),
                1_454_300_000_000 + round(tracking.time[frame] * 1000),
                round(float(tracking.game_clock[frame]), 2),
                None if np.isnan(shot_clock) else round(shot_clock, 2),
                None,
                rows,
            ]
        )
    return found


def teams_json(game):
    def side(team):
        players = [
            dict(zip(("firstname", "lastname"), player.name.split(" ", 1), strict=False))
            | {"playerid": player.player_id, "jersey": player.jersey, "position": player.position}
            for player in game.players.values()
            if player.team_id == team.team_id
        ]
        return {
            "name": team.name,
            "teamid": team.team_id,
            "abbreviation": team.abbreviation,
            "players": players,
        }

    return {"home": side(game.teams[0]), "visitor": side(game.teams[1])}


def raw_json(game, events=None):
    """`events` is a list of lists of moments; by default, one event with them all."""
    events = [moments(game)] if events is None else events
    listed = [
        {"eventId": str(number), **teams_json(game), "moments": event} for number, event in enumerate(events)
    ]
    return json.dumps({"gameid": game.game_id, "gamedate": game.date, "events": listed}).encode()


def single_event_json(game):
    return json.dumps(
        {"gameid": game.game_id, "gamedate": game.date, **teams_json(game), "moments": moments(game)}
    ).encode()


def flat_rows(game, events=None):
    events = [moments(game)] if events is None else events
    return [FLAT_HEADER.split(",")] + [
        [*row, clock, shot_clock, period, game.game_id, number]
        for number, event in enumerate(events)
        for period, _, clock, shot_clock, _, rows in event
        for row in rows
    ]


def flat_csv(game, events=None):
    return to_csv(flat_rows(game, events))


def v2_rows(game):
    records = []
    for row in game.play_by_play.itertuples():
        missed = row.kind == "shot" and not row.points
        record = {
            "GAME_ID": game.game_id,
            "EVENTNUM": row.event_number,
            "EVENTMSGTYPE": 1 + missed if row.kind == "shot" else _V2_KINDS.get(row.kind, 18),
            "EVENTMSGACTIONTYPE": _V2_ACTIONS.get(row.detail, 0),
            "PERIOD": row.period,
            "PCTIMESTRING": "{}:{:02d}".format(*divmod(int(row.game_clock), 60)),
            "HOMEDESCRIPTION": row.description if row.team_id == game.teams[0].team_id else None,
            "VISITORDESCRIPTION": row.description if row.team_id == game.teams[1].team_id else None,
            "SCORE": f"{row.away_score} - {row.home_score}" if row.points else None,
        }
        people = (
            (row.player_id, 0, row.other_player_id) if missed else (row.player_id, row.other_player_id, 0)
        )
        for number, player_id in enumerate(people, 1):
            player = game.players.get(player_id)
            record[f"PLAYER{number}_ID"] = player_id
            record[f"PLAYER{number}_NAME"] = player and player.name
            record[f"PLAYER{number}_TEAM_ID"] = player and player.team_id
        records.append(record)
    return [list(records[0])] + [list(record.values()) for record in records]


def v2_csv(game):
    return to_csv(v2_rows(game))


def v2_json(game):
    headers, *rows = v2_rows(game)
    video = {"name": "AvailableVideo", "headers": ["VIDEO_AVAILABLE_FLAG"], "rowSet": [[1]]}
    return json.dumps(
        {"resultSets": [{"name": "PlayByPlay", "headers": headers, "rowSet": rows}, video]}
    ).encode()


def v3_actions(game):
    actions = []
    for row in game.play_by_play.itertuples():
        kind = row.kind.replace("_", " ").title()
        player = game.players.get(row.player_id)
        actions.append(
            {
                "actionNumber": row.event_number,
                "clock": "PT{:02d}M{:02d}.00S".format(*divmod(int(row.game_clock), 60)),
                "period": row.period,
                "teamId": row.team_id,
                "personId": row.player_id,
                "playerName": player.name.split()[-1] if player else "",
                "scoreHome": str(row.home_score) if row.points else "",
                "scoreAway": str(row.away_score) if row.points else "",
                "location": {game.teams[0].team_id: "h", game.teams[1].team_id: "v"}.get(row.team_id, ""),
                "description": row.description,
                "actionType": ("Made Shot" if row.points else "Missed Shot") if kind == "Shot" else kind,
                "subType": row.detail.replace("_", " ").title(),
            }
        )
    return actions


def v3_json(game, actions=None):
    return json.dumps(
        {"meta": {}, "game": {"gameId": game.game_id, "actions": actions or v3_actions(game)}}
    ).encode()


def v3_csv(game, actions=None):
    actions = actions or v3_actions(game)
    return to_csv([["gameId", *actions[0]]] + [[game.game_id, *action.values()] for action in actions])


def to_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue().encode()


def seven_zip(members):
    packed = io.BytesIO()
    with py7zr.SevenZipFile(packed, "w", filters=[{"id": py7zr.FILTER_LZMA2, "preset": 1}]) as archive:
        for name, content in members.items():
            archive.writestr(content, name)
    return packed.getvalue()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


PACKERS = {
    "7z": lambda content: seven_zip({"game.json": content}),
    "zip": lambda content: zipped({"game.json": content}),
    "gz": lambda content: gzip.compress(content, mtime=0),
    "xz": lambda content: lzma.compress(content, preset=1),
}


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def assert_same_tracking(found, expected):
    """Equal to the precision of the files. Slots go by id, and `time` matters only within a stretch."""
    assert len(found) == len(expected)
    order = np.argsort(expected.player_ids, axis=2)
    np.testing.assert_array_equal(found.player_ids, np.take_along_axis(expected.player_ids, order, 2))
    np.testing.assert_allclose(found.xy, np.take_along_axis(expected.xy, order[..., None], 2), atol=0.002)
    for name in ("ball", "period", "game_clock", "live"):
        np.testing.assert_allclose(getattr(found, name), getattr(expected, name), atol=0.006, err_msg=name)
    joined = np.diff(expected.stretch) == 0
    np.testing.assert_array_equal(np.diff(found.stretch) == 0, joined)
    np.testing.assert_allclose(np.diff(found.time)[joined], np.diff(expected.time)[joined], atol=0.011)
    assert (np.diff(found.time) > 0).all()


def statuses(outcomes):
    return [outcome.status for outcome in outcomes]


def snapshot(library):
    """Every stored byte."""
    return {path.name: path.read_bytes() for path in (library.folder / "games").glob("[!.]*")}
