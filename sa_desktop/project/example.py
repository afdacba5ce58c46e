"""The worked example: two cover designs for a made-up low-level waste landfill. No real site is described."""

import csv
from collections.abc import Callable

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.columns import Column, History
from sa_desktop.core.files import bundled
from sa_desktop.core.limits import Criterion
from sa_desktop.core.notices import Notice
from sa_desktop.decisions.remembered import Case
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Response, Study
from sa_desktop.tables.dataset import Dataset, Role

NAME = "Mesa Flats landfill"
YEARS = np.linspace(0, 10_000, 41)
AREA = 4e4  # of the cell, m²
# Half-life (yr) and ingestion dose coefficient (mrem/pCi), both rounded.
NUCLIDES = {
    "C": (5.7e3, 2.1e-6),
    "Tc": (2.1e5, 2.4e-6),
    "I": (1.6e7, 4.1e-4),
    "Ra": (1.6e3, 1.0e-3),
    "U": (4.5e9, 1.7e-4),
    "Np": (2.1e6, 4.1e-4),
    "Pu": (2.4e4, 9.3e-4),
}
ISOTOPES = {
    "C": "C-14",
    "Tc": "Tc-99",
    "I": "I-129",
    "Ra": "Ra-226",
    "U": "U-238",
    "Np": "Np-237",
    "Pu": "Pu-239",
}
LIMITS = {  # made up too, to show the kinds of criterion
    "Well_Dose": (25.0, "p95"),
    "Intruder_Dose": (500.0, "median"),
    "Radon_Flux": (20.0, "mean"),
}
SOIL, GEOMEMBRANE = DESIGNS = "Soil cover", "Geomembrane cover"

Inputs = dict[str, Floats]


def example_study(realizations: int = 1000) -> Study:
    cases = {"Well_Dose": (Case("Aquifer test", {"Aquifer_Conductivity": "narrow(0.5)"}),)}
    return Study(
        datasets=tuple(example_dataset(realizations, design=design) for design in DESIGNS),
        analyses=(Analysis(),),
        reports=(
            Report(
                title="Sensitivity Analysis of the Mesa Flats Landfill",
                subtitle="A made-up model, which describes no real site",
            ),
        ),
        responses=tuple(
            Response(design, name, limit, criterion=Criterion.parse(criterion), cases=cases.get(name, ()))
            for design in DESIGNS
            for name, (limit, criterion) in LIMITS.items()
        ),
    )


def example_dataset(realizations: int = 1000, seed: int = 0, design: str = SOIL) -> Dataset:
    """Both designs are run on the same sample."""
    inputs = _latin_hypercube(realizations, seed)
    x = _as_built({column.name: column.values for column in inputs}, design)
    doses = {
        n: (_well_concentration(x, n) * NUCLIDES[n][1] * _water_equivalent(x, n)).T.copy() for n in NUCLIDES
    }
    parts = [History(f"Well_Dose[{n}]", YEARS, doses[n], "mrem/yr", "yr", ISOTOPES[n]) for n in NUCLIDES]
    total = History(
        "Well_Dose", YEARS, np.sum([*doses.values()], axis=0), "mrem/yr", "yr", "Groundwater dose"
    )
    responses = (
        Column("Intruder_Dose", _intruder_dose(x), "Intruder dose", "mrem/yr"),
        Column("Radon_Flux", _radon_flux(x), "Radon flux at the surface", "pCi/m²/s"),
    )
    roles: dict[str, Role] = {column.name: "input" for column in inputs}
    roles |= dict.fromkeys(LIMITS, "response")
    roles |= dict.fromkeys((part.name for part in parts), "ignored")
    made_up = Notice("example", "These realizations come from a made-up model, and describe no real site.")
    return Dataset(
        design,
        (*inputs, *responses),
        roles,
        histories=(total, *parts),
        notices=(made_up,),
        reasons={part.name: f"part-of:{total.name}" for part in parts},
        assessment=NAME,
        scenario=design,
        aleatory=("Climate", "Intrusion_Time"),
        contributors={total.name: tuple(part.name for part in parts)},
    )


def _as_built(x: Inputs, design: str) -> Inputs:
    """A geomembrane keeps water out for longer. Its drainage layers add half a metre, and shed 30%."""
    if design == SOIL:
        return x
    return x | {
        "Cover_Life": x["Cover_Life"] + x["Geomembrane_Life"],
        "Cover_Thickness": x["Cover_Thickness"] + 0.5,
        "Infiltration": 0.7 * x["Infiltration"],
    }


def _latin_hypercube(rows: int, seed: int) -> list[Column]:
    from scipy.special import ndtri

    quantile: dict[str, Callable[[Floats, float, float], Floats]] = {
        "uniform": lambda u, low, high: low + (high - low) * u,
        "log-uniform": lambda u, low, high: low * (high / low) ** u,
        "normal": lambda u, mean, sd: mean + sd * ndtri(u),
        "log-normal": lambda u, median, gsd: median * gsd ** ndtri(u),
        "category": lambda u, first, second: np.searchsorted([first, first + second], u).astype(float),
    }
    random = np.random.default_rng(seed)
    with bundled("resources", "example_inputs.csv").open(encoding="utf-8", newline="") as file:
        return [
            Column(
                row["name"],
                quantile[row["distribution"]](
                    (random.permutation(rows) + random.random(rows)) / rows, float(row["a"]), float(row["b"])
                ),
                row["label"],
                row["unit"],
                tuple(filter(None, row["levels"].split("|"))),
                distribution=row["distribution"],
            )
            for row in csv.DictReader(file)
        ]


