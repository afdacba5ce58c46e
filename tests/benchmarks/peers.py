"""What a skilled user would script instead, each as (x, y) -> (first, total).

Needs scikit-learn, SALib and openturns from PyPI, and Debian's r-cran-gbm and r-cran-earth.
An index that a peer does not give is None. `python -m tests.benchmarks.peers NAME...` records in
peer_errors.json the errors that it lacks.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from scipy import stats

from tests.benchmarks.models import CASES, UNSEEN

SEEDS = (0, 1, 2)
RECORD = Path(__file__).with_name("peer_errors.json")


def errors(first, total, truth) -> dict[str, float]:
    """Absolute errors summed over all inputs. `share` compares totals scaled to sum to one."""
    true_first, true_total = truth
    found = {}
    if first is not None:
        found["first"] = np.abs(first - true_first).sum()
    if total is not None:
        found["share"] = np.abs(total / total.sum() - true_total / true_total.sum()).sum()
    if first is not None and total is not None:
        found["both"] = found["first"] + np.abs(total - true_total).sum()
    return found


def pick_freeze(predict, x, active, log2_n):
    """Indices of a fitted model under the sample's own marginals."""
    n, p = x.shape
    ordered = np.sort(x, axis=0)
    u = stats.qmc.Sobol(2 * len(active), seed=1).random_base2(log2_n)
    a, b = np.tile(ordered[n // 2], (2, len(u), 1))
    for i, j in enumerate(active):
        a[:, j], b[:, j] = ordered[(u[:, [i, len(active) + i]].T * n).astype(int), j]
    ya, yb = predict(a), predict(b)
    both = np.concatenate([ya, yb])
    first, total = np.zeros((2, p))
    for j in active:
        mixed = a.copy()
        mixed[:, j] = b[:, j]
        change = predict(mixed) - ya
        first[j] = np.mean((yb - both.mean()) * change)
        total[j] = np.mean(change**2) / 2
    return first / both.var(), total / both.var()


def screened(peer, keep=15):
    """Peers that cannot take hundreds of inputs get the ones that boosting ranks highest."""

    def run(x, y):
        from sklearn.ensemble import GradientBoostingRegressor

        if x.shape[1] <= 20:
            return peer(x, y)
        trees = GradientBoostingRegressor(n_estimators=150, max_depth=4, subsample=0.5, random_state=0)
        active = np.argsort(-trees.fit(x, y).feature_importances_)[:keep]
        indices = np.zeros((2, x.shape[1]))
        indices[:, active] = peer(x[:, active], y)
        return tuple(indices)

    return run


def in_r(script, x, y):
    """Runs `script` on the data frame `d` and returns its matrix `out`."""
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "d.csv"), np.column_stack([x, y]), delimiter=",")
        read = 'd=read.csv("d.csv",header=F);names(d)[ncol(d)]="y";set.seed(1)'
        write = 'write.table(out,"out.txt",row.names=F,col.names=F)'
        subprocess.run(
            ["Rscript", "-e", f"{read};{script};{write}"], cwd=folder, check=True, capture_output=True
        )
        return np.loadtxt(Path(folder, "out.txt"))


def r_gbm(x, y, trees=1000):
    """The established practice: gbm's relative influence, trees counted by cross-validation."""
    script = (
        f'library(gbm);m=gbm(y~.,data=d,distribution="gaussian",n.trees={trees},interaction.depth=6,'
        "shrinkage=0.05,cv.folds=5,n.cores=1);"
        'out=relative.influence(m,gbm.perf(m,plot.it=F,method="cv"))'
    )
    return None, in_r(script, x, y)


def r_earth(x, y):
    script = (
        "library(earth);m=earth(y~.,data=d,degree=3,nk=101,thresh=1e-4);s=m$selected.terms;"
        "out=cbind(m$coefficients,m$dirs[s,],m$cuts[s,])"
    )
    weights, signs, knots = np.split(in_r(script, x, y), [1, x.shape[1] + 1], axis=1)

    def predict(rows):
        def factor(j, sign, knot):
            return rows[:, j] if sign[j] == 2 else np.maximum(0, sign[j] * (rows[:, j] - knot[j]))

        return sum(
            weight * np.prod([factor(j, sign, knot) for j in np.flatnonzero(sign)], axis=0)
            for weight, sign, knot in zip(weights[:, 0], signs, knots, strict=True)
        )

    return pick_freeze(predict, x, np.flatnonzero(np.abs(signs).sum(axis=0)), 14)


def sklearn_gp(x, y):
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels

    unit = (x - x.min(axis=0)) / np.ptp(x, axis=0)
    matern = kernels.Matern(np.ones(x.shape[1]), (1e-2, 1e3), nu=2.5)
    kernel = kernels.ConstantKernel() * matern + kernels.WhiteKernel(1e-3, (1e-8, 1))
    model = GaussianProcessRegressor(kernel, normalize_y=True).fit(unit, y)
    return pick_freeze(model.predict, unit, range(x.shape[1]), 13)


def openturns_pce(x, y):
    import openturns as ot

    ot.Log.Show(ot.Log.NONE)
    ot.TBB.SetThreadsNumber(1)
    n, p = x.shape
    order = ot.HyperbolicAnisotropicEnumerateFunction(p, 0.75)
    basis = ot.OrthogonalProductPolynomialFactory([ot.LegendreFactory()] * p, order)
    selection = ot.LeastSquaresMetaModelSelectionFactory(ot.LARS(), ot.CorrectedLeaveOneOut())
    chaos = ot.FunctionalChaosAlgorithm(
        ot.Sample((stats.rankdata(x, axis=0) - 0.5) / n),
        ot.Sample(y[:, None]),
        ot.JointDistribution([ot.Uniform(0, 1)] * p),
        ot.FixedStrategy(basis, 2000),
        ot.LeastSquaresStrategy(selection),
    )
    chaos.run()
    sobol = ot.FunctionalChaosSobolIndices(chaos.getResult())
    return tuple(np.array([(sobol.getSobolIndex(j), sobol.getSobolTotalIndex(j)) for j in range(p)]).T)


def salib_rbd_fast(x, y):
    from SALib.analyze import rbd_fast

    problem = {"num_vars": x.shape[1], "names": [f"x{j}" for j in range(x.shape[1])]}
    return np.clip(rbd_fast.analyze(problem, x, y, seed=1)["S1"], 0, None), None


PEERS = {
    "r_gbm": r_gbm,
    "r_earth": r_earth,
    "sklearn_gp": screened(sklearn_gp),
    "openturns_pce": screened(openturns_pce),
    "salib_rbd_fast": salib_rbd_fast,
}


def measure(estimator, case) -> dict[str, float]:
    """Mean errors of one estimator on one case."""
    truth = case.true_indices(18)
    runs = [errors(*estimator(*case.realizations(seed)), truth) for seed in SEEDS]
    return {key: round(float(np.mean([run[key] for run in runs])), 5) for key in runs[0]}


def record(names) -> None:
    warnings.simplefilter("ignore")
    known = json.loads(RECORD.read_text())
    for name in names:
        for title, case in (CASES | UNSEEN).items():
            if name not in known.setdefault(title, {}):
                known[title][name] = measure(PEERS[name], case)
                RECORD.write_text(json.dumps(known, indent=1, sort_keys=True) + "\n")
                print(name, title, known[title][name], flush=True)


if __name__ == "__main__":
    record(sys.argv[1:])
