"""What the names of columns say of their roles."""

import re
from collections.abc import Container, Sequence

from sa_desktop.tables.vocabulary import BOOKKEEPING_NAME, RESULT_NAME

_PLAIN_Y = re.compile(r"y\d*", re.IGNORECASE)
_TOOL_RESULT = re.compile(r"out(put)?:.+|(least_sq_term|nln_(in)?eq_con)_\d+", re.IGNORECASE)
# Prefixes that mean little alone ("output power" may be an input), but much where both kinds occur.
_PREFIXES = [
    (re.compile(inputs, re.IGNORECASE), re.compile(results, re.IGNORECASE))
    for inputs, results in (
        (r"(in|inputs?|par|params?)[:._ /].+", r"(out|outputs?|res|results?|responses?|obs)[:._ /].+"),
        (r"par.+", r"like\d+|simulation\d*_?\d+"),  # SPOTPY
    )
]


def named_by_tool(names: Sequence[str]) -> tuple[set[str], set[str]]:
    """The inputs and the results, where the tool that wrote the table marks them."""
    results = {
        name
        for name in names
        if _TOOL_RESULT.fullmatch(name) or (RESULT_NAME.fullmatch(name) and not is_plain_y(name))
    }
    for of_inputs, of_results in _PREFIXES:
        inputs, marked = set(filter(of_inputs.fullmatch, names)), set(filter(of_results.fullmatch, names))
        if inputs and marked and len(inputs | marked) > 2 / 3 * len(names):
            return inputs, results | marked
    return set(), results


def is_bookkeeping(name: str, names: Container[str]) -> bool:
    return bool(BOOKKEEPING_NAME.fullmatch(name)) or (name == "chain" and "like1" in names)  # SPOTPY


def is_plain_y(name: str) -> bool:
    """A response in many tables, and a coordinate or a load in others."""
    return bool(_PLAIN_Y.fullmatch(name))


def stem(name: str) -> str:
    """What the items of an array, or a numbered series of columns, have in common."""
    return re.sub(r"\d+", "0", name.partition("[")[0] + "[" * ("[" in name))


def words(name: str) -> set[str]:
    """Without a unit in brackets."""
    return set(re.findall(r"[^\W\d_]{2,}", re.split(r"[\[(]", name)[0].casefold()))
