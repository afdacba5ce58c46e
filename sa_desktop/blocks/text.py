"""Runs of text with emphasis, references, subscripts and superscripts.

The only notation is `_{…}` and `^{…}`, as in K_{d} and m^{3}. Kd_Sand and a^b stay as they are.
"""

import re
from dataclasses import replace
from typing import Literal

from sa_desktop.blocks.keys import Key
from sa_desktop.core.records import record

Script = Literal["", "sub", "super"]

_NOTATION = re.compile(r"([_^])\{([^{}\n]{1,40})\}")
_SCRIPTS: dict[str, Script] = {"_": "sub", "^": "super"}
_SMALL = {
    "sub": dict(zip("0123456789+-−=()aehklmnopstx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕₖₗₘₙₒₚₛₜₓ", strict=True)),
    "super": dict(zip("0123456789+-−=()imn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁱᵐⁿ", strict=True)),
}


@record("span")
class Span:
    """With a `target` it refers to that table or figure, and `text` is what the target is called."""

    text: str
    bold: bool = False
    italic: bool = False
    script: Script = ""
    target: Key = ()


def has_scripts(text: str) -> bool:
    return "{" in text and _NOTATION.search(text) is not None


def spans(text: str | Span) -> tuple[Span, ...]:
    """Any label, cell, caption or sentence, cut at its subscripts and superscripts."""
    whole = Span(text) if isinstance(text, str) else text
    first, *rest = _NOTATION.split(whole.text)
    found = [replace(whole, text=first)]
    for sign, small, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        found += replace(whole, text=small, script=_SCRIPTS[sign]), replace(whole, text=after)
    return tuple(span for span in found if span.text)


def letters(text: str) -> list[str]:
    """Where the text may be cut: a subscript counts as one letter."""
    return [match[0] for match in re.finditer(f"{_NOTATION.pattern}|.", text, re.DOTALL)]


def words(text: str) -> list[str]:
    """Each with the space after it."""
    return [match[0] for match in re.finditer(rf"(?:{_NOTATION.pattern}|\S)+\s*", text)]


def notation(span: Span) -> str:
    """For where only a string can be given."""
    return {"": "{}", "sub": "_{{{}}}", "super": "^{{{}}}"}[span.script].format(span.text)


def plain(text: str) -> str:
    """For where nothing can be raised or lowered: Unicode's own forms if it has them, as in m³.

    Otherwise K_{d} is Kd, and a power keeps its sign, since 10^{0.5} must not read as 100.5.
    """

    def flat(match: re.Match[str]) -> str:
        sign, small = match.groups()
        forms = _SMALL[_SCRIPTS[sign]]
        if set(small) <= forms.keys():
            return "".join(forms[letter] for letter in small)
        return small if sign == "_" else f"^({small})"

    return _NOTATION.sub(flat, text) if "{" in text else text
