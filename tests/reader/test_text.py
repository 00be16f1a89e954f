"""Text as people save and type it."""

import pandas as pd
import pytest

from swarmfit.data.reader import read_table
from swarmfit.errors import InputError

CLEAN = "mix,load,ratio\nfly ash,1200,0.5\nslag,950,1.25\nplain,23000,-2.75\n"
NAMES, ROWS = CLEAN.split("\n", 1)
EXPECTED = pd.DataFrame({"mix": ["fly ash", "slag", "plain"], "load": [1200, 950, 23000], "ratio": [0.5, 1.25, -2.75]})


def read(text, **options):
    table = read_table(text.encode(), name="pasted.txt", **options)
    pd.testing.assert_frame_equal(read_table(text.encode(), **table.reading.model_dump()).frame, table.frame)
    return table


def said(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("1200", "１２００").replace("-", "−"),
        CLEAN.replace("-2.75", "(2.75)"),
        "\ufeff" + CLEAN,
        "sep=,\n" + CLEAN,
        "# " + CLEAN,
        'mix load ratio\n"fly ash"   1200\t0.5\n slag 950 1.25 \nplain 2.3e4 -2.75',
        '# mix load ratio\n"fly ash" 1200 0,5\nslag 950 1,25\nplain 23000 -2,75',
        "mix      load   ratio\nfly ash  1200   0.5\nslag     950    1.25\nplain    23000  -2.75",
        "mix;load;ratio\nfly ash;1 200;0,5\nslag;950;1,25\nplain;23\u00a0000;-2,75",
    ],
)
def test_other_spellings_give_the_same_table_without_notes(text):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, EXPECTED)
    assert table.notes == []


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Trial 4\n\n" + CLEAN, "line 1 ('Trial 4')"),
        ("Trial 4, spring\n" + CLEAN, "line 1"),
        ("Trial 4, spring, north, second try\n" + CLEAN, "line 1"),
        ("Operator:,Lab\nRuns:,3\nExported,2024-01-01\n\n" + CLEAN, "line 3"),
        ("Inputs,,Output\n" + CLEAN, "line 1"),
        (f"{NAMES}\n,kN,-\n{ROWS}", "line 2 ('kN | -')"),
        (f"{NAMES}\n-,-,-\n{ROWS}", "line 2"),
        (f"{NAMES}\n[-],[kN],[%]\n{ROWS}", "line 2"),
        (CLEAN.replace("slag", "# new probe, new day, new lab, new mix\nslag"), "line 3"),
        (CLEAN.replace("slag", f"{NAMES}\nslag"), "line 3"),
        (CLEAN + "Total,25150,-1\n", "line 5"),
        (CLEAN + "\nMeasured in spring\n", "line 6"),
        (f"```csv\n{CLEAN}```\n", "line 6"),
        (CLEAN.replace("\n", ",,\n") + ",,,,\n", "2 empty columns"),
        (CLEAN.replace("1200", '"1,200"').replace("23000", '"23,000"'), "'1,200' on line 2"),
        ("mix;load;ratio\nfly ash;1.200;0,5\nslag;950;1,25\nplain;23.000;-2,75", "read as 1200"),
        ("mix,load,ratio\nfly ash,$1200,0.5%\nslag,$950,1.25 %\nplain,$23000,-2.75%", "without their '%'"),
        (CLEAN.replace(",", ";").replace("1.25", "1,25"), "'1,25' on line 3"),
        ("|mix|load|ratio|\n|---|---|---|\n|fly ash|1200|0.5|\n|slag|950|1.25|\n|plain|23000|-2.75|", "line 2"),
    ],
)
def test_what_is_skipped_or_guessed_is_noted(text, note):
    table = read(text)
    pd.testing.assert_frame_equal(table.frame, EXPECTED)
    assert note in said(table)


@pytest.mark.parametrize(
    "above", ["Trial 4\n", "Trial number four\n", "Operator,Lab\nRuns,3\n\n", "Date:,2024-01-01\n", "a,b\n\n"]
)
@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_a_narrow_table_is_told_from_its_preamble(above, separator):
    table = read((above + "x,y\n1,2.5\n2,3.5\n3,5\n4,6\n").replace(",", separator))
    assert table.frame.to_dict("list") == {"x": [1, 2, 3, 4], "y": [2.5, 3.5, 5, 6]}


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "Δp"),
        ("utf-8", "résumé élevé"),
        ("utf-16", "Température"),
        ("utf-16-le", "load"),
        ("utf-16-le", "Température"),
        ("gbk", "抗压强度"),
        ("gbk", "温度"),
        ("cp1252", "Temp (°C)"),
        ("cp1252", "Größe µm"),
        ("cp1252", "Température"),
    ],
)
def test_encodings(encoding, name):
    assert read_table(CLEAN.replace("load", name).encode(encoding)).frame.columns[1] == name


def test_the_encoding_can_be_corrected():
    data = CLEAN.replace("load", "Нагрузка").encode("cp1251")
    assert "set encoding" in said(read_table(data))
    assert read_table(data, encoding="cp1251").frame.columns[1] == "Нагрузка"


@pytest.mark.parametrize("above", ["", "Trial 4\n"])
def test_a_table_without_names_keeps_its_first_row(above):
    table = read(above + ROWS)
    assert table.frame.to_numpy().tolist() == EXPECTED.to_numpy().tolist()
    assert table.reading.header_row == 0


