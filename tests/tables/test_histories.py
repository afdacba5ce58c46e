"""Tables with a row for each realization and time, and the dates of histories."""

import random
from datetime import datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sa_desktop.tables import limits
from sa_desktop.tables.dataset import edits
from sa_desktop.tables.dataset.parts import Derived
from sa_desktop.tables.layout import time_grid
from sa_desktop.tables.layout.dates import elapsed_days
from sa_desktop.tables.loading import preview
from sa_desktop.tables.request import Request
from tests.tables.files import as_text, pasted, refusal, told

K = np.random.default_rng(2).random(12).round(4)


def curves(times=range(30), label="{}"):
    """Rows of run, time, k and dose."""
    return [
        [label.format(run + 1), time, k, round(k * np.sin(step / 10), 6)]
        for run, k in enumerate(K.tolist())
        for step, time in enumerate(times)
    ]


def derived(dataset, recipe, start=None):
    return edits.with_derived(dataset, Derived("found", recipe, ("Dose",), start)).column("found").values


@settings(max_examples=60)
@given(st.integers(0, 10**9))
def test_any_long_table_gives_the_peak_and_the_integral_of_each_run(seed):
    choose, rng = random.Random(seed), np.random.default_rng(seed)
    count, steps, own = choose.choice([6, 12]), choose.choice([8, 21, 150]), choose.random() < 0.4
    label, stops = choose.choice(["{}", "#{}", "Run {}", "case_{}b"]), choose.random() < 0.4
    runs = []
    for k in K[:count].tolist():
        times = np.unique(rng.random(steps).round(4)) * 10 if own else np.arange(steps) / steps * 10
        times = times[: choose.randint(6, steps)] if stops else times
        runs.append((k, times, k * np.sin(times / 5) - 0.1))
    rows = [
        [label.format(run + 1), time, k, dose]
        for run, (k, times, doses) in enumerate(runs)
        for time, dose in zip(times.tolist(), doses.tolist(), strict=True)
    ]
    if choose.random() < 0.3:
        rows.sort(key=lambda row: row[1])
    key = choose.choice(["Realization", "run_id", "Sample", "Scenario", "member"])
    names = [key, choose.choice(["Time", "t", "Step", "time_yr", "Elapsed Time (d)", "Year"]), "k", "Dose"]
    order = choose.sample(range(4), 4)
    dataset = pasted(as_text([names[j] for j in order], [[row[j] for j in order] for row in rows]))
    assert (dataset.row_count, dataset.inputs, dataset.named("id")) == (count, ("k",), (key,))
    by_k = {k: (doses.max(), np.trapezoid(doses, times)) for k, times, doses in runs}
    peaks, integrals = np.array([by_k[k] for k in dataset.column("k").values.tolist()]).T
    np.testing.assert_allclose(dataset.column("Dose").values, peaks, atol=1e-12)
    np.testing.assert_allclose(derived(dataset, "integral"), integrals, atol=1e-9)


def test_peaks_stay_exact_where_the_times_are_too_many_to_keep(monkeypatch):
    monkeypatch.setattr(time_grid, "EXACT_CELLS", 0)
    rng = np.random.default_rng(0)
    times, doses = np.sort(rng.random((12, 40))).round(6), rng.random((12, 40)).round(6)
    rows = [[run + 1, times[run, i], doses[run, i]] for run in range(12) for i in range(40)]
    dataset = pasted(as_text(["Run", "Time", "Dose"], rows))
    assert dataset.history("Dose").values.shape == (12, 80)
    np.testing.assert_array_equal(dataset.column("Dose").values, doses.max(axis=1))


def test_a_run_has_no_value_after_it_stops_and_a_failure_is_no_stop():
    rows = [row for row in curves() if row[0] != "2" or row[1] < 10]
    rows[-1][3], rows[-31][3] = "#N/A", -9999
    dataset = pasted(as_text(["Run", "Time", "k", "Dose"], rows))
    assert np.flatnonzero(dataset.failed("Dose")).tolist() == [10, 11]
    assert np.flatnonzero(np.isnan(derived(dataset, "at", 20))).tolist() == [1, 10, 11]
    assert derived(dataset, "peak-time")[:2].tolist() == [16, 9]


