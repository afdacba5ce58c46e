"""Every sentence on the answers that follow a ranking, against its own numbers and known ones."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import norm

import sa_desktop
from sa_desktop.blocks.document import Bullets, Paragraph
from sa_desktop.blocks.figures import Area, Bars, Figure, Line, Points
from sa_desktop.blocks.tables import Table
from sa_desktop.core.clusters import Clusters
from sa_desktop.core.columns import Column, History
from sa_desktop.core.limits import Criterion
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Answers
from sa_desktop.decisions import remembered
from sa_desktop.decisions.remembered import Case
from sa_desktop.report.questions import questions
from sa_desktop.views.causes import extreme_row, extremes_table, row_of, run_blocks
from sa_desktop.views.compliance import compliance_blocks, verdict_blocks, verdict_sentence
from sa_desktop.views.display import Display
from sa_desktop.views.measuring import advice, measuring_blocks
from sa_desktop.views.more_runs import more_runs_blocks, wanted_runs
from sa_desktop.views.responses import exceedance_figure, percentile_table, statistics_table
from sa_desktop.views.rules import rule_blocks
from sa_desktop.views.what_if import case_blocks, changes_text, outcome_blocks
from sa_desktop.views.wording import ordinal
from tests.decisions.results import correlated, linear, noisy, normals, unfitted, with_soil
from tests.made_up import every

SPREAD = 14**0.5  # of `linear`


def under(result, limit, side="upper", criterion="mean", **more):
    judged = {"limit": limit, "side": side, "criterion": Criterion.parse(criterion)} | more
    also = result.also and replace(result.also, sample=replace(result.also.sample, **judged))
    return replace(result, sample=replace(result.sample, **judged), also=also)


def words(blocks):
    parts = [f"{p.lead} {p.text}" for p in every(blocks, Paragraph)]
    return " ".join([*parts, *(item for each in every(blocks, Bullets) for item in each.items)])


def cells(table, row=0):
    return dict(zip((field.heading for field in table.fields), table.rows[row], strict=True))


def figures(pattern, text):
    return [
        float(each.replace(",", ""))
        for each in re.search(pattern.replace("#", r"([-+\d.,e]+)"), text).groups()
    ]


def test_a_lower_limit_counts_those_that_fall_below():
    result = under(unfitted(np.arange(1.0, 101)), 6.5, "lower")
    text = verdict_sentence(result)
    assert text.startswith("It meets the limit. The mean is 50.5, and with 95% confidence at least 45.")
    assert text.endswith("Of the realizations, 6.0% fall below the limit of 6.5.")
    line = every([exceedance_figure(result.sample)], Line)[0]
    assert line.y[::2] == pytest.approx(line.x[::2] / 100)
    assert extremes_table(result, ()).rows[0][:2] == ("1", 1)
    assert cells(percentile_table(result.sample))["Chance below 6.5"] == pytest.approx(0.06)


@pytest.mark.parametrize("side", ["upper", "lower"])
@pytest.mark.parametrize("criterion", ["mean", "p05", "median", "p95", "chance 5%"])
@pytest.mark.parametrize("limit", [-3, -1.6, -0.02, 1.7, 3])
def test_a_verdict_agrees_with_its_table(side, criterion, limit):
    result = under(unfitted(np.random.default_rng(0).normal(size=300)), limit, side, criterion)
    table, sentence = compliance_blocks({"y": result})
    row, way = cells(table), 1 if side == "upper" or "chance" in criterion else -1
    assert row["Low"] <= row["Value"] <= row["High"]
    assert row["Margin"] == pytest.approx(way * (row["Limit"] - row["Value"]))
    assert (row["Verdict"] == "meets") == (way * (row["Limit"] - row["Bound"]) >= 0)
    assert row["Verdict"] != "does not meet" or row["Margin"] < 0
    assert row["Verdict"] in sentence.text.lower().split(".")[0]
    (value,) = figures(r" is #%?,", sentence.text)
    assert value == pytest.approx(row["Value"] * (100 if "chance" in criterion else 1), rel=5e-3)
    assert not row["More runs"] or f"About {row['More runs']:,} more" in sentence.text
    assert wanted_runs(result) == (row["More runs"] or 0)


def test_too_few_runs_for_a_percentile_leave_a_dash_and_no_pass():
    table, sentence = compliance_blocks({"y": under(unfitted(np.arange(20.0)), 100, criterion="p95")})
    assert (cells(table)["Bound"], cells(table)["Verdict"]) == (None, "too close to tell")
    assert "About 39 more" in sentence.text  # Wilks's 59 in all


def with_history(result, ragged=False):
    values = result.sample.response.values[:, None] + np.array([-3.0, 0, -1])
    values[0, 2] = np.nan if ragged else values[0, 2]
    history = History("y", np.array([10.0, 1400, 2000]), values, time_unit="yr")
    return replace(result, sample=replace(result.sample, history=history), answers=Answers())


def test_the_time_of_the_peak_of_the_mean_is_printed():
    result = under(with_history(unfitted(np.arange(100.0))), 80, criterion="peak-of-mean")
    assert "The peak of the mean is 49.5 at 1,400 yr" in verdict_sentence(result)
    assert "highest at 1,400 yr, where it is 49.5" in statistics_table(result.sample).note
    assert "lowest at 10 yr, where it is 46.5" in statistics_table(under(result, 1, "lower").sample).note
    assert verdict_blocks(with_history(result, ragged=True))[0].code == "ragged-history"


def test_cases_are_compared_and_one_outside_the_sample_has_no_figures():
    cases = Case("Fixed", {"a": "1"}), Case("Far", {"a": "9"}), Case("", {"b": "0"})
    blocks = case_blocks(linear(), cases)
    (table,) = every(blocks, Table)
    assert [row[0] for row in table.rows] == ["As simulated", "Fixed"]
    assert cells(table, 1)["Mean"] == pytest.approx(3, abs=0.05)
    assert cells(table, 1)["Chance above"] == pytest.approx(norm.sf(4, 3, 5**0.5), abs=0.01)
    stated = figures(r"a fixed at 1\. The mean would go from # to # \(95% interval # to #\)", words(blocks))
    assert stated[1:] == pytest.approx([cells(table, 1)[key] for key in ("Mean", "Low", "High")], abs=0.006)
    assert "The limit would be met." in blocks[0].text
    assert blocks[1].text.startswith("a fixed at 9. There are no figures.")
    before, after = every(blocks, Line)
    assert np.interp(4, after.x, after.y) == pytest.approx(cells(table, 1)["Chance above"], abs=0.005)
    assert np.interp(4, before.x, before.y) == pytest.approx(cells(table, 0)["Chance above"])


def test_a_case_follows_a_lower_limit():
    result = under(linear(), -4, "lower", "p05")
    text, figure, table = outcome_blocks(result.sample, remembered.what_if(result, {"a": "2"}))
    assert "The 5th percentile would go from -6" in text.text
    assert figure.panels[0].y.label == "Chance of falling below"
    assert table.rows[1][2] == pytest.approx(norm.ppf(0.05, 6, 5**0.5), abs=0.1)
    assert (
        "would not be met" in outcome_blocks(result.sample, remembered.what_if(result, {"a": "-1"}))[0].text
    )


def test_changes_in_words():
    changes = {"a": "narrow(0.5) scale(2)", "b": "truncate(1, )", "soil": "discrete(clay (wet): 1; sand: 3)"}
    assert changes_text(with_soil().sample, changes) == (
        "a with its spread times 0.5, then multiplied by 2; b kept at least 1; "
        "soil given the chances clay (wet) 25% and sand 75%"
    )


def test_the_advice_is_the_first_row_of_the_table_and_the_first_bar():
    result = under(linear(), 1)
    text, figure, table = measuring_blocks(result)
    removed, chance = figures(
        r"Measure a first: knowing it exactly would remove #% .* chance is #% ", text.text
    )
    assert text.text.startswith(advice(result))
    assert advice(result).endswith("the limit would then not be met.")
    assert advice(under(result, 1, "lower")).endswith("the limit would then be met.")
    assert (removed, chance) == pytest.approx((100 * 9 / 14, 100 * norm.sf(1 / 3)), abs=2)
    assert (removed, chance) == pytest.approx(
        [100 * cells(table)[k] for k in ("Variance removed", "Chance of crossing")], abs=0.5
    )
    assert figure.panels[0].y.categories == ("a", "b", "c")
    assert figure.panels[0].marks[0].values[0] == cells(table)["EVPPI"]
    assert (cells(table)["Outcome from"], cells(table)["Outcome to"]) == pytest.approx((-4.93, 4.93), abs=0.2)
    assert figures(
        r"halves its spread would remove #%.* a and b would remove #%", text.text
    ) == pytest.approx([75 * 9 / 14, 100 * 13 / 14], abs=3)


def test_a_distant_limit_is_no_reason_to_measure():
    assert advice(under(linear(), 30)).startswith("No one input, if known, is likely to change whether")
    assert "limit" not in advice(under(linear(), None))


@pytest.mark.parametrize(("side", "limit"), [("upper", 4), ("lower", -4), ("lower", None), ("upper", 30)])
def test_the_leading_rule_its_counts_and_its_picture_agree(side, limit):
    result = under(linear(), limit, side)
    text, table, figure = rule_blocks(result)
    found, row = remembered.rules(result), cells(table)
    assert ("tenth" in text.text) == (limit in (None, 30))
    assert row["Rule"].startswith("a >" if side == "upper" else "a ≤")
    word = "above" if side == "upper" else "below"
    density, edge, share = figures(rf"estimated #% of the realizations are {word} #, against #%", text.text)
    assert density == pytest.approx(100 * row["Density"], abs=0.5)
    assert share == pytest.approx(100 * norm.sf(abs(edge) / SPREAD), abs=2)
    (inside,) = (mark for mark in every([figure], Points) if "meeting" in mark.name)
    (box,) = every([figure], Area)
    assert len(inside.x) == row[word.capitalize()] == found.rules[0].runs_beyond
    assert box.x[0] <= inside.x.min() <= inside.x.max() <= box.x[1]
    assert box.low[0] <= inside.y.min() <= inside.y.max() <= box.high[0]


def test_a_waterfall_runs_from_the_mean_to_the_realization():
    result = under(linear(), -4, "lower")
    sample, row = result.sample, extreme_row(result.sample)
    text, figure, table = run_blocks(result, row)
    steps = sorted(
        (p, b, v)
        for m in every([figure], Bars)
        for p, b, v in zip(m.positions, m.base, m.values, strict=True)
    )
    assert (steps[0][1], steps[-1][2]) == pytest.approx((sample.raw.mean(), sample.raw.min()))
    assert [step[1] for step in steps[1:]] == pytest.approx([step[2] for step in steps[:-1]])
    effects = {name: effect for name, *_, effect in table.rows}
    assert effects["a"] == pytest.approx(3 * sample.values("a")[row], abs=0.05)
    assert figures(r"lowered most by a \(#\)", text.text) == pytest.approx([effects["a"]], abs=0.05)
    assert row_of(sample, sample.id(row)) == row
    assert row_of(sample, "none") is None


def test_each_extreme_run_has_its_own_causes():
    sample, table = linear().sample, extremes_table(linear(), ())
    assert table.runs == tuple(np.argsort(-sample.raw)[:10])
    for row, (_, _, first, *_) in zip(table.runs, table.rows, strict=True):
        effects = {
            name: slope * sample.values(name)[row] for name, slope in zip("abc", (3, 2, 1), strict=True)
        }
        assert effects[first[0]] > max(effects.values()) - 0.1
        assert figures(r"\([<>]?#", first) == pytest.approx(
            [100 * norm.cdf(sample.values(first[0])[row])], abs=1
        )
    assert len({row[2][0] for row in table.rows}) > 1


def test_a_poor_fit_gives_reasons_and_no_figures():
    for blocks in (measuring_blocks(noisy()), rule_blocks(noisy()), run_blocks(noisy(), 0)):
        assert [type(block) for block in blocks] == [Notice]
        assert blocks[0].code == "poor-fit"
    assert not advice(noisy())


def test_a_result_stored_without_its_emulator_says_so():
    findings = replace(linear().findings, detail=replace(linear().findings.detail, emulator=None))
    (notice,) = measuring_blocks(replace(linear(), findings=findings, answers=Answers()))
    assert "version 1.0.0" in notice.text


def test_more_runs_are_a_number():
    result = under(linear(), 0.2)
    assert f"About {wanted_runs(result):,} more realizations would probably" in words(
        more_runs_blocks(result)
    )
    assert "clear that a leads b and that b leads c" in words(more_runs_blocks(result))
    assert wanted_runs(result) == pytest.approx((2.485 * SPREAD / 0.2) ** 2 - 400, rel=0.1)


def test_ordinals():
    assert [*map(ordinal, (1, 2, 11, 23, 95.0, 99.9, 100 * 0.07))] == [
        "1st",
        "2nd",
        "11th",
        "23rd",
        "95th",
        "99.9th",
        "7th",
    ]


@cache
def awkward(kind):
    x = normals(300, "abc")
    if kind == "weights":
        return sa_desktop.analyze(x, 2 * x.a + x.b, "pce", weights=np.exp(0.3 * x.a))
    if kind == "log":
        return sa_desktop.analyze(x, np.exp(2 * x.a + x.b), "pce", "log")
    if kind == "exceedance":
        return sa_desktop.analyze(x, 2 * x.a + x.b, "pce", "exceedance", limit=1, side="lower")
    if kind == "no emulator":
        return sa_desktop.analyze(x, 2 * x.a + x.b, "stepwise")
    if kind == "repeats":
        replicate = Column("file", np.arange(400.0) % 2, levels=("one", "two"))
        return under(
            replace(linear(), answers=Answers()),
            1,
            clusters=Clusters("repeats", np.arange(400) // 2),
            replicate=replicate,
        )
    return {"groups": with_soil, "dependent": correlated, "history": lambda: with_history(linear())}[kind]()


@pytest.mark.parametrize(
    "kind", ["weights", "log", "exceedance", "no emulator", "repeats", "groups", "dependent", "history"]
)
@pytest.mark.parametrize(("side", "criterion"), [("upper", "peak-of-mean"), ("lower", "chance 10%")])
def test_every_view_of_every_kind_of_result_is_whole(kind, side, criterion):
    found = questions(
        under(awkward(kind), 1, side, criterion), Display(), [Case("Less", {"a": "narrow(0.8)"})]
    )
    assert [question.key for question in found] == ["comply", "drivers", "what-if", "runs", "trust"]
    views = {view.key: view.build() for question in found for view in question.views}
    assert all(views.values())
    blocks = [block for built in views.values() for block in built]
    text = " ".join([words(blocks), *(each.caption for each in every(blocks, Table | Figure))])
    assert not re.search(r"\b(nan|inf|None)\b", text)
    assert side == "upper" or not re.search(r"exceeded|exceeding|Exceedance curve|Highest real", text)
    assert all(len(row) == len(table.fields) for table in every(blocks, Table) for row in table.rows)
