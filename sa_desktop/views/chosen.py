"""What the methods of chosen points say of where their points were run."""

from sa_desktop.blocks.document import Paragraph
from sa_desktop.core.results import Result
from sa_desktop.estimators.details import Survey
from sa_desktop.views.wording import listed, percent

UNDIRECTED = "A category or a group has a size but no direction."


def provenance(result: Result, size: str, on_design: str = "") -> Paragraph:
    """`size` says how many points were used, and `on_design` which inputs a design's result ranks."""
    survey: Survey = result.findings.detail
    if survey.design:
        rule = on_design or "An input is ranked if its effect is at least a thousandth of the largest."
        return Paragraph(
            f"The realizations were verified to be such a design, with {size}, and the simulator's own "
            f"results were used. {rule}"
        )
    members = listed(
        [
            member.title.lower().replace("gaussian", "Gaussian").replace("mars", "MARS")
            for member in survey.members
            if member.weight > 0
        ]
    )
    used = f"with {size}, " if survey.size else ""
    return Paragraph(
        f"The method was run, {used}on an emulator of the realizations ({members or 'their mean'}), whose "
        f"held-out R² is {result.r2:z.3f}. Inputs follow their distributions in the sample, steps are taken "
        "between quantiles, and dependent inputs move together. An input is ranked if its share of the "
        f"variance is above the emulator's noise floor, here {percent(survey.noise_floor)}."
    )


def source_note(result: Result) -> str:
    return "From the simulator's own runs." if result.findings.detail.design else "From the emulator."
