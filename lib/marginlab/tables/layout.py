"""Where the table lies among a file's rows, and what its columns are called."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import zip_longest
from numbers import Integral
from statistics import median_high

import numpy as np

from marginlab.tables.files import MAX_CELLS, MAX_COLUMNS, too_large
from marginlab.tables.grid import Body, Grid
from marginlab.tables.values import DATE, NO_NUMBER, Column, quantity
from marginlab.tables.wording import AmbiguousError, key, listed, tidy

TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?")


@dataclass(frozen=True)
class Layout:
    columns: list[Column]
    name: str
    notes: list[str]
    dropped: dict[str, list[int]]  # reason -> rows

    def column(self, wanted: str | int) -> Column:
        """A column by position from 0, or by name in any letter case."""
        names = [column.name for column in self.columns]
        if isinstance(wanted, Integral) and -len(names) <= int(wanted) < len(names):
            return self.columns[int(wanted)]
        if wanted in names:
            return self.columns[names.index(str(wanted))]
        found = [c for c in self.columns if key(re.sub(r" #\d+$", "", c.name)) == key(str(wanted))]
        if len(found) == 1:
            return found[0]
        if found:
            raise ValueError(f"{wanted!r} could be {listed(c.name for c in found)}. Choose one.")
        raise ValueError(f"There is no column {wanted!r}. The columns are {listed(names, 30)}.")


def find_layout(grid: Grid, header: bool | int | None = None, known: str | None = None) -> Layout:
    """The columns of `grid`. `known` is a name that the header is expected to hold."""
    padding = grid.separator + ' \t\xa0\u3000\x1a"'
    numbers = [n for n, line in enumerate(grid.lines, 1) if line.lstrip(padding)]
    lines = [grid.lines[n - 1] for n in numbers]
    if not lines:
        raise ValueError(f"{grid.name} is empty.")
    lengths = _lengths(grid, lines)
    if max(lengths) > MAX_COLUMNS or max(lengths) * len(lines) > MAX_CELLS:
        raise too_large(grid.name)
    if header is None:
        top, named = _find_header(grid, lines, known or "class")  # as a lab saves it
    elif header is False:
        top, named = 0, False
    elif header in numbers or header is True:
        top, named = 0 if header is True else numbers.index(header), True
    else:
        raise ValueError(f"header={header!r} is no filled row. Rows count from 1, as in Excel.")

    first, end = top + named, len(lines)
    while end > max(first + 1, len(lines) - 20) and _is_footer(grid, lines[first:end]):
        end -= 1
    if first == end:
        raise ValueError(f"{grid.name} has a header and no rows below it.")
    places, width = np.array(numbers[first:end]), max(lengths[top:end])
    gaps = np.setdiff1d(np.arange(numbers[top] + 1, places[-1]), places, assume_unique=True)
    dropped = {
        "above the table": numbers[:top],
        "empty": gaps.tolist(),
        "a total or a note below the table": numbers[end:],
    }
    if min(lengths[top:end]) < width and not grid.is_workbook:
        _check_lengths(grid, lines[top:end], numbers[top:end])

    commas = grid.separator != "," and re.search(r"\d,\d", "".join(lines[first : first + 50]))
    body = Body(grid, lines[first:end], width, "," if commas else ".")
    titles = list(map(tidy, next(grid.split(lines[top:])))) if named else []
    titles += [""] * (width - len(titles))
    columns = [Column(title, body, j, places, slice(None)) for j, title in enumerate(titles)]
    columns = [column for column in columns if column.name or column.kind != "empty"]
    names, notes = [c.name or f"column {k}" for k, c in enumerate(columns)], list(grid.notes)
    if not named:
        notes.append("There is no header, so the columns are named by position, from 0.")
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        notes.append(f"Columns share the name {listed(repeated)}, so each has its position added.")
        names = [f"{name} #{k}" if name in repeated else name for k, name in enumerate(names)]
    columns = [replace(column, name=name) for name, column in zip(names, columns)]
    return Layout(columns, grid.name, notes, dropped)


def _find_header(grid: Grid, lines: list[str], known: str) -> tuple[int, bool]:
    """The table's first row, and whether it holds names: words above columns of numbers."""
    head = list(grid.split(lines[:30]))
    kinds = [[_kind(cell) for cell in row[:50]] for row in head]
    filled = [_filled(row) for row in head]
    full = [k for k, count in enumerate(filled) if 3 * count > 2 * median_high(filled)]
    lower = zip_longest(*kinds[len(head) // 2 :])
    numeric = {j for j, cells in enumerate(lower) if cells.count("number") > cells.count("word")}
    counts = [Counter(kind for j, kind in enumerate(row) if j in numeric) for row in kinds]
    first = next((k for k in full if counts[k]["number"] >= max(1, counts[k]["word"])), full[0])

    above = [k for k in range(first) if counts[k]["word"] and filled[k] > 1]
    holders = [k for k, row in enumerate(head) if key(known) in map(key, row)]
    if holders and (holders[0] <= first and len(holders) == 1):
        return holders[0], True
    if above:
        return max(above, key=lambda k: (filled[k], -k)), True
    if counts[first]["word"] > counts[first]["number"]:
        return first, True
    # What remains is all text, or has names such as 2023. A name is not among its own values.
    words = [j for j, kind in enumerate(kinds[first]) if kind == "word" and j not in numeric]
    rows = list(grid.split(lines[first + 1 :])) if words else []
    below = [{row[j] for row in rows if j < len(row)} for j in words]
    recurs = any(head[first][j] in cells for j, cells in zip(words, below))
    if not numeric:
        return first, not recurs
    counting = [cell.strip() for cell in head[first]] == list(map(str, range(len(head[first]))))
    stranger = not recurs and any(1 < len(cells) < len(rows) for cells in below)
    if counting or stranger or counts[first]["word"]:
        raise AmbiguousError(
            f"The row {listed(head[first])} could be the columns' names or an example. "
            "Pass header=True or header=False.",
            "header",
            [True, False],
        )
    return first, False


def _kind(cell: str) -> str:
    if quantity(cell) or DATE.fullmatch(cell):
        return "number"
    return "blank" if key(cell) in NO_NUMBER else "word"


def _filled(row: list[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _is_footer(grid: Grid, lines: list[str]) -> bool:
    """Whether the last of these lines is a total or a note."""
    first, last = grid.split([lines[0], lines[-1]])
    j, opening = next(((j, cell) for j, cell in enumerate(last) if cell.strip()), (0, ""))
    if TOTAL.fullmatch(key(opening)):
        # "Average" could as well be a grade, which the rows above would share.
        above = set(map(key, {row[j] for row in grid.split(lines[:-1]) if j < len(row)}))
        return key(opening) not in above and ("total" in key(opening) or len(above) > 9)
    return _filled(last) == 1 and _kind(opening) == "word" and _filled(first) > 1


def _lengths(grid: Grid, lines: list[str]) -> list[int]:
    if grid.separator != " " and not any('"' in line for line in lines):
        return [line.count(grid.separator) + 1 for line in lines]
    lengths = list(map(len, grid.split(lines)))
    if len(lengths) < len(lines):
        raise ValueError(f'{grid.name} has a quotation mark (") that is not closed.')
    return lengths


def _check_lengths(grid: Grid, lines: list[str], numbers: list[int]) -> None:
    """A cell too many or too few would shift its neighbours into the wrong columns."""
    top = next(grid.split(lines))
    needed = max((j + 1 for j, cell in enumerate(top) if cell.strip()), default=0)
    for number, row in zip(numbers, grid.split(lines)):
        if len(row) < needed or any(map(str.strip, row[len(top) :])):
            raise ValueError(
                f"Row {numbers[0]} has {len(top)} cells, but row {number} has {len(row)}. Give all "
                f"rows the same number, with quotes round a value that holds {grid.separator!r}."
            )
