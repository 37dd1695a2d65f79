"""The certificate: how far a candidate is from each of (10.52) to (10.63)."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from marginlab.summary import Summary

if TYPE_CHECKING:
    from marginlab.svm.candidate import Candidate

TOLERANCE = 1e-6

STATEMENTS = {
    "10.52": "yᵢ(w′xᵢ − b) ≥ 1 − dᵢ",
    "10.53": "dᵢ ≥ 0",
    "10.54": "αᵢ ≥ 0 and μᵢ ≥ 0",
    "10.55": "w − Σ αᵢyᵢxᵢ = 0",
    "10.56": "λ − αᵢ − μᵢ = 0",
    "10.57": "Σ αᵢyᵢ = 0",
    "10.58": "w = Σ αᵢyᵢxᵢ",
    "10.59": "λ = αᵢ + μᵢ",
    "10.60": "Σ αᵢyᵢ = 0",
    "10.61": "0 ≤ αᵢ ≤ λ, and dual = primal",
    "10.62": "αᵢ[yᵢ(w′xᵢ − b) − 1 + dᵢ] = 0",
    "10.63": "dᵢ(αᵢ − λ) = 0",
}

# How far off an equation is, the size of its terms, and the example that is worst.
Miss = tuple[float, float, int | None]
NO_MISS: Miss = (0.0, 1.0, None)


@dataclass(frozen=True)
class Condition:
    number: str
    statement: str
    residual: float  # `amount` relative to the size of the terms
    amount: float
    example: int | None
    applies: bool

    @property
    def holds(self) -> bool:
        return self.residual <= TOLERANCE

    @property
    def verdict(self) -> str:
        if self.holds:
            return "holds" if self.applies else "does not apply"
        where = "" if self.example is None else f" at example {self.example}"
        return f"fails by {self.amount:.3g}{where}"


class Report(Summary, Mapping[str, float]):
    """The relative residual of each equation, by number. When all hold, the candidate is optimal."""

    def __init__(self, candidate: "Candidate") -> None:
        self._misses = _misses(candidate)

    def __getitem__(self, number: str) -> float:
        amount, size, _ = self._misses[number] or NO_MISS
        return amount and amount / size

    def __iter__(self) -> Iterator[str]:
        return iter(STATEMENTS)

    def __len__(self) -> int:
        return len(STATEMENTS)

    @property
    def failing(self) -> list[str]:
        misses = self._misses.items()
        return [number for number, miss in misses if miss and not miss[0] <= TOLERANCE * miss[1]]

    @property
    def holds(self) -> bool:
        return not self.failing

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        conditions = {}
        for number, miss in self._misses.items():
            amount, _, example = miss or NO_MISS
            conditions[number] = Condition(
                number, STATEMENTS[number], self[number], amount, example, applies=bool(miss)
            )
        return conditions

    def summary(self) -> tuple[str, list[tuple[str, str, str]]]:
        rows = [(f"({c.number})", c.statement, c.verdict) for c in self.conditions.values()]
        return "Optimal: every condition holds" if self.holds else "Not optimal", rows


def _misses(c: "Candidate") -> dict[str, Miss | None]:
    alpha, mu, slack, caps, soft = c.alpha, c.mu, c.slack, c.caps, c.lam < math.inf
    surplus = c.signed_scores - 1 + slack
    # One row for each equation that speaks of single examples; the largest entry is its miss.
    rows = [-surplus, -slack, -np.minimum(alpha, mu), np.abs(alpha * surplus), np.abs(alpha)]
    if soft:
        spare = caps - alpha
        rows += [np.abs(spare - mu), np.abs(slack * spare), -np.minimum(alpha, spare)]
    table = np.array(rows)
    amounts, worst = table.max(axis=1, initial=0).tolist(), table.argmax(axis=1).tolist()
    top, total = amounts[4] or 1.0, float(table[4].sum())

    def miss(row: int, size: float) -> Miss:
        return amounts[row] + 0.0, size, worst[row]

    stationary = NO_MISS
    if c.weights is not None:
        # A sum is known only to the rounding of its terms, which may be far larger than w.
        sizes = np.maximum(c.norm, 1e-6 * total * c.problem.reach) + 1e-300
        apart = np.abs(c.weights - c.w_from_alpha)
        feature = (apart / sizes if total else apart).argmax()
        stationary = float(apart[feature]), float(sizes[feature]), None
    balanced: Miss = abs(float(c.beta.sum())), total, None
    shared = miss(5, c.lam) if soft else None
    box = miss(7 if soft else 2, top)
    gap: Miss = abs(c.gap), max(abs(c.primal), abs(c.dual)), None
    return {
        "10.52": miss(0, 1.0),
        "10.53": miss(1, 1.0),
        "10.54": miss(2, top),
        "10.55": stationary,
        "10.56": shared,
        "10.57": balanced,
        "10.58": stationary,
        "10.59": shared,
        "10.60": balanced,
        "10.61": box if box[0] > TOLERANCE * top else gap,
        "10.62": miss(3, top),
        "10.63": miss(6, c.lam) if soft else None,
    }
