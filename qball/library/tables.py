"""Tables as files that are safe to open in a spreadsheet."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from qball.errors import InputError
from qball.library.files import replacing, user_path

SUFFIXES = (".csv", ".parquet")
_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_bytes(table: pd.DataFrame, header: bool = True) -> bytes:
    """UTF-8 CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front.

    The header begins with a byte-order mark, without which Excel reads accents in the computer's code page.
    """
    safe = table.copy()
    for name in safe.select_dtypes(exclude=["number", "bool", "datetime"]):
        safe[name] = safe[name].astype(object).map(_as_text)
    safe.columns = [_as_text(name) for name in safe.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\r\n").encode(
        "utf-8-sig" if header else "utf-8"
    )


def write_parts(parts: Iterable[pd.DataFrame], path: str | Path) -> int:
    """Write `.csv` or `.parquet`, as the name says, holding one part at a time. Returns the count of rows."""
    path = user_path(path)
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path.name}: the name must end in {' or '.join(SUFFIXES)}.")
    rows, writer = 0, None
    with replacing(path) as file, ExitStack() as closing:
        for part in parts:
            rows += len(part)
            if path.suffix.lower() == ".csv":
                file.write(csv_bytes(part, header=not file.tell()))
                continue
            table = pa.Table.from_pandas(part, preserve_index=False)
            writer = writer or closing.enter_context(pq.ParquetWriter(file, table.schema, compression="zstd"))
            writer.write_table(table.cast(writer.schema))
    return rows


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and (cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r"))):
        return f"'{cell}"
    return cell
