"""From a CSV, TSV or xlsx file to rows of text."""

import csv
import io
import zipfile
import zlib
from dataclasses import dataclass
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import IO, Any

import clevercsv
from bs4 import UnicodeDammit

from marginlab.tables.wording import key, listed

Source = str | PathLike[str] | IO[bytes]

MAX_BYTES = 25_000_000
MAX_CELLS = 2_500_000
# What zipfile, the XML parser and openpyxl raise on a broken workbook.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, SyntaxError, LookupError, OSError)


@dataclass(frozen=True)
class Grid:
    """Every row of a file, empty ones too, so that rows keep the numbers a spreadsheet shows."""

    name: str
    rows: list[list[str]]
    separator: str | None  # None for a workbook
    notes: list[str]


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
        raise _too_large(name)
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
    lines = io.StringIO((decoded.unicode_markup or "").replace("\0", ""), newline=None)
    if separator is None:
        sample = "".join(islice(filter(str.strip, lines), 30))[:10_000]
        dialect = clevercsv.Detector().detect(sample, delimiters=list(",;\t|"))
        separator = dialect.delimiter if dialect else None
        lines.seek(0)
    if separator is None or len(separator) != 1:
        raise ValueError(
            f"{name} has no columns set apart by one of comma, semicolon, tab and |. Name the "
            'character, as in separator=" ". For the LIBSVM format (1 3:0.5 7:1), use '
            "sklearn.datasets.load_svmlight_file."
        )
    rows: list[list[str]] = []
    cells = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            rows.append(row)
            if (cells := cells + (len(row) or 1)) > MAX_CELLS:
                raise _too_large(name)
    except csv.Error as error:
        raise ValueError(
            f'Row {len(rows) + 1} of {name} has a quotation mark (") out of place: {error}.'
        ) from None
    return Grid(name, rows, separator, notes)


def _workbook(name: str, data: bytes, sheet: str | None) -> Grid:
    import openpyxl  # a quarter of a second that a CSV file need not wait for

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist)
            > 4 * MAX_BYTES
        ):
            raise _too_large(name)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        titles = [page.title for page in book.worksheets]
        pages = {
            page.title: _sheet_rows(name, page)
            for page in book.worksheets
            if (key(page.title) == key(str(sheet)) if sheet is not None else True)
        }
    except DAMAGE:
        raise ValueError(f"{name} is damaged, or is no .xlsx workbook. Save it again.") from None
    if not pages:
        raise ValueError(f"{name} has no sheet {sheet!r}. Its sheets are {listed(titles)}.")
    tables = [t for t, rows in pages.items() if sum(len(r) - r.count("") > 1 for r in rows) > 1]
    if len(tables) > 1:
        raise ValueError(
            f"{name} has tables on the sheets {listed(tables)}. Choose one: sheet={tables[0]!r}."
        )
    title = (tables or list(pages))[0]
    others = [other for other in titles if other != title]
    notes = [f"Read the sheet {title!r}, and not {listed(others)}."] if others else []
    return Grid(name, pages[title], None, notes)


def _sheet_rows(name: str, page: Any) -> list[list[str]]:
    page.reset_dimensions()  # some programs record the wrong size, which would cut rows off
    rows, cells = [], 0
    for row in page.iter_rows(values_only=True):
        rows.append([_cell_text(cell) for cell in row])
        if (cells := cells + len(row)) > MAX_CELLS:
            raise _too_large(name)
    return rows


def _cell_text(cell: Any) -> str:
    text = "" if cell is None else str(cell)
    # A stored 1.234 is written 1.2340, which nobody could take for a thousand and something.
    return text + "0" if isinstance(cell, float) and text[-4:-3] == "." else text


def _too_large(name: str) -> ValueError:
    return ValueError(
        f"{name} is over the limit of {MAX_BYTES // 10**6} MB ({4 * MAX_BYTES // 10**6} MB for a "
        f"workbook once unpacked) or {MAX_CELLS:,} cells. Save a sample of its rows."
    )