def test_an_id_and_inputs_that_stand_only_in_the_first_row_of_each_run():
    rows = [["" if row[1] else row[0], row[1], "" if row[1] else row[2], row[3]] for row in curves()]
    dataset = pasted(as_text(["Run", "Time", "k", "Dose"], rows))
    assert dataset.sample("Dose").values("k").tolist() == K.tolist() and not dataset.faults


def test_scenarios_that_each_number_their_runs():
    rows = [
        [cover, *row[:3], row[3] * scale] for cover, scale in (("clay", 1), ("sand", 2)) for row in curves()
    ]
    dataset = pasted(as_text(["Scenario", "Run", "Time", "k", "Dose"], rows))
    assert (dataset.row_count, dataset.inputs) == (24, ("Scenario", "k"))
    np.testing.assert_allclose(dataset.column("Dose").values, [*K, *2 * K], rtol=1e-3)


def test_a_data_frames_index_is_not_the_realization():
    dataset = pasted(as_text(["", "Run", "Time", "k", "Dose"], [[i, *row] for i, row in enumerate(curves())]))
    assert (dataset.row_count, dataset.inputs, dataset.responses) == (12, ("k",), ("Dose",))


@pytest.mark.parametrize(("names", "first"), [(["Run", "Age", "k", "Dose"], 0), (["Time", "k", "Dose"], 1)])
def test_a_history_with_no_id_or_an_unknown_time_is_asked_about(names, first):
    text = as_text(names, [row[first:] for row in curves()])
    assert "--content" in refusal(pasted, text)
    assert [question.setting for question in preview(Request(text=text)).questions] == ["content"]
    assert pasted(text, content="history").history("Dose").values.shape == (12, 30)
    assert pasted(text, content="table").row_count == 360


@pytest.mark.parametrize("times", [[step // 2 for step in range(30)], ["01-Jan-25"] * 30, ["1/1/2025"] * 30])
def test_times_that_cannot_be_told_apart_are_refused(times):
    assert "cannot be told apart" in refusal(pasted, as_text(["Run", "Date", "k", "Dose"], curves(times)))


def test_rows_that_were_written_twice_count_once():
    dataset = pasted(as_text(["Run", "Time", "k", "Dose"], curves() + curves()[:30]))
    assert dataset.history("Dose").values.shape == (12, 30)


def test_the_limit_is_on_realizations_and_not_on_their_rows(monkeypatch):
    monkeypatch.setattr(limits, "MOST_REALIZATIONS", 12)
    text = as_text(["Run", "Time", "k", "Dose"], curves())
    assert pasted(text).row_count == 12
    assert "too large" in refusal(pasted, text, content="table")


@given(
    st.sampled_from(
        ["%Y-%m-%d %H:%M:%S", "%m/%d/%Y %I:%M %p", "%d/%m/%Y %H:%M", "%d.%m.%Y %H:%M", "%d-%b-%y %H:%M:%S"]
    ),
    st.lists(st.integers(1, 10**6), min_size=1, max_size=20),
)
def test_dates_in_any_form_give_the_days_between_them(form, gaps):
    minutes = np.cumsum([0, *gaps])
    dates = [(datetime(2061, 1, 25) + timedelta(minutes=int(each))).strftime(form) for each in minutes]
    np.testing.assert_allclose(elapsed_days(dates, Request()), minutes / 1440, atol=1e-9)


def test_dates_that_may_be_days_or_months_are_asked_about():
    text = as_text(["Run", "Date", "k", "Dose"], curves([f"1/{month}/2030" for month in range(1, 13)]))
    assert "--dates" in refusal(pasted, text)
    for order, days in {"day-first": 334, "month-first": 11}.items():
        history = pasted(text, dates=order).history("Dose")
        assert np.ptp(history.times) * {"year": 365.2425, "d": 1}[history.time_unit] == pytest.approx(days)


def test_dates_above_the_columns_are_times():
    dataset = pasted(
        as_text(["Run", "2030-01-01", "2030-01-03", "2030-02-01"], [[1, 1, 2, 3], [2, 4, 5, 6.5]])
    )
    assert dataset.histories[0].times.tolist() == [0, 2, 31] and "3 times" in told(dataset.notices)
