"""Awkward exports, through the wizard."""

import pytest

from sa_desktop.ui.wizard.dialog import ROLES, TABLES
from tests.tables.awkward_exports import CASES, REFUSED
from tests.tables.files import INPUTS
from tests.ui.data_helpers import click, texts
from tests.ui.test_wizard import opened  # noqa: F401


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.files.split()[-1])
def test_the_wizard_proposes_the_right_reading(opened, case):  # noqa: F811
    wizard = opened(*(INPUTS / name for name in case.files.split()))
    if case.answer:
        click(wizard, "Next")
        assert wizard.step == TABLES and "20 hidden rows" in texts(wizard)
        click(wizard, case.answer[1].capitalize())
        wizard.settle()
    click(wizard, "Next")
    assert wizard.step == ROLES and case.response in wizard.dataset.responses
    click(wizard, "Next")
    click(wizard, "Import")
    assert wizard.result()
    case.check(wizard.dataset)


@pytest.mark.parametrize(("files", "cause"), REFUSED)
def test_the_wizard_names_the_cause(opened, files, cause):  # noqa: F811
    wizard = opened(*(INPUTS / name for name in files.split()))
    click(wizard, "Next")
    assert wizard.step == TABLES and cause in texts(wizard)
