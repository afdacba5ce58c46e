"""The verification report."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from sa_desktop.answers.cases import G_COEFFICIENTS, G_SHARES, HILL, QUADRATIC, Case, Drawn
from sa_desktop.blocks.document import Block, Document, Facts, Paragraph, Section
from sa_desktop.blocks.tables import Field, Table, formatted
from sa_desktop.core.notices import Notice
from sa_desktop.core.versions import versions
from sa_desktop.emulators.description import NEPTUNE
from sa_desktop.methods import registry
from sa_desktop.verification import published
from sa_desktop.verification.checks import Check, Outcome
from sa_desktop.views.glossary import statistic
from sa_desktop.views.wording import listed

TUTORIAL = (
    "The two functions are those of the sensitivity tutorial of IBIS, by Lawrence Livermore National "
    "Laboratory. The ranges of their inputs were chosen for this report."
)
ERRORS = (
    "Each error is the largest difference from the known answer over all the values of a quantity. A "
    "relative error is a share of the known value, and a shortfall is one that counts only values that are "
    "too small. For the end of an interval these apply to its distance from the estimate. Known answers come "
    "from closed forms, quadrature, textbook formulas applied directly to the sample, or SALib. Tolerances "
    "allow for sampling error at the stated number of runs. Runs are a Latin hypercube unless marked "
    "otherwise. On a hypercube, the methods of chosen points use an emulator. Every analysis has the seed "
    "0."
)


def document(outcome: Outcome) -> Document:
    used = dict.fromkeys(check.trial.case for check in outcome.checks if check.trial)
    cases = tuple(Paragraph(case.description, f"{case.title}.") for case in used)
    tables = tuple(_checks(subject, checks) for subject, checks in _by_subject(outcome).items())
    return Document(
        "Verification Report",
        (
            Section("Result", _result(outcome)),
            Section("Cases", cases),
            Section("Checks", (Paragraph(ERRORS), *tables)),
            Section("The published g-function table", _published(outcome)),
            Section(
                "The tutorial's examples",
                (Paragraph(TUTORIAL), *(_example(c, outcome.checks) for c in (QUADRATIC, HILL))),
            ),
        ),
        f"SA Desktop {versions()['SA Desktop']}: {'passed' if outcome.passed else 'FAILED'}",
        date=date.today().isoformat(),
    )


def _result(outcome: Outcome) -> tuple[Block, ...]:
    checks, failed = outcome.checks, [check for check in outcome.checks if not check.passed]
    methods = len({check.subject for check in checks} & set(registry.NAMES))
    verdict: Block = Paragraph(
        f"All {len(checks)} checks of {methods} methods are within their tolerances. They took "
        f"{outcome.seconds:.0f} seconds on this computer, with these versions:",
        "Passed.",
    )
    if failed:
        names = listed(list(dict.fromkeys(check.subject for check in failed)))
        text = f"FAILED: {len(failed)} of {len(checks)} checks, of {names}."
        verdict = Notice("not-verified", text, "Do not rely on these methods on this computer.", "error")
    rows = tuple(
        (_title(subject), len(own), sum(not check.passed for check in own))
        for subject, own in _by_subject(outcome).items()
    )
    fields = Field("Subject"), Field("Checks", "count"), Field("Failed", "count")
    return verdict, Facts(tuple(versions().items())), Table("Checks by subject", fields, rows)


def cells(check: Check) -> tuple[str, ...]:
    """The case, runs, quantity, error, tolerance and verdict."""
    answer = check.answer
    quantity = statistic(answer.quantity).heading + f" ({answer.measure})" * (answer.measure != "absolute")
    errors = f"{answer.error:.2g}" if np.isfinite(answer.error) else "–", f"{answer.tolerance:.2g}"
    return _case(check), _runs(check), quantity, *errors, "pass" if check.passed else "FAIL"


def _case(check: Check) -> str:
    if (trial := check.trial) is None:
        return ""
    settings = (f"{name} = {formatted(value, 'text')}" for name, value in trial.settings.items())
    return ", ".join([trial.case.title, *[f"{trial.scale} scale"] * (trial.scale != "raw"), *settings])


def _runs(check: Check) -> str:
    """With the kind of sample, unless the method took it as an ordinary one."""
    if check.trial is None or check.result is None:
        return ""
    named = check.result.findings.source == "design" or isinstance(check.trial.plan, Drawn)
    return f"{check.result.rows_used:,}" + f" ({check.trial.plan.title})" * named


def _by_subject(outcome: Outcome) -> dict[str, list[Check]]:
    subjects = dict.fromkeys(check.subject for check in outcome.checks)
    return {subject: [check for check in outcome.checks if check.subject == subject] for subject in subjects}


def _title(subject: str) -> str:
    return registry.method(subject).title if subject in registry.NAMES else subject


def _checks(subject: str, checks: Sequence[Check]) -> Table:
    fields = (
        *map(Field, ("Case", "Runs", "Quantity")),
        Field("Error", "number", "The largest difference from the known answer."),
        Field("Tolerance", "number", "The largest error that passes."),
        Field("Result"),
    )
    return Table(_title(subject), fields, tuple(map(cells, checks)))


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
    def entries(values: Sequence[float], printed: str, runs: str) -> list[str]:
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
        table.append(entries(column.values, column.fit, ""))
        result = next((c.result for c in outcome.checks if c.trial == column.trial), None)
        here = entries(column.recomputed(result).tolist(), "", f"{result.rows_used:,}") if result else None
        table.append(here or ["–"] * len(names))
    return Table(f"{title} on the g-function", tuple(fields), tuple(zip(*table, strict=True)))


def _example(case: Case, checks: Sequence[Check]) -> Table:
    own = [
        c
        for c in checks
        if c.trial and c.trial.case == case and c.answer.by_input and c.answer.quantity != "significant"
    ]
    names = [each.name for each in case.inputs]
    return Table(
        f"Known and found values for the case “{case.title}”",
        (
            Field("Method"),
            Field("Quantity"),
            *([Field("Runs")] * (len(names) < 3)),
            *(Field(f"{name} {which}", "index") for name in names for which in ("known", "found")),
        ),
        tuple(
            (
                c.subject,
                statistic(c.answer.quantity).heading,
                *([_runs(c)] * (len(names) < 3)),
                *np.column_stack([c.answer.known, c.answer.found]).ravel().tolist(),
            )
            for c in own
        ),
    )
