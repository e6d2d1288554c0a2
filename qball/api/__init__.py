"""The functions behind `qball.import_games`, `qball.score` and the rest: one module a job."""
