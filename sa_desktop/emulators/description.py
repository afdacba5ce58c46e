"""What every emulator method does alike, in words for the report, and the sources of the methods."""

from sa_desktop.blocks.document import Block, Bullets, Equation, Paragraph

VERSION = 3  # of every method that fits an emulator

BOOSTING = (
    "Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. "
    "Annals of Statistics 29, 1189–1232."
)
MARS = "Friedman, J. H. (1991). Multivariate adaptive regression splines. Annals of Statistics 19, 1–67."
SPARSE_CHAOS = (
    "Blatman, G. and Sudret, B. (2010). An adaptive algorithm to build up sparse polynomial chaos expansions "
    "for stochastic finite element analysis. Probabilistic Engineering Mechanics 25, 183–197."
)
NEPTUNE = (
    "Neptune and Company (2011). Machine Learning for Sensitivity Analysis of Probabilistic Environmental "
    "Models. Clive DU PA, Appendix 15."
)
COMMON = (
    "Sobol', I. M. (2001). Global sensitivity indices for nonlinear mathematical models and their Monte "
    "Carlo estimates. Mathematics and Computers in Simulation 55, 271–280.",
    "Owen, A. B. (2014). Sobol' indices and Shapley value. SIAM/ASA Journal on Uncertainty Quantification "
    "2, 245–251.",
    "MacKay, D. J. C. (1992). Bayesian interpolation. Neural Computation 4, 415–447.",
)
BLEND_REFERENCES = (
    "Breiman, L. (1996). Stacked regressions. Machine Learning 24, 49–64.",
    "Foresee, F. D. and Hagan, M. T. (1997). Gauss-Newton approximation to Bayesian learning. Proceedings of "
    "the International Conference on Neural Networks 3, 1930–1935.",
    "Oakley, J. E. and O'Hagan, A. (2004). Probabilistic sensitivity analysis of complex models: a Bayesian "
    "approach. Journal of the Royal Statistical Society B 66, 751–769.",
    "Friedman, J. H. and Stuetzle, W. (1981). Projection pursuit regression. Journal of the American "
    "Statistical Association 76, 817–823.",
    "Beylkin, G., Garcke, J. and Mohlenkamp, M. J. (2009). Multivariate regression and machine learning with "
    "sums of separable functions. SIAM Journal on Scientific Computing 31, 1840–1857.",
    SPARSE_CHAOS,
    MARS,
    BOOSTING,
    *COMMON,
)
_EMULATORS = (
    "Neural network (Foresee and Hagan, 1997). Each input passes through a smooth curve into one hidden "
    "layer, which has a linear path, smooth ramps and the logarithm of a sum of exponentials. It is trained "
    "by the Levenberg–Marquardt method, with weight penalties that maximize the Bayesian evidence, and its "
    "residuals are searched for further inputs. Several networks are averaged. Their final fit to "
    "a long-tailed response gives more weight to the tail, and less to outliers.",
    "Gaussian process (Oakley and O'Hagan, 2004), with a length scale for each input, chosen by maximum "
    "likelihood, and a sum of three Gaussian kernels that approximates a Matérn 3/2 kernel.",
    "Polynomial chaos (Blatman and Sudret, 2010): a sparse sum of orthonormal polynomials, built by forward "
    "selection and cut where its leave-one-out error is least. Where the evidence favours many small "
    "effects, a line, a parabola or a cubic for every input is added by ridge regression (MacKay, 1992).",
    "Linear regression: the same search and ridge regression, on lines and their products alone. Unlike the "
    "other emulators, it takes skewed inputs in their own units.",
    "Projection pursuit (Friedman and Stuetzle, 1981): a polynomial of up to three weighted sums of inputs.",
    "Regression splines, or MARS (Friedman, 1991): a sum of products of lines, hinges and steps.",
    "A product of curves, one for each input (Beylkin et al., 2009), fitted by alternating least squares.",
    "Boosted trees (Friedman, 2001), of depth four.",
)


