import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sa_desktop.core.notices import Refusal
from sa_desktop.designs import plans
from sa_desktop.designs.recognition import recognize
from sa_desktop.tables.definitions import parsed, read_definitions
from sa_desktop.tables.request import Request
from tests.samples import sample_of

SHARES = np.array([0.001, 0.2, 0.5, 0.9, 0.999])


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("uniform(1, 5)", stats.uniform(1, 4)),
        ("LogUniform(1e-1, 100)", stats.loguniform(0.1, 100)),
        ("normal(2,5; 1,5)", stats.norm(2.5, 1.5)),
        ("log-normal(3, 2)", stats.lognorm(np.log(2), scale=3)),
        ("triangular(1, 2.5, 6)", stats.triang(0.3, 1, 5)),
        ("triangular(1, 1, 6)", stats.triang(0, 1, 5)),
        ("beta(2, 5, 1, 9)", stats.beta(2, 5, 1, 8)),
        ("gamma(2, 3)", stats.gamma(2, scale=3)),
        ("Weibull(1.5, 4)", stats.weibull_min(1.5, scale=4)),
    ],
)
def test_quantiles_whole_and_truncated(text, known):
    np.testing.assert_allclose(parsed(f"x={text}").marginal().quantile(SHARES), known.ppf(SHARES))
    low, high = known.cdf([2, 4])
    truncated = parsed(f"x={text} from 2 to 4").marginal().quantile(SHARES)
    np.testing.assert_allclose(truncated, known.ppf(low + SHARES * (high - low)))


def test_discrete_values_come_in_their_proportions():
    texts = "n=discrete(5: 0.2, 1: 0.5, 9: 0.3) to 6", "soil=discrete(sand: 0.25, clay: 0.75)"
    n, soil = plans.make(plans.LatinHypercube(700), [parsed(text) for text in texts])
    assert ((n.values == 1).sum(), (n.values == 5).sum()) == (500, 200)
    assert (soil.levels, soil.values.sum()) == (("sand", "clay"), 525)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x=uniform(2, 1)", "minimum must be under"),
        ("x=uniform(1)", "takes 2 numbers"),
        ("x=uniform(1,000; 2,000)", "not a plain number"),
        ("x=normal(0, nan)", "not a plain number"),
        ("x=log-normal(1, 0.5)", "above 1"),
        ("x=cauchy(0, 1)", "no distribution “cauchy”"),
        ("x=uniform(0, 1) from 2", "leaves nothing"),
        ("x=discrete(1: 0.5, 2: 0.6)", "sum to 1.1"),
        ("x=discrete(1: 0.5, 2)", "all with a probability"),
        ("x=discrete(3)", "would not vary"),
        ("x=discrete(a, b) to 1", "cannot be truncated"),
        ("x=log-normal(1e300, 1e9)", "too large"),
        ("Realization=uniform(0, 1)", "Two columns"),
        ("uniform", "not understood"),
    ],
)
def test_a_bad_input_is_named(text, words):
    with pytest.raises(Refusal, match=words):
        plans.make(plans.LatinHypercube(), [parsed(text)])


def test_a_plan_too_large_is_refused_before_it_is_made():
    with pytest.raises(Refusal, match="past the limits"):
        plans.make(plans.Sobol(65_536, True), [parsed(f"x{j}=uniform(0, 1)") for j in range(500)])


@pytest.mark.parametrize(
    "text",
    [
        "Kd\tlognormal\t10, 2\t1\t\tmL/g\nn\tdiscrete\t1, 2",
        'Name,Distribution,Parameters,From,Unit\nKd,log-normal,"10, 2",1,mL/g\nn,discrete,"1, 2",,',
        "Inputs of 2027\nUnit;Input;Distribution;Parameter 1;Parameter "
        "2;From\nmL/g;Kd;Log-normal;10;2;1\n;n;discrete;1;2;",
    ],
)
def test_a_table_of_inputs_as_users_write_it(text):
    kd, n = read_definitions(Request(text=text))
    assert (kd.name, kd.kind, kd.low, kd.unit) == ("Kd", "log-normal", "1", "mL/g")
    assert kd.marginal().quantile(np.array([0.5])) == pytest.approx(10, abs=0.01)
    assert list(n.marginal().values) == [1, 2]


SMALL = {
    "oat": plans.OneAtATime(),
    "morris": plans.Morris(6, "6"),
    "fast": plans.Fast(129),
    "sobol": plans.Sobol(16, True),
    "derivative": plans.Derivative(8),
}
TEXTS = [
    "uniform(0, 1)",
    "log-normal(1e-6, 10)",
    "normal(50, 1) from 48",
    "gamma(0.5, 2)",
    "discrete(1, 2, 7)",
]


@given(
    st.sampled_from(list(SMALL)), st.lists(st.sampled_from(TEXTS), min_size=1, max_size=7), st.integers(0, 99)
)
def test_every_plan_is_recognized_when_rounded_and_reordered(kind, texts, seed):
    inputs = [parsed(f"x{j}={text}") for j, text in enumerate([TEXTS[0], *texts])]
    x = np.array(
        [[float(f"{v:.4g}") for v in column.values] for column in plans.make(SMALL[kind], inputs, seed)]
    ).T
    assert len(x) == plans.count_runs(SMALL[kind], [each.marginal() for each in inputs])
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(x))
    sample = sample_of(rng.permutation(x[order], axis=1), order, ids=tuple(str(k + 1) for k in order))
    assert recognize(sample).kind == kind


@given(st.integers(2, 6), st.sampled_from([2, 3, 4, 1000]), st.integers(10, 100), st.integers(0, 99))
def test_an_ordinary_sample_is_never_taken_for_a_design(inputs, levels, blocks, seed):
    x = np.random.default_rng(seed).integers(levels, size=(blocks * (inputs + seed % 3), inputs))
    assert recognize(sample_of(x, x[:, 0])) is None


@pytest.mark.parametrize("kind", list(SMALL))
def test_a_plan_with_a_rare_switch_is_recognized(kind):
    texts = "a=uniform(0, 1)", "b=discrete(0: 0.97, 1: 0.03)", "c=normal(0, 1)"
    x = np.array(
        [column.values for column in plans.make(plans.PLANS[kind](), [parsed(text) for text in texts])]
    ).T
    assert recognize(sample_of(x, x[:, 0])).kind == kind


@pytest.mark.parametrize("shape", [(2, 2), (2, 2, 2), (2, 2, 2, 2, 2), (4, 4), (3, 3, 3), (20, 20), (2, 30)])
def test_a_grid_is_no_design(shape):
    x = np.tile(np.indices(shape).reshape(len(shape), -1).T, (3, 1))
    assert recognize(sample_of(x, x[:, 0])) is None


@pytest.mark.parametrize("kind", ["morris", "sobol", "fast"])
def test_a_design_shuffled_without_ids_is_not_trusted_but_one_short_of_a_column_is(kind):
    columns = plans.make(SMALL[kind], [parsed(f"x{j}=uniform(0, 1)") for j in range(5)])
    x = np.array([column.values for column in columns]).T
    assert recognize(sample_of(np.random.default_rng(0).permutation(x), x[:, 0])) is None
    assert recognize(sample_of(x[:, [0, 1, 3, 4]], x[:, 0])).kind == kind
