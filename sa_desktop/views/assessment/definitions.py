"""What the appendix's chapter on methods says of an assessment."""

from typing import NamedTuple


class Definition(NamedTuple):
    lead: str
    text: str
    reference: str = ""


DEFINITIONS = {
    "revisions": Definition(
        "Comparison of scenarios.",
        "For paired runs, the interval on the difference is that on the mean of the pairs' differences, and "
        "that on the ratio of the means follows from it as in Fieller's method. For unpaired "
        "runs, the two means' intervals are combined as those of independent samples. The inputs are ranked "
        "on the pairs' differences and on the logarithms of their ratios, as on any response. An input could "
        "change the choice where the emulator's mean difference changes sign over its range. Without a "
        "good emulator, the mean difference is tested in each tenth of each input's range, at 5% in all.",
        "Zou, G. Y. and Donner, A. (2008). Construction of confidence limits about effect measures: a "
        "general approach. Statistics in Medicine 27, 1693–1702.",
    ),
    "contributors": Definition(
        "Contributors.",
        "A contributor's share is its mean over the total's mean, at the time when that peaks. Its interval "
        "is that of a ratio at that time, widened to that of a bootstrap in which the peak is found afresh.",
    ),
    "barriers": Definition(
        "Intermediate results.",
        "An intermediate result is explained by the inputs, and takes their place in a second analysis of a "
        "later result. An input behind it stays only if it adds 1% of the variance of that result's ranks. "
        "The links show dependence in the realizations, and not the structure of the simulator.",
    ),
    "loops": Definition(
        "Epistemic and aleatory.",
        "The variance is split between and within the outer realizations by a one-way analysis of variance "
        "with random effects. The interval is a jackknife over the outer realizations, and over any inner "
        "runs that they share. The outer inputs are "
        "ranked on the mean over the inner loop, by blended emulators on the raw scale.",
    ),
}
