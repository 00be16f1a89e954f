"""Tables as files. Whatever a user wrote stays text: never a formula, a link or a LaTeX command."""

import io
import re
from collections.abc import Iterable, Mapping

import pandas as pd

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
    content, as_text = io.BytesIO(), {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": as_text}) as writer:
        for name, table in sheets.items():
            sheet = writer.book.add_worksheet(name)  # type: ignore[union-attr, attr-defined, unused-ignore]
            # XlsxWriter reads "{=...}" as a formula whatever its options say.
            sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None)
            table.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.autofit(max_width=600)
    return content.getvalue()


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