def _well_concentration(x: Inputs, nuclide: str) -> Floats:
    """Leaching under a solubility cap, a front through the vadose zone, and mixing: pCi/L by year."""
    from scipy.special import erfc

    def storage(zone: str) -> Floats:
        return x[f"{zone}_Moisture"] + x[f"{zone}_Density"] * x[f"{zone}_Kd[{nuclide}]"]

    flux = x["Infiltration"] / 1000 * np.choose(x["Climate"].astype(int), [1.0, 2.2, 0.6])
    leach_rate = flux / (x["Waste_Thickness"] * storage("Waste"))
    in_pores = x[f"Inventory[{nuclide}]"] * 1e9 / (AREA * x["Waste_Thickness"] * storage("Waste"))
    darcy = x["Aquifer_Conductivity"] * x["Aquifer_Gradient"]
    retardation = x["Aquifer_Porosity"] + x["Aquifer_Density"] * x[f"Aquifer_Kd[{nuclide}]"]
    travel = x["Vadose_Thickness"] * storage("Vadose") / flux + x["Well_Distance"] * retardation / darcy
    elapsed = np.maximum(YEARS[:, None] - x["Cover_Life"], 1e-9)
    spread = 2 * np.sqrt(x["Dispersivity"] / x["Vadose_Thickness"] * elapsed / travel)
    arrived = erfc((1 - elapsed / travel) / spread) / 2
    left = np.exp(-leach_rate * np.maximum(elapsed - travel, 0)) * 0.5 ** (
        YEARS[:, None] / NUCLIDES[nuclide][0]
    )
    dilution = flux / (flux + darcy * x["Mixing_Depth"] / np.sqrt(AREA))
    concentration = np.minimum(in_pores * left, x[f"Solubility[{nuclide}]"]) * arrived * dilution
    return np.where(concentration > 1e-12, concentration, 0.0)


def _food_equivalent(x: Inputs, nuclide: str) -> Floats:
    """The kilograms of garden soil whose activity is eaten in a year."""
    beef = x["Beef_Intake"] * x[f"Beef_Transfer[{nuclide}]"]
    milk = x["Milk_Intake"] * x[f"Milk_Transfer[{nuclide}]"]
    plants = x["Produce_Intake"] + x["Fodder_Intake"] * (beef + milk)
    return x["Homegrown_Fraction"] * plants * x[f"Plant_Uptake[{nuclide}]"] + x["Soil_Intake"] * 365e-6


def _water_equivalent(x: Inputs, nuclide: str) -> Floats:
    """The litres of well water whose activity is swallowed in a year."""
    watering = x["Irrigation_Rate"] * x["Irrigation_Retention"] / (x["Tilling_Depth"] * x["Soil_Density"])
    return 365 * x["Water_Intake"] + watering * _food_equivalent(x, nuclide)


def _in_waste(x: Inputs, nuclide: str, year: Floats | float) -> Floats:
    """pCi/g."""
    grams = AREA * x["Waste_Thickness"] * x["Waste_Density"] * 1e6
    return x[f"Inventory[{nuclide}]"] * 1e12 / grams * 0.5 ** (year / NUCLIDES[nuclide][0])


def _intruder_dose(x: Inputs) -> Floats:
    """A driller spreads the cuttings over a garden, and lives beside it."""
    cuttings = np.pi * (x["Borehole_Diameter"] / 2) ** 2 * x["Waste_Thickness"] * x["Waste_Density"]
    share = cuttings / (x["Garden_Area"] * x["Tilling_Depth"] * x["Soil_Density"])
    soil = {n: share * _in_waste(x, n, x["Intrusion_Time"]) for n in NUCLIDES}
    inhaled = x["Dust_Loading"] * 1e-6 * x["Breathing_Rate"] * x["Outdoor_Fraction"]
    eaten = np.sum([soil[n] * 1e3 * _food_equivalent(x, n) * NUCLIDES[n][1] for n in NUCLIDES], axis=0)
    occupancy = x["Outdoor_Fraction"] + (1 - x["Outdoor_Fraction"]) * x["House_Shielding"]
    return eaten + 0.4 * inhaled * soil["Pu"] + 10 * occupancy * soil["Ra"]


def _radon_flux(x: Inputs) -> Floats:
    decay = 2.1e-6  # of Rn-222, 1/s
    cover = x["Cover_Thickness"] - x["Erosion_Rate"] + x["Dune_Deposition"]  # after 1,000 years
    diffusion = x["Radon_Diffusivity"] * np.exp(-3 * x["Cover_Saturation"] ** 2)
    diffusion = diffusion * np.choose(x["Cover_Condition"].astype(int), [1.0, 1.6, 2.4])
    bare = (
        1e6 * _in_waste(x, "Ra", 1000.0) * x["Waste_Density"] * x["Radon_Emanation"] * np.sqrt(decay * 2e-6)
    )
    return bare * np.exp(-cover * np.sqrt(decay / diffusion))
