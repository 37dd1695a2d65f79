"""Graphs of one quantity against another."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from marginlab.plot.plots import Plot
from marginlab.scenes import Axis, Dots, Label, Mark, Panel, Path, Scene, View
from marginlab.scenes.geometry import Surface
from marginlab.svm.fit import fit_svm

_STYLES = ["ink", "purple", "green", "blue-dashed", "red-dashed", "muted"]


def curves(
    x: ArrayLike,
    ys: Mapping[str, ArrayLike],
    names: tuple[str, str],
    *,
    title: str = "",
    log: str = "",
    ylim: tuple[float, float] | None = None,
    points: Mapping[str, tuple[float, float]] | None = None,
    verticals: Sequence[float] = (),
) -> Plot:
    """Labelled curves over a common x. `log` holds "x", "y" or both; NaN leaves a gap."""
    across, heights = np.asarray(x, float), [np.asarray(y, float) for y in ys.values()]
    up = np.concatenate(heights)
    view = View(
        _axis(names[0], across, "x" in log, 0.02),
        Axis(names[1], *ylim, "y" in log) if ylim else _axis(names[1], up, "y" in log, 0.12),
        (460, 290),
    )
    marks: list[Mark] = [Path([(v, view.y.low), (v, view.y.high)], "guide") for v in verticals]
    drawn = [np.column_stack([across, y]) for y in heights]
    for k, (name, style) in enumerate(zip(ys, cycle(_STYLES))):
        marks.append(Path(drawn[k], style))
        if name:
            marks.append(Label(_spots(view, drawn[k], drawn[:k] + drawn[k + 1 :]), name, style))
    for name, at in (points or {}).items():
        marks += [Dots(at, "red-dot", 1.1), Label(at, name, "red", gap=9)]
    what = " and ".join(filter(None, ys)) or names[1]
    alt = f"{title + ': a' if title else 'A'} graph of {what} against {names[0]}."
    return Plot(Scene([Panel(view, marks, title)], alt))


def _spots(view: View, curve: np.ndarray, others: list[np.ndarray]) -> np.ndarray:
    """Places along a curve for its name, starting with those furthest from the other curves."""
    seen = curve[view.contains(curve)]
    spots = seen[np.array([16, 4, 13, 7, 10, 18, 2]) * len(seen) // 20] if len(seen) else seen
    if not others or not len(spots):
        return spots
    room = np.nanmin(cdist(view.pixels(spots), view.pixels(np.vstack(others))), axis=1)
    return spots[np.argsort(-np.minimum(room, 50), kind="stable")]


def _axis(label: str, values: np.ndarray, log: bool, pad: float) -> Axis:
    values = values[np.isfinite(values) & ((values > 0) | (not log))]
    low, high = np.log([values.min(), values.max()]) if log else (values.min(), values.max())
    room = pad * (high - low) or 1.0
    ends = np.exp([low - room, high + room]) if log else (low - room, high + room)
    whole = not log and bool(np.all(values == values.round()))
    return Axis(label, float(ends[0]), float(ends[1]), log, whole)


def dual_box(X: ArrayLike, y: ArrayLike, lam: float) -> Plot:
    """The dual of a problem with two examples: its contours, its box and the line (10.60)."""
    fit = fit_svm(X, y, lam)
    if len(fit.y) != 2 or not lam <= 1:
        raise ValueError("dual_box draws two examples, with λ at most 1.")
    signed = fit.X * fit.y[:, None]
    view = View(Axis("α₀", -0.15, 1.15), Axis("α₁", -0.15, 1.15), (330, 330))
    surface = Surface(view, lambda a: a.sum(axis=1) - np.sum((a @ signed) ** 2, axis=1) / 2)
    marks: list[Mark] = [Path(lam * np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), "green-area")]
    for height in (-1, -0.5, 0, 0.25, 0.375, 0.48):
        curve = surface.level(height)
        spots = curve[3 :: max(len(curve) // 14, 1)]
        marks += [Path(curve, "muted-thin"), Label(spots, f"{height:g}", "muted", "centre")]
    marks += [
        Path([view.corners[0], view.corners[2]], "guide"),
        Path([(0, 0), (lam, lam)], "green"),
        Dots(fit.alpha, "red-dot", 1.2),
        Label(fit.alpha, "best", "red", gap=9),
    ]
    alt = (
        f"Contours of the dual over the two multipliers at λ = {lam:g}. The feasible points are "
        f"the diagonal of a square, and the best has both equal to {fit.alpha[0]:g}."
    )
    key = [("green-area", "0 ≤ αᵢ ≤ λ"), ("green", "and (10.60)"), ("muted-thin", "equal dual")]
    return Plot(Scene([Panel(view, marks, f"λ = {lam:g}")], alt, key))
