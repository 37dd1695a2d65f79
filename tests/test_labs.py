"""The labs from Python, and through the messages that the browser sends."""

import base64
import csv
import math
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

import marginlab as ml
from marginlab import labs

ALL = [getattr(ml, name) for name in labs.__all__]
X, Y = ml.datasets.four_points()


def send(lab, name, value=None, gesture=None):
    reply = lab._answer({"name": name, "value": value, "gesture": gesture})
    assert "notice" not in reply, reply["notice"]
    return reply["frame"]


def message(lab):
    return send(lab, "hello")["message"]


def readouts(lab):
    return {r["role"] or r["label"]: r["value"] for r in send(lab, "hello")["readouts"]}


@pytest.mark.parametrize(("Lab", "preset"), [(Lab, p) for Lab in ALL for p in Lab.presets])
def test_code_rebuilds_each_preset_as_edited(Lab, preset):
    lab = Lab(preset=preset)
    assert not lab.edited
    send(lab, "add", [1, None])
    send(lab, "move", [0, [0.1 + 0.2, 1.5]])
    assert lab.edited
    copy = eval(lab.code(), {"ml": ml})
    assert copy.code() == lab.code()
    assert (copy.X.tolist(), copy.y.tolist()) == (lab.X.tolist(), lab.y.tolist())
    assert readouts(copy).get("primal") == readouts(lab).get("primal")


@pytest.mark.parametrize("Lab", ALL)
def test_losing_a_class_and_then_every_example_is_explained_and_undone(Lab):
    lab = Lab()
    points = [[0, 1], [1, 0], [2, 2]] if lab.X.shape[1] == 2 else [0, 1, 2]
    lab.set_data(points, ["no", "no", "yes"])
    before = send(lab, "hello")
    send(lab, "relabel", 2)
    assert eval(lab.code(), {"ml": ml}).y.tolist() == ["no"] * 3
    assert Lab is ml.DiscriminantLab or "only one class" in message(lab)
    for _ in range(3):
        send(lab, "delete", 0)
    assert Lab is ml.DiscriminantLab or "no examples" in message(lab)
    assert len(eval(lab.code(), {"ml": ml}).X) == 0
    assert lab.picture().figure.axes
    for _ in range(4):
        send(lab, "undo")
    assert send(lab, "hello")["X"] == before["X"]
    assert lab.y.tolist() == ["no", "no", "yes"]


@pytest.mark.parametrize(
    ("points", "labels", "lam", "words"),
    [
        (*ml.datasets.xor(), 1, "w = 0"),
        (*ml.datasets.xor(), math.inf, "the point (0, 0) lies in the convex hulls"),
        (*ml.datasets.two_points(), 1, "vertical"),
        (*ml.datasets.two_points(), 0.25, "Every b from −0.5 to 0.5"),
        ([[0, 0], [0, 0], [1, 1]], [1, -1, 1], 1, "0 and 1 coincide and differ in class"),
        ([[20, 1e4], [60, 9e4]], [1, -1], 1, "distorted"),
    ],
)
def test_odd_states_are_explained(points, labels, lam, words):
    assert words in message(ml.SVMLab(points, labels, lam)).replace("\xa0", " ")


def test_running_out_of_precision_is_explained_and_recovers(monkeypatch):
    def give_up(*_, **__):
        raise ml.PrecisionError("a test says so")

    lab = ml.SVMLab(X, Y)
    with monkeypatch.context() as patch:
        patch.setattr("marginlab.labs.optimum.fit_svm", give_up)
        lab.lam = 2
        assert lab.fit is None
        assert "Double precision runs out" in message(lab)
    lab.lam = math.inf
    assert lab.fit.primal == pytest.approx(4)


def test_an_exception_in_a_callback_is_shown_and_changes_nothing(monkeypatch):
    lab = ml.SVMLab(X, Y)
    monkeypatch.setattr("marginlab.labs.svm.svm_scene", lambda *_: 1 / 0)
    reply = lab._answer({"name": "move", "value": [0, [0.5, 0.5]]})
    assert reply["notice"].startswith("ZeroDivisionError")
    assert reply["frame"]["X"] == lab.X.tolist() == X.tolist()
    assert not lab.edited


