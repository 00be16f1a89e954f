"""Workbooks, Parquet and MATLAB files, the ways to hand a file over, and the limits."""

import datetime
import io
import json
import struct
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from scipy.io import savemat

from swarmfit.data.reader import MAX_BYTES, MAX_COLUMNS, limits, read_table
from swarmfit.errors import InputError

ROWS = [["x", "y"], [1.234, 10], [2.345, 20], [3.456, 30]]
MATRIX = np.arange(30.0).reshape(10, 3) / 8


def workbook(edit=None, **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if edit:
            edit(sheet)
    return file.getvalue()


def matlab(**variables):
    file = io.BytesIO()
    savemat(file, variables, do_compression=True)
    return file.getvalue()


def test_the_sheet_with_a_table_is_chosen_and_others_can_be():
    data = workbook(About=[["Trial"], ["Runs", 3]], Empty=[], Train=ROWS, Test=ROWS[:2])
    table = read_table(data)
    assert (table.reading.sheet, table.sheets) == ("Train", ("About", "Train", "Test"))
    assert len(read_table(data, sheet="Test").frame) == 1
    with pytest.raises(InputError, match="'Train'"):
        read_table(data, sheet="Empty")


def test_stored_numbers_and_dates_are_never_reinterpreted():
    day = datetime.datetime(2024, 2, 1)
    frame = read_table(workbook(Data=[["x", "y", "day"], [1.234, "2,5", day], [2.345, "3,5", day]])).frame
    assert frame.to_dict("list") == {"x": [1.234, 2.345], "y": [2.5, 3.5], "day": [day, day]}


def test_notes_count_rows_as_the_sheet_does():
    table = read_table(workbook(Data=[[], ["Trial"], *[[None, *row] for row in [*ROWS, [4.5, "lost"]]]]))
    assert (table.reading.header_row, table.frame.shape) == (3, (4, 2))
    assert "'lost' on row 7" in " ".join(table.notes)


def test_a_merged_value_holds_for_each_of_its_rows():
    data = workbook(lambda sheet: sheet.merge_range("A2:A3", "slag"), Data=[["mix", "y"], [None, 1], [None, 2]])
    assert read_table(data).frame["mix"].tolist() == ["slag", "slag"]


def test_parquet_keeps_its_types():
    frame = pd.DataFrame(
        {"x": [1.234, np.nan], "n": [1, 2], "mix": ["a", None], "day": pd.to_datetime(["2024-02-01", "2024-02-03"])}
    )
    table = read_table(frame.astype({"mix": "category"}).assign(parts=[[1], [2]]).set_axis([7, 3]).to_parquet())
    pd.testing.assert_frame_equal(table.frame, frame)
    assert "'parts'" in table.notes[0]


@pytest.mark.parametrize("variables", [{"a": MATRIX}, {"a": MATRIX.T}, {"y": MATRIX[:, 2], "X": MATRIX[:, :2]}])
def test_matlab_samples_become_rows(variables):
    table = read_table(matlab(**variables))
    np.testing.assert_array_equal(table.frame, MATRIX)
    assert read_table(matlab(**variables), **table.reading.model_dump()).frame.equals(table.frame)


def test_matlab_variable_and_direction_can_be_chosen():
    assert read_table(matlab(a=MATRIX, b=MATRIX[:4]), sheet="b", transpose=True).frame.shape == (3, 4)
    with pytest.raises(InputError, match="no numeric matrix"):
        read_table(matlab(label="text"))


def test_paths_and_open_files(tmp_path):
    path = tmp_path / "saved as text.xls"
    path.write_text("x\ty\n1\t2\n")
    with path.open("rb") as file:
        assert all(read_table(source).frame.shape == (1, 2) for source in (path, str(path), file, file))
    for source in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="Cannot open"):
            read_table(source)


def test_a_long_table_is_read():
    frame = read_table(b"x,y\n" + b"1.5,2\n" * 250_000).frame
    assert frame.sum().tolist() == [375_000, 500_000]


def test_too_many_bytes(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read_table(tmp_path / "large.csv")


def test_too_many_columns():
    with pytest.raises(InputError, match="columns"):
        read_table(b",".join([b"1"] * (MAX_COLUMNS + 1)))


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 300)
    frame = pd.DataFrame({"x": range(301), "y": 1.5})
    assert len(read_table(frame[:300].to_csv().encode()).frame) == 300
    for data in (frame.to_csv().encode(), frame.to_parquet(), matlab(a=frame.to_numpy())):
        with pytest.raises(InputError, match="300 rows"):
            read_table(data)


