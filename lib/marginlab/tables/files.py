"""From a CSV, TSV or xlsx file to rows of text."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import clevercsv
from bs4 import UnicodeDammit

from marginlab.tables.grid import Grid, as_line
from marginlab.tables.wording import AmbiguousError, key, listed

Source = str | PathLike[str] | IO[bytes]

MAX_BYTES = 50_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 1_048_576, 16_384, 10_000_000  # the first two are Excel's
# What zipfile, the XML parser and openpyxl raise on a broken workbook.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, LookupError, OSError)


def read_grid(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
) -> Grid:
    if isinstance(source, str | PathLike):
        if Path(source).expanduser().is_dir():
            raise ValueError(f"{source} is a folder. Give the path of a CSV, TSV or xlsx file.")
        with Path(source).expanduser().open("rb") as file:
            return read_grid(file, sheet=sheet, encoding=encoding, separator=separator)
    if not hasattr(source, "read") or isinstance(source, io.TextIOBase):
        raise TypeError(f'Give a path or a file opened with "rb", not a {type(source).__name__}.')
    name, data = Path(str(getattr(source, "name", "The file"))).name, source.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{name} is an old .xls workbook or has a password. Save it as .xlsx.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(name, data, sheet)
    return _text(name, data, encoding, separator)


def _text(name: str, data: bytes, encoding: str | None, separator: str | None) -> Grid:
    if not data.strip():
        raise ValueError(f"{name} is empty.")
    # A byte-order mark decides, or else the first of these encodings that fits.
    decoded = UnicodeDammit(
        data, [encoding] if encoding else [], user_encodings=["utf-8", "cp1252"]
    )
    if decoded.contains_replacement_characters:
        raise ValueError(
            f'{name} is not text in a known encoding. Save it as "CSV UTF-8" or .xlsx.'
        )
    used, notes = decoded.original_encoding or "", []
    if not used.startswith((encoding or "utf").lower()):
        notes.append(f"Read the text as {used}. If letters look wrong, name the right encoding=.")
    text = (decoded.unicode_markup or "").replace("\0", "")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_ROWS + 1)
    if len(lines) > MAX_ROWS + 1:
        raise too_large(name)
    if separator is None:
        first = list(islice(filter(str.strip, lines), 25))
        sample = "\n".join(first[: 4 + 1500 // max(map(len, first), default=1)])[:20_000]
        dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"))
        separator = dialect.delimiter if dialect else None
    if separator is None or len(separator) != 1:
        raise ValueError(
            f"{name} has no columns set apart by one of comma, semicolon, tab and |. Name the "
            'character, as in separator=" ". For the LIBSVM format (1 3:0.5 7:1), use '
            "sklearn.datasets.load_svmlight_file."
        )
    return Grid(
        name, _join_quoted(iter(lines), separator) if '"' in text else lines, separator, notes
    )


def _join_quoted(lines: Iterator[str], separator: str) -> list[str]:
    """One item for each row, although a cell in quotes may run over several lines."""
    rows: list[str] = []
    for line in lines:
        if line.count('"') % 2:
            rest = (part + "\n" for part in chain([line], lines))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                line = as_line(next(reader), separator)
            except csv.Error:
                raise ValueError(
                    f'Row {len(rows) + 1} has a quotation mark (") that is not closed.'
                ) from None
        rows.append(line)
    return rows


def _workbook(name: str, data: bytes, sheet: str | None) -> Grid:
    import openpyxl  # a quarter of a second that a CSV file need not wait for

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist) > MAX_BYTES:
            raise too_large(name)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        titles = [page.title for page in book.worksheets]
        pages = {
            page.title: _sheet_rows(name, page)
            for page in book.worksheets
            if (key(page.title) == key(str(sheet)) if sheet is not None else True)
        }
    except DAMAGE:
        raise ValueError(f"{name} is damaged, or is no .xlsx workbook. Save it as .xlsx.") from None
    if not pages:
        raise ValueError(f"{name} has no sheet {sheet!r}. Its sheets are {listed(titles)}.")
    tables = [t for t, rows in pages.items() if sum(len(r) - r.count("") > 1 for r in rows) > 1]
    if len(tables) > 1:
        raise AmbiguousError(
            f"{name} has tables on the sheets {listed(tables)}. Choose one: sheet={tables[0]!r}.",
            "sheet",
            tables,
        )
    title = (tables or list(pages))[0]
    others = [other for other in titles if other != title]
    notes = [f"Read the sheet {title!r}, and not {listed(others)}."] if others else []
    return Grid(name, [as_line(row, ",") for row in pages[title]], ",", notes, is_workbook=True)


def _sheet_rows(name: str, page: Any) -> list[list[str]]:
    page.reset_dimensions()  # some programs record the wrong size, which would cut rows off
    rows, cells = [], 0
    for row in page.iter_rows(values_only=True):
        rows.append([_cell_text(cell) for cell in row])
        if (cells := cells + len(row)) > MAX_CELLS or len(rows) > MAX_ROWS:
            raise too_large(name)
    return rows


def _cell_text(cell: Any) -> str:
    text = "" if cell is None else str(cell)
    # A stored 1.234 is written 1.2340, which nobody could take for a thousand and something.
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." else text


def too_large(name: str) -> ValueError:
    return ValueError(
        f"{name} is over the limit of {MAX_BYTES // 10**6} MB (a workbook's size unpacked), "
        f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Save a part of it."
    )