@pytest.mark.parametrize("kernel", [None, ml.RBF(0.7)])
def test_the_objective_on_show_agrees_with_scikit_learn(kernel):
    lab = ml.SVMLab(*ml.datasets.blobs(), 2.0, kernel)
    send(lab, "move", [3, [1.0, 1.0]])
    K = ml.gram_matrix(lab.X, kernel)
    svc = SVC(C=2.0, kernel="precomputed", tol=1e-9).fit(K, lab.y)
    beta, used = svc.dual_coef_[0], svc.support_
    dual = np.abs(beta).sum() - beta @ K[np.ix_(used, used)] @ beta / 2
    assert float(readouts(lab)["primal"]) == pytest.approx(dual, rel=1e-5)


def test_a_drag_is_one_step_of_undo():
    lab = ml.SVMLab(X, Y)
    for x in (0.1, 0.2, 0.3):
        send(lab, "move", [0, [x, 0]], gesture=1)
    send(lab, "move", [1, [1, 1]], gesture=2)
    send(lab, "undo")
    assert lab.X[:2].tolist() == [[0.3, 0], [1, 0]]
    send(lab, "undo")
    assert lab.X.tolist() == X.tolist()
    assert not lab.edited


def test_presets_and_reset_keep_the_way_back_to_the_readers_data():
    lab = ml.SVMLab(X, Y, 3)
    send(lab, "Data", "rings")
    send(lab, "delete", 0)
    send(lab, "Reset")
    assert (len(lab.X), lab.kernel) == (60, ml.RBF(0.5))
    send(lab, "Data", "as given")
    assert (lab.X.tolist(), lab.lam, lab.kernel) == (X.tolist(), 3, None)


@pytest.mark.parametrize("Lab", [ml.SVMLab, ml.PathLab, ml.PerceptronLab, ml.SMOLab])
def test_pictures_sent_ahead_are_those_that_sliding_would_give(Lab):
    lab = Lab()
    slider = next(c for c in send(lab, "hello")["controls"] if c.get("ahead"))
    reply = lab._answer({"name": "ahead", "value": [5]})
    assert not lab.edited
    [(stop, early)] = reply["ahead"]
    late = lab._answer({"name": slider["name"], "value": stop, "gesture": "seek"})
    assert late["track"] == reply["track"]
    assert (early["readouts"], early["message"]) == (late["frame"]["readouts"], message(lab))
    assert lab._answer({"name": "delete", "value": 0})["track"] != reply["track"]


def test_lam_links_to_a_slider_both_ways():
    lab, slider = ml.SVMLab(X, Y), ipywidgets.FloatLogSlider(10, min=-2, max=2)
    ipywidgets.link((slider, "value"), (lab, "lam"))
    assert lab.fit.lam == 10
    send(lab, "λ", "0.5")
    assert slider.value == lab.lam == 0.5
    send(lab, "undo")
    assert slider.value == lab.fit.lam == 10


def test_observers_see_the_new_fit():
    lab, seen = ml.SVMLab(X, Y), []
    lab.observe(lambda _: seen.append(lab.fit.lam), ["lam", "revision"])
    lab.lam = 4
    send(lab, "λ", "5")
    assert seen == [4, 4, 5, 5]


