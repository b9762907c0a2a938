"""Trains XGBoost hist on a table whose last column is the label.

usage: train.py speed FOLDER SETTINGS TREES RUNS
       train.py quality FOLDER SETTINGS TREES FOLDS OUTPUTS TYPES

FOLDER holds the table as raw arrays, and SETTINGS is NAME=VALUE,... in XGBoost's names.

speed prints the seconds of each run of binning and training, for a label of 0 or 1.

quality takes each row's fold from the last column but one. It holds out each of the first FOLDS in
turn and writes its predictions to FOLDER/foldN.float64, with OUTPUTS numbers per row: one for a
regression, or else the probability of each class. TYPES has a letter for each feature, c if it is
categorical and q if not.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import xgboost

from peers import as_rows, read

Settings = dict[str, str]


def objective(outputs: int) -> Settings:
    if outputs > 2:
        return {"objective": "multi:softprob", "num_class": str(outputs)}
    return {"objective": "binary:logistic" if outputs == 2 else "reg:squarederror"}


def speed(table: pa.Table, settings: Settings, trees: int, runs: int) -> None:
    labels = table.columns[-1].to_numpy()
    features = table.remove_column(table.num_columns - 1)
    for _ in range(runs):
        start = time.perf_counter()
        matrix = xgboost.QuantileDMatrix(features, labels, max_bin=int(settings["max_bin"]))
        xgboost.train(settings | objective(2), matrix, trees)
        print(time.perf_counter() - start)


def predict_fold(
    cells: np.ndarray, fold: int, settings: Settings, trees: int, types: str
) -> np.ndarray:
    held_out = cells[:, -2] == fold
    matrix = xgboost.QuantileDMatrix(
        cells[~held_out, :-2],
        cells[~held_out, -1],
        max_bin=int(settings["max_bin"]),
        feature_types=list(types),
        enable_categorical=True,
    )
    test = xgboost.DMatrix(cells[held_out, :-2], feature_types=list(types), enable_categorical=True)
    return xgboost.train(settings, matrix, trees).predict(test).astype(np.float64)


def main(part: str, folder: str, pairs: str, trees: str, *rest: str) -> None:
    table = read(folder)
    settings = dict(pair.split("=") for pair in pairs.split(",")) | {"tree_method": "hist"}
    if part == "speed":
        speed(table, settings, int(trees), int(rest[0]))
        return
    folds, outputs, types = int(rest[0]), int(rest[1]), rest[2]
    cells = as_rows(table, np.float32)
    for fold in range(folds):
        predicted = predict_fold(cells, fold, settings | objective(outputs), int(trees), types)
        if outputs == 2:
            predicted = np.column_stack([1 - predicted, predicted])
        predicted.tofile(Path(folder, f"fold{fold}.float64"))


if __name__ == "__main__":
    main(*sys.argv[1:])
