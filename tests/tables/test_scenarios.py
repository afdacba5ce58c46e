import random
from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.core.columns import Column
from sa_desktop.core.limits import Criterion
from sa_desktop.project import scenarios
from sa_desktop.project.study import Response, Study
from sa_desktop.tables.combine.replacing import replaced
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.deriving import from_formula
from sa_desktop.tables.dataset.following import following
from sa_desktop.tables.dataset.parts import Filter
from sa_desktop.tables.loading import load_scenarios
from sa_desktop.tables.request import Request
from sa_desktop.tables.scenarios.levels import own_level
from sa_desktop.tables.scenarios.samples import same_sample
from tests.tables.designs import TIMES, dose, histories, inputs, table, twelve_files
from tests.tables.files import as_text, refusal, scenarios_commanded, told, written

PEAK = "Peak [mSv]"


def imported(files, grouping="auto"):
    return load_scenarios([Request(str(file)) for file in files], grouping)[0]


def sizes(datasets):
    return {dataset.scenario: dataset.row_count // 60 for dataset in datasets}


def warnings(datasets):
    return told(notice for dataset in datasets for notice in dataset.notices if notice.level != "info")


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("Design{letter}_Seed{seed}", ["DesignA", "DesignB"]),
        ("Design{number}_Seed{seed}", ["Design1", "Design2"]),
        ("rep {seed} - option {number}", ["option 1", "option 2"]),
        ("{letter}_{seed}", ["A", "B"]),
    ],
)
def test_twelve_files_in_any_order_are_two_designs_of_three_seeds(tmp_path, pattern, names):
    files = twelve_files(tmp_path, pattern)
    for order in range(3):
        first, second = datasets = imported(random.Random(order).sample(files, 12))
        assert [first.name, second.name] == names
        assert first.ids == second.ids and first.roles == second.roles and not warnings(datasets)
        for dataset, factor in ((first, 1), (second, 0.25)):
            true = np.concatenate([dose(factor, seed) for seed in (1, 2, 3)])
            assert dataset.column(PEAK).values == pytest.approx(true)
            assert dataset.column("Total").values == pytest.approx(true)


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ({"wet": (1, 1), "dry": (2, 1)}, {"wet": 1, "dry": 1}),
        ({"monday": (1, 1), "tuesday": (1, 2)}, {"": 2}),
        ({"DesignA_Seed1": (1, 1), "DesignA_Seed2": (1, 2)}, {"": 2}),
        ({"DesignA": (1, 1), "DesignB": (2, 2)}, {"DesignA": 1, "DesignB": 1}),
        ({"wet_1": (1, 1), "wet_2": (1, 2), "very_dry_1": (2, 1)}, {"wet": 2, "very_dry": 1}),
        ({"wet/s1": (1, 1), "wet/s2": (1, 2), "dry/s1": (2, 1), "dry/s2": (2, 2)}, {"wet": 2, "dry": 2}),
        ({"a seed1": (1, 1), "a seed2": (1, 2), "b seed1": (2, 3), "b seed2": (2, 4)}, {"a": 2, "b": 2}),
        ({"run1": (1, 1), "run2": (1, 2), "run3": (2, 1)}, {"run1": 1, "run2": 1, "run3": 1}),
    ],
)
def test_tables_of_one_sample_are_never_pooled_unasked(tmp_path, runs, expected):
    assert sizes(imported(table(tmp_path / f"{name}.csv", *run) for name, run in runs.items())) == expected


def random_design(rng):
    rows, count = rng.choice([30, 200]), rng.choice([2, 5])
    match rng.choice(["normal", "skewed", "midpoints", "switches"]):
        case "midpoints":
            return lambda: np.transpose([(rng.permutation(rows) + 0.5) / rows for _ in range(count)])
        case "switches":
            return lambda: np.c_[rng.random((rows, 2)), rng.random((rows, 9)) < 0.03, np.arange(rows) % 3]
        case "skewed":
            return lambda: np.exp(2 * rng.normal(size=(rows, count)))
    return lambda: rng.normal(size=(rows, count))


