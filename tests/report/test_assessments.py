"""A whole assessment: its jobs, what the appendix claims, and the JSON."""

from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.blocks.document import Paragraph
from sa_desktop.blocks.figures import Figure, Labels, Line, Rule
from sa_desktop.blocks.tables import Table
from sa_desktop.cli.printing import as_json, as_text
from sa_desktop.core.limits import Criterion
from sa_desktop.core.notices import Notice
from sa_desktop.project import storage
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Response
from sa_desktop.report import contents
from sa_desktop.report.outline import appendix, summary
from sa_desktop.report.scenarios import gathered
from sa_desktop.tables.dataset import edits
from sa_desktop.views.display import Display
from tests.assessments import dataset_of, design, dose, inputs, nested, study_of
from tests.made_up import every
from tests.project.studies import completed

X = inputs()
EVERY = ("Peak", "Total", "Iodine", "Technetium")


def limited(study, limit, **more):
    return replace(study, responses=tuple(Response(d.name, "Peak", limit, **more) for d in study.datasets))


def said(study, *chapters, **more):
    report = Report(chapters=chapters or ("revisions",), **more)
    return " ".join(block.text for block in every(appendix(study, report).sections, Paragraph | Notice))


@pytest.fixture(scope="module")
def designs():
    return completed(limited(study_of(design("A"), design("B")), 3))


def test_only_totals_are_analyzed_and_only_against_the_base():
    names = "ABCDEF"
    study = study_of(*map(design, names), only=EVERY)
    wanted = {(name, "Peak", "Fit", aspect, "A") for name in names[1:] for aspect in ("difference", "ratio")}
    assert set(study.follow_ups) == wanted
    assert {job.base for job in replace(study, base="C").follow_ups} == {"C"}
    assert {job.response for job in replace(study, explained={"Peak": False, "Iodine": True}).follow_ups} == {
        "Iodine"
    }
    assert not study_of(design("A"), design("B", inputs(seed=1))).follow_ups
    assert not study_of(design("A"), dataset_of("Z", {"z": X["Kd"]}, {"Peak": X["Kd"]})).comparisons


def test_a_comparison_is_stored_and_goes_out_of_date_with_either_side(designs, tmp_path):
    storage.save(designs, tmp_path / "study.saproj")
    opened = storage.load(tmp_path / "study.saproj")
    assert not opened.pending
    assert said(opened) == said(designs)
    renamed = designs.rename(designs.dataset("A"), "Base")
    assert not renamed.pending
    assert "B has a lower mean than Base" in said(renamed)
    assert not any(run.base for run in designs.remove(designs.dataset("A")).runs)
    for name in "AB":
        changed = designs.update(edits.excluding(designs.dataset(name), [0]))
        assert {changed.status(job) for job in changed.follow_ups} == {"out of date"}
        assert "B against A is out of date, and is left out" in said(changed)
        assert "Liner" not in said(changed)
    assert not limited(designs, 1).pending
    assert set(designs.follow_ups) <= set(contents.jobs(designs, Report()))
    assert not set(designs.follow_ups) & set(contents.jobs(designs, Report(chapters=("summary",))))


def test_the_summary_says_which_is_better_and_why(designs):
    text = " ".join(block.text for block in every(summary(designs, Report()), Paragraph))
    assert "By the mean, which is the criterion, A (2.50 mSv) and B (1.2" in text
    assert "are within the limit of 3 mSv. By the 95th percentile, A (3." in text
    assert "is beyond the limit, and B (2." in text
    assert "B has a lower mean than A: the difference is -1.2" in text
    assert "B is lower, and so better, in 100% (97% to 100%) of the 120 pairs of runs, and A in none." in text
    assert "Their ratio depends most on Liner (SI 1.000)." in text
    assert "at 200 yr. Of that, Iodine gives 80% (7" in text


def test_the_shares_of_pairs_cannot_sum_to_more_than_all():
    study = study_of(design("A"), design("B", factor=np.where(np.arange(120) < 2, 1.1, 0.5)))
    assert "of the 120 pairs of runs, and A in the rest." in said(completed(study))


def test_better_follows_the_side_of_the_limit(designs):
    text = said(limited(designs, 1, side="lower", criterion=Criterion("percentile", 0.05)))
    assert "By the 5th percentile, which is the criterion, B (0." in text
    assert "is beyond the limit of 1 mSv, and A (1." in text
    assert "B is higher, and so better, in 0% (0% to 3.0%) of the 120 pairs of runs, and A in 100%." in text
    assert "better" not in said(limited(designs, None))
    assert "The mean is 2.50 mSv in A and 1.2" in said(limited(designs, None))


def test_equal_and_indistinguishable_scenarios_are_not_ranked():
    same = completed(study_of(design("A"), design("B", factor=np.ones(120))))
    assert "B equals A in all 120 pairs" in said(same)
    text = said(completed(study_of(design("A"), design("B", inputs(seed=1), np.ones(120)))))
    assert "The means of B and A cannot be told apart: the unpaired difference" in text
    assert text.count("different values of") == 1
    assert "pairs of runs" not in text


def test_a_design_that_releases_nothing_is_compared_too():
    study = completed(limited(study_of(design("A"), design("B", factor=np.zeros(120))), 1))
    assert "A (2.50 mSv) is beyond the limit of 1 mSv, and B (0 mSv) is within it" in said(study)
    assert "B is lower, and so better, in 100%" in said(study)


def test_scenarios_filtered_apart_are_compared_unpaired():
    halves = (edits.excluding(design(name), rows) for name, rows in (("A", range(60)), ("B", range(60, 120))))
    study = completed(study_of(*halves))
    assert {study.run(job).problem.code for job in study.follow_ups} == {"unpaired"}
    assert said(study).count("Too few runs are in use in both A and B") == 1


