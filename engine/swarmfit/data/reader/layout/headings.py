"""Names that take two rows: "Strength" over 3, 7 and 28 gives "Strength 3", "Strength 7" and "Strength 28"."""

from ..spellings import as_typed, is_value
from .header import Head


def joined_names(head: Head, top: int) -> list[str] | None:
    """The names, if the row below `top` divides its headings. Only the two rows decide, so any file agrees."""
    grid = head.grid
    if not 0 <= top < len(grid) - 2 or grid.field_counts[top] != grid.field_counts[top + 1]:
        return None
    upper, lower = (list(map(as_typed, grid.row(row))) for row in (top, top + 1))
    spans = _spans(upper, lower)
    wide = [[lower[index] for index in span] for span in spans if len(span) > 1]
    if not wide or any("" in parts or len(set(parts)) < len(parts) for parts in wide):
        return None
    if any(is_value(upper[span[0]]) for span in spans) and any(is_value(part) for parts in wide for part in parts):
        return None
    single = [span[0] for span in spans if len(span) == 1]
    undivided = [index for index in single if lower[index] in ("", upper[index])]
    numbered = [index for span in spans if len(span) > 1 and any(is_value(lower[i]) for i in span) for index in span]
    if numbered:
        # Beside the numbers, only names and units may stand. Anything else makes the row a sample.
        beside = [index for index, cell in enumerate(lower) if cell and index not in numbered + undivided]
        is_repeated = len(wide) > 1 and all(parts == wide[0] for parts in wide)
        if not (head.words[top + 1, beside] & head.value_columns[beside]).all() or not (
            single or beside or is_repeated
        ):
            return None
    elif not undivided and len({part for parts in wide for part in parts}) == sum(map(len, wide)):
        return None  # the lower row names every column by itself
    elif not any(head.value_columns[span].any() for span in spans if len(span) > 1):
        return None

    names = list(lower)
    for span in spans:
        for index in span:
            if index in undivided or (numbered and index in single):
                names[index] = upper[index]
            elif index in numbered or not numbered:
                names[index] = f"{upper[span[0]]} {lower[index]}"
    return names


def _spans(upper: list[str], lower: list[str]) -> list[list[int]]:
    """The columns under each heading, which is written once or in each of them."""
    spans: list[list[int]] = []
    for index, name in enumerate(upper):
        follows = bool(spans) and spans[-1][-1] == index - 1
        if follows and lower[index] and name in ("", upper[spans[-1][0]]):
            spans[-1].append(index)
        elif name:
            spans.append([index])
    return spans
