"""Text that is measured, wrapped and drawn in one typeface."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtGui import QFont, QFontMetricsF

from sa_desktop.blocks.text import has_scripts, letters, words
from sa_desktop.plots import scripts
from sa_desktop.plots.theme import font

PIECES = re.compile(r"[\u2e80-\uffff]\s*|.+?(?:[\s_\\]+|\.(?=[A-Z])|(?=[\u2e80-\uffff])|$)")


@dataclass(frozen=True)
class Face:
    size: int
    bold: bool = False

    @property
    def font(self) -> QFont:
        return font(self.size, self.bold)

    @property
    def leading(self) -> float:
        return self.size * 1.22

    def width(self, *lines: str) -> float:
        return max((_width(self, line) for line in lines), default=0.0)

    def wrap(self, text: str, width: float, most: int = 1) -> tuple[str, ...]:
        """At most so many lines. What still does not fit loses its middle, as names differ at their ends."""
        pieces, singly = (words, letters) if has_scripts(text) else (PIECES.findall, list)
        for split in (pieces, singly):  # between words if that is enough, or else anywhere
            rest, lines = " ".join(text.split()), list[str]()
            while len(lines) < most - 1 and self.width(rest) > width:
                line = (
                    self._filled(split(rest), width) or self._filled(singly(rest), width) or singly(rest)[0]
                )
                lines.append(line.rstrip())
                rest = rest[len(line) :].lstrip()
            if self.width(rest) <= width:
                break
        else:
            rest = scripts.elided(self.font, rest, width)
        return (*lines, rest) if rest else tuple(lines)

    def _filled(self, pieces: list[str], width: float) -> str:
        line, used = "", 0.0
        for piece in pieces:
            if used + _width(self, piece.rstrip()) > width:
                break
            line, used = line + piece, used + _width(self, piece)
        return line


@cache
def _metrics(face: Face) -> QFontMetricsF:
    return QFontMetricsF(face.font)


@lru_cache(8192)
def _width(face: Face, text: str) -> float:
    return scripts.advance(face.font, text) if has_scripts(text) else _metrics(face).horizontalAdvance(text)
