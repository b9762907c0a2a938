"""Writes the samples that cli.Rehearsal reads. Run it in this folder."""

import gzip
import io
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

ROWS = 4096
random = np.random.default_rng(0)


def normal() -> np.ndarray:
    return random.standard_normal(ROWS, dtype=np.float32)


def texts(form: str, count: int, nulls: float) -> pa.Array:
    words = [form.format(number) for number in random.integers(count, size=ROWS)]
    return pa.array(words, mask=random.random(ROWS) < nulls)


def write_feather(rows: pa.Table, name: str, codec: str) -> None:
    options = pa.ipc.IpcWriteOptions(compression=codec)
    with pa.ipc.new_file(name, rows.schema, options=options) as file:
        file.write_table(rows)


def write_gzip(name: str, content: bytes) -> None:
    Path(name).write_bytes(gzip.compress(content, mtime=0))


table = pa.table(
    {
        "label": random.integers(2, size=ROWS, dtype=np.int8),
        "a": normal(),
        "b": normal() / 100,
        "ties": np.floor(np.abs(normal()) * 20),
        "holes": np.where(random.random(ROWS) < 0.8, np.float32("nan"), normal()),
        "double": pa.array(random.standard_normal(ROWS), mask=random.random(ROWS) < 0.1),
        "count": random.integers(-50, 5000, size=ROWS),
        "small": random.integers(100, size=ROWS, dtype=np.int32),
        "time": pa.array(np.sort(random.integers(2**30, 2**31, size=ROWS)), pa.timestamp("s")),
        "flag": random.random(ROWS) < 0.5,
        "few": texts("kind {}", 4, 0),
        "many": texts("a longer name {}", 1000, 0.05),
        "coded": texts("c{}", 30, 0).dictionary_encode(),
    }
)
write_feather(table, "table.feather", "lz4")
parquet.write_table(table, "table.parquet", use_dictionary=["a", "count", "small", "few", "coded"])
write_feather(table[:20], "zstd.feather", "zstd")
parquet.write_table(table[:20], "zstd.parquet", compression="zstd", data_page_version="2.0")
text = io.BytesIO()
csv.write_csv(table, text)
write_gzip("table.csv.gz", text.getvalue())

lines = []
for label in random.integers(2, size=256):
    indices = np.sort(random.choice(2000, random.integers(10, 50), replace=False)) + 1
    entries = [f"{i}:{1 if i % 4 == 0 else random.random():.8g}" for i in indices]
    lines.append(f"{label} {' '.join(entries)}\n")
write_gzip("sparse.svm.gz", "".join(lines).encode())
