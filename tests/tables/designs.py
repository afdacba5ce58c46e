"""Exports of several designs and seeds: for each, a table with the peak dose and a file of histories."""

import numpy as np

TIMES = np.arange(0.0, 500, 100)
SHAPE = np.array([0, 0.5, 1, 0.6, 0.2])


def inputs(seed, rows=60):
    return np.random.default_rng(seed).uniform(1, 2, (rows, 4)).round(5)


def dose(factor, seed, rows=60):
    x = inputs(seed, rows)
    return (factor * (2 * x[:, 0] + x[:, 1]) * x[:, 2] ** (factor != 1)).round(5)


def table(path, factor, seed, rows=60, first=1, **extra):
    columns = dict(zip(("Kd", "Rain", "Liner", "Idle"), inputs(seed, rows).T, strict=True)) | extra
    columns = {"Realization": np.arange(rows) + first, **columns, "Peak [mSv]": dose(factor, seed, rows)}
    path.parent.mkdir(exist_ok=True)
    np.savetxt(path, np.transpose([*columns.values()]), "%.8g", ",", header=",".join(columns), comments="")
    return path


def histories(path, factor, seed, rows=60, times=TIMES):
    total = np.outer(SHAPE, dose(factor, seed, rows))
    lines = ["!GoldSim Version: 14.0.0281", f"!Time Points: {len(times)}", f"!Realizations: {rows}"]
    for name, share in (("Total", 1), ("Dose[Tc]", 0.75), ("Dose[I]", 0.25)):
        lines += [
            "",
            f"!Result: {name}",
            "!Unit: mSv",
            "\t".join(["(yr)", *(f"#{n + 1}" for n in range(rows))]),
        ]
        lines += [
            "".join(f"{value:.9g}\t" for value in row) for row in np.column_stack([times, share * total])
        ]
    path.write_text("\n".join(lines) + "\n", newline="\r\n")
    return path


def twelve_files(folder, name="Design{letter}_Seed{seed}", rows=60):
    """The first design's dose has the factor 1, and the second's 0.25."""
    files = []
    for number, (letter, factor) in enumerate((("A", 1), ("B", 0.25)), 1):
        for seed in (1, 2, 3):
            stem = name.format(letter=letter, number=number, seed=seed)
            files.append(table(folder / f"{stem}.csv", factor, seed, rows))
            files.append(histories(folder / f"Dose_{stem}.txt", factor, seed, rows))
    return files
