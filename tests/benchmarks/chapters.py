"""Starting up: the import, and each chapter's Run All in a new kernel."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import Row, seconds

CHAPTERS = sorted(Path(__file__).resolve().parents[2].glob("notebooks/*.ipynb"))
ONE_FIGURE = "import numpy as np, matplotlib.pyplot as plt\nplt.plot(np.arange(9));"


def _best(call):
    return min(seconds(call) for _ in range(3))


def _python(code):
    return _best(partial(subprocess.run, [sys.executable, "-c", code], check=True))


def _run_all(notebook):
    return _best(lambda: NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute())


def rows():
    peer = "import sklearn.svm", _python("import sklearn.svm")
    yield Row("`import marginlab`", _python("import marginlab"), *peer)
    yield Row("`from marginlab import fit_svm`", _python("from marginlab import fit_svm"), *peer)
    plain = _run_all(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(ONE_FIGURE)]))
    for path in CHAPTERS:
        ours = _run_all(nbformat.read(path, as_version=4))
        note = f"takes {ours / plain:.1f} times as long"
        yield Row(f"Run All, chapter {path.name[:2]}", ours, "one figure", plain, note=note)
