"""sa-desktop verify"""

import argparse
from pathlib import Path

from sa_desktop.blocks.tables import Table, formatted
from sa_desktop.core.notices import Refusal

FAILED = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--pdf", type=Path, metavar="PATH", help="the report, with tolerances and versions")
    parser.epilog = f"The exit status is 0 if every check passes, and {FAILED} if any fails."


def run(args: argparse.Namespace) -> int:
    from sa_desktop.report.verification import verify

    if args.pdf and (args.pdf.suffix.lower() != ".pdf" or not args.pdf.parent.is_dir()):
        raise Refusal(
            "bad-output",
            f"--pdf cannot write {args.pdf}.",
            "Give a name that ends in .pdf, in a folder that exists.",
        )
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
