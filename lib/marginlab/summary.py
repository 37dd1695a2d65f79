"""How a result shows itself, as text and in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from marginlab.examples import Array

NO_MATHJAX = 'class="tex2jax_ignore mathjax_ignore"'


class Summary:
    """A result with a heading and rows of text. Five digits hold from one machine to the next."""

    def summary(self) -> tuple[str, Sequence[Sequence[str]]]:
        raise NotImplementedError

    def __repr__(self) -> str:
        heading, rows = self.summary()
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ("  ".join(map(str.ljust, row, widths)) for row in rows)
        return "\n".join([heading, *(f"  {line}".rstrip() for line in lines)])

    def _repr_html_(self) -> str:
        heading, rows = self.summary()
        body = "".join(f"<tr>{_cells(row)}</tr>" for row in rows)
        return (
            f'<table {NO_MATHJAX}><caption style="caption-side:top;'
            f'text-align:left;font-weight:bold;white-space:nowrap">{as_html(heading)}</caption>'
            f"{body}</table>"
        )


def numbers(values: ArrayLike, most: int = 6) -> str:
    """A number, or the start of a vector, with rounding noise beside larger entries shown as 0."""
    vector = np.atleast_1d(np.asarray(values, dtype=float))
    noise = 1e-13 * np.abs(vector[np.isfinite(vector)]).max(initial=0)
    parts = [f"{v if abs(v) > noise else 0:z.5g}" for v in vector[:most]]
    text = ", ".join(parts) + (", …" if len(vector) > most else "")
    return f"({text})" if np.ndim(values) else text


def classes_row(classes: Array) -> tuple[str, str]:
    negative, positive = classes.tolist()
    if (negative, positive) == (-1, 1):
        return "classes", "+1 and −1, as given"
    return "classes", f"+1 is {positive!r}, −1 is {negative!r}"


def as_html(text: str) -> str:
    """Text that stays text. A $ alone in its element cannot open a formula in JupyterLab."""
    return escape(text).replace("$", "<span>$</span>")


def _cells(row: Iterable[str]) -> str:
    return "".join(
        f'<td style="text-align:left;padding:.3em .6em">{as_html(cell)}</td>' for cell in row
    )
