"""read_table beside pandas, which is told the form of the file."""

import io
from functools import partial

import numpy as np
import pandas as pd

import marginlab as ml
from benchmarks.timing import compare

EUROPEAN = {"sep": ";", "decimal": ","}


def _read(reader, data, **options):
    return reader(io.BytesIO(data), **options)


def rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100_000, 20)).round(4)).add_prefix("x")
    frame["y"] = rng.choice(["no", "yes"], len(frame))
    for name, count, write, read, options in [
        ("CSV", 2_000, pd.DataFrame.to_csv, pd.read_csv, {}),
        ("CSV", 100_000, pd.DataFrame.to_csv, pd.read_csv, {}),
        ("decimal commas", 100_000, pd.DataFrame.to_csv, pd.read_csv, EUROPEAN),
        ("xlsx", 2_000, pd.DataFrame.to_excel, pd.read_excel, {}),
    ]:
        write(frame[:count], file := io.BytesIO(), index=False, **options)
        ours = partial(_read, ml.read_table, file.getvalue())
        peer = partial(_read, read, file.getvalue(), **options)
        yield compare(f"`read_table`, {name}, {count:,} × 21", ours, read.__name__, peer)
