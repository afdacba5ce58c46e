"""Scenarios or revisions compared with their base, for the window, the appendix and the JSON alike."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sa_desktop.blocks.document import Block, Paragraph, Section, within
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.keys import of_dataset
from sa_desktop.core.notices import Notice
from sa_desktop.core.results import Result
from sa_desktop.core.sample import Sample
from sa_desktop.decisions.differences import Compared
from sa_desktop.decisions.remembered import attempted
from sa_desktop.project import assessment
from sa_desktop.project.assessment import Comparison
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Job, Study
from sa_desktop.report.contents import ROUTINE, Subject, titled
from sa_desktop.views.assessment import differences, overlays, shifts
from sa_desktop.views.assessment.differences import Contrast
from sa_desktop.views.display import Display

BARS = ("ranking-bars", "shifts")  # the figures that show what a table beside them holds


@dataclass(frozen=True)
class SideBySide:
    """One response in a base and in the `others`. Its figures come from today's data."""

    study: Study
    base: str
    response: str
    others: tuple[str, ...]
    named: bool = False  # whether its title names the base, as it must where there are several

    @property
    def title(self) -> str:
        return (
            self.study.dataset(self.base).column(self.response).title + f" against {self.base}" * self.named
        )

    @property
    def jobs(self) -> list[Job]:
        """The analyses of its differences and ratios."""
        return [job for other in self.others for job in self._jobs(other)]

    @cached_property
    def contrasts(self) -> dict[str, Contrast | Notice]:
        """By scenario, or why it cannot be compared."""
        return {other: self._contrast(other) for other in self.others}

    def findings(self, display: Display, lead: str = "") -> list[Block]:
        """The verdicts and the differences in words, and the cautions that go with them."""
        blocks: list[Block] = []
        if self._standings and (text := overlays.standing_sentences(self._samples, self._standings)):
            blocks.append(Paragraph(text, lead))
        for found in self.contrasts.values():
            if isinstance(found, Notice):
                blocks.append(replace(found, level="warning"))
                continue
            blocks.append(Paragraph(differences.difference_sentences(found, display)))
            blocks += [notice for notice in found.difference.notices if notice.level != "info"]
        return blocks

    def side_by_side(self, display: Display) -> tuple[Block, ...]:
        if not self._standings:
            return tuple(self.findings(display))
        samples, title = self._samples, self.title
        blocks = (
            *self.findings(display),
            overlays.standings_table(samples, self._standings, title),
            overlays.exceedance_overlay(samples, title),
            *overlays.history_overlay(samples),
            differences.differences_table(self.compared, f"Differences in {title} from {self.base}"),
        )
        return self._keyed(blocks)

    def drivers(self, other: str, display: Display) -> tuple[Block, ...]:
        """What drives one scenario's difference from the base."""
        if isinstance(found := self.contrasts[other], Notice):
            return (found,)
        notices = [n for n in found.difference.notices if n.level == "info" or not found.difference.pairs]
        reasons = {each.text: each for each in found.analyses.values() if isinstance(each, Notice)}
        blocks = (
            *notices,
            *reasons.values(),
            *differences.driver_sentences(found, display),
            *differences.driver_blocks(found, self.title, display),
            *([differences.pairs_figure(found, self.title)] if found.difference.pairs else []),
        )
        return self._keyed(blocks, other)

    def shifts(
        self, other: str, display: Display, analyses: Sequence[str] | None = None
    ) -> tuple[Block, ...]:
        """By the first analysis that is up to date in both and, if any is, gives intervals."""
        study, pairs = self.study, []
        for analysis in [each.name for each in study.analyses] if analyses is None else analyses:
            jobs = [Job(dataset, self.response, analysis) for dataset in (self.base, other)]
            old, new = (
                study.result(j) if j in study.jobs and study.status(j) == "current" else None for j in jobs
            )
            if old and new:
                pairs.append((titled(old, self.title), titled(new, self.title)))
        if not pairs:
            text = (
                f"The rankings for {self.title} are compared once it is analyzed in {self.base} and {other}."
            )
            return (Notice("not-run", text),)
        old, new = min(pairs, key=lambda pair: "si_low" not in pair[1].ranking.values)
        return self._keyed(shifts.blocks(old, new, display, (self.base, other)), other)

    @property
    def compared(self) -> list[Contrast]:
        return [each for each in self.contrasts.values() if isinstance(each, Contrast)]

    @cached_property
    def _samples(self) -> dict[str, Sample]:
        both = [each.compared for each in self.compared]
        return {self.base: both[0].base} | {each.names[1]: each.other for each in both} if both else {}

    @cached_property
    def _standings(self) -> list[overlays.Standing]:
        return overlays.standings(self._samples)

    @cached_property
    def _of_base(self) -> Sample:
        return self._sample(self.base)

    def _keyed(self, blocks: Iterable[Block], *others: str) -> tuple[Block, ...]:
        return within(blocks, "compared", *map(of_dataset, (self.base, *others)), self.response)

    def _contrast(self, other: str) -> Contrast | Notice:
        def find() -> Contrast:
            pairing = assessment.pairing_of(self.study.dataset(self.base), self.study.dataset(other))
            compared = Compared(self._of_base, self._sample(other), (self.base, other), pairing)
            outcomes = {job.aspect: outcome(self.study, job) for job in self._jobs(other)}
            return Contrast(compared, compared.difference(), {str(k): v for k, v in outcomes.items()})

        return attempted(find)

    def _sample(self, name: str) -> Sample:
        dataset = self.study.dataset(name)
        sample = assessment.with_history(dataset, assessment.runs_of(dataset, self.response))
        return self.study.response(name, self.response).judging(sample)

    def _jobs(self, other: str) -> list[Job]:
        study = self.study
        name = assessment.analyzed_as(study.dataset(self.base), study.dataset(other), self.response)
        return [
            job
            for job in study.follow_ups
            if (job.base, job.dataset, job.response) == (self.base, other, name)
        ]


