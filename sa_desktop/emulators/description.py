"""What every emulator method does alike, in words for the report, and the sources of the methods."""

from sa_desktop.blocks.document import Block, Equation, Paragraph
from sa_desktop.core.results import Result

VERSION = 1  # of every method that fits an emulator

BOOSTING = (
    "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. "
    "Annals of Statistics 29, 1189–1232."
)
MARS = "Friedman, J. H. (1991). Multivariate adaptive regression splines. Annals of Statistics 19, 1–67."
SPARSE_CHAOS = (
    "Blatman, G. and Sudret, B. (2010). An adaptive algorithm to build up sparse polynomial chaos expansions "
    "for stochastic finite element analysis. Probabilistic Engineering Mechanics 25, 183–197."
)
PROCESSES = (
    "Oakley, J. E. and O'Hagan, A. (2004). Probabilistic sensitivity analysis of complex models: a Bayesian "
    "approach. Journal of the Royal Statistical Society B 66, 751–769."
)
STACKING = "Breiman, L. (1996). Stacked regressions. Machine Learning 24, 49–64."
NEPTUNE = (
    "Neptune and Company (2011). Machine Learning for Sensitivity Analysis of Probabilistic Environmental "
    "Models. Clive DU PA, Appendix 15."
)
COMMON = (
    "Sobol', I. M. (2001). Global sensitivity indices for nonlinear mathematical models and their Monte "
    "Carlo estimates. Mathematics and Computers in Simulation 55, 271–280.",
    "Owen, A. B. (2014). Sobol' indices and Shapley value. SIAM/ASA Journal on Uncertainty Quantification "
    "2, 245–251.",
    "Apley, D. W. and Zhu, J. (2020). Visualizing the effects of predictor variables in black box supervised "
    "learning models. Journal of the Royal Statistical Society B 82, 1059–1086.",
)
BLEND_REFERENCES = (STACKING, SPARSE_CHAOS, MARS, PROCESSES, BOOSTING, *COMMON)


def blend(result: Result) -> tuple[Block, ...]:
    """The emulators of the default method."""
    return (
        Paragraph(
            "Several kinds of emulator are fitted, and blended with the weights w, none negative and summing "
            "to one, that give the least held-out error.",
            "Emulator.",
        ),
        Equation("f(x) = sum_m w_m f_m (x)", "f(x) = Σₘ wₘ fₘ(x)"),
    )


def procedure() -> tuple[Block, ...]:
    return (
        Paragraph(
            "The inputs are screened by a sparse polynomial search, in which a new input must explain more "
            "than the luckiest of all the others could by chance. The realizations are split into five "
            "folds, and the screening and the fit are both repeated without each fold to predict it. "
            "Realizations with the same inputs share a fold. The indices come from a last fit to all of "
            "them, integrated over each input's own sampled values.",
            "Screening.",
        ),
        Paragraph(
            "S and T are shares of the response's variance, not the emulator's, so they are scaled down by "
            "the emulator's error. Where that error is fine detail rather than noise, it is added back to T "
            "along the inputs on which the five fits disagree. The 95% intervals and bands combine the "
            "sampling error of the inputs' distributions with the jackknife over those fits, and intervals "
            "are widened upwards for the unexplained variance.",
            "Error.",
        ),
        Paragraph(
            "The noise floor is the SI that the luckiest of p inert inputs would pass once in fifty "
            "analyses of n effective realizations. It is at least 0.0001, and at least the SI of any input "
            "that most of the five fits do without. An input at or below it is not distinguishable from "
            "zero, and is not ranked.",
            "Noise floor.",
        ),
        Equation('"floor" >= (1 - R^2) (2 ln(50 p)) / n', "floor ≥ (1 − R²) · 2 ln(50 p) / n"),
        Paragraph(
            "An input's influence is strongest over the range that holds half of its curve's total rise "
            "and fall within the fewest realizations.",
            "Strongest range.",
        ),
    )
