"""Random choices that rest on SHA-256 alone, so that no library's version can change them."""

import hmac
from collections.abc import Sequence
from itertools import count
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Draws:
    def __init__(self, secret: str, label: str) -> None:
        self._key = hmac.digest(secret.encode(), label.encode(), "sha256")
        self._counter = count()

    def choice(self, options: Sequence[T]) -> T:
        digest = hmac.digest(self._key, next(self._counter).to_bytes(8, "big"), "sha256")
        return options[int.from_bytes(digest, "big") % len(options)]

    def order(self, size: int) -> list[int]:
        """The numbers from 0 to size − 1, shuffled."""
        left = list(range(size))
        return [left.pop(self.choice(range(len(left)))) for _ in range(size)]

    def points(self, size: int, reach: int) -> np.ndarray:
        """Distinct points of the plane, as Python integers from −reach to reach."""
        span = range(-reach, reach + 1)
        found: dict[tuple[int, int], None] = {}
        while len(found) < size:
            found[self.choice(span), self.choice(span)] = None
        return np.array(list(found), dtype=object)
