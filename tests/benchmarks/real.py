"""The error on new runs of real simulators, beside kriging: `python -m tests.benchmarks.real FOLDER`.

A real simulator has no known indices, but an emulator that predicts its runs has the right ones. The folder
holds the public data sets that docs/accuracy.md lists, which are not part of this project.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import gmean

import sa_desktop
from tests.benchmarks.kriging import kriging

FLOOR = 0.001  # an unexplained share under this changes no printed index
ROWS, SPLITS = 300, 3
DEVELOPED_ON = {
    "max_fuel_surface_temp", "radial_clad_dia", "burst_width", "K-eff", "Max3Pin", "F-delta-H", "T",
    "CO2", "MSP ($/kg)", *(f"Effluent {name} [mg/L]" for name in ("COD", "BOD5", "TN", "TKN")),
}  # fmt: skip


def data_sets(folder):
    """The inputs and the responses of each."""
    nuclear = folder / "pymaise-nuclear"
    for files in (("fp_inp", "fp_out"), ("rea_inputs", "rea_outputs"), ("bwr_input", "bwr_output")):
        yield tuple(pd.read_csv(nuclear / f"{name}.csv") for name in files)
    heat = pd.read_csv(nuclear / "heat.csv")
    yield heat.iloc[:, :-1], heat[["T"]]
    plant = pd.read_excel(
        folder / "bsm1-wastewater/table_611.xlsx", header=[0, 1], index_col=0, engine="calamine"
    )
    yield plant.droplevel(0, axis=1).iloc[:, :28], plant.droplevel(0, axis=1).iloc[:, 28:]
    for name in ("CO2", "stress"):
        table = pd.read_csv(folder / f"simdec/{name}.csv")
        yield table.iloc[:, 1:], table.iloc[:, :1]
    cost = pd.read_excel(folder / "biobinder-cost/d-HTL_EC.xlsx", engine="calamine")
    yield cost.iloc[:, :-2], cost[["MSP ($/kg)"]]


def ours(x, y, new):
    return sa_desktop.analyze(x, y.rename("response"), scale="raw").predict(new)["value"].to_numpy()


def peer(x, y, new):
    return kriging(x.to_numpy(), y.to_numpy(), new.to_numpy())


def unexplained(predict, x, y):
    """The share of the variance left on the runs that were kept from the fit."""
    kept = y.notna() & x.notna().all(axis=1)
    x, y = x[kept].astype(float).reset_index(drop=True), y[kept].astype(float).reset_index(drop=True)
    x = x.loc[:, (x.nunique() > 1) & ~x.T.duplicated()]
    order, squares = np.random.default_rng(0).permutation(len(y)), []
    for split in range(SPLITS):
        known, new = np.split(np.roll(order, split * len(y) // SPLITS), [min(ROWS, 2 * len(y) // 3)])
        squares.append(
            np.mean((predict(x.iloc[known], y.iloc[known], x.iloc[new]) - y.iloc[new].to_numpy()) ** 2)
        )
    return np.mean(squares) / y.var()


if __name__ == "__main__":
    for title, wanted in (("Used in development", True), ("Not used in development", False)):
        ratios = []
        for x, responses in data_sets(Path(sys.argv[1])):
            for name in (name for name in responses if (name in DEVELOPED_ON) == wanted):
                mine, theirs = (unexplained(predict, x, responses[name]) for predict in (ours, peer))
                ratios.append(max(theirs, FLOOR) / max(mine, FLOOR))
                print(f"{name[:40]:40} {mine:.4f}, kriging {theirs:.4f}", flush=True)
        print(f"{title}: {gmean(ratios):.2f} times less than kriging, at worst {min(ratios):.2f}\n")
