from dataclasses import replace

import pytest

from sa_desktop.core.notices import Refusal
from sa_desktop.project.study import Job
from tests.project.studies import completed, small_study

Y, Z, FLAT = (Job("Runs", response, "Fit") for response in ("y", "z", "flat"))


@pytest.fixture(scope="module")
def study():
    return completed(small_study())


def with_column(study, name, **changes):
    dataset = study.dataset("Runs")
    return study.update(
        replace(
            dataset, columns=tuple(replace(c, **changes) if c.name == name else c for c in dataset.columns)
        )
    )


def test_each_job_has_its_own_status(study):
    assert small_study().pending == (Y, Z, FLAT)
    assert [study.status(job) for job in study.jobs] == ["current", "current", "failed"]


def test_changed_data_or_settings_put_just_their_results_out_of_date(study):
    values = study.dataset("Runs").column("y").values
    assert with_column(study, "y", values=values + 1).pending == (Y,)
    assert with_column(study, "a", values=values).pending == (Y, Z)
    assert study.with_response(replace(study.response("Runs", "z"), scale="rank")).pending == (Z,)
    reseeded = study.update(replace(study.analysis("Fit"), seed=1))
    assert reseeded.status(Y) == "out of date" and reseeded.result(Y).seed == 0


def test_a_new_label_shows_without_a_rerun(study):
    labelled = with_column(study, "a", label="Infiltration", unit="mm/yr")
    assert labelled.pending == ()
    assert labelled.result(Y).sample.column("a").title_with_unit == "Infiltration (mm/yr)"


def test_results_follow_a_rename_and_leave_with_a_removal(study):
    renamed = study.rename(study.dataset("Runs"), "Revision 2").rename(study.analysis("Fit"), "Linear")
    assert renamed.status(Job("Revision 2", "y", "Linear")) == "current"
    assert renamed.remove(renamed.analysis("Linear")).runs == ()


def test_names_stay_unique(study):
    doubled = study.add(study.analysis("Fit"))
    assert [analysis.name for analysis in doubled.analyses] == ["Fit", "Fit 2"]
    with pytest.raises(Refusal, match="taken"):
        doubled.rename(doubled.analysis("Fit 2"), "Fit")


def test_commentary_is_kept_and_flagged_when_its_numbers_change(study):
    commented = study.with_commentary("Runs", "y", "Input a dominates.")
    assert not commented.commentary_is_stale("Runs", "y")
    rerun = completed(with_column(commented, "y", values=study.dataset("Runs").column("z").values))
    assert rerun.response("Runs", "y").commentary == "Input a dominates."
    assert rerun.commentary_is_stale("Runs", "y")
    assert not rerun.with_commentary("Runs", "y", "Input c dominates.").commentary_is_stale("Runs", "y")


def test_commentary_written_during_the_first_run_is_flagged_too(study):
    commented = completed(small_study().with_commentary("Runs", "y", "Input a dominates."))
    assert not commented.commentary_is_stale("Runs", "y")
    rerun = completed(with_column(commented, "y", values=study.dataset("Runs").column("z").values))
    assert rerun.commentary_is_stale("Runs", "y")
