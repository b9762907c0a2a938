"""Runs the code of docs/trainers.md, and checks the trained models against ghist's cuts and bins.

usage: recipes.py [GHIST]
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np
import pandas as pd

ROOT = Path(__file__).resolve().parents[3]
GHIST = str(Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else ROOT / "ghist")
ROWS = 5000
# LightGBM's own bounds lie this far from zero.
ZERO = float(np.float32(1e-35))

# The variables of the page's code.
Scope = dict[str, Any]
Check = Callable[[Scope], None]
# A feature, and the value at which the right side starts.
Split = tuple[int, Any]


def ghist(line: str) -> bytes:
    return subprocess.check_output([GHIST, *shlex.split(line)])


def sample(categories: bool) -> pd.DataFrame:
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "float32": random.normal(size=ROWS).astype(np.float32),
            "constant": np.full(ROWS, 7.0),
            "float64": random.normal(-3, 2, ROWS),
            "ties": random.normal(size=ROWS).round(1),
            "integers": random.integers(-400, 400, ROWS),
            "large": random.integers(0, 50, ROWS) * 1_000_003 + 2**30,
            "zeros": random.normal(size=ROWS) * (random.random(ROWS) < 0.3),
            "holes": np.where(random.random(ROWS) < 0.3, np.nan, random.exponential(size=ROWS)),
            "flag": np.where(random.random(ROWS) < 0.5, np.nan, 1.0),
        }
    )
    if categories:
        table.insert(1, "city", random.choice(list("abcdefg"), ROWS))
    # Every column matters to the label, and so does being missing.
    y = np.sin(7 * table.rank(pct=True)).fillna(1.5).sum(axis=1)
    table.insert(2, "y", y)
    return table


def xgboost_splits(scope: Scope) -> Iterator[Split]:
    saved = json.loads(scope["model"].save_raw("json"))
    for tree in saved["learner"]["gradient_booster"]["model"]["trees"]:
        for node, feature in enumerate(tree["split_indices"]):
            if tree["left_children"][node] >= 0 and tree["split_type"][node] == 0:
                yield feature, np.float32(tree["split_conditions"][node])


def lightgbm_splits(scope: Scope) -> Iterator[Split]:
    nodes = [tree["tree_structure"] for tree in scope["model"].dump_model()["tree_info"]]
    for node in nodes:
        if "threshold" in node:
            nodes += [node["left_child"], node["right_child"]]
            if node["decision_type"] == "<=":
                yield node["split_feature"], np.nextafter(float(node["threshold"]), np.inf)


def catboost_splits(scope: Scope) -> Iterator[Split]:
    scope["model"].save_model("model.json", format="json")
    saved = json.loads(Path("model.json").read_text())
    numbers = [each["flat_feature_index"] for each in saved["features_info"]["float_features"]]
    for tree in saved["oblivious_trees"]:
        for split in tree["splits"]:
            if split["split_type"] == "FloatFeature":
                start = np.nextafter(np.float32(split["border"]), np.float32(np.inf))
                yield numbers[split["float_feature_index"]], start


def check_splits(title: str, scope: Scope, splits: list[Split], also: tuple = ()) -> None:
    """Each split must be a cut that divides the rows as the bins do, or only set NaN apart."""
    features = json.loads(ghist("cuts train.ghist"))["features"]
    on_cuts, apart, others = 0, 0, 0
    for f, start in splits:
        bins = scope["bins"][:, f]
        present = ~np.isnan(bins)
        right = scope["raw"].iloc[:, f].to_numpy(start.dtype)[present] >= start
        narrow = np.float32 if features[f]["type"] == "float32" else start.dtype.type
        with np.errstate(over="ignore"):
            (matches,) = np.nonzero(np.array(features[f]["cuts"], narrow) == narrow(start))
        if abs(start) > 3e38:
            assert not present.all(), f"{title}: feature {f} has no NaN to set apart"
            apart += 1
        elif start in also:
            others += 1
        else:
            assert len(matches) == 1, f"{title}: {start} is no cut of feature {f}"
            assert (right == (bins[present] > matches[0])).all(), f"{title}: {f} at {start}"
            on_cuts += 1
    varied = {f for f, each in enumerate(features) if each.get("cuts")}
    assert varied <= {f for f, _ in splits}, f"{title}: some feature has no split to check"
    print(f"{title}: {on_cuts} splits on cuts, {apart} of NaN alone, {others} at zero")


def raw_numbers(scope: Scope) -> np.ndarray:
    """Returns the raw values, with bins in place of texts."""
    numbers = scope["raw"].apply(pd.to_numeric, errors="coerce").to_numpy(np.float64)
    return np.where(np.isnan(numbers), scope["bins"], numbers)


def check_xgboost(scope: Scope) -> None:
    check_splits("XGBoost", scope, list(xgboost_splits(scope)))
    on_bins = scope["trained"].inplace_predict(scope["bins"])
    assert (scope["model"].inplace_predict(raw_numbers(scope)) == on_bins).all()


def check_lightgbm(scope: Scope) -> None:
    check_splits("LightGBM on bins", scope, list(lightgbm_splits(scope)))
    on_bins = scope["trained"].predict(scope["bins"])
    assert (scope["model"].predict(raw_numbers(scope)) == on_bins).all()


def check_forced(scope: Scope) -> None:
    around_zero = tuple(np.nextafter([-ZERO, ZERO], np.inf))
    check_splits("LightGBM, forced", scope, list(lightgbm_splits(scope)), around_zero)


def check_catboost(scope: Scope) -> None:
    check_splits("CatBoost", scope, list(catboost_splits(scope)))


def check_their_borders(scope: Scope) -> None:
    """Each of CatBoost's own borders must divide the rows as ghist's bins then do."""
    pool = scope["catboost"].Pool(scope["raw"], scope["y"])
    pool.quantize(border_count=30)
    pool.save_quantization_borders("theirs.tsv")
    ghist("build train.arrow --label y --cuts theirs.tsv -o theirs.ghist")
    bins = their_bins(scope)
    borders = pd.read_csv("theirs.tsv", sep="\t", names=["feature", "border", "mode"])
    for f, own in borders[borders.border > -3e38].groupby("feature"):
        values = scope["raw"].iloc[:, f].to_numpy(np.float32)
        passed = (values[:, None] > own.border.to_numpy(np.float32)).sum(axis=1)
        assert np.array_equal(bins[:, f], np.where(np.isnan(values), np.nan, passed), True)
    print(f"CatBoost's own {len(borders)} borders read")


def their_bins(scope: Scope) -> np.ndarray:
    ghist("export theirs.ghist -o theirs.arrow")
    return pd.read_feather("theirs.arrow")[scope["raw"].columns].to_numpy(np.float64)


def check_their_cuts(scope: Scope) -> None:
    """A quantised matrix gives back one value per bin, so their ranks are XGBoost's bins."""
    stored = scope["xgb"].QuantileDMatrix(scope["raw"]).get_data().tocoo()
    values = np.full(stored.shape, np.nan)
    values[stored.row, stored.col] = stored.data
    ranks = pd.DataFrame(values).rank(method="dense").to_numpy() - 1
    assert np.array_equal(their_bins(scope), ranks, equal_nan=True)
    print(f"XGBoost's own cuts read: {stored.nnz} entries in its bins")


def run(categories: bool) -> None:
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs/trainers.md").read_text(), re.S)
    with_catboost = find_spec("catboost") is not None
    # For each block of the page, whether to run it and what to check afterwards.
    plan: list[tuple[bool, list[Check]]] = [
        (True, []),
        (True, []),
        (True, [check_xgboost]),
        (True, [check_lightgbm]),
        (not categories, [check_forced]),
        (with_catboost, [check_catboost] if categories else [check_catboost, check_their_borders]),
        (not categories, []),
        (not categories, [check_their_cuts]),
    ]
    sample(categories).to_feather("train.arrow", compression="uncompressed")
    scope: Scope = {}
    for (language, code), (wanted, checks) in zip(blocks, plan, strict=True):
        if not wanted:
            continue
        if language == "python":
            exec(code, scope)
        else:
            for line in code.splitlines():
                ghist(line.removeprefix("ghist "))
        for check in checks:
            check(scope)
    libraries = [scope[name] for name in ("xgb", "lgb", "catboost") if name in scope]
    print("Passed with", ", ".join(f"{each.__name__} {each.__version__}" for each in libraries))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        run(categories=False)
        run(categories=True)
        os.chdir(ROOT)
