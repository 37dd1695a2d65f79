import math

import numpy as np
import pytest
from problems import HARD_CASES, assert_expected, assert_same, awkward, clouds, unpack

import marginlab as ml

FEASIBLE = [case for case in HARD_CASES if case["expected"] != "infeasible"]


@pytest.mark.parametrize("case", FEASIBLE, ids=lambda case: case["name"])
def test_cases_with_exact_answers(case):
    X, y, lam, kernel = unpack(case)
    path = ml.svm_path(X, y, kernel=kernel)
    assert_expected(path.at(lam), case)
    if lam < math.inf:
        unpolished = ml.evaluate(X, y, lam, alpha=path.alpha(lam), kernel=kernel)
        assert unpolished.dual == pytest.approx(case["expected"]["objective"], rel=1e-6)


def test_published_breakpoints(shared_data):
    table = np.loadtxt(shared_data / "svmpath_balanced_overlap.csv", delimiter=",", skiprows=1)
    path = ml.svm_path(table[:, :2], table[:, 2])
    published = [0.2596727834, 0.6714570810, 0.9549058364, 1.1014183476]
    np.testing.assert_allclose(path.breakpoints, published, rtol=1e-8)


def test_b_has_kinks_where_alpha_has_none():
    path = ml.svm_path([-4, 0, 1], [-1, -1, 1])
    assert path.breakpoints.tolist() == pytest.approx([2])
    assert path.events == (((1, "bound", "free"), (2, "bound", "free")),)
    assert [path.at(lam).b for lam in (0.1, 0.4, 1)] == pytest.approx([0.8, 0.2, 0.5])


@pytest.mark.parametrize("seed", range(90))
def test_the_path_is_optimal_at_random_lambda_on_awkward_data(seed):
    X, y, _ = awkward(seed)
    X = X - X[0]
    X = X / 2.0 ** np.ceil(np.log2(np.abs(X).max(axis=0) + 1e-300))
    kernel = [None, ml.RBF(2), ml.Polynomial(2)][seed % 3]
    path = ml.svm_path(X, y, kernel=kernel)
    for lam in 10 ** np.random.default_rng(seed).uniform(-4, 4, size=4):
        fit = ml.fit_svm(X, y, lam, kernel=kernel)
        assert_same(path.at(lam), fit)
        read_off = ml.evaluate(X, y, lam, alpha=path.alpha(lam), b=fit.b, kernel=kernel)
        assert read_off.kkt().holds


@pytest.mark.parametrize("kernel", [None, ml.RBF(3)])
@pytest.mark.parametrize("seed", range(5))
def test_events_are_all_the_changes_of_kind(seed, kernel):
    X, y = clouds(seed, 25)
    path = ml.svm_path(X, y, kernel=kernel)
    ends = np.concatenate([path.breakpoints[:1] / 9, path.breakpoints, path.breakpoints[-1:] * 9])
    kinds = []
    for lam in np.sqrt(ends[1:] * ends[:-1]):
        alpha = ml.fit_svm(X, y, lam, kernel=kernel).alpha
        kinds.append(np.select([alpha == 0, alpha == lam], ["zero", "bound"], "free"))
    for before, after, events in zip(kinds, kinds[1:], path.events):
        assert events == tuple((i, before[i], after[i]) for i in np.flatnonzero(before != after))
        assert events


@pytest.mark.parametrize("seed", [10, 37, 223, 347, 434, 458, 461, 477, 491, 569])
def test_near_ties_and_wildly_mixed_units_are_still_resolved(seed):
    X, y, _ = awkward(seed)
    path = ml.svm_path(X, y)
    assert path.limit > 1e9
    for lam in [1e-13, 1e-7, 0.3, 50]:
        read_off = ml.evaluate(X, y, lam, alpha=path.alpha(lam))
        assert read_off.dual == pytest.approx(ml.fit_svm(X, y, lam).primal, rel=1e-6)


def test_the_path_says_where_precision_runs_out():
    path = ml.svm_path(*clouds(0, 100, apart=0), kernel=ml.RBF(0.05))
    assert 1e4 < path.limit < math.inf
    assert "double precision" in repr(path)
    with pytest.raises(ml.PrecisionError, match="resolved only up to"):
        path.alpha([1, 2 * path.limit])


def test_the_end_of_the_path_needs_separable_classes():
    with pytest.raises(ml.NotSeparableError):
        ml.svm_path(*clouds(0, apart=0)).at(math.inf)
