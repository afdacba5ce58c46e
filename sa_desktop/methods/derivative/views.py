"""Derivative measures."""

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.core.results import Result
from sa_desktop.views.chosen_points import provenance, source_note
from sa_desktop.views.display import Display
from sa_desktop.views.standard import ranking_section
from sa_desktop.views.wording import counted


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    note = f"{source_note(result)} Local values are at {_base(result)}."
    return (ranking_section(result, display, ("derivative", "local", "slope"), note=note),)


def definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "The slope of the response f along each input is found by a finite step from each base point:"
        ),
        Equation(
            'D_i = sqrt(E[((partial f) / (partial x_i))^2] "Var"(x_i))',
            "Di = √( E[(∂f/∂xi)²] Var(xi) )",
        ),
        Paragraph(
            "For a straight line, D is the standard deviation that the input gives the response. The local "
            f"measure is the slope at {_base(result)} times the input's standard deviation. A category or a "
            "group has no slope: its D is the root mean square change between two draws, over √2."
        ),
        provenance(result, counted(result.findings.detail.size, "base point")),
    )


def _base(result: Result) -> str:
    return "the first base point" if result.findings.detail.design else "the inputs' medians"
