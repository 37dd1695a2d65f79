"""The data, the trade-off and the kernel: everything that (10.51) to (10.53) are given."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from marginlab import kernels
from marginlab.examples import (
    Array,
    ClassWeight,
    as_examples,
    as_positive,
    column_names,
    example_weights,
)
from marginlab.kernels import RBF, Kernel

EPS = float(np.finfo(float).eps)
MAX_CELLS = 50_000_000
MAX_SHORTER_SIDE = 3_000
BLOCK = 2**16  # kernel values computed at once; this many stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Problem:
    X: Array
    y: Array  # ±1
    classes: Array
    columns: tuple[Any, ...] | None
    lam: float
    factors: Array  # each example's class weight
    kernel: Kernel | None
    on_tables: Kernel
    centre: Array
    centred: Array  # X − centre, with no rounding
    reach: Array  # the largest size of each centred feature

    def at(self, lam: float) -> "Problem":
        return replace(self, lam=as_lam(lam))

    @cached_property
    def caps(self) -> Array:
        """λ for each example."""
        return self.lam * self.factors

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """0 ≤ αᵢ ≤ λ, as the lowest and highest βᵢ."""
        limit = self.y * self.caps
        return np.minimum(limit, 0), np.maximum(limit, 0)

    @cached_property
    def shifted(self) -> bool:
        """Whether to work with k − 1. As Σβᵢ = 0 the 1 cancels, and a huge β needs the digits."""
        return isinstance(self.kernel, RBF) and self.lam > 1e4

    def inner(self, A: Array, B: Array) -> Array:
        """The kernel between rows that are already centred."""
        if self.shifted and isinstance(self.kernel, RBF):
            return self.kernel.minus_one(A, B)
        return self.on_tables(A, B)

    def products(self, A: Array, beta: Array) -> Array:
        """Σₕ βₕ inner(x, xₕ) for each centred row x of A."""
        used = np.flatnonzero(beta)
        if not len(used):
            return np.zeros(len(A))
        B, beta, rows = self.centred[used], beta[used], max(4 * BLOCK // len(used), 16)
        return np.concatenate(
            [self.inner(A[first : first + rows], B) @ beta for first in range(0, len(A), rows)]
        )


def as_lam(lam: float) -> float:
    lam = as_positive(lam, "λ (lam)", infinite=True)
    if not (1e-100 <= lam <= 1e100 or lam == math.inf):
        raise ValueError(f"λ (lam) must lie between 1e-100 and 1e100 or be math.inf, not {lam:g}.")
    return lam


def as_problem(
    X: ArrayLike, y: ArrayLike, lam: float, kernel: Kernel | None, class_weight: ClassWeight = None
) -> Problem:
    lam, columns = as_lam(lam), column_names(X)
    X, y, classes = as_examples(X, y)
    if kernel is not None:
        kernels.check_size(len(X))
    elif X.size > MAX_CELLS or min(X.shape) > MAX_SHORTER_SIDE:
        raise ValueError(
            f"The linear SVM is limited to {MAX_CELLS:,} numbers, with at most "
            f"{MAX_SHORTER_SIDE:,} on the table's shorter side, and X is "
            f"{X.shape[0]:,} × {X.shape[1]:,}. Take a sample, or keep fewer features."
        )
    # Column by column is the slow way through a table, unless it is turned first.
    low, high = (f(X.T.copy(), 1) if X.shape[1] < 8 else f(X, 0) for f in _EXTREMES)
    # Subtracting within a factor of 2 is exact (Sterbenz), and other features need no centring.
    far = high - low < np.minimum(np.abs(low), np.abs(high))
    movable = kernel is None or isinstance(kernel, RBF)
    centre = (low + high) / 2 * (far & movable)
    return Problem(
        X=X,
        y=y,
        classes=classes,
        columns=columns,
        lam=lam,
        factors=example_weights(y, classes, class_weight),
        kernel=kernel,
        on_tables=kernels.on_tables(kernel, X),
        centre=centre,
        centred=X - centre if np.count_nonzero(centre) else X,
        reach=np.maximum(high - centre, centre - low),
    )


_EXTREMES = (np.minimum.reduce, np.maximum.reduce)
