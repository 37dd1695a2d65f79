import math

import numpy as np
import pytest
from sklearn.datasets import load_iris

import marginlab as ml
from marginlab import datasets


@pytest.mark.parametrize(
    ("load", "lam", "w", "b"),
    [
        (datasets.two_points, math.inf, (1, 0), 0),
        (datasets.three_points, math.inf, (0.5, 0.5), 2),
        (datasets.four_points, math.inf, (-2, -2), -3),
        (datasets.three_kinds, 1, (1, 0.75), 5.5),
    ],
)
def test_small_sets_have_the_solutions_that_they_state(load, lam, w, b):
    fit = ml.fit_svm(*load(), lam)
    assert [*fit.w, fit.b] == pytest.approx([*w, b])


def test_one_more_point_narrows_the_margin():
    sets = [datasets.separable(), datasets.narrow_gap(), datasets.outlier()]
    wide, narrow, ruined = (ml.fit_svm(*data, math.inf).margin for data in sets)
    assert wide > 3 * max(narrow, ruined)


@pytest.mark.parametrize("load", [datasets.blobs, datasets.rings, datasets.moons])
def test_simulated_sets_are_seeded_balanced_and_not_separable(load):
    X, y = load(100)
    assert (X.shape, y.sum()) == ((100, 2), 0)
    assert np.array_equal(X, load(100)[0])
    assert not np.array_equal(X, load(100, seed=99)[0])
    with pytest.raises(ml.NotSeparableError):
        ml.fit_svm(X, y, math.inf)


def test_real_data_is_chosen_by_name():
    X, y = datasets.iris(("setosa", "virginica"), ("sepal width", "sepal length"))
    assert X[:50].tolist() == load_iris().data[:50, [1, 0]].tolist()
    assert y.tolist() == ["setosa"] * 50 + ["virginica"] * 50
    X, y = datasets.digits((1, 7))
    assert (X.shape[1], set(y)) == (64, {1, 7})
    with pytest.raises(ValueError, match="Choose from"):
        datasets.iris(("setosa", "rose"))
