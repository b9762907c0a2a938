"""Times how long other libraries take to find cuts for a table and bin it.

usage: peers.py FOLDER MAX_BINS SECONDS PEER...

Prints a line for each peer that is installed: its name, the milliseconds of a warm build and of
the first, and the megabytes by which the first raised the resident memory. Each peer has a process
of its own. It gets the data, which lies in FOLDER as raw arrays, in the layout that it reads
fastest, converted before the clock starts. Only strings are encoded on the clock.
"""

import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from scipy import sparse

Build = Callable[[], object]
Data: TypeAlias = pa.Table | sparse.csr_matrix

MAX_RUNS = 7
BLOCK_ROWS = 8192


class Task(NamedTuple):
    table: Data
    weights: np.ndarray | None
    bins: int


def read(folder: str) -> Data:
    """Takes the files NAME.DTYPE that Peers.java wrote."""
    files = [path for path in Path(folder).iterdir() if path.suffix != ".txt"]
    arrays = {path.stem: np.fromfile(path, path.suffix[1:]) for path in files}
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
        if (texts := Path(folder, f"{name}.txt")).exists():
            columns[f"f{name}"] = pa.array(texts.read_text().splitlines()).take(columns[f"f{name}"])
    return pa.table(columns)


def has_strings(table: Data) -> bool:
    return isinstance(table, pa.Table) and any(map(pa.types.is_string, table.schema.types))


def encoded(table: Data) -> object:
    return table.to_pandas(strings_to_categorical=True) if has_strings(table) else table


def as_rows(table: Data, dtype: type) -> np.ndarray:
    if sparse.issparse(table) or has_strings(table):
        raise NotImplementedError("it takes only dense numbers")
    rows = np.empty((table.num_rows, table.num_columns), dtype)
    for at, batch in enumerate(table.to_batches(BLOCK_ROWS)):
        block = [column.to_numpy(zero_copy_only=False) for column in batch.columns]
        rows[at * BLOCK_ROWS :][:BLOCK_ROWS] = np.array(block).T
    return rows


def xgboost_cpu(task: Task) -> Build:
    import xgboost

    return lambda: xgboost.QuantileDMatrix(
        encoded(task.table), weight=task.weights, max_bin=task.bins, enable_categorical=True
    )


def lightgbm_cpu(task: Task) -> Build:
    import lightgbm

    settings = {"max_bin": task.bins, "verbosity": -1}
    return lambda: lightgbm.Dataset(
        encoded(task.table), weight=task.weights, params=settings
    ).construct()


def scikit_learn(task: Task) -> Build:
    from sklearn.ensemble._hist_gradient_boosting.binning import _BinMapper

    if task.bins > 255:
        raise NotImplementedError("it has at most 255 bins")
    rows = as_rows(task.table, np.float64)
    # It gets no weights, which would slow it down a hundredfold.
    return lambda: _BinMapper(n_bins=task.bins + 1).fit_transform(rows)


def xgboost_cuda(task: Task, resident: bool) -> Build:
    import cupy
    import xgboost

    rows = as_rows(task.table, np.float32)
    source = cupy.asarray(rows) if resident else rows

    def build() -> object:
        # For an array that is on the GPU already, asarray copies nothing.
        matrix = xgboost.QuantileDMatrix(
            cupy.asarray(source), weight=task.weights, max_bin=task.bins
        )
        cupy.cuda.runtime.deviceSynchronize()
        return matrix

    return build


PEERS: dict[str, Callable[[Task], Build]] = {
    "xgboost": xgboost_cpu,
    "lightgbm": lightgbm_cpu,
    "scikit-learn": scikit_learn,
    "xgboost-cuda": lambda task: xgboost_cuda(task, resident=True),
    "xgboost-cuda-host": lambda task: xgboost_cuda(task, resident=False),
}


def peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def milliseconds(build: Build) -> float:
    start = time.perf_counter()
    # Held until the clock has stopped, so that freeing it is not timed.
    _ = build()
    return 1000 * (time.perf_counter() - start)


def measure(peer: str, task: Task, seconds: float) -> None:
    """A GPU's first run starts the driver, so more follow it however long it takes."""
    try:
        build = PEERS[peer](task)
    except (ImportError, NotImplementedError) as reason:
        print(f"  {peer} is left out: {reason}", file=sys.stderr)
        return
    Path("/proc/self/clear_refs").write_text("5")  # This sets the peak to the present size.
    before = peak_megabytes()
    first = milliseconds(build)
    megabytes = peak_megabytes() - before
    laps: list[float] = []
    while len(laps) < MAX_RUNS and sum(laps, 0 if "cuda" in peer else first) < 1000 * seconds:
        laps.append(milliseconds(build))
    print(peer, statistics.median(laps or [first]), first, megabytes, sep="\t", flush=True)


def main(folder: str, bins: str, seconds: str, *peers: str) -> None:
    weights = [np.fromfile(path, path.suffix[1:]) for path in Path(folder).glob("weight.*")]
    task = Task(read(folder), weights[0].astype(np.float32) if weights else None, int(bins))
    for peer in peers:
        arguments = (peer, task, float(seconds))
        process = multiprocessing.get_context("fork").Process(target=measure, args=arguments)
        process.start()
        process.join()
        if process.exitcode != 0:
            print(f"  {peer} is left out: it failed", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
