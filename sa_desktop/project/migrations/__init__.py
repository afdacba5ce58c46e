"""How a project of each earlier format is brought to the next. docs/developing.md says how to add one."""

from sa_desktop.project.migrations import format_1, format_2

MIGRATIONS = {1: format_1.MIGRATION, 2: format_2.MIGRATION}  # by the format that each starts from
