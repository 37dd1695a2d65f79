"""An answer that owes nothing to the solver: bounds on the optimum, computed in fractions."""

import math
from fractions import Fraction

import numpy as np

exactly = np.frompyfunc(Fraction, 1, 1)


def bounds(X, y, caps, w, alpha):
    """A lower and an upper bound on the linear SVM's objective, by weak duality."""
    X, y, w, alpha = (exactly(np.asarray(v, dtype=float)) for v in (X, y, w, alpha))
    plus, minus = alpha[y > 0].sum(), alpha[y < 0].sum()
    alpha = alpha * min(plus, minus) / np.where(y > 0, plus, minus)  # now (10.60) is exact
    summed = (alpha * y) @ X
    lower = alpha.sum() - summed @ summed / 2
    raw = X @ w
    width = raw[y > 0].min() - raw[y < 0].max()
    uppers = [2 * (w @ w) / width**2] if width > 0 else []
    if caps[0] < math.inf:
        caps = exactly(caps)
        # The best b for this w puts some example on its hyperplane. Stretching w a little
        # spares examples on the margin from paying λ times the rounding of w.
        for stretch in (1, 1 + Fraction(1, 10**11)):
            scores = raw * stretch
            for b in set(scores - y):
                slack = np.maximum(1 - y * (scores - b), 0)
                uppers.append(stretch**2 * (w @ w) / 2 + caps @ slack)
    return float(lower), float(min(uppers))
