"""sa-desktop run: a project's analyses, computed afresh."""

import argparse
import sys
from pathlib import Path

from sa_desktop.cli import batch, outputs
from sa_desktop.cli.paths import check_paths
from sa_desktop.project import storage


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "project", metavar="PROJECT", type=Path, help="a .saproj file; only --save changes it"
    )
    parser.add_argument("--keep", action="store_true", help="keep the stored results that are up to date")
    parser.add_argument("--report", metavar="NAME", help="the report to write (default: the project's first)")
    outputs.add_options(parser)


def run(args: argparse.Namespace) -> int:
    check_paths(outputs.files(args) | {"save": None}, read=[args.project])
    study = storage.load(args.project)
    check_paths(outputs.files(args), read=[args.template], datasets=study.datasets)
    for lost in (run for run in study.runs if run.unreadable):
        print(
            f"The stored result of “{lost.response}” by “{lost.analysis}” could not be read.", file=sys.stderr
        )
    return batch.complete(study, args, args.report, args.keep)
