"""What the user has written for a report: an introduction, conclusions, or any further chapter."""

from collections.abc import Callable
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

    @property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)

    @property
    def references(self) -> list[Span]:
        return [span for passage in self.passages for span in passage.spans if span.target]

    def with_references(self, change: Callable[[Span], Span]) -> "OwnChapter":
        def changed(passage: Passage) -> Passage:
            return replace(passage, spans=tuple(change(s) if s.target else s for s in passage.spans))

        return replace(self, passages=tuple(map(changed, self.passages)))

    def redirected(self, old: str, new: str) -> "OwnChapter":
        """With a part of its references' keys renamed."""
        return self.with_references(
            lambda s: replace(s, target=tuple(new if p == old else p for p in s.target))
        )
