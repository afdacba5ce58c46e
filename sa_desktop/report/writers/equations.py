"""Equations as Word's own, by way of the MathML that Typst writes."""

import re
import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring

from sa_desktop.report.writers.wordml import escaped

# For each MathML element, Word's element and the names of its arguments.
SHAPES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
LARGE = set("∑∏∫")
FENCES = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}


def office_math(equations: Sequence[str]) -> list[str]:
    """An <m:oMath> element for each equation in Typst's notation."""
    if not equations:
        return []
    import typst

    source = "\n\n".join(f"$ {equation} $" for equation in equations).encode()
    page = typst.compile(source, format="html", ignore_system_fonts=True)
    assert isinstance(page, bytes)
    trees = map(fromstring, re.findall("<math.*?</math>", page.decode(), re.DOTALL))
    return [f"<m:oMath>{_row(list(tree))}</m:oMath>" for tree in trees]


def _wrapped(tag: str, xml: str) -> str:
    return f"<m:{tag}>{xml}</m:{tag}>"


def _row(nodes: list[Element]) -> str:
    """A sum or an integral takes what follows it, up to the next term, as its operand."""
    for at, node in enumerate(nodes):
        sign = (node[0] if len(node) and node.tag != "mrow" else node).text or ""
        if sign not in LARGE:
            continue
        end = next((i for i in range(at + 2, len(nodes)) if nodes[i].text in ("+", "=", ",")), len(nodes))
        low, high = [*map(_node, node[1:]), "", ""][:2]
        hidden = f'<m:subHide m:val="{int(not low)}"/><m:supHide m:val="{int(not high)}"/>'
        place = "undOvr" if "under" in node.tag else "subSup"
        look = _wrapped("naryPr", f'<m:chr m:val="{sign}"/><m:limLoc m:val="{place}"/>{hidden}')
        whole = look + _wrapped("sub", low) + _wrapped("sup", high) + _wrapped("e", _row(nodes[at + 1 : end]))
        return "".join(map(_node, nodes[:at])) + _wrapped("nary", whole) + _row(nodes[end:])
    return "".join(map(_node, nodes))


def _node(node: Element) -> str:
    parts = list(node)
    if node.get("accent") == "true":
        return _wrapped(
            "acc", _wrapped("accPr", f'<m:chr m:val="{parts[1].text}"/>') + _wrapped("e", _node(parts[0]))
        )
    if node.tag in SHAPES:
        tag, *names = SHAPES[node.tag]
        return _wrapped(
            tag, "".join(_wrapped(name, _node(part)) for name, part in zip(names, parts, strict=True))
        )
    if node.tag == "msqrt":
        return _wrapped(
            "rad", '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>' + _wrapped("e", _row(parts))
        )
    if len(parts) > 2 and FENCES.get(parts[0].text or "", "none") == parts[-1].text:
        fences = _wrapped("dPr", f'<m:begChr m:val="{parts[0].text}"/><m:endChr m:val="{parts[-1].text}"/>')
        return _wrapped("d", fences + _wrapped("e", _row(parts[1:-1])))
    if parts:
        return _row(parts)
    text = node.text or ""
    if node.tag == "mspace":
        text = "\u2003" if float(node.get("width", "0").removesuffix("em")) >= 1 else "\u2009"
    letters = unicodedata.normalize("NFKC", text) if node.tag == "mi" else text  # Word slants them itself
    upright = node.tag in ("mtext", "mspace") or (text.isalpha() and letters == text) or text in ("|", "∗")
    look = "<m:rPr><m:nor/></m:rPr>" if upright else ""
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return _wrapped("r", f'{look}{font}<m:t xml:space="preserve">{escaped(letters)}</m:t>')
