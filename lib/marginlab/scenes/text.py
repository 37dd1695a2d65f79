"""Numbers as a reader wants to see them."""

import math
from collections.abc import Iterable
from typing import SupportsInt


def number(value: float, digits: int = 4, padded: bool = False) -> str:
    """`value` to so many significant digits, with a true minus sign and no negative zero."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    whole = 10**digits <= abs(value) < 1e7
    text = format(value, "z.0f" if whole else f"z{'#' * padded}.{digits}g").removesuffix(".")
    return "−" + text[1:] if text.startswith("-") else text


def vector(values: Iterable[float], digits: int = 3) -> str:
    """A vector in brackets; an entry that is only the rounding error of the others shows as 0."""
    entries = list(values)
    noise = 1e-13 * max(map(abs, entries))
    return (
        "("
        + ",\N{NO-BREAK SPACE}".join(number(v if abs(v) > noise else 0, digits) for v in entries)
        + ")"
    )


def count(n: SupportsInt, noun: str) -> str:
    return f"{int(n):,} {noun}" + ("" if int(n) == 1 else "es" if noun.endswith("s") else "s")


def shorten(text: object, length: int) -> str:
    """A reader's own text on one line of at most `length` characters."""
    line = " ".join(str(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def subscript(i: int) -> str:
    return str(i).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def cleaned(value: float, size: float = 1.0) -> float:
    """`value`, or 0 if it is only the rounding error of terms of this size."""
    return value if abs(value) > 1e-9 * size else 0.0
