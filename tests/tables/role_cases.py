"""Exports whose roles are hard to tell, with the right ones."""

from typing import NamedTuple


class Case(NamedTuple):
    file: str
    response: str
    inputs: tuple[str, ...]
    results: tuple[str, ...] = ()  # besides the response
    ranked: tuple[str, ...] = ()  # the leading inputs, in order
    first: tuple[float, ...] = ()  # their first-order indices
    sets: int = 0


def numbered(pattern, count, start=1):
    return tuple(pattern.format(number) for number in range(start, start + count))


CASES = [
    Case("repeated_scenarios.csv", "Cost", (*numbered("u{:02}", 12), "policy"), sets=80),
    Case(
        "nested_loops.csv",
        "Safety_Factor",
        ("Friction", "Cohesion", "Density", "Slope", "Permeability", "Porosity", "Storm", "Wind"),
        sets=40,
    ),
    Case(
        "in_out_prefix.csv",
        "out:Steel",
        ("in:Span", "in:Bay", "in:Height", "in:Offset", "in:Glass"),
        ("out:Carbon",),
        ("in:Span", "in:Bay"),
    ),
    Case("optimiser_twin.csv", "like1", numbered("par{}", 4, 0), ("like2", "simulation1_1", "simulation2_1")),
    Case("psa_results.csv", "QALY disc", ("intervention",), ("LY disc", "LY", "QALY")),
    Case("noisy_result.csv", "Pressure", ("p", "M", "g", "r1"), ("Flux",), ("M", "p"), (0.57, 0.43)),
    Case("gradients.csv", "Lift", numbered("x{:02}", 14), numbered("dlift{:02}", 8)),
]
