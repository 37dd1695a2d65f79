"""Two quick ways to come close to the optimum, so that the finish has few pivots to make."""

import math

import numpy as np
from scipy.linalg import blas, lapack

from marginlab.examples import Array
from marginlab.svm.finish import balance
from marginlab.svm.gram import Gram
from marginlab.svm.problem import Problem

SIDES = np.array([[1.0], [-1.0]])  # a step in α raises α and lowers μ


def interior_point(problem: Problem, features: Array, extra: Array | float = 0.0) -> Array:
    """Mehrotra's method, for a Gram matrix that is features · features′ + diag(extra).

    Newton's method on the KKT conditions, with the products (10.62) and (10.63) led to 0 together.
    """
    y, (m, d) = problem.y, features.shape
    A = np.empty((d + 1, m))  # (w, b) @ A is yᵢ(w′xᵢ − b)
    np.multiply(features.T, y, out=A[:d])
    A[d] = -y
    ridge = np.append(np.ones(d), 0)
    regulariser, v = np.diag(ridge), np.zeros(d + 1)
    multipliers = np.array([problem.caps, problem.caps]) / 2  # α and μ
    partners = np.ones((2, m))  # the surplus in (10.52), and d
    change = np.zeros((2, m))
    with np.errstate(all="ignore"):
        for _ in range(80):
            alpha, products, ratio = multipliers[0], multipliers * partners, partners / multipliers
            weight = 1 / (ratio[0] + ratio[1] + extra)
            scaled = A * np.sqrt(weight)
            factor, failed = lapack.dpotrf(scaled @ scaled.T + regulariser, clean=False)
            if failed or not math.isfinite(gap := products.sum()):
                break
            shortfall, pull, per_unit = 1 - v @ A - extra * alpha, ridge * v, SIDES / multipliers

            # First aim straight at products of 0. A multiplier that is bound for 0 changes by
            # about −100%, and one that will stay by about 0%.
            dv = lapack.dpotrs(factor, A @ (weight * shortfall + alpha) - pull)[0]
            change = per_unit * (weight * (shortfall - dv @ A))
            relative_gap = gap / alpha.sum()
            if relative_gap < 1e-2:
                undecided = np.count_nonzero(np.abs(change + 0.5) < 0.35)
                if undecided <= 1 + d // 16 or relative_gap < 1e-11:
                    break
            # Then aim at a common value, lower the further that step could have gone.
            length = 1 / max(1.0, -change.min(), 1 + change.max())
            curve = change * (1 + change)
            reached = 1 - length - length**2 * np.vdot(products, curve) / gap
            aim = reached**3 * gap / (2 * m) / products + curve
            push = aim * partners
            shortfall += push[0] - push[1]
            dv = lapack.dpotrs(factor, A @ (weight * shortfall + alpha) - pull)[0]
            step = per_unit * (weight * (shortfall - dv @ A))
            follow = aim - 1 - step
            length = 0.99 / max(0.99, -step.min(), -follow.min())
            if not math.isfinite(step.sum()):
                break
            v += length * dv
            multipliers *= 1 + length * step
            partners *= 1 + length * follow
    low, high = problem.box
    alpha = np.where(change[1] < -0.5, problem.caps, multipliers[0] * (change[0] >= -0.5))
    return balance(y * np.minimum(alpha, problem.caps), low, high, partners[0] + partners[1])


def low_rank_features(gram: Gram) -> tuple[Array, Array] | None:
    """A few features with nearly the kernel's inner products (pivoted Cholesky), if they exist."""
    m, lam = len(gram.X), gram.problem.lam
    shift = float(gram.problem.shifted)
    rest = gram.diagonal + shift
    rows = np.empty((min(m, max(m // 8, 100), 400), m))
    enough, whole = max(TUNE["enough"] / lam, 1e-14 * rest.max()), rest.mean()
    for rank in range(len(rows) + 1):
        pivot = rest.argmax()
        if rest[pivot] <= enough or rest.mean() <= enough / 30:
            break
        if rank == len(rows):
            if rest.mean() > TUNE["last"] * whole:
                return None
            break
        if rank == 40 and rest.mean() > TUNE["early"] * whole:
            return None
        column = gram.block(np.array([pivot]), gram.everyone)[0] + shift
        rows[rank] = (column - rows[:rank, pivot] @ rows[:rank]) / math.sqrt(rest[pivot])
        rest = np.maximum(rest - rows[rank] ** 2, 0)
    return rows[:rank].T, rest


def projected_gradient(gram: Gram) -> Array:
    """Gradient steps on (10.61), each put back into the box, with Barzilai–Borwein lengths."""
    gram.store()
    y, (low, high) = gram.problem.y, gram.problem.box
    beta, r, level = np.zeros(len(y)), y.copy(), 0.0
    rate, value, values, short_rates = 1 / (gram.size or 1), 0.0, [0.0], []
    kinds, quiet = beta, 0
    for iteration in range(TUNE["its"]):
        target, level = _project(beta, r, rate, level, low, high)
        step = target - beta
        bend = gram.times(step)
        slope, curvature = float(step @ (r - level)), float(step @ bend)
        if slope <= 1e-15 * value or curvature <= 0:
            break
        # A step may lose ground, but not below the worst of the last few.
        if value + slope - curvature / 2 < min(values[-10:]):
            length = slope / curvature
            target = beta + length * step
        else:
            length = 1.0
        beta = target
        r -= length * bend
        value += length * slope - length**2 * curvature / 2
        values.append(value)
        moved = bend[step != 0]
        moved -= moved.mean()
        long_rate = float(step @ step) / curvature
        short_rates.append(curvature / (float(moved @ moved) or 1.0))
        rate = min(short_rates[-3:]) if short_rates[-1] < TUNE["tau"] * long_rate else long_rate
        if iteration % 10 == 9:
            kinds, before = (beta > low) * 1 + (beta >= high), kinds
            if np.count_nonzero(kinds != before) <= TUNE["quiet"]:
                break
    TUNE["last_its"] = iteration
    return balance(np.clip(beta, low, high), low, high, np.abs(r - level))


TUNE = dict(enough=3e-3, last=1e-2, early=0.15, its=600, tau=0.5, quiet=1)


def _project(
    beta: Array, r: Array, rate: float, level: float, low: Array, high: Array
) -> tuple[Array, float]:
    """clip(β + rate·(r − level)) for the level at which it sums to 0, by guarded Newton steps."""
    free_step = beta + rate * r
    below, above = -math.inf, math.inf
    for attempt in range(60):
        wanted = free_step - rate * level
        target = np.minimum(np.maximum(wanted, low), high)
        excess = float(target.sum())
        if abs(excess) <= 1e-13 * blas.dasum(target):
            break
        below, above = (level, above) if excess > 0 else (below, level)
        inside = np.count_nonzero(target == wanted)
        level += excess / (rate * inside) if inside else math.copysign(2.0**attempt, excess)
        if not below < level < above:
            level = (below + above) / 2
    return target, level
