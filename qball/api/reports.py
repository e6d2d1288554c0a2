"""Scout's reports, for a notebook or a file."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Literal, get_args

import pandas as pd

from qball import league
from qball.analysis.links import APP
from qball.analysis.scouting.document import Document, plain_text, tables_of
from qball.analysis.scouting.game import game_report
from qball.analysis.scouting.team import carried_report, library_report, scouted_teams
from qball.api.notebook import lookup
from qball.api.workspace import Workspace
from qball.errors import InputError
from qball.figures.report import check_app, whole_page
from qball.library.files import user_path, write_atomically
from qball.library.outcomes import Progress, no_progress

Kind = Literal["team", "game"]
Games = Literal["library", "model"]
_SUFFIXES = (".html", ".htm")


@dataclass(frozen=True)
class Report:
    """Jupyter shows it as the saved file looks."""

    document: Document = field(repr=False)
    html: str = field(repr=False)

    @property
    def sentences(self) -> list[str]:
        """Those that it opens with."""
        return [plain_text(sentence) for sentence in self.document.sentences]

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By title, as text. `document` also has each figure's count, interval and link."""
        return {
            title: pd.DataFrame(
                [map(plain_text, row) for row in table.rows], columns=[each.title for each in table.columns]
            )
            for title, table in tables_of(self.document)
        }

    def __repr__(self) -> str:
        return "\n".join([self.document.title, *self.sentences])

    def _repr_html_(self) -> str:
        return f'<iframe srcdoc="{escape(self.html)}" style="width:100%;height:80vh;border:0"></iframe>'


def report(
    kind: Kind,
    which: str | int,
    out: str | Path | None = None,
    *,
    games: Games = "library",
    recent: int | None = None,
    app: str = APP,
    library: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = no_progress,
) -> Report:
    """On a team ("GSW") or a game (its id), also written to `out` (.html) if given.

    Its figures link to their clips in the Q-Ball that is served at `app`. A team is scouted from the
    library's games, or its `recent` ones; or with `games="model"` from the totals that the model carries.
    """
    lookup.check("kind of report", kind, get_args(Kind))
    check_app(app)
    if recent is not None and (kind, games) != ("team", "library"):
        raise InputError("Only a team's report from the library can be of its recent games.")
    if out is not None and Path(out).suffix.lower() not in _SUFFIXES:
        raise InputError(f"A report is a web page, so its name must end in .html: “{Path(out).name}”.")
    workspace = Workspace.at(library, model, totals_only=kind == "team")
    if kind == "team":
        document = _team_document(workspace, which, games, recent, progress)
    else:
        document = _game_document(workspace, lookup.game_id(which), progress)
    made = Report(document, whole_page(document, app))
    if out is not None:
        write_atomically(user_path(out), made.html.encode())
    return made


def _team_document(
    workspace: Workspace, which: str | int, games: Games, recent: int | None, progress: Progress
) -> Document:
    lookup.check("set of games", games, get_args(Games))
    folder = workspace.model_folder
    teams = league.TEAMS | scouted_teams(workspace.library, folder)
    team_id = lookup.team_id(int(which) if str(which).isdecimal() else which, teams.values())
    if games == "model":
        return carried_report(team_id, folder)
    season = workspace.scored_season(progress, on_damage=lambda _: None)  # the report's notice tells of it
    return library_report(season, team_id, folder, recent)


def _game_document(workspace: Workspace, game_id: str, progress: Progress) -> Document:
    game, plays = workspace.library.load(game_id, keyed=True)
    return game_report(game, plays, workspace.game_scores(game_id))
