"""What every registered method must do."""

import time
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import sa_desktop
from sa_desktop.blocks.document import Document, Section
from sa_desktop.core.columns import Column
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Cancelled, Progress
from sa_desktop.core.settings import options
from sa_desktop.methods import registry
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.plots.export import export
from sa_desktop.project import storage
from sa_desktop.project.study import Analysis, Run, Study
from sa_desktop.tables.frames import from_frames
from sa_desktop.views.display import Display
from sa_desktop.views.glossary import statistic
from tests.made_up import result_sections
from tests.samples import hypercube, sample_of

pytestmark = pytest.mark.parametrize("method", registry.NAMES)

X = hypercube(120, 4, seed=3)
Y = 3 * X[:, 0] - 2 * X[:, 1] + 0.05 * np.sin(1e3 * X[:, 0] * X[:, 1])
FRAME = pd.DataFrame(X, columns=["x1", "x2", "x3", "x4"])


@cache
def usual(method):
    """The result, and the processor time at its start, at each report of progress and at its end."""
    analyze_sample(sample_of(X[:30], Y[:30]), method)  # loads the libraries
    sample, times = sample_of(X, Y), [time.process_time()]
    for column in (*sample.inputs, sample.response):
        column.values.setflags(write=False)
    result = analyze_sample(sample, method, progress=Progress(lambda *_: times.append(time.process_time())))
    return result, [*times, time.process_time()]


def assert_same(result, other):
    assert result.r2 == other.r2
    pd.testing.assert_frame_equal(result.table, other.table, check_exact=True)


def test_finds_the_drivers_and_leaves_the_inputs_untouched(method):
    result = usual(method)[0]
    assert result.ranking.significant[:2] == ("x1", "x2")
    assert sorted(result.ranking.names) == ["x1", "x2", "x3", "x4"]
    assert np.array_equal(result.sample.matrix(), X)


def test_everything_is_explained_to_the_reader(method):
    declared, result = registry.method(method), usual(method)[0]
    assert declared.title and declared.summary and declared.references and declared.definition(result)
    assert list(declared.known_answers())
    assert all(option.label and option.help for option in options(declared.settings))
    assert all(statistic(key).help for key in result.ranking.values)


def test_the_same_seed_gives_the_same_numbers_in_any_column_order(method):
    sample = sample_of(X, Y)
    assert_same(analyze_sample(replace(sample, inputs=sample.inputs[::-1]), method), usual(method)[0])


def test_a_constant_column_and_missing_values(method):
    frame, y = FRAME.assign(fixed=7.0), pd.Series(Y)
    frame.iloc[5, 2], y[9] = np.nan, np.nan
    result = sa_desktop.analyze(frame, y, method=method)
    assert result.rows_used == 118
    assert list(result.table.index[:2]) == ["x1", "x2"]
    assert not result.table.significant["fixed"]
    assert result.table[result.ranking.by]["fixed"] == 0


def test_the_response_may_be_tiny(method):
    tiny, result = analyze_sample(sample_of(X, Y * 1e-315), method), usual(method)[0]
    assert np.array_equal(tiny.table.isna().sort_index(), result.table.isna().sort_index())
    assert tiny.ranking.significant[:2] == ("x1", "x2")
    ratios = [each.table[each.ranking.by].iloc[:2].pct_change().iloc[1] for each in (tiny, result)]
    assert ratios[0] == pytest.approx(ratios[1], abs=0.01)


def test_a_category_has_no_order(method):
    cover = np.arange(len(X)) % 5
    sample = sample_of(X[:, :2], np.array([0, 4, -4, 4, 0])[cover] + X[:, 0])
    levels = Column("cover", cover.astype(float), levels=tuple("abcde"))
    result = analyze_sample(replace(sample, inputs=(*sample.inputs, levels)), method)
    assert result.ranking.significant[0] == "cover"
    assert result_sections(result, Display())


@pytest.mark.parametrize(("rows", "inputs"), [(5, 4), (12, 30)])
def test_few_rows_give_a_result_or_a_remedy(method, rows, inputs):
    x = hypercube(rows, inputs)
    try:
        result = analyze_sample(sample_of(x, np.random.default_rng(5).normal(size=rows)), method)
    except Refusal as refusal:
        assert refusal.notice.remedy
    else:
        assert len(result.ranking.names) == inputs
        assert not result.ranking.significant
        assert result_sections(result, Display())


def test_weights_are_used_or_refused(method):
    sample = sample_of(X, np.where(X[:, 0] < 0.5, X[:, 1], 0.3 * X[:, 2] + 0.35))
    weighted = replace(sample, weight=Column("w", np.where(X[:, 0] < 0.5, 1e-3, 1)))
    if registry.method(method).takes_weights:
        assert analyze_sample(weighted, method).ranking.names[0] == "x3"
    else:
        with pytest.raises(Refusal, match="weights"):
            analyze_sample(weighted, method)


def test_cancel_is_prompt(method):
    def cancel(done, stage):
        raise Cancelled

    assert np.diff(usual(method)[1]).max() < 0.5
    with pytest.raises(Cancelled):
        analyze_sample(sample_of(X, Y), method, progress=Progress(cancel))


def test_a_result_is_saved_loaded_and_exported(method, tmp_path, qapp):
    study = Study().add(from_frames(FRAME, pd.Series(Y, name="y"))).add(Analysis("A", method))
    (job,) = study.jobs
    storage.save(study.with_run(Run(*job[:3], study.key(job), usual(method)[0])), tmp_path / "study.saproj")
    loaded = storage.load(tmp_path / "study.saproj")
    assert loaded.status(job) == "current"
    assert_same(loaded.result(job), usual(method)[0])

    document = Document("Test", (Section("Result", result_sections(loaded.result(job), Display())),))
    for suffix, start in ((".pdf", b"%PDF"), (".xlsx", b"PK")):
        export(document, tmp_path / f"result{suffix}")
        assert (tmp_path / f"result{suffix}").read_bytes().startswith(start)
