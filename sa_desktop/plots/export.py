"""A document as a file. With `workers` any thread may export; without them, only the main one.

Scratch files belong to the calling process, so a worker that is killed leaves none behind.
"""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from sa_desktop.blocks.document import Document
from sa_desktop.blocks.figures import Figure
from sa_desktop.blocks.text import plain
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT, Progress
from sa_desktop.core.workers import Workers
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study
from sa_desktop.report.writers import numbering, pdf
from sa_desktop.report.writers.formats import Drawn, Format, format_of

T = TypeVar("T")
Batch = tuple[Sequence[Figure], Path]

DRAWING_SHARE = {"pages": 0.55, "pictures": 0.85, "data": 0.0}  # of an export's time
LEAST_BATCH = 25  # figures that repay the start of another process
WORD_DPI = 220


def export(
    document: Document, path: Path, progress: Progress = SILENT, workers: Workers | None = None
) -> None:
    """The suffix chooses the format. An earlier file stays as it was unless all goes well."""
    format = format_of(path)
    share = DRAWING_SHARE[format.figures]
    with replacing(path) as draft, _scratch() as folder:
        drawn = _draw(document, format.figures, folder, progress.part(0, share), workers)
        contents = _run(workers, progress.part(share, 1), _write, format, document, drawn)
        progress(1, "Saving")
        draft.write_bytes(contents)


def export_figures(
    document: Document, folder: Path, progress: Progress = SILENT, workers: Workers | None = None
) -> list[Path]:
    """Each figure as a vector PDF and a 300 dpi PNG, named by its number and caption."""
    names = [
        numbering.file_name(f"{e.number} {plain(e.block.title)}")
        for e in numbering.entries(document)
        if isinstance(e.block, Figure)
    ]
    batches = _map(workers, progress, _draw_files, _batches(document, folder, workers))
    progress(1, "Saving")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal("cannot-write", f"The folder {folder} could not be made.", "Choose another.") from error
    paths = []
    for name, files in zip(names, (files for batch in batches for files in batch), strict=True):
        for suffix, contents in files.items():
            paths.append(folder / f"{name}{suffix}")
            with replacing(paths[-1]) as draft:
                draft.write_bytes(contents)
    return paths


def preview(
    document: Document, ppi: float, progress: Progress = SILENT, workers: Workers | None = None
) -> list[bytes]:
    """The pages of the PDF as PNG files."""
    with _scratch() as folder:
        drawn = _draw(document, "pages", folder, progress.part(0, 0.3), workers)
        return _run(workers, progress.part(0.3, 1), pdf.pictures, document, drawn, ppi)


def composed(study: Study, report: Report, progress: Progress = SILENT) -> Document:
    """The appendix, in the form that a worker can be asked for."""
    from sa_desktop.report.outline import appendix

    progress(0, "Composing")
    return replace(appendix(study, report), template=report.template)


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="sa-desktop-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _run(workers: Workers | None, progress: Progress, function: Callable[..., T], *args: Any) -> T:
    return workers.run(function, *args, progress=progress) if workers else function(*args, progress=progress)


def _map(
    workers: Workers | None, progress: Progress, function: Callable[..., T], batches: list[Batch]
) -> list[T]:
    return (
        workers.map(function, batches, progress)
        if workers
        else [function(b, progress=progress) for b in batches]
    )


def _batches(document: Document, folder: Path, workers: Workers | None) -> list[Batch]:
    """The figures in order, shared out among the cores, each share with a file name of its own."""
    figures = numbering.figures(document)
    size = max(LEAST_BATCH, -(-len(figures) // (workers.size if workers else 1)))
    return [(figures[at : at + size], folder / f"figures-{at}.pdf") for at in range(0, len(figures), size)]


def _draw(document: Document, form: str, folder: Path, progress: Progress, workers: Workers | None) -> Drawn:
    batches = _batches(document, folder, workers)
    if form == "pages":
        _map(workers, progress, _draw_pdf, batches)
        return Drawn(folder, [(file.name, n + 1) for figures, file in batches for n in range(len(figures))])
    if form == "pictures":
        pictures = _map(workers, progress, _draw_pictures, batches)
        return Drawn(folder, pictures=[picture for batch in pictures for picture in batch])
    return Drawn(folder)


# The rest run in a worker, and import Qt and the writers' libraries only there.


def _draw_pdf(batch: Batch, progress: Progress) -> None:
    from sa_desktop.plots import paper

    figures, file = batch
    file.write_bytes(paper.pdf(figures, progress))


def _draw_pictures(batch: Batch, progress: Progress) -> list[bytes]:
    from sa_desktop.plots import paper

    return [paper.png(figure, WORD_DPI) for figure in progress.each(batch[0], "Drawing figures")]


def _draw_files(batch: Batch, progress: Progress) -> list[dict[str, bytes]]:
    from sa_desktop.plots import paper

    return [
        {".pdf": paper.pdf([each]), ".png": paper.png(each)}
        for each in progress.each(batch[0], "Drawing figures")
    ]


def _write(format: Format, document: Document, drawn: Drawn, progress: Progress) -> bytes:
    """A library's own temporary files, such as openpyxl's, go in the scratch folder too."""
    usual, tempfile.tempdir = tempfile.tempdir, str(drawn.folder)
    try:
        return format.writer.write(document, drawn, progress)
    finally:
        tempfile.tempdir = usual
