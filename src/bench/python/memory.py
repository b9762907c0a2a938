"""Builds the index of a large Arrow file with and without a limit on memory, beside XGBoost.

usage: memory.py GHIST [GIGABYTES [LIMIT [DEVICE]]]

Each is a whole process. Its private memory is the peak of RssAnon, so this needs Linux.
"""

import filecmp
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from files import measure

COLUMNS = 28
BATCH_ROWS = 1 << 20
RUNS = 3

PEER = """
import sys, pyarrow as pa, xgboost
file = pa.ipc.open_file(pa.memory_map(sys.argv[1]))

class Batches(xgboost.DataIter):
    at = 0

    def next(self, take):
        if self.at == file.num_record_batches:
            return False
        take(data=pa.Table.from_batches([file.get_batch(self.at)]))
        self.at += 1
        return True

    def reset(self):
        self.at = 0

matrix = xgboost.ExtMemQuantileDMatrix(Batches(cache_prefix=sys.argv[2]), max_bin=255)
assert matrix.num_row() == int(sys.argv[3])
"""


def write(path: Path, batches: int) -> None:
    random = np.random.default_rng(0)
    schema = pa.schema([(f"f{n}", pa.float32()) for n in range(COLUMNS)])
    with pa.ipc.new_file(path, schema) as file:
        for _ in range(batches):
            values = random.standard_normal((COLUMNS, BATCH_ROWS), dtype=np.float32)
            file.write_batch(pa.record_batch(list(values), schema=schema))


def report(name: str, runs: list[tuple[float, float]]) -> None:
    seconds = statistics.median(run[0] for run in runs)
    print(f"{name:34}{seconds:8.2f} s{max(run[1] for run in runs):8.0f} MB", flush=True)


def main(ghist: str, gigabytes: str = "10", limit: str = "512M", device: str = "cpu") -> None:
    measure(ghist, "--version")  # This builds the program if need be.
    batches = round(float(gigabytes) * 1e9 / (4 * COLUMNS * BATCH_ROWS) + 0.5)
    with tempfile.TemporaryDirectory() as folder:
        table, free, limited = (Path(folder, name) for name in ("table", "free", "limited"))
        write(table, batches)
        print(f"{batches * BATCH_ROWS:,} x {COLUMNS}, {table.stat().st_size / 1e9:.1f} GB")
        settings: dict[Path, list[str]] = {free: [], limited: ["--memory", limit]}
        for index, options in settings.items():
            runs = []
            for _ in range(RUNS):
                index.unlink(missing_ok=True)
                runs.append(
                    measure(ghist, "build", table, "-o", index, "--device", device, *options)
                )
            report(" ".join(["ghist", *options]), runs)
        if not filecmp.cmp(free, limited, shallow=False):
            sys.exit("the two indexes differ")
        measure(ghist, "verify", limited)
        free.unlink()
        limited.unlink()
        peer = measure(sys.executable, "-c", PEER, table, Path(folder, "c"), batches * BATCH_ROWS)
        report("XGBoost ExtMemQuantileDMatrix", [peer])


if __name__ == "__main__":
    main(*sys.argv[1:])
