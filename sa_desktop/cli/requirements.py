"""The options of `analyze` that say how a limit is judged, and which cases to try."""

import argparse
from dataclasses import replace
from typing import get_args

from sa_desktop.core.limits import Criterion, Side
from sa_desktop.core.notices import Refusal
from sa_desktop.decisions.changes import quantile_of
from sa_desktop.decisions.remembered import Case
from sa_desktop.project.study import Response
from sa_desktop.tables.dataset import Dataset


def add_options(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--side", choices=get_args(Side), default="upper", help="the side that fails (default: upper)"
    )
    group.add_argument(
        "--criterion",
        metavar="NAME",
        help='what must respect the limit: mean (the default), median, p95, "chance 5%%" or peak-of-mean',
    )
    group.add_argument(
        "--what-if",
        action="append",
        default=[],
        metavar="CHANGE",
        help='such as "Kd=log-normal(1, 1.5)"; repeat it to change several inputs together',
    )


def applied(response: Response, dataset: Dataset, args: argparse.Namespace) -> Response:
    """A change that cannot be read is refused now, and not after the analysis."""
    if args.criterion is not None and response.limit is None:
        raise Refusal("usage", "A criterion is given, but no limit.", "Add --limit.")
    criterion = Criterion.parse("mean" if args.criterion is None else args.criterion)
    changes = dict(_change(text, dataset) for text in args.what_if)
    if len(changes) < len(args.what_if):
        raise Refusal("usage", "--what-if changes one input twice.", 'Join steps: "Kd=narrow(0.5) scale(2)".')
    if changes:
        _check(changes, dataset, response.name)
    cases = (Case("What if", changes),) if changes else ()
    return replace(response, side=args.side, criterion=criterion, cases=cases)


def _change(text: str, dataset: Dataset) -> tuple[str, str]:
    """An input's name may itself hold an equals sign."""
    splits = [(text[:at].strip(), text[at + 1 :].strip()) for at, sign in enumerate(text) if sign == "="]
    if not splits:
        raise Refusal("usage", f"--what-if cannot read “{text}”.", 'Write it like "Kd=log-normal(1, 1.5)".')
    return next((split for split in splits if split[0] in dataset.inputs), splits[0])


def _check(changes: dict[str, str], dataset: Dataset, response: str) -> None:
    try:
        sample = dataset.sample(response)
    except Refusal:
        return  # its job says why, and stops no other response
    for name, change in changes.items():
        quantile_of(sample, name, change)
