"""Times whole processes from a file to an index: ghist's, and one of pyarrow and XGBoost.

usage: files.py GHIST

The two take turns, and the median of each counts. Only ghist also saves its index.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

ROWS = 1_000_000
RUNS = 5

PEER = """
import sys, pyarrow as pa, xgboost
path = sys.argv[1]
if path.endswith(".csv"):
    from pyarrow import csv
    table = csv.read_csv(path)
elif path.endswith(".parquet"):
    from pyarrow import parquet
    table = parquet.read_table(path)
else:
    table = pa.ipc.open_file(path).read_all()
if pa.types.is_string(table.schema[0].type):
    table = table.to_pandas(strings_to_categorical=True)
xgboost.QuantileDMatrix(table, max_bin=255, enable_categorical=True)
"""


def tables() -> dict[str, pa.Table]:
    random = np.random.default_rng(0)
    floats = {f"f{n}": random.standard_normal(ROWS, dtype=np.float32) for n in range(28)}
    strings = {}
    for n in range(10):
        words = pa.array([f"category {word}" for word in range(4 * 2**n)])
        strings[f"s{n}"] = words.take(random.integers(len(words), size=ROWS))
    return {"floats": pa.table(floats), "strings": pa.table(strings)}


def write(table: pa.Table, path: Path) -> None:
    if path.suffix == ".csv":
        csv.write_csv(table, path)
    elif path.suffix == ".parquet":
        parquet.write_table(table, path)
    else:
        options = pa.ipc.IpcWriteOptions(compression="lz4" if path.suffix == ".feather" else None)
        with pa.ipc.new_file(path, table.schema, options=options) as file:
            file.write_table(table, max_chunksize=65536)


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main(ghist: str) -> None:
    seconds(ghist, "--version")  # This builds the program if need be.
    print(f"{'1,000,000 rows':18}{'MB':>6}{'ghist, s':>10}{'peer, s':>10}{'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "index")
        for name, table in tables().items():
            for suffix in "arrow", "feather", "parquet", "csv":
                path = Path(folder, f"{name}.{suffix}")
                write(table, path)
                ours, theirs = [], []
                for _ in range(RUNS):
                    index.unlink(missing_ok=True)
                    ours.append(seconds(ghist, "build", path, "-o", index))
                    theirs.append(seconds(sys.executable, "-c", PEER, path))
                seconds(ghist, "verify", index)
                own, peer = statistics.median(ours), statistics.median(theirs)
                size = path.stat().st_size / 1e6
                print(f"{path.name:18}{size:6.0f}{own:10.2f}{peer:10.2f}{peer / own:7.1f}x")
                path.unlink()


if __name__ == "__main__":
    main(*sys.argv[1:])
