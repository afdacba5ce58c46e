"""From files to a data set: the tables, the roles of their columns, and a summary."""

from sa_desktop.ui.data.parts import FILE_KINDS
from sa_desktop.ui.wizard.dialog import ImportWizard

__all__ = ["FILE_KINDS", "ImportWizard"]
