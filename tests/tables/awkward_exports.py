"""The right result of each awkward export, which both the command line and the wizard must give."""

from dataclasses import dataclass

import numpy as np

K = ("Ka", "Kb", "Kc", "Kd")  # Dose = 4 Ka + 2 Kb + Kc, so Ka has 16/21 of the variance
FISH = ("birth-rate", "food-supply")


@dataclass(frozen=True)
class Case:
    files: str
    response: str
    rows: int
    inputs: tuple[str, ...]  # the leading one first
    share: float = 0  # of the leading input, where the response is linear
    told: str = ""
    first: float | None = None  # the response of the first realization
    times: tuple[float, ...] = ()
    unit: str = ""
    linear: bool = False
    id: str = ""
    answer: tuple[str, ...] = ()  # the option and the value that answer a question

    def check(self, dataset):
        sample = dataset.sample(self.response)
        assert (len(sample.rows), sorted(sample.names)) == (self.rows, sorted(self.inputs))
        assert self.told in " ".join(map(str, sample.notices))
        assert sample.response.unit == self.unit
        strengths = [abs(np.corrcoef(sample.values(name), sample.raw)[0, 1]) for name in self.inputs]
        assert np.argmax(strengths) == 0
        assert self.first is None or np.isclose(sample.raw[0], self.first, rtol=1e-7, atol=0)
        assert not self.times or np.allclose(dataset.history(self.response).times, self.times, rtol=1e-4)
        assert not self.id or dataset.named("id") == (self.id,)


CASES = [
    Case("cut_last.csv", "Dose", 199, K, 0.76, "ends in “2.10313”", 3.12839e-05),
    Case("hidden_rows.xlsx", "Dose", 180, K, 0.76, "hidden", answer=("--hidden-rows", "exclude")),
    Case("np_repr_input.csv", "Dose", 200, K, 0.76),
    Case("duration.xlsx", "Drain time", 200, K, 0.76, first=31.2839, unit="h"),
    Case("duration_input.xlsx", "Dose", 200, ("Storm length", *K[1:]), 0.76),
    Case("stars.txt", "Dose", 196, K, 0.76, "the top of its range is missing", 5318.26),
    Case("uranie.dat", "Dose", 120, K, 0.76, first=4.02398, id="tds__n__iter__"),
    Case("psuade.dat", "Dose", 120, K, 0.76, first=4.02398),
    Case(
        "goldsim_inputs.txt goldsim_us_dates.txt",
        "Dose",
        60,
        ("A", "B", "C"),
        first=1.98367,
        times=tuple(20 * 365.2425 * step for step in range(6)),
        unit="mrem/yr",
    ),
    Case("netlogo_final.csv", "percent-burned", 162, ("cover", "wind"), first=16.7, id="[run number]"),
    Case("netlogo_resaved.csv", "percent-burned", 162, ("cover", "wind"), first=16.7, id="[run number]"),
    Case("netlogo_steps.csv", "count fish", 40, FISH, times=tuple(range(21))),
    Case("netlogo_stop_early.csv", "count fish", 40, FISH, told="24 stop early"),
    Case("long_history.csv", "Dose", 40, K[:3], times=tuple(range(0, 2500, 100))),
    Case("own_times_inputs.csv own_times_results.csv", "Dose", 60, K, told="times of their own"),
    Case(
        "ema_experiments.csv ema_stock.csv ema_TIME.csv",
        "ema_stock",
        60,
        ("a", "b", "c"),
        first=3.879,
        times=tuple(range(2000, 2021)),
    ),
    Case(
        "goldsim_inputs.txt goldsim_sorted_table.txt",
        "Peak_Dose",
        60,
        ("A", "B", "C"),
        linear=True,
        first=1.98367,
        unit="mrem/yr",
    ),
]
REFUSED = [
    ("goldsim_inputs.txt goldsim_centuries.txt", "Their years have two digits"),
    ("password.xlsx", "protected by a password"),
]
