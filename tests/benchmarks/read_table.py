"""read_table against pandas told the file's form: `python tests/benchmarks/read_table.py`."""

import io
import time
import timeit
from functools import partial

import numpy as np
import pandas as pd

import marginlab as ml


def seconds(read, data):
    runs = timeit.repeat(lambda: read(io.BytesIO(data)), number=1, timer=time.process_time)
    return min(runs)


def main():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(100_000, 20)).round(4)).add_prefix("x")
    frame["y"] = rng.choice(["no", "yes"], len(frame))
    european = {"sep": ";", "decimal": ","}
    for name, rows, write, read in [
        ("CSV", 2_000, pd.DataFrame.to_csv, pd.read_csv),
        ("CSV", 100_000, pd.DataFrame.to_csv, pd.read_csv),
        (
            "CSV, decimal commas",
            100_000,
            partial(pd.DataFrame.to_csv, **european),
            partial(pd.read_csv, **european),
        ),
        ("xlsx", 2_000, pd.DataFrame.to_excel, pd.read_excel),
    ]:
        write(frame[:rows], file := io.BytesIO(), index=False)
        ours, theirs = (seconds(reader, file.getvalue()) for reader in (ml.read_table, read))
        print(f"{name:20} {rows:7,} rows: {1e3 * ours:4.0f} ms, pandas {1e3 * theirs:4.0f} ms")


if __name__ == "__main__":
    main()