@pytest.mark.parametrize(
    ("method", "claim"), [("pce", "% for Liner."), ("stepwise", "20% of the range of Liner")]
)
def test_an_input_that_could_change_the_choice(method, claim):
    """B is worse where Liner is over 0.8."""
    b = dataset_of("B", X, {"Peak": dose(X) + X["Liner"] - 0.8})
    study = completed(study_of(dataset_of("A", X, {"Peak": dose(X)}), b, method=method))
    assert claim in said(study)
    (found,) = as_json(study)["comparisons"][0]["could_change_choice"]
    assert (found["name"], found["reversal"]["value"]) == ("Liner", pytest.approx(0.2, abs=0.02))
    chance = study.update(edits.with_aleatory(study.dataset("B"), ["Liner"]))
    assert not chance.pending
    assert not as_json(chance)["comparisons"][0]["could_change_choice"]


def test_a_difference_that_a_few_pairs_carry_is_analyzed_by_its_ranks():
    b = dataset_of("B", X, {"Peak": dose(X) + X["Liner"] + 1000 * (np.arange(120) == 7)})
    study = completed(study_of(dataset_of("A", X, {"Peak": dose(X)}), b))
    (found,) = as_json(study)["comparisons"]
    assert (found["scale"], found["inputs"][0]["name"]) == ("rank", "Liner")
    assert "so its ranks are analyzed" in said(study)


def test_the_figures_have_each_scenario_and_the_limit(designs):
    (each,) = gathered(designs, designs.comparisons)
    exceedance, histories = every(each.side_by_side(Display()), Figure)
    for figure in (exceedance, histories):
        assert [rule.value for rule in every([figure], Rule)] == [3]
    assert {line.name: line.y.max() for line in every([histories], Line) if line.name} == pytest.approx(
        {"A": 2.5, "B": 1.25}, abs=0.03
    )
    for line in every([exceedance], Line):
        peaks = designs.dataset(line.name).column("Peak").values
        assert line.y[::2] == pytest.approx((peaks >= line.x[::2, None]).mean(axis=1))
    assert "No one input was found" in said(designs)


def test_the_contributors_figure_names_its_scenario_and_marks_the_peak(designs):
    sections = appendix(designs, Report(chapters=("responses",), parts=("contributors",))).sections
    figure = every(sections, Figure)[0]
    assert figure.caption == "Mean of Total in A over time, with its contributors"
    assert [line.name for line in every([figure], Line)] == ["Total", "Iodine", "Technetium"]
    assert every([figure], Labels)[0].texts == ("Peak 2.50 at 200 yr",)
    assert every([figure], Rule)[0].value == 3
    some = designs.update(edits.with_contributors(designs.dataset("A"), "Total", ["Iodine"]))
    assert "sum to 80% of it, not to the whole" in said(some, "summary")


def test_the_json_and_the_terminal(designs):
    found = as_json(designs)
    (comparison,) = found["comparisons"]
    assert [comparison[key] for key in ("response", "from", "to", "lower_in")] == ["Peak", "A", "B", 1]
    assert comparison["mean_difference"]["low"] < -1.25 < comparison["mean_difference"]["high"]
    assert comparison["mean_ratio"]["low"] < 0.5 < comparison["mean_ratio"]["high"]
    assert comparison["inputs"][0]["name"] == comparison["log_ratio"]["inputs"][0]["name"] == "Liner"
    assert found["results"][0]["contributors"]["parts"][0]["share"]["value"] == pytest.approx(0.8, abs=0.01)
    assert "B has a lower mean than A" in as_text(designs)


def test_a_barrier_is_explained_and_explains():
    flux = X["Rain"] + X["Kd"]
    data = edits.with_roles(
        dataset_of("A", X, {"Flux": flux, "Peak": flux + X["Liner"]}), {"Flux": "intermediate"}
    )
    study = completed(study_of(data))
    assert "Flux" not in study.result(study.jobs[1]).ranking.names
    text = said(study, "responses", parts=("barriers",))
    assert "intermediate results among its explanations: “Flux”" in text
    assert "the leading inputs are Flux (SI 0.6" in text
    sections = appendix(study, Report(chapters=("responses",), parts=("barriers",))).sections
    assert set(every(sections, Figure)[0].panels[0].y.categories) == {"Rain", "Kd", "Liner"}
    assert {row[:2] for row in every(sections, Table)[1].rows} == {("Flux", "Rain"), ("Flux", "Kd")}
    assert as_json(study)["results"][1]["barriers"]["inputs"][0]["name"] == "Flux"
    moved = study.update(
        replace(
            data,
            columns=tuple(replace(c, values=c.values**2) if c.name == "Flux" else c for c in data.columns),
        )
    )
    assert [moved.status(job) for job in (moved.jobs[1], *moved.follow_ups)] == ["current", "out of date"]


def test_nested_loops_are_split_and_the_outer_inputs_ranked():
    study = completed(study_of(nested(seed=1)))
    found = as_json(study)["results"][0]["loops"]
    assert found["epistemic"]["low"] < 0.5 < found["epistemic"]["high"]
    assert [(each["name"], each["significant"]) for each in found["inner_mean"]["inputs"]] == [
        ("Kd", True),
        ("Idle", False),
    ]
    text = said(study, "responses", parts=("loops",))
    assert "60 outer realizations, with 10 inner runs each." in text
    assert f"{found['epistemic']['value']:.0%} (" in text
    assert f"The other {found['aleatory']['value']:.0%} is aleatory" in text
