"""Tables as files. Whatever a user wrote stays text: never a formula, a link or a LaTeX command."""

import datetime
import io
import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

WIDEST_COLUMN = 80  # characters
_FORMULA = re.compile(r"^(?=\s*[=@]|[\t\r]|\s*[+-](?![\d.]+(?:e[+-]?\d+)?%?$))")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}"}
    | {
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "÷": r"$\div$",
        "²": "$^2$",
    }
)


def to_csv(table: pd.DataFrame) -> bytes:
    """With a byte-order mark, which Excel needs to read UTF-8, and an apostrophe before would-be formulas."""

    def defused(cell: object) -> object:
        return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell

    table = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(defused))
    return str(table.rename(columns=defused).to_csv(index=False)).encode("utf-8-sig")


def to_excel(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    """Cell by cell, and by kind: that is several times quicker than pandas, and no text can pass for a formula."""
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(
        content, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm", "remove_timezone": True}
    ) as book:
        bold = book.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 0)
            for place, (heading, column) in enumerate(table.items()):
                sheet.write_string(0, place, str(heading), bold)
                _write_column(sheet, place, column.reset_index(drop=True).dropna())
                longest = max(len(str(cell)) for cell in [heading, *column.iloc[:100]])
                sheet.set_column(place, place, min(longest, WIDEST_COLUMN) + 2)
    return content.getvalue()


def _write_column(sheet: Any, place: int, known: pd.Series) -> None:
    for row, cell in zip((known.index + 1).tolist(), known.tolist(), strict=True):
        # A spreadsheet keeps fifteen digits, so a longer whole number goes as text.
        if isinstance(cell, int | float) and math.isfinite(cell) and not (isinstance(cell, int) and abs(cell) >= 1e15):
            sheet.write_number(row, place, cell)
        elif isinstance(cell, datetime.datetime):
            sheet.write_datetime(row, place, cell)
        elif cell != "":
            sheet.write_string(row, place, str(cell))


def lines(heading: str, sentences: Iterable[str]) -> pd.DataFrame:
    return pd.DataFrame({heading: list(sentences)}, dtype="str")


def latex(text: object) -> str:
    return " ".join(str(text).split()).translate(_LATEX)


def to_latex(table: pd.DataFrame, paragraphs: Iterable[str] = ()) -> bytes:
    """A booktabs table, and any paragraphs after it."""
    cells = table.map(lambda cell: f"{cell:.6g}" if isinstance(cell, float) else cell)
    head, *rows = (" & ".join(map(latex, row)) + r" \\" for row in [list(table.columns), *cells.to_numpy().tolist()])
    after = [f"\n{latex(paragraph)}" for paragraph in paragraphs]
    layout = "l" + "r" * (table.shape[1] - 1)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{layout}}}",
            r"\toprule",
            head,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
            *after,
            "",
        ]
    ).encode()
