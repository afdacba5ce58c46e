from dataclasses import replace

import numpy as np
import pytest

from sa_desktop.blocks.document import Equation, Facts, Paragraph
from sa_desktop.blocks.figures import Figure, Heatmap
from sa_desktop.blocks.tables import Table
from sa_desktop.core.columns import Column, History
from sa_desktop.core.notices import Notice
from sa_desktop.methods.analysis import analyze_sample
from sa_desktop.project.reports import CHAPTERS, PARTS, Report
from sa_desktop.project.runner import run_job
from sa_desktop.project.study import Analysis, Job, Study
from sa_desktop.report import contents
from sa_desktop.report.outline import appendix
from sa_desktop.tables.dataset import Dataset, Source
from sa_desktop.views.display import Display
from tests.made_up import every, plain_sample, result_sections
from tests.samples import hypercube


def dataset(name, slope):
    x = hypercube(150, 4)
    inputs = [Column(f"x{j + 1}", values) for j, values in enumerate(x.T)]
    flux = np.where(np.arange(150) < 3, np.nan, x[:, 2])
    responses = Column("Dose", x[:, 0] + slope * x[:, 1]), Column("Flux", flux), Column("Flat", np.ones(150))
    roles = {c.name: "input" for c in inputs} | {c.name: "response" for c in responses}
    return Dataset(name, (*inputs, *responses), roles, sources=(Source("C:\\runs\\a.csv", "", "ab" * 32),))


def brought_up_to_date(study):
    for job in study.pending:
        study = study.with_run(run_job(study, job))
    return study


@pytest.fixture(scope="module")
def study():
    analyses = Analysis("Chaos", "pce"), Analysis("Steps", "stepwise")
    return brought_up_to_date(Study((dataset("Base", 0.5),), analyses))


def test_a_history_is_printed_with_its_indices_against_time():
    x, times = hypercube(100, 2), np.arange(1.0, 4)
    inputs = Column("a", x[:, 0]), Column("b", x[:, 1])
    history = History("Dose", times, x[:, :1] * times + x[:, 1:])
    data = Dataset("Site", inputs, {"a": "input", "b": "input", "Dose": "response"}, histories=(history,))
    found = captions(
        chapter(brought_up_to_date(Study((data,), (Analysis("Steps", "stepwise"),))), "responses")
    )
    place = found.index("Dose over time in 100 realizations")
    assert found[place + 1].startswith("PRCC against time")


def chapter(study, topic, **settings):
    return next(each for each in appendix(study, Report(**settings)).sections if each.topic == topic)


def captions(section):
    return [block.caption for block in every([section], Table | Figure)]


def test_the_usual_chapters_and_the_title_page(study):
    document = appendix(study, Report(letter="C", prepared="A. Name", date="1 May"))
    assert [each.topic for each in document.sections] == [c for c in CHAPTERS if c != "revisions"]
    assert (document.letter, document.date, document.subtitle) == ("C", "1 May", "")
    assert document.signatures[0] == ("Prepared by", "A. Name")


def test_the_map_holds_each_si_and_the_unexplained_share(study):
    (figure,) = every([chapter(study, "summary")], Figure)
    assert figure.panels[0].x.categories == ("Dose", "Flux")
    assert figure.panels[0].y.categories == ("x1", "x2", "x3", "Unexplained")
    expected = [[0.8, np.nan], [0.2, np.nan], [np.nan, 1], [0, 0]]
    assert every([figure], Heatmap)[0].values == pytest.approx(np.array(expected), abs=0.02, nan_ok=True)


def test_the_data_chapter_has_the_hash_and_the_rows_used(study):
    data = chapter(study, "data")
    assert every([data], Facts)[0].pairs == (("Source", "a.csv"), ("SHA-256", "ab" * 32))
    assert [row[-2:] for row in every([data], Table)[0].rows] == [(150, 0), (147, 3), (None, None)]


def test_a_response_that_could_not_be_analyzed_says_why(study):
    for topic in ("summary", "responses"):
        texts = [notice.text for notice in every([chapter(study, topic, analyses=("Chaos",))], Notice)]
        assert any(
            text.startswith("Flat could not be analyzed.") and "does not vary" in text for text in texts
        )


def test_parts_responses_and_analyses_are_chosen_and_ordered(study):
    chosen = {"responses": (("Base", "Flux"), ("Gone", "Dose"), ("Base", "Dose")), "analyses": ("Chaos",)}
    assert captions(chapter(study, "responses", parts=("highest", "ranking"), **chosen)) == [
        text.format(name)
        for name in ("Flux", "Dose")
        for text in (
            "Highest realizations of {}, with their causes",
            "Sensitivity indices for {} (raw scale)",
        )
    ]


def test_several_methods_are_compared_and_no_definition_is_printed_twice(study):
    assert any(
        caption.startswith("Ranks by method for Dose") for caption in captions(chapter(study, "responses"))
    )
    more = study.add(Analysis("Again", "pce", skipped=(("Base", "Flux"),), seed=1))
    equations = every([chapter(brought_up_to_date(more), "methods")], Equation)
    assert len(equations) == len(set(equations)) > 2


@pytest.mark.parametrize("topic", [c for c in CHAPTERS if c != "revisions"])
def test_an_out_of_date_result_marks_the_document_whatever_is_printed(study, topic):
    stale = study.update(replace(study.analysis("Chaos"), seed=5))
    document = appendix(stale, Report(chapters=(topic,), subtitle="Site"))
    assert document.subtitle == "Site – Draft: includes out-of-date results"
    assert topic not in ("summary", "responses") or "out-of-date" in {
        n.code for n in every(document.sections, Notice)
    }
    assert "out-of-date" in {notice.code for s in contents.subjects(stale, Report()) for notice in s.problems}
    assert not appendix(stale, Report(analyses=("Steps",))).subtitle


def test_commentary_is_printed_and_flagged_when_the_numbers_change(study):
    def flagged(study):
        return "stale-commentary" in {notice.code for notice in every([chapter(study, "responses")], Notice)}

    written = study.with_commentary("Base", "Dose", "As expected.\n\n<b>Twice</b>")
    paragraphs = every([chapter(written, "responses")], Paragraph)
    assert {Paragraph("As expected.", "Commentary."), Paragraph("<b>Twice</b>")} <= set(paragraphs)
    assert not flagged(written)
    assert flagged(brought_up_to_date(written.update(replace(written.analysis("Chaos"), seed=5))))


def test_the_record_has_the_key_of_every_run(study):
    runs = next(table for table in every([chapter(study, "record")], Table) if table.caption == "Runs")
    assert len(runs.rows) == 6
    assert runs.rows[0][-1] == study.key(Job("Base", "Dose", "Chaos"))


def test_two_data_sets_are_compared(study):
    compared = chapter(brought_up_to_date(study.add(dataset("Revised", 2))), "revisions")
    text = next(each.text for each in every([compared], Paragraph) if each.lead == "Changes in SI.")
    assert "rose beyond its intervals for x2" in text
    assert "fell beyond its intervals for x1" in text


def test_a_study_that_has_not_run_still_has_an_appendix(study):
    document = appendix(replace(study, runs=()), Report(parts=tuple(PARTS)))
    assert {notice.code for notice in every(document.sections, Notice)} == {"not-run"}


@pytest.mark.parametrize("method", ["pce", "stepwise", "pawn", "oat"])
def test_every_tab_has_its_own_title_and_something_in_it(method):
    tabs = result_sections(analyze_sample(plain_sample(60), method), Display())
    assert len({tab.title for tab in tabs}) == len(tabs) > 3
    assert all(tab.title and tab.blocks for tab in tabs)
