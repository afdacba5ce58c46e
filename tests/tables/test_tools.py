"""The formats of particular tools, and ids that no heading names."""

import io
import random
import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tables.files import INPUTS, NAMES, VALUES, as_text, loaded, matrix, pasted, refusal, told, written

SEEDS = st.integers(0, 10**9)


def random_runs(seed):
    choose = random.Random(seed)
    inputs = choose.sample(["Kd", "Y", "flow", "t", "result", "x_2"], choose.randint(1, 5))
    outputs = choose.sample(["Dose", "z", "k"], choose.randint(1, 3))
    values = np.random.default_rng(seed).normal(size=(choose.randint(6, 40), len(inputs) + len(outputs)))
    return choose, tuple(inputs), tuple(outputs), values * 10.0 ** choose.choice([-20, 0, 5])


def assert_read(dataset, inputs, outputs, values):
    assert (dataset.inputs, dataset.responses) == (inputs, outputs)
    np.testing.assert_array_equal(matrix(dataset, inputs + outputs), values)


def psuade(inputs, outputs, values):
    lines = [
        "PSUADE_IO (Note : inputs not true inputs if pdf ~=U)",
        f"{len(inputs)} {len(outputs)} {len(values)}",
    ]
    for run, row in enumerate(values.tolist(), 1):
        lines += [f"{run} 1", *(f" {value: .16e}" for value in row)]
    lines += ["PSUADE_IO", "PSUADE", "INPUT", f"   dimension = {len(inputs)}"]
    lines += [f"   variable {j} {name}  =   0.0   1.0" for j, name in enumerate(inputs, 1)]
    lines += [
        "END",
        "OUTPUT",
        *(f"   variable {j} {name}" for j, name in enumerate(outputs, 1)),
        "END",
        "END",
    ]
    return "\n".join(lines)


@given(SEEDS)
def test_psuade(seed):
    _, *table = random_runs(seed)
    assert_read(pasted(psuade(*table)), *table)


