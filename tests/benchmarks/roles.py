"""Missed results and false alarms in the roles: `python -m tests.benchmarks.roles [FOLDER] [--seed N]`.

FOLDER holds the public exports that docs/data.md lists. Each table is judged as the wizard sees it,
with no response named, and as the command line does, with each of up to three results named in turn.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.dataset import Dataset, Source
from sa_desktop.tables.dataset.sampling import varies
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request
from sa_desktop.tables.roles.proposals import with_proposed_roles
from sa_desktop.tables.roles.results import refuse_results_as_drivers, results_among
from sa_desktop.tables.structure.dependent_rows import clusters_of
from tests.samples import hypercube
from tests.tables.row_structures import DEPENDENT, INDEPENDENT, autoregressive

ROWS = (50, 100, 300, 1000, 10_000)
REAL = {  # the files, which are set side by side as one table, and the place of the results in it
    ("bsm1-wastewater/table_611.xlsx",): slice(-7, None),
    ("biobinder-cost/d-HTL_EC.xlsx",): slice(-2, None),
    ("simdec/stress.csv",): slice(1),
    ("simdec/CO2.csv",): slice(1),
    ("pymaise-nuclear/heat.csv",): slice(-1, None),
    ("pymaise-nuclear/fp_inp.csv", "pymaise-nuclear/fp_out.csv"): slice(-4, None),
    ("pymaise-nuclear/rea_inputs.csv", "pymaise-nuclear/rea_outputs.csv"): slice(-4, None),
    ("pymaise-nuclear/bwr_input.csv", "pymaise-nuclear/bwr_output.csv"): slice(-5, None),
    ("pestpp-ies-xsec/pest.0.par.csv", "pestpp-ies-xsec/pest.0.obs.csv"): slice(-20, None),
    ("pestpp-ies-xsec/pest.6.par.csv", "pestpp-ies-xsec/pest.6.obs.csv"): slice(-20, None),
}
MODELS = (
    lambda x, rng: x[:3].T @ [4, 2, 1],
    lambda x, rng: np.exp(x[0] + 0.7 * x[1] - 0.5 * x[2]),
    lambda x, rng: np.sin(x[0]) + 0.5 * x[1] ** 2 + 0.3 * x[0] * x[2],
    lambda x, rng: np.maximum(0, x[0] + x[1]) * np.exp(0.5 * x[2]),
    lambda x, rng: x.T @ rng.uniform(0.3, 1, len(x)),
    lambda x, rng: x[0] + 0.6 * x[1] + rng.standard_normal(x.shape[1]),
    lambda x, rng: 10 * x[0] + x[1],
)
SAMPLES = ("random", "hypercube", "discrete", "correlated", "fractions", "nested", "chain")


def inputs_of(kind, rows, count, rng):
    x = rng.standard_normal((count, rows))
    start = rng.integers(count - 3)
    some = slice(start, start + 4)
    match kind:
        case "hypercube":
            x = 12**0.5 * (hypercube(rows, count, rng.integers(1 << 30)).T - 0.5)
        case "discrete":
            x[::3] = rng.integers(3, size=x[::3].shape) - 1
        case "correlated":
            share = rng.uniform(0.3, 0.9)
            x[some] = share**0.5 * rng.standard_normal(rows) + (1 - share) ** 0.5 * x[some]
        case "fractions":
            x[some] = 10 * (rng.dirichlet([4] * 4, rows).T - 0.25)
        case "nested":
            x[:-2] = x[:-2, : rows // 5].repeat(5, axis=1)
        case "chain":
            x = autoregressive(rng, rows, count, 0.8).T
    return x


def made_up(kind, rows, rng):
    """A table whose names say nothing, and its results. They stand last, first or in the middle."""
    x = inputs_of(kind, rows, rng.choice([5, 10, 20, 40]), rng)
    models = rng.choice(MODELS, rng.choice([1, 2, 4, 8]))
    leading = rng.permutation(len(x))  # results tend to share their drivers
    y = [model(x[np.r_[rng.permutation(leading[:5]), leading[5:]]], rng) for model in models]
    place = rng.choice([len(x), 0, len(x) // 2], p=[0.6, 0.25, 0.15])
    values = [*x[:place], *y, *x[place:]]
    columns = [Column("".join(rng.choice(list("bcdfghklmnp"), 8)), each) for each in values]
    return columns, {column.name for column in columns[place : place + len(y)]}


def real(folder):
    for files, place in REAL.items():
        tables = [load([Request(str(folder / file))]) for file in files]
        columns = [c for table in tables for c in table.columns if table.roles[c.name] != "id"]
        results = {column.name for column in columns[place]}
        columns = [column for column in columns if varies(column, np.arange(len(column.values)))]
        yield files[0], columns, results & {column.name for column in columns}


def judged(columns, results):
    """For the wizard and for the command line: counts of columns, of tables, and of the errors in each."""
    table = Dataset("table", tuple(columns), {column.name: "input" for column in columns})
    trials = [("wizard", results, set(with_proposed_roles(table).responses))]
    for name in [column.name for column in columns if column.name in results][:3]:
        named = replace(table, roles=table.roles | {name: "response"})
        trials.append(("command", results - {name}, set(results_among(named))))
    counts = Counter()
    for way, wanted, found in trials:
        tally = {"results": len(wanted), "missed": len(wanted - found), "false": len(found - wanted)}
        tally |= {"inputs": len(columns) - len(results), "tables": 1, "right": found == wanted}
        counts.update({(way, key): int(count) for key, count in tally.items()})
    return counts


def withheld(columns, results):
    """Whether the last guard refuses a table whose roles are right, whichever of its inputs lead."""
    roles = {column.name: "response" if column.name in results else "input" for column in columns}
    table = Dataset("table", tuple(columns), roles, sources=(Source("table.csv"),))
    try:
        refuse_results_as_drivers(table, table.responses[0], table.inputs)
    except Refusal:
        return True
    return False


def report_guard(seed, tables):
    for number, kind in enumerate(SAMPLES):
        rng = np.random.default_rng([seed, number])
        refused = {rows: sum(withheld(*made_up(kind, rows, rng)) for _ in range(tables)) for rows in ROWS}
        print(f"Clean tables refused, {kind}: {sum(refused.values())}/{tables * len(ROWS)}", refused)


def report(title, counts):
    def rate(way, part, whole):
        some, every = counts[way, part], counts[way, whole]
        return f"{some}/{every} ({some / max(every, 1):.1%})"

    for way in ("wizard", "command"):
        rates = rate(way, "missed", "results"), rate(way, "false", "inputs"), rate(way, "right", "tables")
        print("{:36}{:9}missed {:18} false alarms {:18} tables right {}".format(title, way, *rates))


def wide_seconds(count):
    x = np.random.default_rng(0).random((count, 300))
    x[-3:] = 3 * x[:3] + x[100:103]
    columns = tuple(Column(f"{'xr'[j >= count - 3]}{j}", values) for j, values in enumerate(x))
    start = time.process_time()
    proposed = with_proposed_roles(Dataset("wide", columns, {column.name: "input" for column in columns}))
    return time.process_time() - start, proposed.responses


def report_rows(seed, samples=20):
    """Dependent rows: each kind of sample in which the structure is missed, or found where there is none."""
    kinds = {name: (make, kind) for name, (make, kind, _) in DEPENDENT.items()}
    kinds |= {name: (make, None) for name, make in INDEPENDENT.items()}
    wrong = Counter()
    for name, (make, kind) in kinds.items():
        for number in range(samples):
            x = make(np.random.default_rng([seed, number]))
            found = clusters_of([Column(str(j), values) for j, values in enumerate(x.T)], np.arange(len(x)))
            wrong[name] += (found and found.kind) != kind
    for title, names in (("missed", DEPENDENT), ("false alarms", INDEPENDENT)):
        errors = {name: wrong[name] for name in names if wrong[name]}
        print(f"Dependent rows, {title}: {sum(errors.values())}/{samples * len(names)}", errors)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tables", type=int, default=10, help="of each kind of sample at each size")
    args = parser.parse_args()
    if args.folder:
        each = {name: judged(columns, results) for name, columns, results in real(args.folder)}
        for name, counts in (each | {"All real tables": sum(each.values(), Counter())}).items():
            report(name, counts)
    totals = {key: Counter() for key in (*SAMPLES, *(f"{rows} rows" for rows in ROWS), "All made-up tables")}
    for rows in ROWS:
        for number, kind in enumerate(SAMPLES):
            rng = np.random.default_rng([args.seed, rows, number])
            for _ in range(args.tables):
                counts = judged(*made_up(kind, rows, rng))
                for key in (kind, f"{rows} rows", "All made-up tables"):
                    totals[key] += counts
    for title, counts in totals.items():
        report(title, counts)
    report_guard(args.seed, args.tables)
    report_rows(args.seed)
    for count in (10_000, 20_000):
        print("300 rows by {:,} columns: {:.2f} s, results {}".format(count, *wide_seconds(count)))


if __name__ == "__main__":
    main()