@pytest.mark.parametrize("first", ["a,,", "a,?,?", "a,oops,2", "a,,2"])
def test_a_first_row_with_gaps_is_data(first):
    table = read(f"{NAMES}\n{first}\n{ROWS}")
    assert list(table.frame) == list(EXPECTED)
    assert len(table.frame) == 4


def test_a_last_row_to_predict_is_kept():
    assert read(CLEAN + "new,,\nnext,800,\n").frame.shape == (5, 3)


def test_a_failed_last_measurement_is_kept():
    assert read(CLEAN + "new,broken,broken\n").frame.shape == (4, 3)


def test_a_row_of_dashes_for_missing_values_is_data():
    assert read("x,y\n1,2\n---,3\n4,5\n").frame["y"].tolist() == [2, 3, 5]


def test_labels_that_look_like_comments_are_data():
    assert read("id,y\n# 1,2\n#abcd,3\nc,5\n").frame["y"].tolist() == [2, 3, 5]


@pytest.mark.parametrize("names", ["400,410,strength", "0,1,2"])
def test_numbers_as_names(names):
    table = read(f"{names}\n1.5,2,3\n4,5,6\n7,8,9\n")
    assert list(table.frame) == names.split(",")
    assert "header_row" in said(table)


def test_names_are_made_unique():
    assert list(read(",x,x,x_2\n1,2,3,4\n").frame) == ["column_1", "x", "x_3", "x_2"]


def test_a_single_column_with_decimal_commas():
    assert read("dose\n1,5\n2,25\n3\n").frame.to_dict("list") == {"dose": [1.5, 2.25, 3]}


def test_samples_in_columns():
    assert read("x,1,2,3,4,5,6\ny,2,4,6,8,10,12\n").frame["y"].tolist() == [2, 4, 6, 8, 10, 12]
    assert read("x,1,2\ny,2,4\n", transpose=True).frame.to_dict("list") == {"x": [1, 2], "y": [2, 4]}


def test_a_stray_word_is_reported_and_missing():
    table = read("x,y\n1,2\n\n2,broken\n3,N/A\n4,5\n5,6\n")
    assert table.frame["y"].isna().tolist() == [False, True, True, False, False]
    assert "'broken' on line 4" in said(table)


def test_none_is_a_category_among_words():
    assert read("additive,y\nNone,1\nslag,2\n").frame["additive"].tolist() == ["None", "slag"]


def test_long_identifiers_stay_exact():
    assert read("id,y\n9007199254740993,1\n9007199254740995,2\n").frame["id"][0] == 9007199254740993


def test_a_short_row_is_noted():
    assert "line 3" in said(read(CLEAN.replace(",1.25", "")))


def test_a_code_for_missing_is_applied_only_on_request():
    text = "x;y\n1;2,5\n2;-999,0\n3;4\n4;3\n"
    assert read(text).missing_codes == ("-999",)
    assert read(text).frame["y"].min() == -999
    assert read(text, missing=("-999",)).frame["y"].isna().sum() == 1
    assert read("x,y\n97,-200\n98,-100\n99,0\n96,100\n").missing_codes == ()


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y", "%Y%m%d"],
        *["%Y年%m月%d日", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %H.%M.%S", "%m/%d/%Y %I:%M %p", "%d %b %Y %H:%M"],
    ],
)
def test_dates(form):
    dates = pd.to_datetime(["2024-01-02 08:30", "2024-01-25 17:05", "2024-11-03 00:00"])
    text = "date;y\n" + "".join(f"{date.strftime(form)};1\n" for date in dates)
    assert read(text).frame["date"].tolist() == list(dates if "%M" in form else dates.normalize())


def test_times_of_day_are_not_dates():
    text = "time;y\n" + "".join(f"{hour:02}.{minute}.10;1\n" for hour in range(24) for minute in ("10", "40"))
    assert read(text).frame["time"].dtype == "str"


@pytest.mark.parametrize(
    ("text", "message", "option", "value"),
    [
        ("x\ty\n1,234\t1\n2,500\t2\n", "'1,234' on line 2.*decimal", {"decimal": ","}, 1.234),
        ("x\ty\n1,234\t1\n2,500\t2\n", "'1,234' on line 2.*decimal", {"decimal": "."}, 1234),
        ("x,y\n01/02/2024,1\n", "'01/02/2024' on line 2.*day_first", {"day_first": True}, pd.Timestamp("2024-02-01")),
    ],
)
def test_ambiguous_values_name_the_option_that_settles_them(text, message, option, value):
    with pytest.raises(InputError, match=message):
        read(text)
    assert read(text, **option).frame["x"][0] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("1.25", "1,25"), "Line 3 has 4 fields"),
        (CLEAN.replace("0.5", "0,5"), "Line 2 has 4 fields"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "Line 2 has 4 fields"),
        ("x y z\n1 2 3\n4 6\n7 8 9\n", "Line 3 has 2 fields"),
        (CLEAN.replace("slag", '"slag'), "Line 3 has an unclosed quote"),
        ("x,y\n25/01/2024,1\n01/26/2024,2\n", "line 2.*line 3"),
        (NAMES, "no rows"),
        (" \n\n", "empty"),
        ('[{"x": 1}]', "JSON"),
        ("%PDF-1.7", "PDF"),
    ],
)
def test_bad_text_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "option",
    [{"decimal": ";"}, {"separator": "ab"}, {"encoding": "hex"}, {"header_row": -1}, {"header_row": 99}, {"colour": 1}],
)
def test_bad_options_are_refused_by_name(option):
    with pytest.raises(InputError, match=next(iter(option))):
        read(CLEAN, **option)
