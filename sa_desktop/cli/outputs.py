"""The output options that `analyze` and `run` share."""

import argparse
import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sa_desktop.cli import printing
from sa_desktop.core.files import replacing
from sa_desktop.core.notices import Refusal
from sa_desktop.core.settings import Option, options
from sa_desktop.core.workers import Workers
from sa_desktop.project import storage
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Study

DOCUMENTS = {
    "pdf": "the appendix as PDF",
    "xlsx": "all the numbers, for Excel",
    "docx": "the appendix for Word",
}
STANDARD_OUTPUT = Path("-")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output (without any, the leading inputs are printed)")
    group.add_argument("--json", type=Path, metavar="PATH", help="every input's statistics; - prints them")
    for kind, what in DOCUMENTS.items():
        group.add_argument(f"--{kind}", type=Path, metavar="PATH", help=what)
    group.add_argument("--figures", type=Path, metavar="FOLDER", help="each figure as a file of its own")
    group.add_argument("--save", type=Path, metavar="PROJECT", help="a project with the data and results")
    group = parser.add_argument_group("settings of the appendix")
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
    given = ((option, vars(args)[_flag(option)]) for option in options(Report))
    return replace(report, **{option.name: option.parse(v) for option, v in given if v is not None})  # type: ignore[arg-type]


def check(args: argparse.Namespace, sources: Iterable[str | Path] = (), project: Path | None = None) -> None:
    """Refuses, before any work is done, paths that cannot be written or whose writing would lose data."""
    taken = {_identity(source): "is being read" for source in sources}
    for kind in ("json", *DOCUMENTS, "save"):
        if (path := vars(args)[kind]) is None or (kind == "json" and path == STANDARD_OUTPUT):
            continue
        if kind in DOCUMENTS and path.suffix.lower() != f".{kind}":
            raise Refusal(
                "bad-output", f"--{kind} cannot write {path}.", f"Give a name that ends in .{kind}."
            )
        if not path.parent.is_dir() or path.is_dir():
            cause = "it is a folder" if path.is_dir() else "its folder does not exist"
            raise Refusal("bad-output", f"{path} cannot be written: {cause}.", "Choose another path.")
        is_project = project is not None and kind != "save" and _identity(path) == _identity(project)
        if use := "is being read" if is_project else taken.get(_identity(path)):
            raise Refusal(
                "bad-output", f"--{kind} would overwrite {path}, which {use}.", "Choose another name."
            )
        taken[_identity(path)] = f"--{kind} writes"


def write(study: Study, report: Report, args: argparse.Namespace, workers: Workers | None) -> None:
    """The numbers go first, so that a document that cannot be written costs no run."""
    documents = [path for kind in DOCUMENTS if (path := vars(args)[kind])]
    if args.save:
        storage.save(study.update(report) if study.reports else study.add(report), args.save)
    if args.json:
        text = json.dumps(printing.as_json(study), indent=1, allow_nan=False)
        if args.json == STANDARD_OUTPUT:
            print(text)
        else:
            with replacing(args.json) as draft:
                draft.write_text(text + "\n")
    if documents or args.figures:
        from sa_desktop.plots.export import export, export_figures
        from sa_desktop.report.outline import appendix

        document = appendix(study, report)
        for path in documents:
            export(document, path, workers=workers)
        if args.figures:
            export_figures(document, args.figures, workers=workers)
    elif not (args.json or args.save):
        print(printing.as_text(study))


def _flag(option: Option) -> str:
    return f"--{option.name.replace('_', '-')}"


def _identity(path: str | Path) -> str:
    return os.path.normcase(os.path.realpath(path))