def test_a_sample_is_known_again_however_it_was_saved_and_no_other_is():
    rng = np.random.default_rng(0)

    def run(x, results):
        return np.c_[x, x @ rng.random((x.shape[1], results))]

    def saved(values):
        columns = tuple(Column(f"c{j}", each) for j, each in enumerate(values.T))
        return Dataset("table", columns, {column.name: "input" for column in columns})

    for _ in range(100):
        draw, results = random_design(rng), rng.choice([1, 12])
        first, second = run(x := draw(), results), run(x, results)
        failed = np.where(np.arange(len(x))[:, None] == 7, -9999, second)
        rounded = np.vectorize(lambda value: float(f"{value:.4g}"))(second)
        for again in (
            second,
            failed,
            rounded,
            second.round(4),
            np.delete(second, 5, 0),
            rng.permutation(second),
        ):
            assert same_sample(saved(first), saved(again))
        assert not same_sample(saved(first), saved(run(draw(), results)))
    grid = np.indices((3, 3, 3)).reshape(3, -1).T * 1.0
    assert same_sample(saved(run(grid, 9)), saved(run(grid, 9)))


def test_the_user_can_pool_or_part_the_tables(tmp_path):
    same = [table(tmp_path / "wet.csv", 1, 1), table(tmp_path / "dry.csv", 2, 1)]
    (pooled,) = scenarios_commanded(*same, "--response", "Peak", "--pool")
    assert pooled.row_count == 120 and "describe their mixture" in told(pooled.sample(PEAK).notices)
    other = [same[0], table(tmp_path / "cold.csv", 2, 2), table(tmp_path / "colder.csv", 2, 3)]
    assert "by more than replicates would" in warnings(imported(other))
    assert sizes(scenarios_commanded(*other, "--response", "Peak", "--apart")) == {
        "wet": 1,
        "cold": 1,
        "colder": 1,
    }
    named = scenarios_commanded(*other, "--response", "Peak", "--scenario-tables", "Arctic=cold*")
    assert sizes(named) == {"wet": 1, "Arctic": 2}


def test_a_file_of_inputs_for_each_seed_serves_every_design(tmp_path):
    files = []
    for seed in (2, 1):
        rows = np.column_stack([np.arange(60) + 1, inputs(seed)])
        files.append(written(tmp_path / f"inputs_seed{seed}.csv", as_text(("Run", *"abcd"), rows)))
        for name, factor in (("wet", 1), ("dry", 2)):
            text = as_text(("Run", "y"), enumerate(dose(factor, seed), 1))
            files.append(written(tmp_path / f"{name}_seed{seed}.csv", text))
    wet, dry = imported(files)
    assert wet.column("y").values == pytest.approx(2 * wet.column("a").values + wet.column("b").values)
    assert sizes([wet, dry]) == {"wet": 2, "dry": 2}


@pytest.mark.parametrize(
    ("other", "words"),
    [
        ({"rows": 57}, "dry lacks 3 realizations of wet: 58, 59 and 60"),
        ({"first": 101}, "share no realization id"),
        ({"Drain": inputs(9)[:, 0]}, "dry has 1 input that wet lacks: “Drain”"),
        ({"Idle": inputs(9)[:, 0]}, "have different values of “Idle”"),
    ],
)
def test_a_mismatch_is_named(tmp_path, other, words):
    files = table(tmp_path / "wet.csv", 1, 1), table(tmp_path / "dry.csv", 2, 1, **other)
    assert words in warnings(scenarios_commanded(*files, "--response", "Peak"))


def test_other_times_and_other_samples_are_named(tmp_path):
    files = [table(tmp_path / "DesignA.csv", 1, 1), table(tmp_path / "DesignB.csv", 2, 2)]
    files += [
        histories(tmp_path / "DesignA.txt", 1, 1),
        histories(tmp_path / "DesignB.txt", 2, 2, times=2 * TIMES),
    ]
    said = warnings(imported(files))
    assert "DesignA has 5 from 0 to 400 yr, and DesignB has 5 from 0 to 800 yr" in said
    assert "different samples" in said


@pytest.fixture
def long_file(tmp_path):
    rows = [
        (run + 1, cover, *inputs(1)[run], dose(factor, 1)[run] if (run, factor) != (4, 2) else "")
        for run in range(60)
        for cover, factor in (("soil", 1), ("clay", 2))
    ]
    return written(tmp_path / "both.csv", as_text(("Run", "Cover", *"abcd", "y"), rows))


