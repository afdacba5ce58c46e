"""The verification report."""

from collections.abc import Sequence
from datetime import date

from sa_desktop.blocks.document import Block, Document, Facts, Paragraph, Section
from sa_desktop.blocks.tables import Field, Table, formatted
from sa_desktop.core.notices import Notice
from sa_desktop.core.versions import versions
from sa_desktop.emulators.description import NEPTUNE
from sa_desktop.methods import registry
from sa_desktop.verification import published
from sa_desktop.verification.cases import CASES, G_COEFFICIENTS, G_SHARES, HILL, QUADRATIC
from sa_desktop.verification.checks import Check, Outcome
from sa_desktop.views.wording import listed

TUTORIAL = (
    "The two functions are those of the sensitivity tutorial of IBIS, by Lawrence Livermore National "
    "Laboratory. The ranges of their inputs are our own."
)


def document(outcome: Outcome) -> Document:
    cases = tuple(Paragraph(case.description, f"{case.title}.") for case in CASES)
    return Document(
        "Verification Report",
        (
            Section("Result", _result(outcome)),
            Section("Checks", (_checks(outcome.checks), *cases)),
            Section("The published g-function table", _published(outcome)),
            Section(
                "The tutorial's examples",
                (Paragraph(TUTORIAL), *(_example(c.title, outcome.checks) for c in (QUADRATIC, HILL))),
            ),
        ),
        f"SA Desktop {versions()['SA Desktop']}: {'passed' if outcome.passed else 'FAILED'}",
        date=date.today().isoformat(),
    )


def _result(outcome: Outcome) -> tuple[Block, ...]:
    checks, failed = outcome.checks, [check for check in outcome.checks if not check.passed]
    methods = len({check.method for check in checks} & set(registry.NAMES))
    verdict: Block = Paragraph(
        f"All {len(checks)} checks of {methods} methods are within their tolerances. They took "
        f"{outcome.seconds:.0f} seconds on this computer, with these versions:",
        "Passed.",
    )
    if failed:
        names = listed(list(dict.fromkeys(check.method for check in failed)))
        text = f"FAILED: {len(failed)} of {len(checks)} checks, of {names}."
        verdict = Notice("not-verified", text, "Do not rely on these methods on this computer.", "error")
    return verdict, Facts(tuple(versions().items()))


def _checks(checks: Sequence[Check]) -> Table:
    order = {name: place for place, name in enumerate(registry.NAMES)}
    return Table(
        "Each check with its tolerance",
        (
            Field("Method"),
            Field("Case"),
            Field("Runs", "text", "A sample is a Latin hypercube; the others are the method's own design."),
            Field("Quantity"),
            Field("Error", "number", "The largest difference from the known answer, over the inputs."),
            Field("Tolerance", "number", "The largest error that passes."),
            Field("Result"),
        ),
        tuple(
            (
                c.method,
                c.case,
                c.runs,
                c.quantity,
                _brief(c.error),
                _brief(c.tolerance),
                "pass" if c.passed else "FAIL",
            )
            for c in sorted(checks, key=lambda check: order.get(check.method, len(order)))
        ),
        "The error is the largest difference from the known answer over all inputs, except where it is said "
        "to be summed. Tolerances allow for sampling error at the stated number of runs. On a sample, "
        "derivative, oat, morris, fast and sobol run on the emulator. Every seed is 0. The cases follow.",
    )


def _brief(value: float) -> float:
    return float(f"{value:.2g}")


def _published(outcome: Outcome) -> tuple[Block, ...]:
    return (
        Paragraph(
            "S is the exact total index, scaled to sum to one. Each method's published column stands "
            f"beside the one recomputed here. The source, which gives no sample sizes, is {NEPTUNE}"
        ),
        _columns("GBM, MARS and FAST", published.COLUMNS[:3], outcome),
        _columns("Derivatives and regressions", published.COLUMNS[3:], outcome),
        Paragraph(
            "The source describes its last row as the sum of (estimate − S)² / S. That formula does not give "
            "the printed figures, so both are shown. DERIV is proportional to a standard deviation, not a "
            "variance, so it differs from S even when it is exact."
        ),
        Paragraph(
            "The g-function has no linear trend, so both regressions explain nothing. The published SSRC and "
            "SSRRC are noise scaled to sum to one, which gives most of the influence to x1, an input with "
            "almost none. SA Desktop never scales them up, and the recomputed columns are left as found."
        ),
    )


def _columns(title: str, columns: Sequence[published.Published], outcome: Outcome) -> Table:
    def cells(values: Sequence[float], printed: str, runs: str) -> list[str]:
        errors = published.summed_error(tuple(values)), published.goodness_of_fit(tuple(values))
        return [
            *(f"{value:z.4f}" for value in values),
            f"{errors[0]:.4f}",
            formatted(errors[1]),
            printed,
            runs,
        ]

    names = [f"x{j + 1}" for j in range(8)] + ["Summed error", "Fit, by formula", "Fit, as printed", "Runs"]
    table = [names, [f"{a:g}" for a in G_COEFFICIENTS] + [""] * 4, [f"{s:.4f}" for s in G_SHARES] + [""] * 4]
    fields = [Field("Input"), Field("a", "number"), Field("S", "number")]
    for column in columns:
        fields += [Field(f"{column.heading} {which}", "number") for which in ("published", "here")]
        table.append(cells(column.values, column.fit, ""))
        found = outcome.recomputed.get(column.heading)
        table.append(cells(found[0].tolist(), "", f"{found[1]:,}") if found else ["–"] * len(names))
    return Table(f"{title} on the g-function", tuple(fields), tuple(zip(*table, strict=True)))


def _example(case: str, checks: Sequence[Check]) -> Table:
    own = [check for check in checks if check.case == case and check.inputs]
    names = own[0].inputs if own else ()
    return Table(
        f"Known and found values for the {case.lower() if case != HILL.title else case} example",
        (
            Field("Method"),
            Field("Quantity"),
            *([Field("Runs")] * (len(names) < 3)),
            *(Field(f"{name} {which}", "index") for name in names for which in ("known", "found")),
        ),
        tuple(
            (
                c.method,
                c.quantity,
                *([c.runs] * (len(names) < 3)),
                *(v for pair in zip(c.expected, c.found, strict=True) for v in pair),
            )
            for c in own
        ),
    )