def test_too_large_when_unpacked(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    file = io.BytesIO(workbook(Data=ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 2**21)
    for data in (file.getvalue(), pd.DataFrame({"text": ["a" * 1000] * 2000}).to_parquet()):
        with pytest.raises(InputError, match="unpacks"):
            read_table(data)


def test_a_stray_cell_far_from_the_table_is_refused_before_loading():
    with pytest.raises(InputError, match="limit"):
        read_table(workbook(lambda sheet: sheet.write("ZZ50000", 1), Data=ROWS))


def test_public_files(shared):
    for name, expected in json.loads((shared / "files/expected.json").read_text("utf-8")).items():
        path = shared / "files" / name
        table = read_table(path)
        assert table.frame.shape == (expected["rows"], expected["columns"]), name
        mean = expected.get("target_mean_with_-200_kept", expected["target_mean"])
        assert table.frame.iloc[:, expected["target_index"]].mean() == pytest.approx(mean), name
        again = read_table(path, **table.reading.model_dump() | {"missing": table.missing_codes})
        assert again.frame.iloc[:, expected["target_index"]].mean() == pytest.approx(expected["target_mean"]), name


def test_clean_public_data_gives_no_notes(shared):
    for path in (shared / "data").glob("*.csv"):
        table = read_table(path)
        assert (table.notes, table.missing_codes) == ([], ()), path.name
        numbers = pd.read_csv(path).select_dtypes("number")
        np.testing.assert_allclose(table.frame[numbers.columns], numbers)


def ods_cell(value, attributes=""):
    kind = 'value-type="string"' if isinstance(value, str) else f'value-type="float" office:value="{value}"'
    return f"<table:table-cell office:{kind} {attributes}><text:p>{value}</text:p></table:table-cell>"


def ods(**sheets):
    tables = "".join(f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in sheets.items())
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:body>{tables}</office:body>")
    return content.getvalue()


def ods_rows(*rows):
    return "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)


def test_an_open_document_spreadsheet_is_read():
    frame = read_table(ods(A=ods_rows(*(map(ods_cell, row) for row in ROWS)))).frame
    assert [list(frame), *frame.to_numpy().tolist()] == ROWS


def test_merged_cells_are_filled_in_their_own_open_document_sheet():
    gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    merged = gap + ods_rows(
        map(ods_cell, ["a", "b", "mix"]),
        [ods_cell(1, 'table:number-columns-repeated="2"'), ods_cell("slag", 'table:number-rows-spanned="2"')],
        [ods_cell(2), ods_cell(3), "<table:covered-table-cell/>"],
        map(ods_cell, [4, 5, "ash"]),
    )
    plain = gap + ods_rows(*(map(ods_cell, row) for row in [["a", "b", "c"], [1, 2, 3], [4, 5, 6]]))
    data = ods(Plain=plain, Merged=merged)
    assert read_table(data, sheet="Merged").frame["mix"].tolist() == ["slag", "slag", "ash"]
    assert read_table(data, sheet="Plain").frame["c"].tolist() == [3, 6]


def test_an_unnamed_parquet_index_of_dates_comes_first():
    days = pd.date_range("2024-03-01", periods=3)
    frame = read_table(pd.DataFrame({"x": [1, 2, 3], "y": [2.5, 1, 4]}, index=days).to_parquet()).frame
    assert frame.to_dict("list") == {"column_1": list(days), "x": [1, 2, 3], "y": [2.5, 1, 4]}


def test_matlab_objects_beside_a_matrix_are_left_out():
    def element(kind, content):
        return struct.pack("=II", kind, len(content)) + content + bytes(-len(content) % 8)

    def matrix(kind, *parts):
        return element(14, element(6, struct.pack("=II", kind, 0)) + b"".join(parts))

    def nameless_bytes(count):
        return matrix(9, element(5, struct.pack("=ii", 1, count)), element(1, b""), element(2, bytes(count)))

    opaque = matrix(17, element(1, b"when"), element(1, b"MCOS"), element(1, b"datetime"), nameless_bytes(8))
    saved = matlab(a=MATRIX)
    table = read_table(saved[:128] + opaque + saved[128:] + nameless_bytes(4000))
    np.testing.assert_array_equal(table.frame, MATRIX)
    assert table.sheets == ("a",)
    assert [remark.kind for remark in table.remarks] == ["other_variables"]
