"""A cell that holds information never becomes missing."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from swarmfit.data.reader import BLANK, read_table


def table_of(*cells, name="x", **options):
    text = f"{name};y\n" + "".join(f"{cell};{row * 7 % 11}.5\n" for row, cell in enumerate(cells))
    table = read_table(text.encode(), **options)
    assert len(table.frame) == len(cells)
    return table


def column(*cells, **options):
    return [None if pd.isna(value) else value for value in table_of(*cells, **options).frame.iloc[:, 0]]


def sheet(rows, form):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        page = book.add_worksheet()
        page.write_row(0, 0, ["soak", "y"])
        for number, cell in enumerate(rows, 1):
            page.write(number, 0, cell, book.add_format({"num_format": form}))
            page.write(number, 1, number / 4)
    return file.getvalue()


@pytest.mark.parametrize(
    ("cell", "value", "kind"),
    [
        ("<0.4", 0.2, "below_limit"),
        ("≤ 0,4", 0.2, "below_limit"),
        ("<-5", -5, "below_limit"),
        ("> 10", 10, "above_limit"),
        (">=1e7", 1e7, "above_limit"),
        ("<LOD", 0, "below_detection"),
        ("12.3 ± 0.4", 12.3, "spread_dropped"),
        ("-12.3+/-0.4", -12.3, "spread_dropped"),
        ("12.34(5)", 12.34, "spread_dropped"),
        ("10-15", 12.5, "range_centred"),
        ("~40", 40, "remark_dropped"),
        ("4.5*", 4.5, "remark_dropped"),
    ],
)
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_qualified_number_keeps_its_value(cell, value, kind, place):
    cells = ["1.5", "2.25", "3", "8.5"]
    cells.insert(place, cell)
    table = table_of(*cells)
    assert table.frame["x"][place] == value
    assert kind in [remark.kind for remark in table.remarks]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["<1", "<1", "<1", "4"], [0.5, 0.5, 0.5, 4]),
        (["<1 ppm", "2 ppm", "4 ppm"], [0.5, 2, 4]),
        (["1,5 ± 0,1", "2,5 ± 0,2"], [1.5, 2.5]),
        (["(31 ± 2) MPa", "45 ± 3 MPa"], [31, 45]),
        (["1.5D+03", "-.25d-1", "2.0D2", "0.1000-100"], [1500, -0.025, 200, 1e-101]),
        (["1.5×10^3", "2 x 10^-2", "3×10⁻³"], [1500, 0.02, 0.003]),
        (["01.5", "02.5", "10.0"], [1.5, 2.5, 10]),
        (["5", "07", "8", "12"], [5, 7, 8, 12]),
        ([f"{hour:02}" for hour in range(24)], list(range(24))),
        (["10000000000000000000", "25000000000000000000"], [1e19, 2.5e19]),
        (["345", "412", "4O2", "398"], [345, 412, None, 398]),
        (["3", "7", "n.d.", "3", "7", "n.d.", "3", "7"], [3, 7, None, 3, 7, None, 3, 7]),
        (["5", "", "5", ""], [5, None, 5, None]),
    ],
)
def test_quantities(cells, values):
    assert column(*cells) == values


@pytest.mark.parametrize("name", ["Month", "hour of day", "Wind (°)"])
def test_a_name_can_show_that_padded_numbers_are_quantities(name):
    assert column("01", "02", "09", name=name) == [1, 2, 9]


@pytest.mark.parametrize(
    "cells",
    [
        ["304", "316", "316L", "304", "316", "410", "410", "304"],
        ["304", "316", "316L", "410"],
        ["A380", "1100", "3003", "5052"],
        ["1018", "4140", "17-4", "1018", "4140", "1018"],
        ["40", "60", "RT", "40", "60", "RT"],
        ["01", "02", "03", "B2"],
        ["007", "012", "130"],
        ["<18", "18-30", ">65"],
        ["123456789012345678901", "123456789012345678902"],
        ["Mg", "Na", "NH4"],
        ["EU", "NA", "APAC"],
        ["+", "-", "+", "-"],
        ["+", "-", "0", "+", "-", "0"],
        ["50:50", "60:40", "75:25"],
        ["08:30", "17:05"],
        ["1A", "2A", "3D"],
    ],
)
def test_labels_stay_as_typed(cells):
    assert column(*cells) == cells


def test_a_unit_that_the_name_has_may_be_on_one_cell():
    assert column("1", "2 mm", "3", name="depth (mm)") == [1, 2, 3]
    assert column("1", "2 cm", "3", name="depth (mm)") == [1, None, 3]


def test_a_spread_among_spaced_numbers():
    assert read_table("a y\n1 1.3 ± 0.1\n2 2.4 ± 0.2\n".encode()).frame["y"].tolist() == [1.3, 2.4]


def test_long_identifiers_with_gaps_stay_exact():
    ids = ["123456789012345671", None, "123456789012345672"]
    assert column(ids[0], "", ids[2]) == ids
    for dtype in ("Int64", "UInt64"):
        data = pd.DataFrame({"id": pd.array([int(ids[0]), None, int(ids[2])], dtype), "y": 1.5}).to_parquet()
        assert read_table(data).frame["id"].dropna().tolist() == ids[::2]


def test_markers_among_labels_are_still_missing():
    assert column("slag", "NA", "ash", "-", "n/a") == ["slag", None, "ash", None, None]
    assert column("A", "NA", "B") == ["A", None, "B"]
    assert read_table(b"zone,y\nEU,1\nNA,2\nAS,NA\n").frame["zone"].isna().sum() == 1
    assert column("Li", "Na", missing="Na") == ["Li", None]


@pytest.mark.parametrize("tick", ["x", "✓", "ja", "coated", "1"])
def test_a_tick_or_a_blank_gives_two_levels(tick):
    assert column("", tick, tick, "") == [BLANK, tick, tick, BLANK]


def test_ticks_differ_in_case_and_blanks_may_be_dashes():
    assert column("x", "-", "X", "") == ["x", BLANK, "x", BLANK]
    assert column("steel", "", "steel") == ["steel", None, "steel"]


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["36:30:00", "0:45:00"], [36.5, 0.75]),
        (["2 days, 1:30:00", "3:00:00"], [49.5, 3]),
        (["0 days 00:15:00", "1 days 00:00:00"], [0.25, 24]),
        (["1h 30m", "2h 15m"], [1.5, 2.25]),
        (["30 min", "2 h", "1.5 days", "0"], [0.5, 2, 36, 0]),
        (["PT1H30M", "P1DT6H"], [1.5, 30]),
    ],
)
def test_durations_are_hours(cells, hours):
    assert column(*cells) == hours


@pytest.mark.parametrize("minutes", [[3, 45], [90, 6000]])
def test_stored_durations_are_hours_however_short(minutes):
    spans = [datetime.timedelta(minutes=each) for each in minutes]
    for data in (sheet(spans, "[h]:mm:ss"), pd.DataFrame({"soak": spans, "y": 1.5}).to_parquet()):
        table = read_table(data)
        np.testing.assert_allclose(table.frame["soak"], np.array(minutes) / 60)
        assert "hours" in table.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Tag;Uhrzeit;y\n30.01.2024;23:30;1\n31.01.2024;0:15;2\n",
        "at;Tag;y\n11:30 PM;2024-01-30;1\n12:15 AM;2024-01-31;2\n",
    ],
)
def test_a_date_and_the_time_beside_it_are_one_column(text):
    frame = read_table(text.encode()).frame
    assert frame.to_dict("list") == {"Tag": list(pd.to_datetime(["2024-01-30 23:30", "2024-01-31 00:15"])), "y": [1, 2]}


def test_a_log_may_name_the_day_once():
    frame = read_table(b"Day,at,y\n2024-01-30,8:00,1\n,9:00,2\n").frame
    assert frame["Day"][1] == pd.Timestamp("2024-01-30 09:00")


def test_a_time_with_dots_is_joined_and_also_kept():
    frame = read_table(b"Date;Time;y\n2024-01-30;18.00.00;1\n2024-01-30;19.30.00;2\n").frame
    assert frame["Date"][1] == pd.Timestamp("2024-01-30 19:30")
    assert list(frame) == ["Date", "Time", "y"]


def test_one_column_of_dates_settles_another():
    frame = read_table(b"cast,tested,y\n01/02/2024,01/29/2024,1\n").frame
    assert frame["cast"][0] == pd.Timestamp("2024-01-02")


def test_zoned_columns_are_listed():
    table = read_table(b"a,b,y\n2024-01-05 10:00+02:00,2024-01-05 10:00,1\n")
    assert (table.zoned, table.frame["a"][0]) == (("a",), pd.Timestamp("2024-01-05 08:00"))


def test_notes_of_a_kind_merge():
    table = read_table(b"a,b,y\n1,2,3\n<1,4,5\n6,<2,8\n")
    assert (len(table.remarks), len(table.notes)) == (2, 1)
    assert "'<1' on line 3 and '<2' on line 4" in table.notes[0]
