"""Expected problems, in the user's words."""

from typing import Literal

from sa_desktop.core.records import record


@record("notice")
class Notice:
    """Something the reader should know. `code` names its kind, such as "failed-runs"."""

    code: str
    text: str
    remedy: str = ""
    level: Literal["info", "warning", "error"] = "info"

    @property
    def word(self) -> str:
        """What a report calls a notice of this level."""
        return {"info": "Note", "warning": "Caution", "error": "Problem"}[self.level]

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


class Refusal(ValueError):
    """Work that cannot go on. The text names the file and the place, the remedy what to do."""

    def __init__(self, code: str, text: str, remedy: str = "") -> None:
        super().__init__(code, text, remedy)
        self.notice = Notice(code, text, remedy, "error")

    def __str__(self) -> str:
        return str(self.notice)


def out_of_memory() -> Refusal:
    return Refusal(
        "out-of-memory",
        "The computer ran out of memory.",
        "Close other programs and try again, or use fewer inputs or realizations.",
    )
