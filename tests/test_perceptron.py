import tracemalloc

import numpy as np
import pytest
from problems import clouds

import marginlab as ml

XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]


def plain_loop(X, t, start, rate, epochs, seed=None):
    rng, history, corrected = np.random.RandomState(seed), [np.array(start, dtype=float)], []
    for _ in range(epochs):
        before = len(corrected)
        for i in range(len(X)) if seed is None else rng.permutation(len(X)):
            z = t[i] * np.append(X[i], 1)
            if history[-1] @ z <= 0:
                history.append(history[-1] + rate * z)
                corrected.append(i)
        if len(corrected) == before:
            return history, corrected, True
    return history, corrected, False


def test_li_hang_example():
    run = ml.train_perceptron([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    assert (run.n_updates, run.w.tolist(), run.w0, run.converged) == (7, [1, 1], -3, True)
    assert run.corrected.tolist() == [0, 2, 2, 2, 0, 2, 2]
    assert run.epochs.tolist() == [1, 1, 2, 3, 4, 4, 5]
    assert run.criterion.tolist() == [0, 7, 4, 1, 4, 5, 2, 0]
    assert run.errors[0] == 3  # a score of 0 is an error, though it adds nothing to E


@pytest.mark.parametrize("seed", range(30))
def test_every_step_matches_a_plain_loop(seed):
    rng = np.random.default_rng(seed)
    d = rng.integers(1, 5)
    X, t = clouds(seed, rng.integers(2, 300), d, apart=rng.choice([2, 7]))
    X = np.round(3 * X) if seed % 3 == 0 else X
    start, rate = rng.integers(-2, 3, size=d + 1) * (seed % 2), rng.choice([0.5, 1, 2])
    order = seed if seed % 4 == 0 else None
    run = ml.train_perceptron(X, t, w=start[:-1], w0=start[-1], rate=rate, seed=order, max_epochs=9)
    history, corrected, converged = plain_loop(X, t, start, rate, 9, order)
    assert (run.corrected.tolist(), run.converged) == (corrected, converged)
    np.testing.assert_allclose(run.weights, history, atol=1e-9)
    np.testing.assert_allclose([*run.w, run.w0], history[-1], atol=1e-9)
    by_hand = [sum(max(0, -ti * (v[:-1] @ x + v[-1])) for x, ti in zip(X, t)) for v in history[:3]]
    np.testing.assert_allclose(run.criterion[:3], by_hand, atol=1e-9)
    assert ml.perceptron_criterion(X, t, start[:-1], start[-1]) == pytest.approx(by_hand[0])


@pytest.mark.parametrize("seed", range(40))
def test_converged_means_separated_at_any_rate_even_with_decimal_ties(seed):
    X, t = clouds(seed, 12, apart=5)
    X = np.round(X / 3, 1)
    runs = [ml.train_perceptron(X, t, rate=rate) for rate in (1, 0.1, 1 / 3)]
    for run in runs:
        assert run.corrected.tolist() == runs[0].corrected.tolist()
        assert run.converged == (t * run.decision(X) > 0).all() == (run.errors[-1] == 0)


def test_xor_is_reported_as_not_converged():
    run = ml.train_perceptron(*XOR, max_epochs=50)
    assert (run.converged, run.n_epochs) == (False, 50)
    assert "did not converge" in repr(run)


def test_the_last_label_is_positive_and_labels_come_back_as_given():
    run = ml.train_perceptron([[2], [-2]], ["cat", "dog"])
    assert run.predict([[-5], [5]]).tolist() == ["dog", "cat"]
    assert "+1 is 'dog'" in repr(run)


def test_class_weights_scale_a_class_s_updates():
    run = ml.train_perceptron([[2], [-1]], [1, -1], class_weight={1: 3})
    assert run.weights[1].tolist() == [6, 3]


def test_memory_follows_updates_and_not_visits():
    X, t = clouds(0, 5000, apart=20)
    X[0], X[1] = X[1].copy(), X[0].copy()
    tracemalloc.start()
    run = ml.train_perceptron(X, t, max_epochs=300)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.n_epochs == 300
    assert peak < 10 * X.nbytes + 50 * run.n_updates


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"rate": 0}, "rate"), ({"max_epochs": 0}, "max_epochs"), ({"w": [1]}, "w must be 2")],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ValueError, match=cause):
        ml.train_perceptron(*XOR, **options)