@pytest.mark.parametrize("lam", [0, -1, math.nan, "big", None])
def test_a_bad_lam_is_refused(lam):
    lab = ml.SVMLab(X, Y)
    with pytest.raises(ValueError, match="must be a positive number"):
        lab.lam = lam
    assert lab.lam == lab.fit.lam == 1


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: ml.SVMLab(X), "together with their labels"),
        (lambda: ml.SVMLab(preset="nothing"), "Choose from"),
        (lambda: ml.SVMLab(np.eye(4), Y), "two features, but X has 4"),
        (lambda: ml.WeightSpaceLab(X, Y), "one feature, but X has 2"),
        (lambda: ml.SVMLab(*ml.datasets.blobs(3001)), "at most 3,000"),
        (lambda: ml.SVMLab(X, [1, 2, 3, 3]), "3 classes"),
        (lambda: ml.SVMLab(X, Y, kernel="rbf"), "kernel must be"),
        (lambda: ml.PerceptronLab(X, Y, w=[1, 2, 3]), "w must be 2"),
        (lambda: ml.PerceptronLab(X, Y, max_epochs=10**9), "at most"),
        (lambda: ml.DualLab(X, Y, alpha=[1, 0, 0, 0]), "feasible"),
        (lambda: ml.SMOLab(X, Y, math.inf), "finite λ"),
        (lambda: ml.PathLab(X, Y, validation=(X, list("abab"))), "labelled"),
        (lambda: ml.SVMLab(X, Y).save("points.txt"), "must end in"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(ValueError, match=words):
        make()


def test_data_is_read_only_but_can_be_assigned():
    mine = X.copy()
    lab = ml.SVMLab(mine, ["b", "b", "a", "a"], math.inf)
    for array in (lab.X, lab.y):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = array[1]
    mine[0] = 9
    lab.X = 2 * lab.X
    assert lab.fit.w == pytest.approx([-1, -1])
    assert lab.fit.predict([[0, 0]]).tolist() == ["b"]


def test_a_saved_csv_opens_unchanged_and_holds_no_formula(tmp_path):
    frame = pd.DataFrame(X + 0.1 + 0.2, columns=["=1+1", "größe, $"])
    lab = ml.SVMLab(frame, ["@a", "@a", "-b", "-b"])
    lab.save(tmp_path / "points.csv")
    table = ml.read_table(tmp_path / "points.csv", target=-1)
    assert (table.X.tolist(), table.y.tolist()) == (lab.X.tolist(), lab.y.tolist())
    assert list(table.features) == list(frame.columns)
    with open(tmp_path / "points.csv", encoding="utf-8-sig", newline="") as file:
        assert not any(cell[0] in "=@-" for row in csv.reader(file) for cell in row)


def test_pictures_are_saved_with_names_as_plain_text(tmp_path):
    lab = ml.SVMLab(X, ["<i>", "<i>", "$\\bad$", "$\\bad$"], names=("$x_{$", "<b>--"))
    lab.save(tmp_path / "lab.svg")
    lab.save(tmp_path / "lab.png")
    assert ElementTree.parse(tmp_path / "lab.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "lab.png").read_bytes().startswith(b"\x89PNG")


def test_display_gives_a_still_and_then_the_widget(monkeypatch):
    outputs = []
    monkeypatch.setattr("marginlab.labs.widget.display", lambda shown, **_: outputs.append(shown))
    ml.SVMLab()._ipython_display_()
    (still, metadata), live = outputs[0]._repr_mimebundle_(), outputs[1]
    assert b"marginlab still" in base64.b64decode(still["image/png"])[:150]
    assert metadata["image/png"]["alt"]
    assert live["text/plain"] == "<SVMLab: live once this cell is run>"
    assert "application/vnd.jupyter.widget-view+json" in live


def test_the_perceptron_steps_through_the_published_run():
    lab = ml.PerceptronLab(preset="three points", step=-1)
    assert (lab.step, lab.w.tolist(), lab.w0) == (7, [1, 1], -3)
    lab.step = 1
    assert readouts(lab)["criterion"] == "7"
    lab.w0 = -20  # by hand: the line on show becomes the start
    assert (lab.step, lab.run.start.tolist()) == (0, [3, 3, -20])
    assert readouts(lab)["criterion"] == "2"


def test_a_slow_run_gets_more_passes_than_a_hopeless_one():
    points, _ = ml.datasets.blobs(200)
    slow = ml.PerceptronLab(points, points @ [1, 0.3] > 2.1)
    assert slow.run.converged
    assert slow.run.n_epochs > ml.PerceptronLab(*ml.datasets.blobs(200)).run.n_epochs == 15


def test_novikoffs_gamma_agrees_with_a_search_over_directions():
    lab = ml.WeightSpaceLab()
    Z = lab.t[:, None] * np.c_[lab.X, np.ones(4)]
    search = minimize_scalar(lambda a: -(Z @ [np.cos(a), np.sin(a)]).min(), bounds=(-1.5, 0))
    assert float(readouts(lab)["gamma"]) == pytest.approx(-search.fun, rel=1e-3)
    send(lab, "move", [1, [2, 0]])
    assert "cone is closed" in message(lab)


def test_rescaling_a_discriminant_changes_the_score_but_not_the_distance():
    lab = ml.DiscriminantLab(w=(3, 4), w0=-5, probe=(3, 4))
    assert (readouts(lab)["score"], readouts(lab)["distance"]) == ("20", "4")
    send(lab, "× 2")
    assert (readouts(lab)["score"], readouts(lab)["distance"]) == ("40", "4")
    send(lab, "handle", ["normal", [0, 2]])
    assert (lab.w.tolist(), lab.w0) == ([0, 10], -10)


def test_the_readers_margin_is_measured_against_the_optimum():
    lab = ml.MarginLab(preset="three points", w=(4, 0), b=8)
    assert lab.margin == 2
    assert readouts(lab)["share"] == "70.7%"
    send(lab, "Rescale to canonical")
    assert (lab.w.tolist(), lab.b) == ([1, 0], 2)
    lab.w, lab.b = (1, 1), 4
    assert readouts(lab)["share"] == "100%"


def test_handles_put_the_line_where_the_pointer_is():
    lab = ml.DualLab(X, Y, w=(1, 0), b=1)
    send(lab, "handle", ["shift", [1.5, 1]])
    assert (lab.w.tolist(), lab.b) == ([1, 0], 1.5)
    send(lab, "handle", ["turn", [1.5, 2]])
    assert (lab.w.tolist(), lab.b) == ([0, 1], 1)
    send(lab, "handle", ["width", [0, 1.25]])
    assert (lab.w.tolist(), lab.b) == ([0, 4], 4)


def test_an_infinite_multiplier_is_refused():
    lab = ml.DualLab(lam=math.inf)
    assert "finite" in lab._answer({"name": "αᵢ", "value": [0, "inf"]})["notice"]
    assert not lab.edited


def test_the_dual_can_be_solved_by_hand():
    lab = ml.DualLab(preset="three points")
    send(lab, "αᵢ", [0, "0.25"])
    assert lab.alpha.tolist() == [0.25, 0, 0.25]
    send(lab, "Take w from α")
    send(lab, "b", "2")
    assert readouts(lab)["gap"] == "0"
    send(lab, "Balance with", "example 0")
    send(lab, "αᵢ", [1, "0.9"])
    assert lab.alpha.tolist() == [0, 0.25, 0.25]


@pytest.mark.parametrize(
    ("edit", "value", "failing"),
    [
        ("b", "5.6", {"10.62", "10.63"}),
        ("αᵢ", [0, "-0.1"], {"10.54", "10.58", "10.60", "10.62"}),
        ("dᵢ", [6, "1"], {"10.52", "10.62"}),
        ("dᵢ", [0, "-1"], {"10.53", "10.63"}),
    ],
)
def test_leaving_the_optimum_fails_the_right_conditions(edit, value, failing):
    lab = ml.KKTLab()
    send(lab, edit, value)
    assert {name for name, verdict in readouts(lab).items() if "fails" in verdict} == failing
    assert eval(lab.code(), {"ml": ml}).candidate.kkt().failing == lab.candidate.kkt().failing
    send(lab, "Back to the optimum")
    assert lab.candidate is lab.fit


def test_kkt_presets_show_what_their_names_say():
    assert len(ml.KKTLab(preset="no free support vector").fit.free) == 0
    assert np.ptp(ml.KKTLab(preset="no free support vector").fit.b_interval) > 0.5
    assert not ml.KKTLab(preset="w = 0").w.any()
    for alpha in ([0.25] * 4, [0.5, 0, 0.5, 0]):
        assert ml.KKTLab(preset="alpha not unique", alpha=alpha).candidate.kkt().holds


def test_the_path_lab_visits_each_breakpoint():
    lab = ml.PathLab(preset="outlier", lam=1e-6)
    for k, breakpoint in enumerate(lab.path.breakpoints, 1):
        send(lab, "Next breakpoint")
        assert lab.lam == breakpoint
        assert f"Breakpoint {k} of" in message(lab)


def test_smo_ends_at_the_optimum():
    lab = ml.SMOLab(step=-1)
    assert lab.candidate.dual == pytest.approx(lab.fit.primal, rel=1e-4)
    assert lab.step == len(lab.run.steps)
