"""Mutual information, delta and PAWN, and the distributions that they compare."""

from sa_desktop.blocks.document import Block, Equation, Paragraph, Section
from sa_desktop.blocks.figures import Axis, Figure, Line, Panel
from sa_desktop.core.results import Result
from sa_desktop.estimators.details import Conditionals, DistributionFit
from sa_desktop.views.display import Display
from sa_desktop.views.drawing import axis_of
from sa_desktop.views.standard import ranking_section

DRAWN = 4


def sections(result: Result, display: Display) -> tuple[Section, ...]:
    fit: DistributionFit = result.findings.detail
    others = [
        f"pawn_{name}" for name in ("median", "mean", "maximum") if name != result.settings.get("summary")
    ]
    keys = (result.ranking.by, "information_correlation", *others, "uncorrected", "noise_floor", "p")
    ranking = ranking_section(result, display, keys, ("uncorrected",))
    if not (panels := tuple(_panel(result, each) for each in fit.conditionals[:DRAWN])):
        return (ranking,)
    figure = Figure(
        f"The distribution of {result.sample.response.title} within slices of each leading input. "
        "The dashed line is that of all realizations.",
        panels,
        columns=min(len(panels), 2),
        height=0.3 + 2.9 * ((len(panels) + 1) // 2),
    )
    return ranking, Section("Distributions", (figure,), "details")


def information_definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Mutual information, in nats, is zero only where the response is independent of the input:"
        ),
        Equation(
            "I_i = sum_(a, b) p_(a b) ln (p_(a b)) / (p_a p_b)",
            "Ii = Σ p(a, b) ln[ p(a, b) / (p(a) p(b)) ]",
        ),
        Paragraph(
            "Here p is the share of the realizations in slice a of the input and class b of the response. "
            "The mean that chance gives is subtracted. Slicing loses some information, so a significant "
            "input is raised to the lower bound given by the correlation of normal scores, and to the "
            "value on a finer table, with Grassberger's correction, where that adds more than noise."
        ),
        _floor(result),
    )


def delta_definition(result: Result) -> tuple[Block, ...]:
    return (
        Paragraph(
            "Delta is half the mean area between the response's density f and its density given the input:"
        ),
        Equation(
            "delta_i = 1/2 E[integral abs(f(y) - f(y | x_i)) dif y]",
            "δi = ½ E[ ∫ |f(y) − f(y | xi)| dy ]",
        ),
        Paragraph(
            "It does not depend on the response's scale, so densities are smoothed along the response's "
            "ranks. A value that many realizations share, such as zero, is kept as a point mass. The part "
            "that chance gives is subtracted in quadrature, strong inputs are measured again with less "
            "smoothing, and an estimate under the noise floor is reported as zero."
        ),
        _floor(result),
    )


def pawn_definition(result: Result) -> tuple[Block, ...]:
    summary = result.settings["summary"]
    return (
        Paragraph(
            f"PAWN is the {summary}, over the slices of an input, of the largest gap between the response's "
            "cumulative distribution F and that within the slice:"
        ),
        Equation(
            f'"PAWN"_i = op("{summary}", limits: #true)_k max_y abs(F(y) - F(y | x_i in "slice" k))',
            f"PAWNi = {summary} over k of max |F(y) − F(y | xi in slice k)|",
        ),
        Paragraph("Chance alone gives a gap above zero, so compare each value with its noise floor."),
        _floor(result),
    )


def _floor(result: Result) -> Paragraph:
    fit: DistributionFit = result.findings.detail
    return Paragraph(
        f"Each input is cut into about {fit.slices} slices with equally many realizations. Equal values "
        "stay together, and each level of a category is a slice. The noise floor comes from a gamma "
        f"distribution fitted to {fit.permutations:,} random permutations of the response. It is set so "
        f"that the chance of ranking any input without influence is {result.settings['level']:g}. Each "
        "input is judged alone, so one that only depends on an influential input is ranked too."
    )


def _panel(result: Result, found: Conditionals) -> Panel:
    axis = axis_of(result.sample.response, result.sample.raw)
    shown = found.y > 0 if axis.log else slice(None)
    lines = (
        Line(found.y[shown], shares[shown], k, title, width=1.6)
        for k, (title, shares) in enumerate(zip(found.slices, found.shares, strict=True))
    )
    overall = Line(found.y[shown], found.overall[shown], "ink", width=1, dashed=True)
    up = Axis("Share at or below", percent=True, range=(0, 1.02))
    return Panel((*lines, overall), axis, up, result.sample.column(found.input).title_with_unit)
