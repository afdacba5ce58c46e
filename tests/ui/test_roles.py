"""The roles that the wizard proposes, and the boundary between inputs and results."""

import numpy as np
import pandas as pd
import pytest

from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Study
from sa_desktop.ui.wizard import ImportWizard
from tests.tables.files import INPUTS
from tests.tables.role_cases import CASES
from tests.ui.data_helpers import cell, click, click_cell, texts


@pytest.fixture
def at_roles(qtbot, session):
    def opened(path):
        wizard = ImportWizard(session, [path])
        qtbot.addWidget(wizard)
        wizard.show()
        qtbot.waitUntil(lambda: not wizard.tables.task.busy, timeout=30_000)
        click(wizard, "Next")
        return wizard

    return opened


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.file)
def test_the_proposed_roles_are_right(at_roles, case):
    dataset = at_roles(INPUTS / case.file).dataset
    assert dataset.inputs == case.inputs
    assert set(dataset.responses) == {case.response, *case.results}


def test_the_checks_tell_of_a_result_that_failed_in_every_run(at_roles, qtbot):
    wizard = at_roles(INPUTS / "dakota_all_failed.dat")
    assert wizard.dataset.responses == ("response_fn_1", "response_fn_2")
    click(wizard, "Next")
    qtbot.waitUntil(lambda: "“response_fn_2” in dakota_all_failed failed in every run" in texts(wizard))


def test_one_click_moves_the_boundary(at_roles):
    wizard = at_roles(INPUTS / "gradients.csv")
    inputs, responses = wizard.dataset.inputs, wizard.dataset.responses
    assert cell(wizard.roles, "x12", "Boundary").data() == "Results from here"
    click_cell(wizard.roles, "x12", "Boundary")
    assert (wizard.dataset.inputs, wizard.dataset.responses) == (inputs[:11], inputs[11:] + responses)
    assert cell(wizard.roles, "x14", "Boundary").data() == "Inputs up to here"
    click_cell(wizard.roles, "x14", "Boundary")
    assert (wizard.dataset.inputs, wizard.dataset.responses) == (inputs, responses)


def test_a_result_left_among_the_inputs_is_ranked_only_once_it_is_confirmed(at_roles, tmp_path):
    a, b, c, hidden = np.random.default_rng(0).random((4, 300))
    frame = pd.DataFrame({"a": a, "Rem": 100 * (a + hidden), "b": b, "c": c, "y": a + hidden})
    frame.to_csv(tmp_path / "t.csv", index=False)
    wizard = at_roles(tmp_path / "t.csv")

    def run():
        study = Study((wizard.dataset,), (Analysis("Regression", "regression"),))
        return run_job(study, next(job for job in study.jobs if job.response == "y"))

    assert (run().result, run().problem.code) == (None, "result-as-driver")
    click_cell(wizard.roles, "Rem", "Input")
    assert run().result.ranking.names[0] == "Rem"
