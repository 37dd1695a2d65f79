"""A thousand random edits to each lab, sent as the browser sends them."""

import json
import math
import random

import numpy as np
import pytest

import marginlab as ml
from marginlab import labs

NUMBERS = ["0", "0", "1", "-1", "2", "0.5", "−3", "0.001", "250", "1e6", "inf", "nan", "", "two"]
REFUSALS = ("must be", "is not a number", "at most", "finite λ")


def random_edit(rng, frame):
    """Something that a reader could do to this frame."""

    def spot(panel):
        axes = [panel["frame"][name] for name in "xy"]
        at = [rng.uniform(axis["low"], axis["high"]) for axis in axes]
        return [round(v) for v in at] if rng.random() < 0.5 else at  # whole numbers make ties

    m, main = len(frame["X"]), frame["panels"][0]
    i = rng.randrange(m) if m else None
    edits = [("add", [rng.choice([-1, 1]), rng.choice([None, spot(main)])]), ("undo", None)]
    if m:
        edits += [("move", [i, spot(main)]), ("move", [i, spot(main)]), ("relabel", i)]
        edits += [("move", [i, rng.choice(frame["X"])]), ("delete", i), ("delete", i)]
    for panel in frame["panels"] + frame["side"]:
        handles = [mark["name"] for mark in panel["marks"] if mark["kind"] == "handle"]
        edits += [("handle", [name, spot(panel)]) for name in handles]
    for control in frame["controls"]:
        kind, name = control["kind"], control["name"]
        if control.get("tool") and rng.random() < 0.7:
            continue
        if kind == "button" and control["enabled"]:
            edits.append((name, None))
        elif kind == "toggle":
            edits.append((name, not control["value"]))
        elif kind == "choice":
            edits.append((name, rng.choice(control["options"])))
        elif kind == "box":
            edits.append((name, rng.choice(NUMBERS)))
        elif kind == "example" and m and control.get("values", True):
            edits.append((name, [i, rng.choice(NUMBERS)]))
        elif kind in ("slider", "player"):
            edits.append(
                (name, rng.choice([rng.randrange(control["count"]), control["count"] - 1]))
            )
    return rng.choice(edits)


def shown(frame, role):
    values = [r["value"] for r in frame["readouts"] if r["role"] == role]
    return values[0].replace("−", "-") if values else None


def check(lab, frame):
    """The picture is of the lab as it now stands, and its numbers are right."""
    assert frame["X"] == lab.X.tolist()
    assert frame["message"]
    if len(set(frame["signs"])) < 2:
        assert getattr(lab, "fit", None) is getattr(lab, "run", None) is None
        return
    if isinstance(lab, ml.PerceptronLab | ml.WeightSpaceLab):
        criterion = np.maximum(-np.array(frame["signs"]) * (lab.X @ lab.w + lab.w0), 0).sum()
        assert float(shown(frame, "criterion")) == pytest.approx(criterion, rel=1e-4, abs=1e-3)
    fit = getattr(lab, "fit", None)
    if fit is not None:
        assert fit.kkt().holds
        assert (fit.X.tolist(), fit.y.tolist()) == (frame["X"], frame["signs"])
        assert (fit.lam, fit.kernel) == (
            getattr(lab, "lam", math.inf),
            getattr(lab, "kernel", None),
        )
    on_show = getattr(lab, "candidate", fit)
    if shown(frame, "primal") == "no solution":
        assert "No hard margin" in frame["message"] or "precision" in frame["message"]
    elif shown(frame, "primal") not in (None, "not feasible"):
        expected = fit if isinstance(lab, ml.MarginLab) else on_show
        assert float(shown(frame, "primal")) == pytest.approx(expected.primal, rel=1e-5)
    if isinstance(lab, ml.DualLab):
        assert ((lab.alpha >= 0) & (lab.alpha <= lab.lam)).all()
        assert abs(lab.alpha @ frame["signs"]) <= 1e-9 * lab.alpha.sum()


@pytest.mark.parametrize("name", labs.__all__)
def test_a_thousand_random_edits(name):
    lab, rng = getattr(ml, name)(), random.Random(name)
    frame, refused = lab._answer({"name": "hello"})["frame"], 0
    for _ in range(1000):
        edit, value = random_edit(rng, frame)
        reply = json.loads(json.dumps(lab._answer({"name": edit, "value": value}), allow_nan=False))
        if "notice" in reply:
            assert any(words in reply["notice"] for words in REFUSALS), (edit, value, lab.code())
            assert reply["frame"] == frame
            refused += 1
        frame = reply["frame"]
        check(lab, frame)
    assert refused < 200
