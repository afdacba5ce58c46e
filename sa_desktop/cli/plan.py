"""sa-desktop plan"""

import argparse
import sys
from pathlib import Path

from sa_desktop.cli.outputs import add_setting
from sa_desktop.cli.paths import check_paths
from sa_desktop.core.notices import Refusal
from sa_desktop.core.settings import configure, options
from sa_desktop.designs.distributions import KINDS, Definition, hint
from sa_desktop.designs.plans import PLANS, Seeded, count_runs
from sa_desktop.tables import definitions
from sa_desktop.tables.request import Request

SETTINGS: dict[str, type] = {**PLANS, "any plan": Seeded}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "distributions:\n" + "\n".join(f"  {kind}({hint(kind)})" for kind in KINDS)
    parser.add_argument("plan", choices=PLANS, help="the kind of plan")
    parser.add_argument(
        "--output",
        "-o",
        type=Path,
        metavar="PATH",
        help="a .csv or .xlsx file; without it, only the number of runs is printed",
    )
    group = parser.add_argument_group("inputs (a later one replaces an earlier one of the same name)")
    group.add_argument(
        "--like",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="a sample, whose inputs keep their distributions",
    )
    group.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="NAME",
        help="a column of that sample to leave out; * is a pattern",
    )
    group.add_argument(
        "--inputs", type=Path, metavar="FILE", help=f"a table of {', '.join(definitions.HEADINGS.values())}"
    )
    group.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="TEXT",
        help="such as “Kd=log-normal(10, 2) from 1 to 100”; can be repeated",
    )
    for name, settings in SETTINGS.items():
        group = parser.add_argument_group(name)
        for option in options(settings):
            add_setting(group, f"--{option.name}", option)


def run(args: argparse.Namespace) -> int:
    given = {
        flag[2:]: value for flag, value in vars(args).items() if flag.startswith("--") and value is not None
    }
    seed = configure(Seeded, {"seed": given.pop("seed", 0)}).seed
    plan, inputs = configure(PLANS[args.plan], given), _inputs(args)
    runs = count_runs(plan, [each.marginal() for each in inputs])
    summary = f"{plan.title}: {runs:,} runs of {len(inputs):,} inputs"
    if args.output is None:
        print(summary)
        return 0
    check_paths({"output": args.output}, read=[*args.like, args.inputs])
    from sa_desktop.report.planfile import write_plan

    write_plan(plan, inputs, seed, args.output)
    print(f"{summary}, written to {args.output}", file=sys.stderr)
    return 0


def _inputs(args: argparse.Namespace) -> list[Definition]:
    sources: list[tuple[Definition, ...]] = []
    if args.like:
        from sa_desktop.tables.dataset import edits
        from sa_desktop.tables.loading import load

        dataset = load([Request(str(path)) for path in args.like])
        for pattern in args.ignore:
            if not (names := edits.matching(dataset, pattern)):
                raise edits.unknown(dataset, pattern)
            dataset = edits.with_roles(dataset, dict.fromkeys(names, "ignored"))
        sources.append(definitions.sampled(dataset))
    if args.inputs:
        sources.append(definitions.read_definitions(Request(str(args.inputs))))
    sources.append(tuple(map(definitions.parsed, args.input)))
    inputs: list[Definition] = []
    for source in sources:
        inputs = definitions.merged(inputs, source)
    if not inputs:
        raise Refusal("no-inputs", "The plan has no inputs.", "Give --input, --inputs or --like.")
    return inputs
