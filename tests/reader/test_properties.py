"""Any input gives the right table or a one-line InputError."""

import csv
import io
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat

from swarmfit.data.reader import read_table
from swarmfit.errors import InputError

PIECES = [
    *["1", "2.5", "3,5", "1,234", "1.234", "-999", "1e999", "9" * 20, "5%", "$3", "(4)", "7 kg", "٣", "inf"],
    *["x", "date", "Total", "é", "NA", "", "", "#", "# a", "---", '"', "a b", "\0"],
    *["01/02/2024", "25/01/2024", "2024-13-45", "2024-01-05 10:00+02:00", "0000-01-01", "Jan-24", "45000"],
    *["<0.5", "1 ± 2", "007", "A356", "Na", "10:30", "36:00:00", "2 h", "3-5", "b", "c"],
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from([",", ";", "whitespace"]),
        "decimal": st.sampled_from(".,"),
        "header_row": st.integers(0, 3),
        "day_first": st.booleans(),
        "transpose": st.booleans(),
        "missing": st.just(("-999", "x")),
    },
)


def table_or_refusal(data, **options):
    try:
        table = read_table(data, **options)
    except InputError as error:
        message = str(error)
    else:
        frame = table.frame
        assert not frame.empty
        assert isinstance(frame.index, pd.RangeIndex)
        assert frame.columns.is_unique
        assert all(name and name == name.strip() for name in frame)
        assert set(map(str, frame.dtypes)) <= {"float64", "int64", "datetime64[us]", "str"}
        assert not np.isinf(frame.select_dtypes("number")).any(axis=None)
        pd.testing.assert_frame_equal(read_table(data, **table.reading.model_dump()).frame, frame)
        assert len(table.as_written) == len(frame)
        assert set(frame) <= set(table.as_written)
        assert all(table.notes)
        json.dumps(table.remarks, allow_nan=False)
        return
    assert len(message.splitlines()) == 1


@given(
    hundredths=st.integers(2, 5).flatmap(
        lambda width: st.lists(st.lists(st.integers(-(10**8), 10**8), min_size=width, max_size=width), min_size=2)
    ),
    separator=st.sampled_from(",;\t| "),
    decimal=st.sampled_from(".,"),
    grouping=st.sampled_from(["", ","]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    above=st.sets(st.sampled_from(["title", "names", "units"])),
)
def test_a_saved_table_comes_back(hundredths, separator, decimal, grouping, encoding, above):
    values = np.array(hundredths) / 100
    names = [f"x{number}" for number in range(values.shape[1])]
    marks = str.maketrans(".,", ",." if decimal == "," else ".,")
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    if "title" in above:
        writer.writerows([["Results"], []])
    if "names" in above:
        writer.writerows([names, ["mm"] * len(names)] if "units" in above else [names])
    writer.writerows([f"{value:{grouping}.2f}".translate(marks) for value in row] for row in values)
    frame = read_table(text.getvalue().encode(encoding)).frame
    np.testing.assert_array_equal(frame, values)
    assert (list(frame) == names) == ("names" in above)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4), max_size=8), st.sampled_from(",;\t "), OPTIONS)
def test_ragged_text(rows, separator, options):
    table_or_refusal("\n".join(map(separator.join, rows)).encode(), **options)


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=3, max_size=3), max_size=5), OPTIONS)
def test_odd_cells(rows, options):
    table_or_refusal("\n".join(map(";".join, [["date", "b", "c"], *rows])).encode(), **options)


@given(st.binary() | st.text().map(str.encode))
def test_arbitrary_bytes(data):
    table_or_refusal(data)


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "mat"])
@given(kept=st.floats(0, 1))
def test_files_cut_short(kind, kept):
    frame, file = pd.DataFrame({"x": [1.5, 2, 3], "y": [4, 5, 6]}), io.BytesIO()
    save = {"xlsx": frame.to_excel, "parquet": frame.to_parquet, "mat": lambda file: savemat(file, {"a": frame.values})}
    save[kind](file)
    table_or_refusal(file.getvalue()[: round(kept * len(file.getvalue()))])
