"""Times how long other libraries take to find cuts for a table and bin it.

usage: peers.py FOLDER MAX_BINS PEER...

Prints a line "PEER<tab>milliseconds" for each peer that is installed. Every peer gets the
data, which lies in FOLDER as raw arrays,
in the layout that it reads fastest, converted before the clock starts.
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from scipy import sparse

Build = Callable[[], object]
Data: TypeAlias = pa.Table | sparse.csr_matrix

MAX_RUNS = 8
BUDGET_SECONDS = 5.0


def read(folder: str) -> Data:
    """Takes the files NAME.DTYPE that Peers.java wrote."""
    arrays = {path.stem: np.fromfile(path, path.suffix[1:]) for path in Path(folder).iterdir()}
    if "shape" in arrays:
        values, indices, shape = arrays["values"], arrays["indices"], tuple(arrays["shape"])
        if "pointers" in arrays:
            return sparse.csr_matrix((values, indices, arrays["pointers"]), shape=shape)
        return sparse.csr_matrix((values, (arrays["rows"], indices)), shape=shape)
    columns = {}
    for name in sorted(filter(str.isdigit, arrays), key=int):
        values, bitmap = arrays[name], arrays.get(f"validity{name}")
        nulls = None
        if bitmap is not None:
            nulls = np.unpackbits(bitmap, count=len(values), bitorder="little") == 0
        columns[f"f{name}"] = pa.array(values, mask=nulls)
    return pa.table(columns)


def as_rows(table: Data, dtype: type) -> np.ndarray:
    if sparse.issparse(table):
        raise NotImplementedError("it takes no sparse input")
    columns = np.array([column.to_numpy() for column in table.columns], dtype=dtype)
    return np.ascontiguousarray(columns.T)


def xgboost_cpu(table: Data, bins: int) -> Build:
    import xgboost

    return lambda: xgboost.QuantileDMatrix(table, max_bin=bins)


def lightgbm_cpu(table: Data, bins: int) -> Build:
    import lightgbm

    settings = {"max_bin": bins, "verbosity": -1}
    return lambda: lightgbm.Dataset(table, params=settings).construct()


def scikit_learn(table: Data, bins: int) -> Build:
    from sklearn.ensemble._hist_gradient_boosting.binning import _BinMapper

    if bins > 255:
        raise NotImplementedError("it has at most 255 bins")
    rows = as_rows(table, np.float64)
    return lambda: _BinMapper(n_bins=bins + 1).fit_transform(rows)


def xgboost_cuda(table: Data, bins: int, resident: bool) -> Build:
    import cupy
    import xgboost

    rows = as_rows(table, np.float32)
    source = cupy.asarray(rows) if resident else rows

    def build() -> object:
        # For an array that is on the GPU already, asarray copies nothing.
        matrix = xgboost.QuantileDMatrix(cupy.asarray(source), max_bin=bins)
        cupy.cuda.runtime.deviceSynchronize()
        return matrix

    return build


PEERS: dict[str, Callable[[Data, int], Build]] = {
    "xgboost": xgboost_cpu,
    "lightgbm": lightgbm_cpu,
    "scikit-learn": scikit_learn,
    "xgboost-cuda": lambda table, bins: xgboost_cuda(table, bins, resident=True),
    "xgboost-cuda-host": lambda table, bins: xgboost_cuda(table, bins, resident=False),
}


def median_seconds(build: Build) -> float:
    """Leaves out the first run, unless that alone took the whole budget."""
    laps: list[float] = []
    while len(laps) < MAX_RUNS and sum(laps) < BUDGET_SECONDS:
        start = time.perf_counter()
        # Held until the clock has stopped, so that freeing it is not timed.
        results = [build()]
        laps.append(time.perf_counter() - start)
        results.clear()
    return statistics.median(laps[1:] if len(laps) > 1 else laps)


def main(path: str, bins: str, *peers: str) -> None:
    table = read(path)
    for peer in peers:
        try:
            print(f"{peer}\t{1000 * median_seconds(PEERS[peer](table, int(bins)))}")
        except (ImportError, NotImplementedError) as reason:
            print(f"  {peer} is left out: {reason}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
