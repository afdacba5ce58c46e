"""The command line. A command's module, and with it every heavy library, loads only when it is used."""

import argparse
import io
import multiprocessing
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from sa_desktop.core import __version__
from sa_desktop.core.notices import Refusal, out_of_memory

COMMANDS = {
    "analyze": "analyze a simulator's export, and write the appendix",
    "run": "run a project's analyses again, and write its appendix",
    "plan": "write a sampling plan for the simulator",
    "verify": "check every method against known answers on this machine",
}
REFUSED, INTERRUPTED = 2, 130


class Parser(argparse.ArgumentParser):
    """Refuses in one line, like everything else."""

    def error(self, message: str) -> NoReturn:
        raise Refusal("usage", f"{message[0].upper()}{message[1:]}.", f"See “{self.prog} --help”.")


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return _command(words[0], words[1:]) if words and words[0] in COMMANDS else _window(words)
    except Refusal as refusal:
        print("sa-desktop:", *str(refusal).splitlines(), file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED


def _command(name: str, words: list[str]) -> int:
    command = import_module(f"sa_desktop.cli.{name}")
    summary = COMMANDS[name]
    parser = Parser(
        f"sa-desktop {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    command.add_options(parser)
    try:
        return command.run(parser.parse_intermixed_args(words))
    except MemoryError as error:
        raise out_of_memory() from error


def _window(words: list[str]) -> int:
    parser = Parser(
        "sa-desktop",
        usage="%(prog)s [FILE | --example]\n       %(prog)s COMMAND ...",
        description="Sensitivity analysis of Monte Carlo realizations. Without a command, opens the window.",
        epilog="commands (each has its own --help):\n"
        + "\n".join(f"  {n:10}{s}" for n, s in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a project, or a table to import")
    parser.add_argument("--example", action="store_true", help="open a worked example")
    parser.add_argument("--version", action="version", version=f"SA Desktop {__version__}")
    args = parser.parse_args(words)

    from sa_desktop.ui.app import launch

    return launch(args.file, args.example)
