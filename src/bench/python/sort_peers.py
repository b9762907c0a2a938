"""Times CuPy's and PyTorch's sorts for SortBenchmark.java, on data of the same kind as its own.

Each argument is a job: `floats:COUNT`, `pairs:COUNT`, `rows:ROWS:LENGTH` or
`coo:COUNT:ROWS:COLUMNS`. Each line of output is a job, a peer and its median milliseconds.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import torch
from cupyx.scipy import sparse

RUNS = 7

Peers = dict[str, Callable[[], object]]


def floats(count: int) -> Peers:
    keys = torch.randn(count, device="cuda")
    array = cupy.asarray(keys)
    return {"cupy.sort": lambda: cupy.sort(array)}


def pairs(count: int) -> Peers:
    """Both peers give each key's former position, which is what ghist's values hold."""
    keys = torch.randn(count, device="cuda")
    array = cupy.asarray(keys)
    return {"torch.sort": lambda: torch.sort(keys), "cupy.argsort": lambda: cupy.argsort(array)}


def rows(count: int, length: int) -> Peers:
    keys = integers(-(2**31), 2**31, count, length)
    array = cupy.asarray(keys)
    return {"torch.sort": lambda: torch.sort(keys), "cupy.sort": lambda: cupy.sort(array)}


def coo(count: int, height: int, width: int) -> Peers:
    values = cupy.asarray(torch.randn(count, device="cuda"))
    places = (cupy.asarray(integers(0, height, count)), cupy.asarray(integers(0, width, count)))
    # Converting orders the matrix in place, so each run starts from a new one.
    return {"cupy tocsr": lambda: sparse.coo_matrix((values, places), (height, width)).tocsr()}


JOBS: dict[str, Callable[..., Peers]] = {"floats": floats, "pairs": pairs, "rows": rows, "coo": coo}


def integers(low: int, high: int, *shape: int) -> Any:
    return torch.randint(low, high, shape, dtype=torch.int32, device="cuda")


def milliseconds(call: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    call()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) * 1000


def main() -> None:
    torch.manual_seed(1)
    for job in sys.argv[1:]:
        name, *sizes = job.split(":")
        for peer, call in JOBS[name](*map(int, sizes)).items():
            call()
            print(job, peer, statistics.median(milliseconds(call) for _ in range(RUNS)), sep="\t")


if __name__ == "__main__":
    main()
