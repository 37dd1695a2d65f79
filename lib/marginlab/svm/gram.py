"""The finish's linear algebra for any kernel, done on the Gram matrix."""

import math
from typing import Any

import numpy as np
from scipy.linalg import blas, lapack

from marginlab.examples import Array
from marginlab.kernels import RBF, check_gram, is_own
from marginlab.svm.errors import PrecisionError
from marginlab.svm.finish import Unbounded
from marginlab.svm.problem import BLOCK, EPS, Problem

MAX_DOUBT = 2e-7  # the most that rounding may move a score


class Gram:
    """The Gram matrix, computed as it is needed until `store` keeps one triangle of it."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.X = problem, problem.centred
        self.packed: Array | None = None
        self.everyone = np.arange(len(self.X))
        self.starts = self.everyone * (self.everyone + 1) // 2
        if is_own(problem.kernel):
            self._store_own()
        if isinstance(problem.kernel, RBF):
            self.diagonal = np.full(len(self.X), 0.0 if problem.shifted else 1.0)
            spread = 4 * problem.kernel.gamma * float(problem.reach @ problem.reach)
            self.size = min(spread, 1.0) if problem.shifted else 1.0
        else:
            parts = np.array_split(self.everyone, len(self.X) // 32 + 1)
            self.diagonal = np.concatenate([self.block(part, part).diagonal() for part in parts])
            self.size = float(self.diagonal.max())

    def store(self) -> None:
        if self.packed is not None:
            return
        m = len(self.X)
        packed, rows = np.empty(m * (m + 1) // 2), max(min(4 * BLOCK // m, m // 8), 16)
        for first in range(0, m, rows):
            block = self.problem.inner(self.X[first : first + rows], self.X[: first + rows])
            for i, row in enumerate(block, first):
                packed[i * (i + 1) // 2 : (i + 1) * (i + 2) // 2] = row[: i + 1]
        self.packed = packed

    def _store_own(self) -> None:
        """The reader's function is called once for each pair, and must prove to be a kernel."""
        K = np.empty((len(self.X),) * 2)
        for part in np.array_split(self.everyone, len(K) // 128 + 1):
            K[part] = self.problem.inner(self.X[part], self.X)
        self.packed = lapack.dtrttp(K.T)[0]
        check_gram(K)

    def block(self, rows: Array, columns: Array) -> Array:
        if self.packed is None:
            return self.problem.inner(self.X[rows], self.X[columns])
        rows = rows[:, None]
        return self.packed.take(
            self.starts.take(np.maximum(rows, columns)) + np.minimum(rows, columns)
        )

    def times(self, beta: Array) -> Array:
        if self.packed is None:
            return self.problem.products(self.X, beta)
        return blas.dspmv(len(beta), 1.0, self.packed, beta)


class GramSpace:
    def __init__(self, gram: Gram, targets: Array) -> None:
        self.gram, self.y, self.capacity = gram, targets, 4 * len(targets)
        self.scored = self.raw = targets * 0  # raw holds w′xᵢ for the β in `scored`
        self.r: Array | None = None
        self.reference, self.members = -1, gram.everyone[:0]
        self.factor, self.active = np.empty((0, 0)), np.empty(0, dtype=bool)

    def direction(self, beta: Array, free: Array, left: Any) -> tuple[Array, bool]:
        if self.r is None:
            self.r = self.y - self.score(beta)
        self.r *= left  # a part of a step closes that part of every free residual
        step = np.zeros(len(beta))
        if len(free) > 1:
            self._factorise(free)
            wanted = (self.r[self.members] - self.r[free[0]]) * self.active
            step[self.members] = blas.dtrsv(self.factor, blas.dtrsv(self.factor, wanted, trans=1))
            step[free[0]] = -step.sum()
        # The ridge turns a ray into a very long step, which a wall stops just the same.
        return step[free], False

    def residuals(self, beta: Array, free: Array) -> tuple[Array, float]:
        raw = self.score(beta)
        self.r = (self.y - self.y[free[0]]) - (raw - raw[free[0]])
        doubt = self.doubt(beta)
        if doubt > MAX_DOUBT:
            self._give_up_if_hopeless(beta, raw)
        return self.r.copy(), 1e-11 * min(float(np.ptp(raw)), 1.0) + 4 * doubt

    def score(self, beta: Array) -> Array:
        """w′xᵢ for every example, from the change in β where that is cheaper and as exact."""
        change = beta - self.scored
        if self.gram.packed is None and change @ change < beta @ beta:
            self.raw = self.raw + self.gram.times(change) if change.any() else self.raw
        else:
            self.raw = self.gram.times(beta)
        self.scored = beta.copy()
        return self.raw

    def doubt(self, beta: Array) -> float:
        """How far rounding in the kernel's values could have moved a score."""
        return EPS * self.gram.size * math.sqrt(beta @ beta)

    def _give_up_if_hopeless(self, beta: Array, raw: Array) -> None:
        total, squared = np.abs(beta).sum(), beta @ raw
        problem = self.gram.problem
        if problem.lam == math.inf and squared < 4 * EPS * self.gram.size * total**2:
            if not isinstance(problem.kernel, RBF):  # RBF separates any distinct points
                raise Unbounded(beta)
        elif problem.lam == math.inf and not isinstance(problem.kernel, RBF):
            return  # go on, to learn whether the hulls meet
        # The dual only rises, and never exceeds the final Σαᵢ.
        if EPS * self.gram.size * (total - squared / 2) > MAX_DOUBT * math.sqrt(len(beta)):
            raise PrecisionError("the multipliers are so large that rounding decides the scores")

    def _factorise(self, free: Array) -> None:
        """Cholesky's factor for the differences from free[0], updated if examples only left."""
        is_free = np.zeros(len(self.y), dtype=bool)
        is_free[free[1:]] = True
        stays = is_free[self.members] & self.active
        if free[0] == self.reference and np.count_nonzero(stays) == len(free) - 1:
            gone = (self.active & ~stays).nonzero()[0]
            if len(gone):
                self.factor[:, gone] = 0
                rows = self.factor[gone]
                self.factor[gone] = 0
                self.factor[gone, gone] = 1
                width = min(8, len(stays))
                self.factor = lapack.dtpqrt(0, width, self.factor, rows, overwrite_a=True)[0]
            self.active = stays
            return
        gram, members, n = self.gram, is_free.nonzero()[0], len(free) - 1
        self.reference, self.members, self.active = free[0], members, np.ones(n, dtype=bool)
        edge = gram.block(free[:1], members)[0] - gram.diagonal[free[0]] / 2
        for ridge in (4 * EPS * math.sqrt(n), 64 * EPS * n, 1e-9):
            self.factor = np.empty((0, 0))  # let go of the old one before the new one is made
            self.factor, rows = np.zeros((n, n), order="F"), max(BLOCK // n, 16)
            for first in range(0, n, rows):
                part, upto = slice(first, first + rows), slice(first + rows)
                block = gram.block(members[part], members[upto])
                block -= edge[part, None]
                np.subtract(block, edge[upto], out=self.factor.T[part, upto])
            sizes = np.abs(edge) + gram.diagonal[members] + gram.diagonal[free[0]]
            self.factor[np.diag_indices(n)] += ridge * (sizes + 1e-6 * gram.size) + 1e-200
            self.factor, failed = lapack.dpotrf(self.factor, overwrite_a=True)
            if not failed:
                return
        raise PrecisionError("the Gram matrix is not positive semidefinite")
