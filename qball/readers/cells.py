"""Parse table cells as people, R and spreadsheets in any locale write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from qball.errors import InputError

# How R, pandas and spreadsheets write a missing value.
_BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-")
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$"
_GROUPED = r"^\d{1,3}([,.' \x{a0}\x{202f}]\d{3})+$"  # 201,939


def as_text(cell: str) -> str:
    """With its spaces tidied, and "" for a blank."""
    text = " ".join(cell.split())
    return "" if text.lower() in _BLANKS else text


def as_numbers(cells: pa.Array, name: str, whole: bool) -> np.ndarray:
    """The column `name` as floats, with NaN for a blank."""
    try:
        values = _floats(pc.if_else(pc.equal(cells, ""), None, cells))
        if not whole or not _fractional(values).any():
            return values
    except pa.ArrowInvalid:
        pass  # some cell needs the slower tidying below
    tidy = pc.replace_substring(pc.utf8_lower(pc.utf8_trim(cells, " \t\xa0'\"=")), "−", "-")
    tidy = pc.if_else(pc.is_in(tidy, pa.array(_BLANKS)), None, tidy)
    if whole:
        grouped = pc.match_substring_regex(tidy, _GROUPED)
        tidy = pc.if_else(grouped, pc.replace_substring_regex(tidy, r"\D", ""), tidy)
    tidy = pc.replace_substring(tidy, ",", ".")  # no measure here reaches 1,000, so a comma is a decimal mark
    wrong = ~pc.match_substring_regex(tidy, _NUMBER).fill_null(True).to_numpy(zero_copy_only=False)
    if not wrong.any():
        values = _floats(tidy)
        wrong = _fractional(values) & whole
    if wrong.any():
        cell, kind = cells[int(wrong.argmax())].as_py()[:40], "a whole number" if whole else "a number"
        raise InputError(f"its column {name} holds “{cell}”, which is not {kind}.")
    return values


def _floats(cells: pa.Array) -> np.ndarray:
    values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return np.where(np.isfinite(values), values, np.nan)


def _fractional(values: np.ndarray) -> np.ndarray:
    return values > np.floor(values)
