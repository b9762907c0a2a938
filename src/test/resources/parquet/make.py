"""Writes the files of this folder into the working directory."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def write(name, columns, **options):
    pq.write_table(pa.table(columns), f"{name}.parquet", write_statistics=False, **options)


def ends(first, last, kind):
    return pa.array([first, None, last], kind)


def dictionary(indices, values, ordered):
    return pa.DictionaryArray.from_arrays(pa.array(indices, pa.int8()), values, ordered=ordered)


day = datetime(2020, 2, 29, 1, 2, 3)
before = datetime(1969, 12, 31, 23, 59, 59)
sizes = ["low", "unused", "mid", "high"]
types = {}
for bits in (8, 16, 32, 64):
    types[f"int{bits}"] = ends(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1, f"int{bits}")
    types[f"uint{bits}"] = ends(0, 2**bits - 1, f"uint{bits}")
for bits in (16, 32, 64):
    types[f"float{bits}"] = ends(-1.5, float("inf"), f"float{bits}")
for unit in ("s", "ms", "us", "ns"):
    types[f"timestamp_{unit}"] = ends(before, day, pa.timestamp(unit))
    types[f"duration_{unit}"] = ends(timedelta(seconds=-1), timedelta(hours=2), pa.duration(unit))
    clock = pa.time32(unit) if unit in ("s", "ms") else pa.time64(unit)
    types[f"time_{unit}"] = ends(time(0), time(23, 59, 59), clock)
# The last lies just above halfway between two doubles.
for digits, scale, last in ((9, 1, "0.3"), (18, 2, "0.07"), (38, 9, "9007199254740993.000000001")):
    types[f"decimal{digits}"] = ends(Decimal("-1.1"), Decimal(last), pa.decimal128(digits, scale))
types |= {
    "bool": ends(True, False, pa.bool_()),
    "date": ends(before.date(), date(2020, 2, 29), pa.date32()),
    "date64": ends(before.date(), date(2020, 2, 29), pa.date64()),
    "null": pa.nulls(3),
    "string": ends("größe", "", pa.string()),
    "dotted.name": ends(1, 2, pa.int32()),
    "dictionary": dictionary([3, None, 0], sizes, False),
    "ordered": dictionary([3, None, 0], sizes, True),
    "numbers": dictionary([0, None, 1], [10.0, 9.5], False),
    "ranks": dictionary([1, None, 0], [9, 10], True),
    "vector": pa.array([[1, 2], [3, None], [5, 6]], pa.list_(pa.int16(), 2)),
    "map": pa.array([[(0, 1.5), (2, 3)], None, [(1, 4)]], pa.map_(pa.int32(), pa.float32())),
    "binary": ends(b"a", b"b", pa.binary()),
    "list": ends([1], [], pa.list_(pa.int32())),
    "struct": ends({"a": 1}, {"a": 2}, pa.struct({"a": pa.int32()})),
    "latin1": ends(b"gr\xf6", b"b", pa.binary()).view(pa.string()),
}
write("types", types, store_decimal_as_integer=True)

small = {"x": [0.5, None, 2.5] * 20, "s": ["a", "b", None] * 20}
for codec in ("snappy", "gzip", "zstd", "lz4", "brotli"):
    write(codec, small, compression=codec, row_group_size=40)
write("plain", small, use_dictionary=False, data_page_version="2.0", write_page_checksum=True)
write("nulls", {"x": pa.nulls(2), "s": pa.nulls(2)})
write("empty", pa.table(small).slice(0, 0))

far = datetime(9999, 12, 31)
int96 = {"near": ends(-1, 1, pa.timestamp("ns")), "far": ends(day, far, pa.timestamp("us"))}
write("int96", int96, use_deprecated_int96_timestamps=True, store_schema=False)
write("twice", pa.Table.from_arrays([[1], [2]], ["x", "x"]))

write("order-all", {"o": dictionary([2, 0], ["low", "mid", "high"], True)})
write("order-some", {"o": dictionary([1, 0], ["low", "high"], True)})
write("order-reversed", {"o": dictionary([1, 0], ["high", "low"], True)})
write("order-lost", {"o": dictionary([1, 0], ["low", "high"], True)}, use_dictionary=False)
pd.DataFrame({"x": [1, 2]}, index=pd.Index([7, 3], name="id")).to_parquet("pandas.parquet")
write("null-list", {"v": pa.array([[1, 2], None, [3, 4]], pa.list_(pa.float32(), 2))})

whole = pd.DataFrame({"x": [1, 2], "big": [1, 2**53 + 1]})
gaps = pd.DataFrame({"x": [3, None], "big": [1, None]}, index=pd.Index([7, 3]))
for name, frame in {"whole": whole, "gaps": gaps}.items():
    frame.to_parquet(f"part-{name}.parquet")
    frame.to_feather(f"part-{name}.feather")

# Long enough for several windows of rows, in runs that compress to nearly nothing.
steps = [None if row // 997 % 7 == 6 else row // 997 % 7 for row in range(140_000)]


def long(cell, kind=None):
    return pa.array([None if step is None else cell(step) for step in steps], kind)


flat = {"x": long(float), "i": long(int), "s": long(lambda step: f"t{step}")}
for codec in ("none", "snappy", "gzip", "lz4", "brotli"):
    write(f"long-{codec}", flat, compression=codec, row_group_size=100_000)
rich = flat | {
    "b": long(lambda step: step % 2 == 1),
    "d": long(Decimal, pa.decimal128(20, 0)),
    "o": dictionary(steps, [f"t{step}" for step in range(6)], True),
    "v": pa.array([[0, step] for step in steps], pa.list_(pa.int16(), 2)),
}
runs = {"r": pc.run_end_encode(flat["i"]), "rs": pc.run_end_encode(flat["s"])}
entries = [[(0, None), (5, 1)] if row % 500 == 499 else [] if row % 2 else None for row in range(140_000)]
maps = {"m": pa.array(entries, pa.map_(pa.int32(), pa.float32()))}
write("long-zstd", rich, compression="zstd")
write("long-map", maps, compression="zstd")
del rich["s"]
for name, columns, codec, rows in (
    ("zstd", rich | runs, "zstd", None),
    ("lz4", {key: rich[key] for key in "ibo"}, "lz4", 30_000),
    ("map", maps, "zstd", 100_000),
):
    table = pa.table(columns)
    options = pa.ipc.IpcWriteOptions(compression=codec)
    with pa.ipc.new_file(f"long-{name}.feather", table.schema, options=options) as writer:
        writer.write_table(table, rows)

numbers = [row * 69 % 1000 - 500 if row < 150 else row // 50 for row in range(300)]
kinds = {
    "int32": pa.array(numbers, pa.int32()),
    "int64": pa.array([number * 1_000_000_003 for number in numbers]),
    "float": pa.array([number / 4 for number in numbers], pa.float32()),
    "double": pa.array([number / 4 for number in numbers]),
    "decimal": pa.array(numbers, pa.decimal128(20, 2)),
    "bool": pa.array([number % 3 == 0 for number in numbers]),
    "text": pa.array(["x" * (row % 20) + str(row * 69 % 100) if row else "" for row in range(300)]),
    "constant": pa.array([7] * 300),
}
absent = pa.array([row % 7 == 0 or 100 <= row < 200 for row in range(300)])
kinds |= {f"{name}?": pc.if_else(absent, None, column) for name, column in kinds.items()}
delta = dict.fromkeys(["int32", "int64"], "DELTA_BINARY_PACKED")
delta |= dict.fromkeys(["decimal", "text"], "DELTA_BYTE_ARRAY") | {"bool": "RLE"}
split = dict.fromkeys(["int32", "int64", "float", "double", "decimal"], "BYTE_STREAM_SPLIT")
split |= {"text": "DELTA_LENGTH_BYTE_ARRAY"}


def encoded(encodings):
    both = {name + end: encoding for name, encoding in encodings.items() for end in ("", "?")}
    return {"use_dictionary": False, "column_encoding": both}


for name, options in {
    "plain": {"use_dictionary": False, "compression": "zstd"},
    "dictionary": {"data_page_version": "2.0"},
    "overflow": {"dictionary_pagesize_limit": 300},
    "delta": encoded(delta) | {"data_page_version": "2.0"},
    "split": encoded(split) | {"write_page_checksum": True},
}.items():
    pages = {"row_group_size": 250, "data_page_size": 1, "write_batch_size": 50}
    write(f"encoding-{name}", kinds, **pages, **options)


def quirk(name, changes, **options):
    """Writes twenty sevens, and replaces bytes of their pages with as many others."""
    sevens = {"x": pa.array([7] * 20, pa.int32())}
    write(f"quirk-{name}", sevens, compression="none", store_schema=False, **options)
    with open(f"quirk-{name}.parquet", "r+b") as file:
        content = file.read()
        for old, new in changes.items():
            assert bytes.fromhex(old) in content
            content = content.replace(bytes.fromhex(old), bytes.fromhex(new), 1)
        file.seek(0)
        file.write(content)


seven = "07000000"
quirk("no-codes", {"2801 01 2800": "2801 00 0000"})
quirk("level-name", {"1506 1506": "1508 1508"})
quirk("dictionary-name", {"4c 1502 1500": "4c 1502 1510"})
quirk("bit-packed", {"1506 1506": "1508 1508", "02000000 2801": "fffff0 01 2800"})
no_levels = {"1504 1500 12": "1500 1500 12", "2801" + 20 * seven: 20 * seven + "0000"}
quirk("no-levels", no_levels, use_dictionary=False, data_page_version="2.0")
