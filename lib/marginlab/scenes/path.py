"""The whole trade-off path beside the solution at one λ."""

from dataclasses import dataclass

import numpy as np

from ..svm.fit import SVMFit
from ..svm.path import SVMPath
from .axes import Axis, View, axis_from_zero, round_up
from .charts import cursor
from .geometry import segments
from .model import Dots, Examples, Label, Mark, Panel, Path, Readout, Scene
from .plane import SIDE_WIDTH, Plane
from .svm import KINDS_KEY, errors, kinds, machine, primal_readout, remark, tips
from .text import count, number

ALT = "A support vector machine beside its multipliers, margin, slack and errors as functions of λ"
Validation = tuple[np.ndarray, np.ndarray] | None
_LAM = Axis("λ", 1e-3, 1e3, log=True)
_MOVES = {
    ("zero", "free"): "reaches the margin from outside",
    ("free", "zero"): "leaves the margin for the outside",
    ("bound", "free"): "comes off the cap λ",
    ("free", "bound"): "reaches the cap λ",
}


@dataclass(frozen=True)
class Curves:
    """Rows of (margin, Σdᵢ, training error, validation error) at each of `lams`."""

    path: SVMPath
    lams: np.ndarray
    rows: np.ndarray


def _measure(fit: SVMFit, validation: Validation) -> list[float]:
    unseen = np.mean(fit.predict(validation[0]) != validation[1]) if validation else np.nan
    return [fit.margin, fit.slack.sum(), 100 * errors(fit) / len(fit.y), 100 * float(unseen)]


def curves_of(path: SVMPath, validation: Validation) -> Curves:
    lams = np.geomspace(_LAM.low, _LAM.high, 37)
    lams = lams[lams <= path.limit]
    return Curves(path, lams, np.reshape([_measure(path.at(v), validation) for v in lams], (-1, 4)))


def path_scene(
    plane: Plane, curves: Curves, fit: SVMFit, validation: Validation, linear: bool
) -> Scene:
    marks, key = [*machine(plane, fit), *kinds(plane, fit)], list(KINDS_KEY)
    now = _measure(fit, validation)
    readouts = [
        primal_readout(fit),
        Readout("margin 2/‖w‖", number(now[0]), role="margin"),
        Readout("total slack Σ dᵢ", number(now[1])),
        Readout("training error", f"{now[2]:.1f}%"),
    ]
    if validation:
        positive = validation[1] == plane.classes[1]
        marks += [
            Dots(validation[0][positive], "positive-hollow"),
            Dots(validation[0][~positive], "negative-hollow"),
        ]
        key.append(("positive-hollow", "validation"))
        readouts.append(Readout("validation error", f"{now[3]:.1f}%"))
    series = {
        "Margin": ("2/‖w‖", [(0, "ink", "")]),
        "Total slack": ("Σ dᵢ", [(1, "purple", "")]),
        "Errors": ("%", [(2, "ink", "training"), *[(3, "red", "validation")] * bool(validation)]),
    }
    return plane.scene(
        ALT,
        marks,
        f"{_events(curves.path, fit.lam)} {remark(plane, fit)}".strip(),
        key,
        side=[_multipliers(plane, curves.path, fit, linear)],
        readouts=readouts,
        below=[_chart(curves, fit.lam, now, title, *about) for title, about in series.items()],
        tips=tips(fit),
    )


def _events(path: SVMPath, lam: float) -> str:
    total = len(path.breakpoints)
    k = int(np.searchsorted(path.breakpoints, lam * (1 - 1e-9)))
    if k < total and path.breakpoints[k] <= lam * (1 + 1e-9):
        moves = [
            f"example {e.example} {_MOVES.get((e.before, e.after), 'crosses the margin')}"
            for e in path.events[k]
        ]
        more = f", and {len(moves) - 4} more" if len(moves) > 4 else ""
        return f"Breakpoint {k + 1} of {total}. As λ grows past it, {', '.join(moves[:4])}{more}."
    if k == total:
        return f"Past all {count(total, 'breakpoint')}: no example changes its kind again."
    return (
        f"The next breakpoint, {k + 1} of {total}, is at λ = {number(path.breakpoints[k])}. "
        "Until then each αᵢ is linear in λ."
    )


def _multipliers(plane: Plane, path: SVMPath, fit: SVMFit, linear: bool) -> Panel:
    across = Axis("λ", 0, round_up(1.5 * min(fit.lam, _LAM.high))) if linear else _LAM
    first, last = across.low or 1e-9 * across.high, min(across.high, path.limit)
    kinks = path.breakpoints[(path.breakpoints > first) & (path.breakpoints < last)]
    lams = np.union1d(kinks, [first, last] if linear else np.geomspace(first, last, 49))
    alpha = path.alpha(lams)
    # Dividing by λ keeps six powers of ten in one picture.
    heights = alpha if linear else alpha / lams[:, None]
    view = View(across, axis_from_zero("αᵢ" if linear else "αᵢ / λ", heights), (SIDE_WIDTH, 230))
    marks: list[Mark] = [
        Path(segments(np.c_[kinks, 0 * kinks + view.y.low], np.c_[kinks, 0 * kinks]), "rule")
    ]
    for i, curve in enumerate(heights.T):
        bends = np.r_[True, (curve[2:] != curve[1:-1]) | (curve[:-2] != curve[1:-1]), True]
        style = "blue-thin" if fit.y[i] > 0 else "orange-thin"
        marks.append(Path(np.c_[lams, curve][bends[: len(lams)]], style, example=i))
    if fit.lam <= across.high:
        now = np.c_[np.full(len(fit.y), fit.lam), fit.alpha / (1 if linear else fit.lam)]
        marks += [cursor(view, fit.lam), Examples(now, fit.y, scale=0.7)]
    return Panel(view, marks, "Every multiplier")


def _chart(
    curves: Curves, lam: float, now: list[float], title: str, label: str, lines: list
) -> Panel:
    values = curves.rows[:, [column for column, _, _ in lines]]
    up, sizes = axis_from_zero(label, values), values[np.isfinite(values) & (values > 0)]
    if title == "Margin" and len(sizes):
        low, high = np.floor(np.log10(sizes.min()) - 0.1), np.ceil(np.log10(sizes.max()) + 0.1)
        up = Axis(label, 10**low, 10**high, log=True)
    view, lam = View(_LAM, up, (214, 84)), min(lam, 1e6)
    marks: list[Mark] = [cursor(view, lam)]
    for column, style, text in lines:
        curve = np.c_[curves.lams, np.minimum(curves.rows[:, column], 9 * up.high)]
        marks += [Path(curve, style), Dots((lam, min(now[column], 9 * up.high)), f"{style}-dot")]
        if text:
            marks.append(Label(curve[::-6], text, style))
    return Panel(view, marks, title)
