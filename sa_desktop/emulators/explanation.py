"""What every emulator method keeps beside its ranking. Responses are on the scale of the analysis."""

from sa_desktop.core.arrays import Flags, Floats, Ints
from sa_desktop.core.records import record
from sa_desktop.emulators.emulator import Emulator
from sa_desktop.emulators.fitting.member import Member


@record("curve")
class Curve:
    """The mean response against one input, with a 95% band. A category has a point for each level."""

    input: str
    x: Floats
    y: Floats
    low: Floats
    high: Floats
    local: bool = False  # accumulated local effects, in results of version 1
    strongest: tuple[float, float] | None = None  # the range of x over which the influence is strongest
    conditional: bool = False  # the conditional mean, for a dependent input; otherwise partial dependence


@record("pair-index")
class Pair:
    """The share of the variance that two entries of the ranking explain only together."""

    names: tuple[str, str]
    index: float


@record("surface")
class Surface:
    """Partial dependence on two inputs: `z[row, column]` is at (x[column], y[row])."""

    inputs: tuple[str, str]
    x: Floats
    y: Floats
    z: Floats


@record("chaos-terms")
class ChaosTerms:
    """Products of orthonormal polynomials, strongest first, and their shares of the variance.

    `inputs` (positions in the sample) and `degrees` are terms by factors. A degree of 0 is no factor.
    """

    inputs: Ints
    degrees: Ints
    shares: Floats


@record("stability")
class Stability:
    """The SI of the leading entries, from part of the realizations and from each replicate alone."""

    names: tuple[str, ...]
    sizes: Ints
    by_size: Floats  # sizes by names
    replicates: tuple[str, ...] = ()
    by_replicate: Floats | None = None  # replicates by names


@record("emulator-summary")
class Explanation:
    """Goes with a ranking of si, si_low, si_high, first, first_low, first_high, total, total_low,
    total_high, shapley and significant; `gbm` and `forest` add relative_influence, and `mars` loss_of_fit."""

    predicted: Floats  # held out, for each row in use
    members: tuple[Member, ...]
    noise_floor: float  # as an SI
    curves: tuple[Curve, ...] = ()  # for each significant input or member of a significant group
    pairs: tuple[Pair, ...] = ()  # strongest first
    surfaces: tuple[Surface, ...] = ()
    stability: Stability | None = None
    terms: ChaosTerms | None = None  # where the emulator is one expansion
    emulator: Emulator | None = None  # None in results of version 1
    leads: Flags | None = None  # of the significant entries: whether a row leads a column, at 95%
