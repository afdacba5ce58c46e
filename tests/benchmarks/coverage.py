"""How often intervals cover the truth, and inert inputs are ranked: `python -m tests.benchmarks.coverage`."""

import numpy as np

from tests.benchmarks.accuracy import table_of
from tests.benchmarks.models import CASES, UNSEEN
from tests.samples import hypercube

SEEDS = (3, 4)
NOISE_RUNS = 40
DESIGNS = {
    "Latin hypercube": hypercube,
    "random": lambda rows, inputs, seed: np.random.default_rng(seed).random((rows, inputs)),
}


def intervals() -> None:
    cases = [(case, *case.true_indices(18)) for case in (CASES | UNSEEN).values()]
    for design, draw in DESIGNS.items():
        covered, widths, ranked = {"si": [], "first": [], "total": []}, [], []
        for case, firsts, totals in cases:
            truth = {"si": totals / totals.sum(), "first": firsts, "total": totals}
            for seed in SEEDS:
                x = case.inputs(draw(case.rows, len(totals), seed))
                table, r2 = table_of(x, case.response(x))
                large = truth["si"] > 0.01
                for key, true in truth.items():
                    covered[key] += list(
                        ((table[f"{key}_low"] <= true) & (true <= table[f"{key}_high"]))[large]
                    )
                ranked += list(table.significant[len(case.marginals) :])
                if case.rows == 1000 and r2 >= 0.9:
                    widths.append((table.si_high - table.si_low)[large].mean())
        shares = ", ".join(f"{key} {np.mean(flags):.1%}" for key, flags in covered.items())
        print(
            f"{design}: of {len(covered['si'])} intervals, {shares} cover; mean width {np.mean(widths):.3f}, "
            f"{max(widths):.3f} in the widest run; {sum(ranked)} of {len(ranked)} inert inputs ranked",
            flush=True,
        )


def pure_noise() -> None:
    for name in ("standard_normal", "lognormal"):
        listed = 0
        for seed in range(NOISE_RUNS):
            y = getattr(np.random.default_rng(seed), name)(size=1000)
            listed += table_of(hypercube(1000, 200, seed), y)[0].significant.any()
        print(f"{name} noise, 200 inputs: an input is ranked in {listed} of {NOISE_RUNS} runs", flush=True)


if __name__ == "__main__":
    intervals()
    pure_noise()