def test_the_levels_of_a_column_are_scenarios(long_file):
    soil, clay = scenarios_commanded(long_file, "--scenario", "Cover", "--response", "y")
    assert (soil.name, clay.name, soil.inputs) == ("soil", "clay", tuple("abcd"))
    assert soil.ids == clay.ids and not warnings([soil, clay])
    assert soil.sample("y").raw == pytest.approx(dose(1, 1))
    assert "left out: 5. No value for “y” at G11" in told(clay.sample("y").notices)
    again = replaced(clay, own_level(*imported([long_file]), clay))
    assert again.digest("y") == clay.digest("y")
    assert "1 to 50 scenarios" in refusal(
        scenarios_commanded, long_file, "--scenario", "a", "--response", "y"
    )


def test_a_data_set_that_is_split_later_keeps_its_limit(long_file):
    (whole,) = imported([long_file])
    study = Study((whole,), responses=(Response("both", "y", 3.0),))
    study = scenarios.updated(study, edits.with_roles(whole, {"Cover": "scenario"}))
    assert {each.name: study.response(each.name, "y").limit for each in study.datasets} == {
        "soil": 3,
        "clay": 3,
    }


def test_settings_are_made_once_and_a_later_data_set_inherits_them(tmp_path):
    def design(name, factor):
        return table(tmp_path / f"{name}.csv", factor, 1, Soil=np.arange(60) % 3)

    def settings(study, dataset):
        said = replace(study.response(dataset.name, PEAK), dataset="", commentary="", commented_on={})
        columns = [(c.label, c.unit, c.levels) for c in dataset.columns]
        sets = dataset.groups, dataset.aleatory, dataset.contributors, list(map(str, dataset.filters))
        return dataset.assessment, dataset.roles, columns, sets, vars(said)

    study = scenarios.added(Study(), imported([design("wet", 1), design("dry", 2)]))
    for edit in (
        lambda d: edits.with_roles(d, {"Idle": "ignored"}),
        lambda d: edits.with_labels(d, {"Kd": "Sorption"}, {"Kd": "mL/g"}),
        lambda d: edits.with_category(d, ["Soil"]),
        lambda d: edits.with_aleatory(edits.with_group(d, "Water", ["Rain", "Liner"]), ["Rain"]),
        lambda d: edits.with_derived(d, from_formula(d, "Half", "Peak / 2")),
        lambda d: edits.with_contributors(edits.with_roles(d, {"Half": "intermediate"}), PEAK, ["Half"]),
        lambda d: edits.excluding(edits.with_filters(d, [Filter("Kd", ">", "1.1")]), [0]),
    ):
        study = study.update(edit(study.dataset("dry")))
    study = study.with_response(
        Response("dry", PEAK, 5.0, commentary="Dry.", criterion=Criterion.parse("p95"))
    )
    study = scenarios.added(study, [following(*imported([design("cold", 3)]), study.dataset("dry"))])
    wet, dry, cold = study.datasets
    assert settings(study, wet) == settings(study, dry) == settings(study, cold)
    assert cold.column("Half").values == pytest.approx(dose(3, 1) / 2)
    assert (wet.excluded, cold.excluded, study.response("wet", PEAK).commentary) == ({}, {}, "")
    study = study.update(edits.with_filters(edits.without_derived(cold, "Half"), []))
    assert not any(each.derived or each.filters or each.contributors for each in study.datasets)


def test_a_duplicate_or_a_file_imported_again_has_settings_of_its_own(tmp_path):
    files = table(tmp_path / "wet.csv", 1, 1), table(tmp_path / "dry.csv", 2, 1)
    study = scenarios.added(Study(), imported(files))
    study = scenarios.added(study.add(study.datasets[0]), imported(files[:1]))
    study = study.update(edits.with_roles(study.datasets[0], {"Idle": "ignored"}))
    assert [each.roles["Idle"] for each in study.datasets] == ["ignored", "ignored", "input", "input"]


def test_formulas_and_marks_on_the_command_line(tmp_path):
    words = ["--formula", "Rem [mrem]=Peak * 100", "--formula", "Unit dose=Total / Kd", "--aleatory", "Rain"]
    words += ["--sum", "Both=Dose[*]", "--intermediate", "Dose[I]", "--contributor", "Both=Dose[*]"]
    _, data = scenarios_commanded(*twelve_files(tmp_path), *words)
    assert (data.column("Rem").unit, data.intermediates, data.aleatory) == ("mrem", ("Dose[I]",), ("Rain",))
    assert data.column("Rem").values == pytest.approx(100 * data.column("Both").values)
    assert data.inputs == ("Kd", "Rain", "Liner", "Idle")
    assert data.contributors == {"Both": ("Dose[Tc]", "Dose[I]")}
