"""Reads a file and builds XGBoost's QuantileDMatrix of it. files.py times this whole process.

usage: files_peer.py FILE
"""

import sys
import tempfile
import warnings
from pathlib import Path

import pyarrow as pa

# XGBoost imports scikit-learn if it finds it, which takes long and is of no use here.
sys.modules["sklearn"] = None  # type: ignore[assignment]

import xgboost  # noqa: E402

STRINGS = pa.string(), pa.large_string()


def read_libsvm(path: str) -> object:
    """pyarrow has no reader for it, and XGBoost's own makes no QuantileDMatrix."""
    warnings.filterwarnings("ignore", ".*Text file input")
    with tempfile.NamedTemporaryFile(buffering=0) as plain:
        if path.endswith(".gz"):
            plain.write(pa.input_stream(path).read())
            path = plain.name
        return xgboost.DMatrix(f"{path}?format=libsvm").get_data()


def read_text(path: str, suffix: str) -> pa.Table:
    from pyarrow import csv

    header = 0
    if suffix == ".arff":
        header = pa.input_stream(path).read().lower().split(b"\n@data")[0].count(b"\n") + 2
    delimiter = "\t" if suffix == ".tsv" else ","
    return csv.read_csv(
        path,
        csv.ReadOptions(skip_rows=header),
        # Comments are rows of one cell.
        csv.ParseOptions(delimiter=delimiter, invalid_row_handler=lambda _: "skip"),
        csv.ConvertOptions(auto_dict_encode=True, auto_dict_max_cardinality=1 << 20),
    )


def read(path: str) -> object:
    suffix = Path(path.removesuffix(".gz")).suffix
    if suffix == ".libsvm":
        return read_libsvm(path)
    if suffix == ".parquet":
        from pyarrow import parquet

        texts = [field.name for field in parquet.read_schema(path) if field.type in STRINGS]
        table = parquet.ParquetFile(path, read_dictionary=texts).read()
    elif suffix in (".arrow", ".feather"):
        table = pa.ipc.open_file(pa.memory_map(path)).read_all()
    else:
        table = read_text(path, suffix)
    # XGBoost takes neither times nor repeated names, and takes strings from pandas.
    table = pa.table(
        [c.cast(f"int{c.type.bit_width}") if pa.types.is_temporal(c.type) else c for c in table],
        [f"f{n}" for n in range(table.num_columns)],
    )
    if any(kind in STRINGS or pa.types.is_dictionary(kind) for kind in table.schema.types):
        return table.to_pandas(strings_to_categorical=True)
    return table


if __name__ == "__main__":
    xgboost.QuantileDMatrix(read(sys.argv[1]), max_bin=255, enable_categorical=True)
