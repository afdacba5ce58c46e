"""sa-desktop analyze: from files to results."""

import argparse
import math
import sys
from typing import get_args

from sa_desktop.cli import batch, importing, outputs, requirements
from sa_desktop.cli.paths import check_paths
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT
from sa_desktop.core.scales import ScaleChoice
from sa_desktop.core.settings import Option, Value, options
from sa_desktop.methods import registry
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Response, Study
from sa_desktop.tables.dataset.sampling import import_notices
from sa_desktop.tables.wording import quoted

SEED = next(option for option in options(Analysis) if option.name == "seed")


def add_options(parser: argparse.ArgumentParser) -> None:
    importing.add_options(parser)
    group = parser.add_argument_group("analysis")
    group.add_argument(
        "--method",
        action="append",
        choices=registry.NAMES,
        metavar="NAME",
        help=f"can be repeated: {', '.join(registry.NAMES)} (default: {registry.DEFAULT})",
    )
    group.add_argument("--scale", choices=get_args(ScaleChoice), default="auto", help="default: auto")
    group.add_argument(
        "--limit", type=number, metavar="X", help="the limit that each response is compared with"
    )
    requirements.add_options(group)
    group.add_argument(
        "--base",
        default="",
        metavar="NAME",
        help="the scenario that the others are compared with (default: the first)",
    )
    group.add_argument("--floor", type=number, metavar="X", help="on a log scale, lower values count as this")
    group.add_argument("--seed", default=SEED.default, metavar="N", help=SEED.help)
    outputs.add_options(parser)
    group = parser.add_argument_group("settings of the methods")
    for name in registry.NAMES:
        for option in options(registry.method(name).settings):
            outputs.add_setting(group, _flag(name, option), option)


def run(args: argparse.Namespace) -> int:
    analyses = _analyses(args)
    check_paths(outputs.files(args), read=[*args.files, args.labels, args.template])
    datasets = importing.datasets(args, SILENT)
    names = [dataset.name for dataset in datasets]
    if args.base and args.base not in names:
        raise Refusal("usage", f"There is no scenario “{args.base}”.", f"Give one of {quoted(names)}.")
    responses = tuple(
        requirements.applied(Response(dataset.name, name, args.limit, args.floor), dataset, args)
        for dataset in datasets
        for name in dataset.responses
    )
    status = batch.complete(Study(datasets, analyses, (Report(),), responses, base=args.base), args)
    told = [str(notice) for dataset in datasets for notice in import_notices(dataset)]
    if len(datasets) > 1:
        told.append(f"Analyzed as scenarios, each by itself: {quoted(names)}.")
    for line in dict.fromkeys(told):  # last, so that a refusal stands alone
        print(line, file=sys.stderr)
    return status


def number(text: str) -> float:
    """argparse quotes this function's name where it refuses a value."""
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _analyses(args: argparse.Namespace) -> tuple[Analysis, ...]:
    chosen = dict.fromkeys(args.method or [registry.DEFAULT])
    for name in registry.NAMES:
        if name not in chosen and _settings(name, args):
            raise Refusal(
                "usage", f"A setting of {name} is given, but not the method.", f"Add --method {name}."
            )
    seed = int(SEED.parse(args.seed))
    return tuple(
        Analysis(registry.method(name).title, name, _settings(name, args), scale=args.scale, seed=seed)
        for name in chosen
    )


def _settings(method: str, args: argparse.Namespace) -> dict[str, Value]:
    given = (
        (option, vars(args)[_flag(method, option)]) for option in options(registry.method(method).settings)
    )
    return {option.name: option.parse(value) for option, value in given if value is not None}


def _flag(method: str, option: Option) -> str:
    return f"--{method}-{option.name.replace('_', '-')}"
