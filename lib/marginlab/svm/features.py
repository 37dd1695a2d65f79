"""The finish's linear algebra for the linear SVM, done on the features themselves.

Working with X and never with XX′ keeps half the digits that unscaled data would otherwise lose.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from scipy.linalg import lapack

from marginlab.examples import Array
from marginlab.svm.problem import EPS, Problem


class FeatureSpace:
    def __init__(self, problem: Problem, targets: Array) -> None:
        self.X, self.y, self.reach = problem.centred, targets, problem.reach
        self.capacity = 2 * self.X.shape[1] + 2
        # QR keeps the digits of small features only if the large ones come first.
        self.order = (-self.reach).argsort()
        self.w = self.reach * 0

    def direction(self, beta: Array, free: Array, left: Any) -> tuple[Array, bool]:
        w = summed = beta @ self.X  # (10.58)
        step = beta[free] * 0
        if len(free) == 1:
            self.w = w
            return step, False
        # Differences from the first free example remove b: the equations are D w = targets.
        rows, labels = self.X[free], self.y[free]
        D, targets = rows[1:] - rows[0], labels[1:] - labels[0]
        basic, inverse = self.invert(D)
        if len(basic) == len(w):
            w = w * 0  # the equations fix w alone, and the sum may have cancelled badly
        for _ in range(2):
            w = w + (targets - D @ w)[basic] @ inverse
        self.w, is_ray = w, False
        if len(basic) < len(D):
            # Equations that contradict the others give a way to raise the dual and leave w alone.
            unmet = targets - D @ w
            unmet[basic] = 0
            unmet[np.abs(unmet) <= self.zero()] = 0
            if is_ray := bool(np.count_nonzero(unmet)):
                step[1:] = unmet
                for _ in range(2):
                    step[1:][basic] -= inverse @ (step[1:] @ D)
        if not is_ray:
            step[1:][basic] = inverse @ (w - summed)
        step[0] = -step.sum()
        return self.tidy(step) if is_ray else step, is_ray

    def residuals(self, beta: Array, free: Array) -> tuple[Array, float]:
        r = self.X @ self.w
        return (self.y - self.y[free[0]]) - (r - r[free[0]]), self.zero()

    def zero(self) -> float:
        """A residual this small is rounding. Scores can all be tiny, so there is no floor."""
        span = float(np.abs(self.w) @ self.reach)
        return 1e-11 * min(span, 1.0) + 16 * EPS * span

    def tidy(self, ray: Array) -> Array:
        """Without this, an entry that is only rounding would stop a ray, absurdly far away."""
        return ray * (np.abs(ray) > 1e-14 * np.abs(ray).max())

    def invert(self, D: Array) -> tuple[Array, Array]:
        """Independent rows of D, and the transpose of their pseudo-inverse."""
        packed, pivots, tau, _, _ = lapack.dgeqp3(D.T[self.order])
        sizes = np.abs(packed.diagonal())
        rank = int(np.count_nonzero(sizes > 8 * EPS * len(sizes) * sizes[0]))
        inverse = np.empty((rank, D.shape[1]))
        if rank:
            Q = lapack.dorgqr(packed[:, :rank], tau[:rank], lwork=32 * rank)[0]
            inverse[:, self.order] = lapack.dtrtri(packed[:rank, :rank] * _upper(rank))[0] @ Q.T
        return pivots[:rank] - 1, inverse

    def doubt(self, beta: Array, free: Array, low: Array, high: Array) -> float:
        """How far rounding in the sum (10.58) could have moved a score."""
        noise = EPS * float(np.abs(beta).sum()) * self.reach
        if (doubt := float(noise @ self.reach)) < 1e-9 or len(free) == 1:
            return doubt
        # Examples that are free beyond question pin w down, whatever the sum says.
        basic, inverse = self.invert(self.X[free[1:]] - self.X[free[0]])
        blur = np.zeros(len(free))
        blur[1:][basic] = np.abs(inverse) @ noise
        blur[0] = blur.sum()
        sure = free[np.minimum(beta - low, high - beta)[free] > 8 * blur]
        if len(sure) < 2:
            return doubt
        D = self.X[sure[1:]] - self.X[sure[0]]
        basic, inverse = self.invert(D)
        if len(basic) == D.shape[1]:
            return 0.0
        offsets = self.X - self.X[sure[0]]
        loose = offsets - (offsets @ inverse.T) @ D[basic]
        return float((np.abs(loose) @ noise).max())


class FractionSpace(FeatureSpace):
    """The same steps with no rounding at all, for small problems that floats cannot settle."""

    def __init__(self, problem: Problem, targets: Array) -> None:
        super().__init__(problem, fractions(targets))
        self.X = fractions(self.X)

    def zero(self) -> float:
        return 0

    def tidy(self, ray: Array) -> Array:
        return ray

    def invert(self, D: Array) -> tuple[Array, Array]:
        basic: list[int] = []
        inverse = D[:0]
        for i, row in enumerate(D):
            shares = inverse @ row
            new = row - shares @ D[basic]  # the part at right angles to the rows so far
            if np.count_nonzero(new):
                new = new / (new @ new)
                inverse = np.vstack([inverse - np.outer(shares, new), new])
                basic.append(i)
        return np.array(basic, dtype=int), inverse


def fractions(values: Array) -> Array:
    return np.frompyfunc(lambda v: Fraction(v) if np.isfinite(v) else v, 1, 1)(values)


def _upper(n: int) -> Array:
    index = np.arange(n)
    return index[:, None] <= index
