"""The perceptron's rule as it is followed on paper: exactly, one visit at a time."""

from typing import Any, NamedTuple

import numpy as np


class Visit(NamedTuple):
    epoch: int
    i: int
    score: Any  # tᵢ(w′xᵢ + w₀) on arrival
    wrong: bool
    added: np.ndarray  # to (w, w₀), if the pattern is wrong
    weights: np.ndarray  # (w, w₀) on leaving


def visits(
    X: Any, t: Any, start: Any, rate: Any, passes: int, *, zero_is_wrong: bool = True
) -> list[Visit]:
    """Every visit up to the end of the first clean pass. Fractions stay fractions."""
    weights, record = np.array(start, dtype=object), []
    for epoch in range(1, passes + 1):
        for i, (x, target) in enumerate(zip(X, t)):
            signed = target * np.array([*x, 1], dtype=object)
            score, added = signed @ weights, rate * signed
            wrong = bool(score <= 0 if zero_is_wrong else score < 0)
            if wrong:
                weights = weights + added  # (5-16)
            record.append(Visit(epoch, i, score, wrong, added, weights))
        if not any(visit.wrong for visit in record[-len(X) :]):
            break
    return record