def blend() -> tuple[Block, ...]:
    """The emulators of the default method."""
    return (
        Paragraph("Eight kinds of emulator are fitted to the realizations:", "Emulator."),
        Bullets(_EMULATORS),
        Paragraph(
            "They are blended with non-negative weights w that sum to one and minimize the held-out Huber "
            "loss (Breiman, 1996), with a slight pull towards equal weights. "
            "A weight under 0.1 is dropped, as is an emulator that predicts worse "
            "than the mean while another does not. A final sparse expansion and the final "
            "splines are averaged with those of the five folds, whose average also replaces any final fit "
            "that is clearly worse on its own realizations than they are on held-out ones. "
            "An emulator that falls far behind is dropped after an early fold, and its "
            "R² is for the folds that it ran. Where the network is far ahead on the first fold of a "
            "long-tailed response, the splines, projection pursuit, the Gaussian process and the trees are "
            "not tried. The network and ridge regression fit a long-tailed response "
            "through the inverse hyperbolic sine, and are transformed back. An exceedance is also fitted "
            "through the response beneath it. Where the network leads the blend and was fitted on "
            "nearly a log scale, an added log result continues from those networks alone. The Gaussian "
            "process learns from at most 1,200 realizations, the expansion from 10,000, "
            "the trees from 30,000 and the others from 4,000. "
            "A complete factorial that shows no noise needs no emulator if it has up to 64 runs, or up to "
            "1,024 with at most four levels of each input: its "
            "indices are exact sums of squares. Each result lists the emulators that it used."
        ),
        Equation("f(x) = sum_m w_m f_m (x)", "f(x) = Σₘ wₘ fₘ(x)"),
    )


def procedure() -> tuple[Block, ...]:
    return (
        Paragraph(
            "The inputs are screened by a sparse polynomial search, in which a new input must explain more "
            "than is expected by chance from an input with no effect, and then by ridge regression on all of "
            "them. The realizations are split into five folds, and the screening and the fit are both "
            "repeated without each fold to predict it. Realizations that are not independent of each other "
            "share a fold; of two crossed loops, the folds divide the one that is harder to predict. "
            "The indices come from a final fit with no fold held out, integrated over each "
            "input's sampled values. Inputs are ranked as one group if they are correlated in pairs, or if "
            "the effect of one is correlated with the summed effect of the others.",
            "Screening.",
        ),
        Paragraph(
            "S and T are shares of the response's variance, not the emulator's. The unexplained variance is "
            "taken as noise so far as repeated runs, or a fit that does not improve with more realizations, "
            "show it to be. The rest is unresolved structure. The final fit is credited with the median "
            "fold's R², if that is higher, and with a share R²/2 of the structure that is left, which raises "
            "every S and T in proportion. What remains, times R², is added to T along the inputs on which "
            "the five fits disagree. "
            "The 95% intervals combine the sampling error of the inputs' "
            "distributions (by Student's t, on the log odds of the index), "
            "the jackknife over those fits (its variance halved where the final fit is an "
            "average) and an allowance for "
            "unresolved structure. The interval on SI is for the simulator's own share, which SI approaches "
            "as R² nears one. An input that was not found has an upper bound.",
            "Error.",
        ),
        Paragraph(
            "The noise floor is the SI that the largest of p inputs with no effect would exceed once in "
            "fifty analyses of n independent realizations, and at least 0.0001. An input is not ranked if "
            "its SI is at or below the floor, or if most of the five fits give it under a fifth of its "
            "total index.",
            "Noise floor.",
        ),
        Equation('"floor" = (1 - R^2) (2 ln(50 p)) / n', "floor = (1 − R²) · 2 ln(50 p) / n"),
        Paragraph(
            "An input's influence is strongest over the range that holds half of its curve's total rise "
            "and fall within the fewest realizations.",
            "Strongest range.",
        ),
    )
