"""The tables in a JSON document, however the NBA's service, nba_api or pandas wrapped them."""

from collections.abc import Iterator
from typing import Any

_MAX_DEPTH = 3  # resultSets, an item of it, and its rows
_MAX_COLUMNS = 200  # the NBA's widest table has about 70
_ROW_KEYS = ("rowSet", "data")  # the service's name, and nba_api's

Table = tuple[list[str], list[list[Any]]]


def find_tables(node: Any, game_id: Any = None, depth: int = 0) -> Iterator[Table]:
    """The column names and rows of each. A `gameId` beside a list of records becomes a column of it."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(node, dict):
        if table := _headed_table(node):
            yield table
            return
        for child in node.values():
            yield from find_tables(child, node.get("gameId", game_id), depth + 1)
    elif isinstance(node, list) and node and all(isinstance(item, dict) for item in node):
        if "headers" in node[0] or "game" in node[0] or "resultSets" in node[0]:
            for item in node:
                yield from find_tables(item, game_id, depth + 1)
        else:
            yield _records_table(node if game_id is None else [{"gameId": game_id} | item for item in node])


def _headed_table(node: dict[str, Any]) -> Table | None:
    names, rows = node.get("headers"), next((node[key] for key in _ROW_KEYS if key in node), None)
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [str(name) for name in names], rows
    return None


def _records_table(records: list[dict[str, Any]]) -> Table:
    names = list(dict.fromkeys(name for record in records for name in record))[:_MAX_COLUMNS]
    return names, [[record.get(name) for name in names] for record in records]
