"""What the user has written for a report: an introduction, conclusions, or any further chapter."""

from dataclasses import replace
from typing import Literal

from sa_desktop.blocks.text import Span
from sa_desktop.core.records import record

Style = Literal["paragraph", "heading", "subheading", "bullet", "numbered"]


@record("passage")
class Passage:
    spans: tuple[Span, ...]
    style: Style = "paragraph"

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


@record("own-chapter")
class OwnChapter:
    """`key` stands for it in the report's `chapters`."""

    key: str
    title: str
    passages: tuple[Passage, ...] = ()

    def redirected(self, old: str, new: str) -> "OwnChapter":
        """With a part of its references' keys renamed."""

        def span(each: Span) -> Span:
            return replace(each, target=tuple(new if part == old else part for part in each.target))

        if not any(old in each.target for passage in self.passages for each in passage.spans):
            return self
        return replace(
            self, passages=tuple(replace(p, spans=tuple(map(span, p.spans))) for p in self.passages)
        )
