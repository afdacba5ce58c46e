"""The output options that `analyze` and `run` share."""

import argparse
import json
import sys
from dataclasses import replace
from itertools import count
from pathlib import Path

from sa_desktop.cli import printing
from sa_desktop.cli.paths import DOCUMENTS
from sa_desktop.core.files import Stamp, replacing, stamp
from sa_desktop.core.settings import Option, options
from sa_desktop.core.workers import Workers
from sa_desktop.project import storage
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study

STANDARD_OUTPUT = Path("-")
FLAGS = {"realizations": "--list-realizations"}  # --realizations says how a table is laid out


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output (without any, the leading inputs are printed)")
    group.add_argument("--json", type=Path, metavar="PATH", help="every input's statistics; - prints them")
    for kind, what in DOCUMENTS.items():
        group.add_argument(f"--{kind}", type=Path, metavar="PATH", help=what)
    group.add_argument("--figures", type=Path, metavar="FOLDER", help="each figure as a file of its own")
    group.add_argument("--save", type=Path, metavar="PROJECT", help="a project with the data and results")
    group = parser.add_argument_group("settings of the appendix")
    group.add_argument(
        "--template",
        type=Path,
        metavar="FILE",
        help="a .docx or .dotx whose styles and cover --docx takes on",
    )
    for option in options(Report):
        add_setting(group, _flag(option), option)


def add_setting(group: argparse._ArgumentGroup, flag: str, option: Option) -> None:
    """The value is stored under the flag itself, and is None unless given."""
    kinds = {bool: "yes|no", int: "N", float: "X", str: "|".join(option.choices) or "TEXT"}
    default = f" (default: {option.default})" if option.default != "" else ""
    group.add_argument(
        flag, dest=flag, metavar=kinds[option.kind], help=(option.help + default).replace("%", "%%")
    )


def configured(report: Report, args: argparse.Namespace) -> Report:
    if args.template:
        from sa_desktop.report.writers.word_template import read_template

        report = replace(report, template=read_template(args.template), template_name=args.template.name)
    given = ((option, vars(args)[_flag(option)]) for option in options(Report))
    return replace(report, **{option.name: option.parse(v) for option, v in given if v is not None})  # type: ignore[arg-type]


def files(args: argparse.Namespace) -> dict[str, Path | None]:
    """Those to be written, by option."""
    paths = {option: vars(args)[option] for option in ("json", *DOCUMENTS, "figures", "save")}
    return paths | {"json": None} if args.json == STANDARD_OUTPUT else paths


def save(study: Study, report: Report, path: Path, before: Stamp | None) -> bool:
    """Whether it went to `path`. If that was saved by someone else during the run, both saves are kept."""
    free = path
    if stamp(path) not in (before, None):
        names = (path.with_stem(f"{path.stem} {n}") for n in count(2))
        free = next(name for name in names if not name.exists())
        print(f"{path} was changed during the run, so the project is saved as {free}.", file=sys.stderr)
    storage.save(study.update(report) if study.reports else study.add(report), free)
    return free == path


def write(study: Study, report: Report, args: argparse.Namespace, workers: Workers | None) -> None:
    """The numbers go first, so that a document that cannot be written costs no run."""
    documents = [path for kind in DOCUMENTS if (path := vars(args)[kind])]
    if args.json:
        text = json.dumps(printing.as_json(study), indent=1, allow_nan=False)
        if args.json == STANDARD_OUTPUT:
            print(text)
        else:
            with replacing(args.json) as draft:
                draft.write_text(text + "\n")
    if documents or args.figures:
        from sa_desktop.plots.export import composed, export, export_figures
        from sa_desktop.report.writing import lost_references

        document = composed(study, report)
        for notice in lost_references(report.printed_own_chapters, document):
            print(notice, file=sys.stderr)
        for path in documents:
            export(document, path, workers=workers)
        if args.figures:
            export_figures(document, args.figures, workers=workers)
    elif not (args.json or args.save):
        print(printing.as_text(study))


def _flag(option: Option) -> str:
    return FLAGS.get(option.name, f"--{option.name.replace('_', '-')}")
