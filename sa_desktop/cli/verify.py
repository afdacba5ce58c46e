"""sa-desktop verify"""

import argparse
from pathlib import Path

from sa_desktop.blocks.tables import Table, formatted
from sa_desktop.cli.paths import check_paths

FAILED = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pdf", type=Path, metavar="PATH", help="the report, with tolerances and versions")
    parser.epilog = f"The exit status is 0 if every check passes, and {FAILED} if any fails."


def run(args: argparse.Namespace) -> int:
    from sa_desktop.verification import verify

    check_paths({"pdf": args.pdf})
    passed, document = verify()
    checks = next(
        block for section in document.sections for block in section.blocks if isinstance(block, Table)
    )
    rows = [
        [field.heading for field in checks.fields],
        *([formatted(cell) for cell in row] for row in checks.rows),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\n{document.subtitle}")
    if args.pdf:
        from sa_desktop.plots.export import export

        export(document, args.pdf)
    return 0 if passed else FAILED
