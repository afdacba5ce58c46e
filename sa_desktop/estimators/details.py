"""What the methods keep beside their rankings. Light to import."""

from sa_desktop.core.arrays import Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.explanation import Member, Stability


@record("assumption")
class Assumption:
    """The check of one assumption of a regression. `p` is NaN where the check is a threshold."""

    name: str
    test: str
    statistic: float
    p: float
    met: bool
    consequence: str


@record("coefficients")
class Coefficients:
    """In original units, the intercept first. A term is the product of the inputs in its `factors`."""

    factors: tuple[tuple[str, ...], ...]
    levels: tuple[str, ...]
    values: Floats
    errors: Floats
    p: Floats


@record("regression-fit")
class RegressionFit:
    """`r2` is that of the fitted rows, as a statistics package prints it."""

    ranks: bool
    coefficients: Coefficients
    r2: float
    adjusted_r2: float
    f: float
    p: float
    freedom: int
    residual_sd: float
    fitted: Floats
    residuals: Floats  # standardized
    assumptions: tuple[Assumption, ...]


@record("stepwise-fit")
class StepwiseFit:
    """For each step: the input, +1 if it entered and -1 if it left, its p value, and R² afterwards."""

    inputs: tuple[str, ...]
    moves: Ints
    p: Floats
    r2: Floats
    entry: float
    exit: float
    predicted: Floats  # held out
    stability: Stability | None  # of the squared coefficients, if any input entered


@record("shrinkage-path")
class ShrinkagePath:
    """From most shrinkage to least. `coefficients` is penalties by `inputs`."""

    inputs: tuple[str, ...]
    coefficients: Floats
    shrinkage: Floats  # the L1 norm over its unpenalized value
    penalties: Floats
    r2: Floats
    r2_error: Floats
    chosen: int
    unpenalized: bool  # False where there are too few rows for that fit, and the path's end stands in


@record("conditionals")
class Conditionals:
    """The response's distribution over slices of one input: `shares[slice, k]` lie at or below `y[k]`."""

    input: str
    slices: tuple[str, ...]
    y: Floats
    shares: Floats
    overall: Floats


@record("distribution-fit")
class DistributionFit:
    slices: int
    permutations: int
    conditionals: tuple[Conditionals, ...]


@record("tornado")
class Tornado:
    """The response at the base point (NaN for pairs), and what each entry's low and high are called."""

    base: float
    ends: dict[str, tuple[str, str]]


@record("second-order-indices")
class Interactions:
    """Second-order indices, and their standard errors, of each two of `names`.

    `classic` is the noisier estimate of Saltelli (2002) that SALib prints, its first input down the rows.
    """

    names: tuple[str, ...]
    indices: Floats
    errors: Floats
    classic: Floats


@record("spectra")
class Spectra:
    """For the curve of each of `names`, the share of the variance at the frequencies 1, 2, 3 and so on."""

    names: tuple[str, ...]
    shares: Floats
    frequency: int
    harmonics: int


@record("design-run")
class Survey:
    """How a method of chosen points was run: on the design of this kind, or if that is empty on `members`.

    `size` counts its paths, blocks or base points, or the runs of one search curve.
    """

    size: int
    levels: int = 0
    particulars: Tornado | Interactions | Spectra | None = None
    design: str = ""
    members: tuple[Member, ...] = ()
    noise_floor: float = 0.0
