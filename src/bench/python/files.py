"""Times whole processes from a file to an index: ghist's, and one of pyarrow and XGBoost.

The two take turns, and the median of each counts. Only ghist also saves its index. Memory is the
peak of RssAnon, which leaves out mapped files and is known only on Linux.
"""

import argparse
import contextlib
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import compute, csv, parquet

SHAPES = {
    "small": (10_000, 20),
    "tall": (11_000_000, 28),
    "wide": (200_000, 2_000),
    "ties": (5_000_000, 54),
    "holes": (1_000_000, 300),
    "sparse": (1_000_000, 50_000),
    "floats": (1_000_000, 28),
    "strings": (1_000_000, 10),
}
FORMATS = "arrow", "feather", "parquet", "csv"
CASES = [f"{name}.arrow" for name in ("small", "tall", "wide", "ties", "holes")]
CASES += ["sparse.libsvm"] + [f"{name}.{end}" for name in ("floats", "strings") for end in FORMATS]
BATCH_ROWS = 65_536
ENTRIES_PER_ROW = 100
PEER_BUDGET_SECONDS = 15
PEER = Path(__file__).with_name("files_peer.py")


def columns(name: str, rows: int, count: int) -> Iterator[pa.Array]:
    random = np.random.default_rng(0)
    for n in range(count):
        if name == "strings":
            words = pa.array([f"category {word}" for word in range(4 * 2**n)])
            yield words.take(random.integers(len(words), size=rows))
            continue
        values = random.standard_normal(rows, dtype=np.float32)
        if name == "ties":
            values = np.floor(np.abs(values) * 0.4 * (500 / 0.4) ** (n / (count - 1)))
        elif name == "holes":
            values[random.random(rows) < 0.8] = np.nan
        yield pa.array(values)


def write_libsvm(path: Path, rows: int, count: int) -> None:
    random = np.random.default_rng(0)
    with path.open("w") as file:
        for first in range(0, rows, BATCH_ROWS):
            shape = min(BATCH_ROWS, rows - first), ENTRIES_PER_ROW
            gaps = random.integers(1, 4 * count // (3 * ENTRIES_PER_ROW), shape)
            parts = gaps.cumsum(axis=1), random.random(shape, dtype=np.float32)
            texts = [pa.array(part.ravel()).cast(pa.string()) for part in parts]
            entries = compute.binary_join_element_wise(*texts, ":")
            lists = pa.ListArray.from_arrays(range(0, len(entries) + 1, ENTRIES_PER_ROW), entries)
            file.writelines(f"0 {line}\n" for line in compute.binary_join(lists, " ").to_pylist())


def write(path: Path, divide: int) -> None:
    rows, count = SHAPES[path.stem]
    rows //= 1 if path.stem == "small" else divide
    if path.suffix == ".libsvm":
        return write_libsvm(path, rows, count)
    table = pa.table(list(columns(path.stem, rows, count)), [f"f{n}" for n in range(count)])
    if path.suffix == ".csv":
        csv.write_csv(table, path)
    elif path.suffix == ".parquet":
        parquet.write_table(table, path)
    else:
        options = pa.ipc.IpcWriteOptions(compression="lz4" if path.suffix == ".feather" else None)
        with pa.ipc.new_file(path, table.schema, options=options) as file:
            file.write_table(table, max_chunksize=BATCH_ROWS)


def measure(*command: object) -> tuple[float, float]:
    """Returns the seconds and the megabytes of private memory that a command takes."""
    kilobytes = [0]
    start = time.perf_counter()
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as process:

        def watch() -> None:
            with contextlib.suppress(OSError, IndexError):
                while process.returncode is None:
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    kilobytes.append(int(status.split("RssAnon:")[1].split()[0]))
                    time.sleep(0.01)

        threading.Thread(target=watch, daemon=True).start()
    if process.returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    return time.perf_counter() - start, max(kilobytes) * 1024 / 1e6


def compare(ghist: str, path: Path, index: Path, runs: int) -> str:
    ours: list[tuple[float, float]] = []
    theirs: list[tuple[float, float]] = []
    for _ in range(runs):
        index.unlink(missing_ok=True)
        ours.append(measure(ghist, "build", path, "-o", index))
        if sum(seconds for seconds, _ in theirs) < PEER_BUDGET_SECONDS:
            theirs.append(measure(sys.executable, PEER, path))
    measure(ghist, "verify", index)
    own, peer = (statistics.median(seconds for seconds, _ in laps) for laps in (ours, theirs))
    peaks = "".join(f"{max(peak for _, peak in laps):11.0f}" for laps in (ours, theirs))
    return f"{path.stat().st_size / 1e6:6.0f}{own:10.2f}{peer:10.2f}{peer / own:7.1f}x{peaks}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ghist", help="the command")
    parser.add_argument("cases", nargs="*", help=f"files, or either part of {', '.join(CASES)}")
    parser.add_argument("--divide", type=int, default=1, help="divides the rows, but not small's")
    parser.add_argument("--runs", type=int, default=5, help="a slow peer gets fewer")
    parser.add_argument("--keep", type=Path, help="a folder to keep generated files in for reuse")
    options = parser.parse_intermixed_args()
    measure(options.ghist, "--version")  # This builds the program if need be.
    print(f"{'':22}    MB  ghist, s   peer, s   ratio  ghist, MB   peer, MB")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch, str(options.divide))
        folder.mkdir(parents=True, exist_ok=True)
        for case in options.cases or CASES:
            generated = [folder / name for name in CASES if case in (name, *name.split("."))]
            for path in generated or [Path(case)]:
                if generated and not path.exists():
                    write(path, options.divide)
                figures = compare(options.ghist, path, Path(scratch, "index"), options.runs)
                print(f"{path.name:22}{figures}", flush=True)
                if generated and not options.keep:
                    path.unlink()


if __name__ == "__main__":
    main()
