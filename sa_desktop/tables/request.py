"""What to read, with every choice that a user may correct."""

import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import PurePath
from typing import Any, Literal

from sa_desktop.core.notices import Refusal
from sa_desktop.core.records import record
from sa_desktop.core.settings import setting

Separator = Literal["auto", "comma", "semicolon", "tab", "space", "bar"]
Decimal = Literal["auto", "point", "comma"]


@record("import-request")
class Request:
    """One table: a file, a sheet of one, or pasted `text`. "auto" and "" leave a choice to detection."""

    path: str = ""
    text: str = ""
    sheet: str = setting("", "Sheet", "The sheet of a workbook, or the file in a zip, that holds the table.")
    separator: Separator = setting("auto", "Separator", "What stands between the cells of a text file.")
    decimal: Decimal = setting("auto", "Decimal mark", "Whether one and a half is written 1.5 or 1,5.")
    encoding: str = setting("auto", "Encoding", "Such as utf-8, cp1252 or shift_jis, if names look garbled.")
    realizations: Literal["auto", "down", "across"] = setting(
        "auto", "Realizations run", "Down if each row is a realization, across if each column is."
    )
    names_row: str = setting(
        "auto", "Names in row", "A row number, or none. A column letter where realizations run across."
    )
    units_row: str = setting(
        "auto", "Units in row", "A row number, or none. A column letter where realizations run across."
    )
    first_cell: str = setting("auto", "First cell", "Where the first realization starts, such as B6.")
    last_cell: str = setting("auto", "Last cell", "Where the last realization ends, such as F125.")
    id_column: str = setting("auto", "Realization id", "The column that names each realization, or none.")
    content: Literal["auto", "table", "history"] = setting(
        "auto", "Content", "A table has a column for each quantity; a history has one for each time."
    )
    dates: Literal["auto", "day-first", "month-first"] = setting(
        "auto", "Dates", "Whether 2/3/2030 is the second of March or the third of February."
    )
    hidden_rows: Literal["auto", "exclude", "include"] = setting(
        "auto", "Hidden rows", "Whether to use the realizations that a workbook hides, as a filter does."
    )

    def unless_chosen(self, **known: Any) -> "Request":
        """With what a file's format tells, where the user left the choice to detection."""
        return replace(
            self, **{name: value for name, value in known.items() if getattr(self, name) == "auto"}
        )

    @cached_property
    def title(self) -> str:
        """How messages name the table."""
        file = PurePath(self.path).name if self.path else "the pasted table"
        part = "file" if file.lower().endswith((".gsz", ".zip", ".gz", ".tgz")) else "sheet"
        return f"{file}, {part} “{self.sheet}”" if self.sheet else file


@dataclass(frozen=True)
class Question:
    """An ambiguity that is settled by giving `setting` of the request one of `choices`."""

    setting: str
    text: str
    choices: tuple[str, ...]

    def refusal(self) -> Refusal:
        option = self.setting.replace("_", "-")
        remedy = f"Choose {' or '.join(self.choices)} in the import wizard, or with --{option}."
        refusal = Unanswered("ambiguous", self.text, remedy)
        refusal.question = self
        return refusal


class Unanswered(Refusal):
    """Reading cannot go on until the user has answered."""

    question: Question


@cache
def letters(column: int) -> str:
    """A spreadsheet's name for a column: 0 is A."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


def line_index(text: str) -> int:
    """The position of a row given by number, or of a column given by letter."""
    text = text.strip().upper()
    if re.fullmatch(r"[1-9][0-9]{0,8}", text):
        return int(text) - 1
    if re.fullmatch(r"[A-Z]{1,3}", text):
        return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(text))) - 1
    raise Refusal("bad-setting", f"“{text}” is not a row or a column.", "Give a number, a letter or none.")


def cell_index(text: str) -> tuple[int, int]:
    """The row and the column of an address such as B6."""
    if match := re.fullmatch(r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,8})", text.strip()):
        return line_index(match[2]), line_index(match[1])
    raise Refusal("bad-setting", f"“{text}” is not a cell.", "Give a letter and a number, such as B6.")
