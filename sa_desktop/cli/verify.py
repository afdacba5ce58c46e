"""sa-desktop verify"""

import argparse
from pathlib import Path

from sa_desktop.cli.paths import check_paths

FAILED = 1
HEADINGS = ("Method", "Case", "Runs", "Quantity", "Error", "Tolerance", "Result")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pdf", type=Path, metavar="PATH", help="the report, with tolerances and versions")
    parser.epilog = f"The exit status is 0 if every check passes, and {FAILED} if any fails."


def run(args: argparse.Namespace) -> int:
    from sa_desktop.core.progress import SILENT
    from sa_desktop.verification.checks import run_checks
    from sa_desktop.verification.document import cells, document

    check_paths({"pdf": args.pdf})
    outcome = run_checks(SILENT)
    report = document(outcome)
    rows = [HEADINGS, *((check.subject, *cells(check)) for check in outcome.checks)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\n{report.subtitle}")
    if args.pdf:
        from sa_desktop.plots.export import export

        export(report, args.pdf)
    return 0 if outcome.passed else FAILED
