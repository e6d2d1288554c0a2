"""Tables written for other programs."""

import csv
import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qball.errors import LibraryError
from qball.library.tables import csv_bytes, write_parts


@given(st.text("=+-@\t\r\n \"',;aé1", min_size=1), st.sampled_from(["str", "object", "category"]))
def test_text_stays_one_cell_of_text_and_numbers_stay_numbers(text, dtype):
    content = csv_bytes(pd.DataFrame({"name": pd.Series([text], dtype=dtype), "value": [-0.5]}))
    _, (cell, value) = csv.reader(io.StringIO(content.decode(), newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))
    assert value == "-0.5"


@pytest.mark.parametrize(("name", "read"), [("t.csv", pd.read_csv), ("t.parquet", pd.read_parquet)])
def test_parts_make_one_table_and_a_failure_keeps_the_old_file(tmp_path, name, read):
    def failing():
        yield pd.DataFrame({"points": [9]})
        raise OSError(28, "No space left on device")

    path = tmp_path / name
    assert write_parts([pd.DataFrame({"points": [2, 3]}), pd.DataFrame({"points": [0]})], path) == 3
    with pytest.raises(LibraryError, match="No space left"):
        write_parts(failing(), path)
    assert read(path)["points"].tolist() == [2, 3, 0]
    assert list(tmp_path.iterdir()) == [path]


def test_a_csv_file_tells_excel_once_that_it_is_utf_8_and_pandas_reads_it_as_before(tmp_path):
    part = pd.DataFrame({"player": ["Nenê", "Šarić"], "points": [1, 2]})
    write_parts([part, part], tmp_path / "t.csv")
    text = (tmp_path / "t.csv").read_text("utf-8")
    assert (text[:7], text.count("\ufeff")) == ("\ufeffplayer", 1)
    assert pd.read_csv(tmp_path / "t.csv").equals(pd.concat([part, part], ignore_index=True))