def test_psuade_runs_that_are_not_made_or_not_there():
    text = psuade(NAMES[:3], NAMES[3:], VALUES)
    assert "1 realization is left out: 7" in told(pasted(text.replace("\n7 1\n", "\n7 0\n")).exclusions)
    assert "declares 30" in refusal(pasted, text[: len(text) // 2])
    assert "Run 3 does not start" in refusal(pasted, text.replace("\n2 1\n", "\n2 1\n0.5\n"))


@given(SEEDS)
def test_uranie(seed):
    choose, inputs, outputs, values = random_runs(seed)
    names, bar = inputs + outputs, choose.choice(["|", "| ", " | "])
    units = choose.choices(["m", "", "kg/m3"], k=len(names))
    lines = [
        "#TITLE: A study of 3 wells",
        "#COLUMN_NAMES: " + bar.join([*names, "tds__n__iter__"]),
        "#COLUMN_TITLES: " + bar.join(f"The {name}" for name in names),
        "#COLUMN_UNITS: " + bar.join([*units, ""]),
        *[""] * choose.randint(0, 1),
        *(" ".join(f"{value:.16e}" for value in (*row, run)) for run, row in enumerate(values.tolist(), 1)),
    ]
    dataset = pasted("\n".join(lines))
    np.testing.assert_array_equal(matrix(dataset, names), values)
    assert [dataset.column(name).unit for name in names] == units
    assert dataset.named("id") == ("tds__n__iter__",)


@given(SEEDS)
def test_netlogo(seed):
    choose, inputs, outputs, values = random_runs(seed)
    runs = choose.sample(range(1, len(values) + 1), len(values))
    rows = [
        ["[run number]", *inputs, "[step]", *outputs],
        *(
            [run, *row[: len(inputs)], choose.randint(1, 99), *row[len(inputs) :]]
            for run, row in zip(runs, values.tolist(), strict=True)
        ),
    ]
    lines = (INPUTS / "netlogo_final.csv").read_text().splitlines()[:6]
    lines += [",".join(f'"{cell}"' for cell in row) for row in rows]
    if choose.random() < 0.5:  # opened and saved by an Excel that expects semicolons
        lines = ['"' + line.replace('"', "", 2).replace('"', '""') + '"' for line in lines]
    dataset = pasted("\n".join(lines))
    assert_read(dataset, inputs, outputs, values)
    assert dataset.ids == tuple(map(str, runs))


def test_netlogos_spreadsheet_output_is_refused_with_the_remedy():
    lines = (INPUTS / "netlogo_final.csv").read_text().splitlines()[:6]
    lines += ['"[run number]","1","1","2","2"', '"cover","10","","20",""', '"[final]","5","3.5","5","7.5"']
    assert "table output" in refusal(pasted, "\n".join(lines))


@given(SEEDS)
def test_dakota(seed):
    _, inputs, outputs, values = random_runs(seed)
    outputs = tuple(f"response_fn_{j + 1}" for j in range(len(outputs)))
    rows = [[run, "NO_ID", *row] for run, row in enumerate(values.tolist(), 1)]
    assert_read(
        pasted(as_text(["%eval_id", "interface", *inputs, *outputs], rows, " ")), inputs, outputs, values
    )


@pytest.mark.parametrize("headed", [True, False])
@pytest.mark.parametrize("packed", [True, False])
def test_ema_outcomes_of_any_shape(tmp_path, headed, packed):
    def outcome(values):
        return as_text(range(values.shape[1]), values.tolist()).split("\n", 0 if headed else 1)[-1]

    counts = np.random.default_rng(0).integers(0, 50, (30, 4))
    design = [[*row[:3], 29 - run, "none", "lake"] for run, row in enumerate(VALUES.tolist())]
    files = {
        "experiments.csv": as_text([*NAMES[:3], "scenario", "policy", "model"], design),
        "prey.csv": outcome(counts),
        "predators.csv": outcome(counts[::-1]),
        "cost.csv": outcome(VALUES[:, 3:]),
        "risk.csv": outcome(VALUES[:, 3:] ** 2),
        "TIME.csv": outcome(np.tile([5, 5.5, 6, 6.5], (30, 1))),
    }
    paths = [written(tmp_path / name, text) for name, text in files.items()]
    with tarfile.open(archive := tmp_path / "results.tar.gz", "w:gz") as tar:
        for path in paths:
            tar.add(path, path.name)
        tar.addfile(tarfile.TarInfo("metadata.json"), io.BytesIO())
    dataset = loaded(archive) if packed else loaded(*paths)
    assert dataset.responses == ("prey", "predators", "cost", "risk")
    np.testing.assert_array_equal(matrix(dataset, (*NAMES[:3], "cost")), VALUES)
    np.testing.assert_array_equal(dataset.history("prey").values, counts)
    assert dataset.history("predators").times.tolist() == [5, 5.5, 6, 6.5]


@given(SEEDS)
def test_a_column_that_holds_the_other_tables_ids_is_the_id(seed):
    choose = random.Random(seed)
    ids = choose.choice([list(range(1, 31)), list(range(500, 800, 10)), [f"w{n}" for n in range(30)]])
    order = choose.sample(range(30), choose.choice([30, 28]))
    inputs = as_text(
        [choose.choice(["Realization", "key"]), *NAMES[:3]],
        [[each, *row[:3]] for each, row in zip(ids, VALUES.tolist(), strict=True)],
    )
    cells = {
        choose.choice(["key", "which", "mSv"]): [ids[row] for row in order],
        "y": VALUES[order, 3].tolist(),
    }
    names = choose.sample(list(cells), 2)
    if choose.random() < 0.3:  # a data frame's index
        cells[""], names = list(range(len(order))), ["", *names]
    tables = [inputs, as_text(names, zip(*(cells[name] for name in names), strict=True))]
    sample = pasted(*choose.sample(tables, 2)).sample("y")
    assert (sample.names, len(sample.rows)) == (NAMES[:3], len(order))
    np.testing.assert_allclose(sample.raw, 3 * sample.values("a") + sample.values("b"), atol=1e-4)


def test_an_input_of_ranks_does_not_displace_a_named_id():
    inputs = as_text(
        ["Realization", "order", "a"], [[i + 1, i * 7 % 30 + 1, VALUES[i, 0]] for i in range(30)]
    )
    dataset = pasted(inputs, as_text(["Realization", "y"], [[i + 1, VALUES[i, 3]] for i in range(30)]))
    np.testing.assert_array_equal(matrix(dataset, ("a", "y")), VALUES[:, [0, 3]])
