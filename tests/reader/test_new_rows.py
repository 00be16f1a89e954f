"""Rows to predict are read as the training table was, and given back as they were typed."""

import io
import json
import pickle

import pandas as pd
import pytest

from swarmfit.data.reader import BLANK, loose_name, read_table
from swarmfit.errors import InputError


def read(text, **options):
    return read_table(text.encode(), **options)


def values(frame):
    return {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame}


def column(cells, kind, **options):
    return values(read("x;y\n" + "".join(f"{cell};1\n" for cell in cells), kinds={"x": kind}, **options).frame)["x"]


@pytest.mark.parametrize("cells", [["01"], ["1.10", "1.1"], ["Na"], ["6061", "7075"], ["2024-01-05"], ["A1", "2", "3"]])
def test_categories_stay_as_typed(cells):
    assert column(cells, "category") == cells


def test_known_levels_settle_markers_and_lost_zeros():
    assert column(["NA", "7", "8", "?"], "category", levels={"x": ["NA", "007"]}) == ["NA", "007", "8", None]
    assert column(["TRUE"], "category", levels={"x": ["true", "false"]}) == ["true"]


@pytest.mark.parametrize(
    ("cells", "labels"), [([""], [BLANK]), (["x"], ["x"]), (["X", "✓", "-", ""], ["x", "x", BLANK, BLANK])]
)
def test_ticks_keep_their_two_labels(cells, labels):
    assert column(cells, "category", levels={"x": ["x", BLANK]}) == labels


def test_a_gap_in_any_other_category_is_missing():
    assert column(["a", "", ""], "category", levels={"x": ["a", "b"]}) == ["a", None, None]


@pytest.mark.parametrize(
    ("cells", "kind", "numbers"),
    [
        (["lost", "2.5", "lost", "broken"], "number", [None, 2.5, None, None]),
        (["007"], "number", [7]),
        (["<0.5"], "number", [0.25]),
        (["1", "", "1", ""], "number", [1, None, 1, None]),
        (["2:30"], "number", [2.5]),
        (["45 min"], "number", [45]),
        (["45 min"], "duration", [0.75]),
    ],
)
def test_numbers_are_parsed_where_they_can_be(cells, kind, numbers):
    assert column(cells, kind) == numbers


def test_dates_under_any_name():
    assert column(["20240131", "45322", "31 Jan 2024", "soon"], "date") == [pd.Timestamp("2024-01-31")] * 3 + [None]
    assert read("date,y\n45322,1\n", kinds={"date": "number"}).frame["date"][0] == 45322


def test_dates_follow_the_training_table_unless_they_prove_otherwise():
    assert column(["01/02/2024"], "date", day_first_if_unsure=True) == [pd.Timestamp("2024-02-01")]
    assert column(["01/02/2024"], "date", day_first_if_unsure=False) == [pd.Timestamp("2024-01-02")]
    table = read("x,y\n01/02/2024,1\n01/25/2024,2\n", day_first_if_unsure=True)
    assert table.frame["x"][0] == pd.Timestamp("2024-01-02")
    assert [remark.kind for remark in table.remarks] == ["date_order_differs"]


def test_one_row_with_empty_cells():
    kinds = {"a": "number", "b": "category", "c": "date", "d": "number"}
    frame = read("a,b,c,d,y\n,,,2,\n", kinds=kinds).frame
    assert values(frame) == {"a": [None], "b": [None], "c": [None], "d": [2]}
    assert list(map(str, frame.dtypes)) == ["float64", "str", "datetime64[us]", "int64"]
    numbered = {f"column_{number}": "number" for number in (1, 2, 3)}
    assert values(read("1,,3\n", kinds=numbered).frame) == {"column_1": [1], "column_2": [None], "column_3": [3]}


def test_names_match_loosely_and_show_where_the_header_is():
    assert loose_name("Mix_Ｎo ") == loose_name("mix no")
    kinds = {"Mix no": "category", "Site": "category"}
    assert values(read("For,the,lab\nMIX_NO,site\n1,north\n", kinds=kinds).frame) == {
        "MIX_NO": ["1"],
        "site": ["north"],
    }
    assert values(read("Mix no,1,2\nSite,a,b\n", kinds=kinds).frame) == {"Mix no": ["1", "2"], "Site": ["a", "b"]}


def test_a_table_gives_the_kinds_that_read_its_like():
    names = "Day,Time,soak,line,f,\n,,,,3,7\n"
    table = read(names + "2024-01-05,10:00,2 h,01,1.5,2\n2024-01-06,11:00,30 min,A1,2.5,3\n")
    assert table.kinds == {"Day": "date", "soak": "duration", "line": "category", "f 3": "number", "f 7": "number"}
    new = read(names + "2024-02-01,00:00,15 min,11,,\n", kinds=table.kinds).frame
    assert values(new) == {
        "Day": [pd.Timestamp("2024-02-01")],
        "soak": [0.25],
        "line": ["11"],
        "f 3": [None],
        "f 7": [None],
    }


def test_a_time_that_a_model_asks_for_stays_apart():
    frame = read("Day,Time\n2024-01-05,10:00\n", kinds={"Day": "date", "Time": "category"}).frame
    assert values(frame) == {"Day": [pd.Timestamp("2024-01-05")], "Time": ["10:00"]}


def test_stored_numbers_can_be_categories():
    frame, file = pd.DataFrame({"x": [1.234, 10, None], "y": 2.5}), io.BytesIO()
    frame.to_excel(file, index=False)
    for data in (file.getvalue(), frame.to_parquet()):
        assert values(read_table(data, kinds={"x": "category"}).frame)["x"] == ["1.234", "10", None]
        assert values(read_table(data).as_written)["x"] == [1.234, 10, None]


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="'text'"):
        read("x\n1\n", kinds={"x": "text"})


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12", "5", "8"],
        ["123456789012345671", "123456789012345672"],
        ["<0.5", "1.50", "n.d.", "NA", "2"],
        ["12.3 ± 0.4", "11.0 ± 0.2"],
        ["5%", "7%"],
        ["x", "", "x"],
        ["TRUE", "FALSE"],
        ["2024-01-05 10:00+02:00"],
        ["36:30:00", "1:00:00"],
    ],
)
def test_cells_come_back_as_typed(cells):
    written = read("x;y\n" + "".join(f"{cell};1.5\n" for cell in cells)).as_written
    assert values(written) == {"x": [cell or None for cell in cells], "y": [1.5] * len(cells)}


def test_plain_numbers_and_dates_come_back_typed_with_every_column():
    table = read("Day;Time;n;x;y\n25/01/2024;10:00;7;1,5;\n26/01/2024;11:00;;-999;\n", missing="-999")
    assert list(table.frame) == ["Day", "n", "x"]
    written = pickle.loads(pickle.dumps(table)).as_written
    assert written.to_csv(index=False).split() == [
        "Day,Time,n,x,y",
        "2024-01-25,10:00,7,1.5,",
        "2024-01-26,11:00,,-999.0,",
    ]
    assert [written[name].dtype.kind for name in ("Day", "n", "x")] == ["M", "i", "f"]
    json.dumps(table.remarks)
