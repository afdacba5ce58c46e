import numpy as np
import pytest

from sa_desktop.core.columns import History
from sa_desktop.views.histories import bands, history_figure


def marks_of(values, **more):
    history = History("Dose", np.arange(float(values.shape[1])), values)
    return history_figure(history, np.arange(len(values)), **more).panels[0].marks


def test_bands_allow_for_weights_and_gaps():
    values = np.array([[1.0, np.nan], [2, np.nan], [np.nan, np.nan], [9, np.nan]])
    assert bands(values)[[2, 5], 0].tolist() == [2, 4]
    assert bands(values, np.array([3.0, 1, 5, 0.001]))[5, 0] == pytest.approx(1.25, abs=0.01)
    assert np.isnan(bands(values)[:, 1]).all()


def test_a_few_realizations_are_each_a_curve():
    values = np.arange(12.0).reshape(3, 4)
    curves = marks_of(values)[0].y
    assert curves[np.isfinite(curves)].tolist() == values.ravel().tolist()
    assert np.isnan(curves).sum() == 3


def test_a_brief_peak_of_one_among_thousands_is_still_drawn():
    values = np.ones((2000, 1000))
    values[5, 501] = 50
    shading = marks_of(values)[0]
    assert shading.y[-1] == pytest.approx(50)
    assert np.nansum(10 ** shading.values[-1]) == pytest.approx(1)
    assert 10 ** shading.values[0] == pytest.approx(2000)


@pytest.mark.parametrize("count", [5, 5000])
@pytest.mark.parametrize("value", [0.0, 2.0, np.nan])
def test_a_flat_or_empty_history_is_drawn_on_any_axes(count, value):
    mean = marks_of(np.full((count, 10), value), log=True, log_time=True)[-1]
    assert mean.x.tolist() == list(range(1, 10))
    assert mean.y == pytest.approx(np.full(9, value), nan_ok=True)
