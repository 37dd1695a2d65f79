"""α for every λ at once.

While each example keeps its kind, the equations of the finish are linear in λ, so α = α⁰ + λα¹.
A piece ends when a free αᵢ reaches a wall or another example reaches its canonical hyperplane.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from marginlab.examples import Array
from marginlab.kernels import Kernel
from marginlab.summary import Summary, classes_row, numbers
from marginlab.svm.errors import PrecisionError
from marginlab.svm.feature_space import FeatureSpace
from marginlab.svm.finish import finish
from marginlab.svm.fit import SVMFit, solve
from marginlab.svm.gram import Gram
from marginlab.svm.gram_space import GramSpace
from marginlab.svm.problem import Problem, as_lam, as_problem
from marginlab.threads import one_thread

MAX_EXAMPLES, MAX_FEATURES, MAX_DENSE_EXAMPLES = 5000, 50, 1000
KINDS = ("zero", "free", "bound")
TIE = 1e-9  # events this close, relative to λ, happen together


class Event(NamedTuple):
    """As λ grows, `example` changes kind: α = 0 ("zero"), "free", or α = λ ("bound")."""

    example: int
    before: str
    after: str


class Piece(NamedTuple):
    start: float
    end: float
    bound: Array  # one bit for each example
    free: Array
    line: Array  # α⁰ and α¹ of the free examples

    def kinds(self, m: int) -> Array:
        kinds = 2 * np.unpackbits(self.bound, count=m)
        kinds[self.free] = 1
        return kinds

    def alpha(self, m: int, lam: float) -> Array:
        alpha = lam * np.unpackbits(self.bound, count=m).astype(float)
        alpha[self.free] = np.clip(self.line[0] + lam * self.line[1], 0, lam)
        return alpha


@dataclass(frozen=True, eq=False, repr=False)
class SVMPath(Summary):
    problem: Problem
    pieces: tuple[Piece, ...]
    breakpoints: Array
    events: tuple[tuple[Event, ...], ...]  # what happens at each breakpoint
    limit: float  # the largest λ that double precision resolves; normally infinite

    def alpha(self, lams: ArrayLike) -> Array:
        """α at each λ, read off the path."""
        values = [as_lam(lam) for lam in np.ravel(lams).tolist()]
        if math.inf in values:
            raise ValueError("Give finite values of λ. at(math.inf) is the hard margin.")
        if max(values, default=0) > self.limit:
            raise PrecisionError(f"the path is resolved only up to λ = {self.limit:.3g}")
        m, places = len(self.problem.y), np.searchsorted(self.breakpoints, values)
        rows = [self.pieces[k].alpha(m, lam) for k, lam in zip(places, values)]
        return np.reshape(rows, (*np.shape(lams), m))

    def at(self, lam: float) -> SVMFit:
        """The certified fit at λ. b is computed from α, since it has kinks of its own."""
        problem = self.problem.at(lam)
        known = problem.lam <= self.limit and problem.lam < math.inf
        return solve(problem, self.alpha(problem.lam) if known else None)

    def summary(self) -> tuple[str, list[tuple[str, str]]]:
        rows = [classes_row(self.problem.classes), ("breakpoints", numbers(self.breakpoints))]
        if self.limit < math.inf:
            rows.append(("double precision runs out", f"beyond λ = {self.limit:.3g}"))
        return f"SVM path: {len(self.breakpoints)} breakpoints", rows


def svm_path(X: ArrayLike, y: ArrayLike, *, kernel: Kernel | None = None) -> SVMPath:
    """The solution for every λ > 0, with each breakpoint and what happens there."""
    problem = as_problem(X, y, 1.0, kernel)
    m, d = problem.X.shape
    dense = problem.kernel is not None or d > MAX_FEATURES
    if m > (MAX_DENSE_EXAMPLES if dense or problem.lift else MAX_EXAMPLES):
        raise ValueError(
            f"A path is limited to {MAX_EXAMPLES:,} examples, or {MAX_DENSE_EXAMPLES:,} with a "
            f"kernel or over {MAX_FEATURES} features, and X has {m:,}. Use fit_svm at chosen λ."
        )
    with one_thread():
        space, size = _space(problem, dense)
        # Both ends of the path are full of ties, so begin in the middle, at an unremarkable λ.
        middle, beta = math.exp(-0.3) / (size or 1.0), np.zeros(m)
        space.capacity = 0  # one example at a time, so that the free ones are independent
        box = problem.y * middle
        free = finish(space, beta, np.minimum(box, 0), np.maximum(box, 0), 500 + 20 * m)
        falling, rising = (
            list(_follow(space, problem.y, beta != 0, free, middle, up)) for up in (False, True)
        )
    if not falling or falling[-1].start > 0:
        raise PrecisionError("the path cannot be followed towards λ = 0")
    pieces, events = [falling[-1]], []
    for before, after in pairwise([*reversed(falling), *rising]):
        old, new = before.kinds(m), after.kinds(m)
        if len(changed := np.flatnonzero(old != new)):
            pieces.append(after)
            events.append(tuple(Event(i, KINDS[old[i]], KINDS[new[i]]) for i in changed.tolist()))
    breakpoints = np.array([piece.start for piece in pieces[1:]])
    limit = rising[-1].end if rising else middle
    return SVMPath(problem, tuple(pieces), breakpoints, tuple(events), limit)


def _space(problem: Problem, dense: bool) -> tuple[FeatureSpace | GramSpace, float]:
    if not dense:
        return FeatureSpace(problem), float(problem.reach @ problem.reach)
    gram = Gram(problem.at(math.inf))
    gram.store()
    return GramSpace(gram), gram.size


def _follow(
    space: FeatureSpace | GramSpace, y: Array, bound: Array, free: Array, lam: float, up: bool
) -> Iterator[Piece]:
    """The pieces from λ up to infinity or down to 0, for as long as rounding allows."""
    m, stalled = len(y), 0
    while stalled < 100 + 10 * m:
        bound[free] = False
        constant, r0, noise0 = _solve_piece(space, y, np.zeros(m), free)
        slope, r1, noise1 = _solve_piece(space, 0 * y, y * bound, free)
        line = y[free] * [constant, slope]
        # Each column g⁰ + λg¹ must stay at or above 0: a side of a hyperplane, α, and λ − α.
        side = np.where(bound, y, -y) * [r0, r1]
        side[:, free] = 0
        side[0, np.abs(r0) <= noise0], side[1, np.abs(r1) <= noise1] = 0, 0
        walls = np.hstack([line, [[0], [1]] - line])
        walls[np.abs(walls) <= 1e-10 * np.array([[np.abs(constant).max()], [bound.any()]])] = 0
        top = lam if bound.any() else np.abs(constant).max() or lam
        g, owner = np.hstack([side, walls / top]), np.concatenate([np.arange(m), free, free])
        if not (g[0] + lam * g[1]).min() > -1e-6 or np.max(noise0 + lam * noise1) > 1e-6:
            return
        # Going down is going up in 1/λ, with the two rows exchanged.
        value, rate = g if up else g[::-1]
        now = lam if up else 1 / lam
        closing = np.flatnonzero(rate < 0)
        times = np.maximum(-value[closing] / rate[closing], now)
        then = times.min(initial=math.inf)
        if then > now * (1 + TIE):
            # An example can count as free, to fix b, while it rests on a wall all along.
            at_zero, at_cap = ~walls.any(axis=0).reshape(2, -1)
            capped, moving = bound.copy(), ~(at_zero | at_cap)
            capped[free[at_cap]] = True
            start, end = (lam, then) if up else (1 / then, lam)
            yield Piece(start, end, np.packbits(capped), free[moving], line[:, moving])
            if then == math.inf:
                return
            lam, stalled = then if up else 1 / then, 0
        # Among ties the lowest-numbered example moves first, which rules out cycling.
        tied = closing[times <= then * (1 + TIE)]
        column = tied[owner[tied].argmin()]
        example, stalled = owner[column], stalled + 1
        bound[example] = column >= m + len(free)
        free = np.append(free, example) if column < m else free[free != example]


def _solve_piece(
    space: FeatureSpace | GramSpace, targets: Array, beta: Array, free: Array
) -> tuple[Array, Array, Array | float]:
    """β[free] that meets `targets` and (10.60), every residual, and how small counts as 0."""
    beta[free[0]] = -beta.sum()
    r, noise = space.settle(targets, beta, free)
    return beta[free], r, noise
