"""How answers are read, and what a reader is told when their code or their input is at fault."""

import inspect
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import marginlab as ml
from marginlab.exercises import functions
from marginlab.exercises.answers import read
from marginlab.exercises.verdict import JUDGES


@pytest.mark.parametrize(
    ("written", "truth"),
    [
        *[(third, 1 / 3) for third in (Fraction(1, 3), "1/3", " 2 / 6 ", 1 / 3, 0.33, "0.333")],
        (np.float32(1 / 3), 1 / 3),
        (Decimal("0.3333"), 1 / 3),
        ([0.33], 1 / 3),
        ("−2/3", -2 / 3),
        (0.12, 1 / 8),
        (0.13, 1 / 8),
        (0.042, 1 / 24),
        (13.3, 40 / 3),
        (3e-13, 0),
        (0.24999999, 1 / 4),
    ],
)
def test_exact_and_sensibly_rounded_numbers_match(written, truth):
    assert read("x", written).matches(truth)


@pytest.mark.parametrize(
    ("written", "truth"),
    [
        *[(near, 1 / 3) for near in (0.3, 0.34, 0.334, "0.330", "33/100", Fraction(333, 1000))],
        (0.04, 1 / 24),
        (0.0, 0.001),
        (0.001, 0),
        (2, 2.001),
        (2.2, 5**0.5),
        (0.251, 1 / 4),
    ],
)
def test_a_number_that_is_merely_near_does_not_match(written, truth):
    assert not read("x", written).matches(truth)


def test_rounding_to_three_digits_always_matches_and_one_more_in_the_last_never_does():
    rng = np.random.default_rng(0)
    for truth in rng.choice([-1, 1], 500) * 10 ** rng.uniform(-2, 3, 500):
        rounded = Decimal(f"{truth:.2e}")
        step = Decimal(1).scaleb(rounded.adjusted() - 2)
        assert read("x", float(rounded)).matches(truth)
        assert not read("x", f"{rounded + step * (1 if rounded > truth else -1):e}").matches(truth)


def test_too_few_digits_are_pointed_out():
    assert "more digits" in ml.check("05.2", lam=1.26, errors=[2]).message


def test_a_verdict_is_true_only_when_right():
    verdicts = [ml.check("05.2", lam, [2]) for lam in (1.25, 1, ...)]
    assert [bool(verdict) for verdict in verdicts] == [True, False, False]
    assert repr(ml.check("5.2", ...)) == "Exercise 5.2: not attempted yet."


def test_a_half_finished_answer_names_what_is_missing():
    verdict = ml.check("05.2", lam=1.25, errors=[...])
    assert verdict.status == "blank" and "errors" in verdict.message


def test_a_mistaken_call_says_how_to_call():
    assert "lam, errors" in ml.check("05.2", lamda=1, errors=[2]).message
    assert "05.1, 05.2" in ml.check("05.9", 1).message
    assert "a list of 2 numbers" in ml.check("04.2", [1, 2, 3], 1, 1).message


RUBBISH = [
    *("", "abc", "1/0", "1e999999999", 10**5000, np.nan, np.inf, 1e308, 1j, b"1", object()),
    *(
        [],
        [[1], [2, 3]],
        {"w": 1},
        np.zeros((2, 2, 2)),
        [1e308] * 4,
        [np.zeros((2, 2)), np.zeros(2)],
    ),
    *(
        len,
        int,
        lambda *_: "text",
        lambda *_: [[1], [2, 3]],
        lambda *_: (None, ...),
        lambda *_: np.nan,
    ),
]


@pytest.mark.parametrize("number", JUDGES)
def test_rubbish_neither_raises_nor_passes(number):
    parts = len(inspect.signature(JUDGES[number]).parameters)
    for rubbish in RUBBISH:
        verdict = ml.check(number, *[rubbish] * parts)
        assert verdict.status == "wrong" and verdict.message


def test_an_exception_is_shown_as_the_readers_own_with_their_line():
    def width(X, y, w, b):
        return np.linalg.solve(X, w)

    verdict = ml.check("04.3", width)
    assert "Your function raised LinAlgError" in verdict.message
    assert f"line {width.__code__.co_firstlineno + 1}, in width" in verdict.listing
    assert "np.linalg.solve(X, w)" in verdict.listing
    assert "SystemExit" in ml.check("04.3", lambda *_: sys.exit()).message


def test_an_endless_loop_is_stopped(monkeypatch):
    def separable(X, t):
        while True:
            try:
                t = -t
            except Exception:
                continue

    monkeypatch.setattr(functions, "PATIENCE", 0.05)
    tracer = sys.gettrace()
    assert "never ends" in ml.check("03.3", separable).message
    assert sys.gettrace() is tracer


def test_a_function_may_change_its_arguments():
    def insist(x, t, w, w0, rate):
        updates = 0
        while t * (w @ x + w0) <= 0:
            w += rate * t * x
            w0 += rate * t
            updates += 1
        return [list(w), w0, updates]

    assert ml.check("02.4", insist).status == "right"


def test_the_readers_text_stays_text():
    def width(*_):
        raise ValueError("<img src=x> $a$")

    for verdict in ml.check("04.3", width), ml.check("05.2", "<img>", 1), ml.check("<img>", 1):
        html = verdict._repr_html_()
        assert "<img" not in html and "&lt;img" in html and "$a$" not in html