def outcome(study: Study, job: Job) -> Result | Notice:
    """A follow-up's result, or why there is none. An out-of-date one would not fit the figures beside it."""
    run, status = study.run(job), study.status(job)
    if status == "current" and (result := study.result(job)):
        return result
    if status == "failed" and run and run.problem:
        return replace(run.problem, level="warning" if run.interrupted else "info")
    what = f"{job.dataset} against {job.base}" if job.base else "the intermediate results"
    state = "is out of date, and is left out" if status == "out of date" else "has not been run yet"
    return Notice(status.replace(" ", "-"), f"The analysis of {what} {state}.", "Run it.", "warning")


def gathered(study: Study, comparisons: Iterable[Comparison]) -> list[SideBySide]:
    others: dict[tuple[str, str], list[str]] = {}
    for base, dataset, response in comparisons:
        others.setdefault((base, response), []).append(dataset)
    several = len({base for base, _ in others}) > 1
    return [
        SideBySide(study, base, response, tuple(names), several) for (base, response), names in others.items()
    ]


def printed(
    study: Study, report: Report, subjects: Sequence[Subject]
) -> tuple[list[SideBySide], list[SideBySide]]:
    """Those that a report gives in full, and those that it only lists."""
    included = {(subject.dataset, subject.name) for subject in subjects}
    wanted = [
        each
        for each in (
            study.comparisons if report.revision else assessment.comparisons(study.datasets, study.base)
        )
        if {(each.base, each.response), (each.dataset, each.response)} <= included
        if report.revision in (None, each[:2])
    ]

    def in_full(each: SideBySide) -> bool:
        base, other, name = study.dataset(each.base), study.dataset(each.others[0]), each.response
        peak = assessment.analyzed_as(base, other, name)
        limits = [str(study.response(other.name, n).requirement) for n in (name, peak)]
        if peak != name and (other.name, peak) in included and limits[0] in (limits[1], str(None)):
            return False
        return study.explained.get(peak, assessment.is_total(other, name))

    every = gathered(study, wanted if "revisions" in report.chapters else ())
    return [each for each in every if in_full(each)], [each for each in every if not in_full(each)]


def summary(study: Study, report: Report, subjects: Sequence[Subject]) -> list[Block]:
    return [
        block
        for each in printed(study, report, subjects)[0]
        for block in _plain(each.findings(report.display, f"{each.title}, compared."))
    ]


def chapter(study: Study, report: Report, subjects: Sequence[Subject]) -> tuple[Block, ...]:
    full, listed = printed(study, report, subjects)
    sections = [Section(each.title, tuple(_pages(each, report))) for each in full]
    if contrasts := [contrast for each in listed for contrast in each.compared]:
        caption = "Differences from the base in the other responses"
        sections.append(
            Section("Other responses", (differences.differences_table(contrasts, caption, True),))
        )
    text = (
        "Each scenario or revision is compared with a base. Two runs are a pair where they have the same "
        "input values, so that their difference comes from the scenario alone. An input's SI is said to have "
        "risen or fallen only where its two 95% intervals do not overlap. An SI is a share, so it can fall "
        "because another input has gained."
    )
    return (Paragraph(text), *sections) if sections else ()


def _pages(each: SideBySide, report: Report) -> Iterator[Block]:
    if each.compared and all(contrast.is_equal for contrast in each.compared):
        yield from _plain(each.findings(report.display))
        return
    opening = each.side_by_side(report.display)
    yield from _plain(opening)
    told = {block.text for block in opening if isinstance(block, Notice)}
    for other in (contrast.compared.names[1] for contrast in each.compared):
        blocks = *each.drivers(other, report.display), *each.shifts(other, report.display, report.analyses)
        untold = (
            block
            for block in blocks
            if not (isinstance(block, Notice) and (block.text in told or block.code in ROUTINE))
        )
        shown = (
            b for b in untold if "bars" in report.parts or not (isinstance(b, Figure) and b.key[-1] in BARS)
        )
        yield Section(f"{other} against {each.base}", tuple(_plain(shown)))


def _plain(blocks: Iterable[Block]) -> list[Block]:
    """Remedies are for the author, and not for the reader."""
    return [replace(block, remedy="") if isinstance(block, Notice) else block for block in blocks]
