"""How each answer that follows a ranking is found, for the chapter on methods. Keyed by report part."""

PASSAGES = {
    "compliance": (
        "Verdict.",
        "It comes from the realizations alone. A response meets its limit where the one-sided 95% "
        "confidence limit on the criterion is on the safe side, and does not meet it where the opposite "
        "confidence limit is on the failing side. Otherwise it is too close to tell. A chance has Clopper "
        "and Pearson's interval, and a percentile that of the order statistics (Wilks, 1941), each at the "
        "effective number of realizations.",
    ),
    "cases": (
        "What-if cases.",
        "The emulator is run on the changed distributions, and its held-out errors are added back so that "
        "the tails are not thinned. A changed input keeps its rank correlation with the others. Where that "
        "is less reliable than reweighting the realizations, reweighting is used. No figure is given where "
        "over 5% of a new distribution lies outside what was sampled.",
    ),
    "measure": (
        "Value of information.",
        "With m the emulator's mean response once an input is known, and L the limit, the expected value "
        "of partial perfect information (EVPPI) is E[max(m − L, 0)] − max(E[m] − L, 0) (Oakley, 2009). The "
        "chance of crossing is the chance that the criterion, once the input is known, lies on the other "
        "side of the limit from its present value. Inputs are ordered by EVPPI where the criterion is the "
        "mean, and otherwise by that chance. Where no such chance reaches 1%, they are ordered by the "
        "variance removed.",
    ),
    "rules": (
        "Rules.",
        "Rules are sought among many points at which the emulator predicts whether the limit is met "
        "(Arzamasov and Böhm, 2021). To score them, their thresholds are chosen again with each fold's "
        "emulator, and applied to the realizations that were held out from it.",
    ),
    "causes": (
        "Causes of a realization.",
        "Its departure from the mean is split among the inputs by Shapley values on the emulator "
        "(Štrumbelj and Kononenko, 2014). What is left is shown as unexplained.",
    ),
    "more-runs": (
        "Further realizations.",
        "Intervals are taken to shrink with the square root of the number of realizations. The number given "
        "would settle a verdict or an order with a chance of 80%, if the present estimates are right.",
    ),
}
REFERENCES = {
    "compliance": (
        "Wilks, S. S. (1941). Determination of sample sizes for setting tolerance limits. Annals of "
        "Mathematical Statistics 12, 91–96."
    ),
    "measure": (
        "Oakley, J. E. (2009). Decision-theoretic sensitivity analysis for complex computer models. "
        "Technometrics 51, 121–129."
    ),
    "rules": (
        "Arzamasov, V. and Böhm, K. (2021). REDS: rule extraction for discovering scenarios. Proceedings "
        "of SIGMOD 2021, 115–128."
    ),
    "causes": (
        "Štrumbelj, E. and Kononenko, I. (2014). Explaining prediction models and individual predictions "
        "with feature contributions. Knowledge and Information Systems 41, 647–665."
    ),
}
