"""Timing two calls side by side."""

import time
import tracemalloc
from typing import NamedTuple


class Row(NamedTuple):
    feature: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    memory: float | None = None  # our peak, in bytes
    note: str = ""


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def compare(feature, ours, peer="", theirs=None, *, each=1, note=""):
    """The best time of each, taking turns for about a second. `each` divides both."""
    tracemalloc.start()
    result = ours()
    memory = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    calls, turns = [ours, theirs] if theirs else [ours], []
    while (spent := sum(map(sum, turns))) < 1 or (len(turns) < 3 and spent < 6):
        turns.append([seconds(call) for call in calls])
    best = [min(times) / each for times in zip(*turns)]
    note = note(result) if callable(note) else note
    return Row(feature, best[0], peer, best[1] if theirs else None, memory, note)
