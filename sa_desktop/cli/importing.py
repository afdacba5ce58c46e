"""The options that say what to read, and the role of each column."""

import argparse
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import cast

from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import Progress
from sa_desktop.core.settings import Value, configure, options
from sa_desktop.tables.checks import code_questions
from sa_desktop.tables.dataset import Dataset, edits
from sa_desktop.tables.dataset.deriving import from_formula
from sa_desktop.tables.dataset.histories import RECIPES
from sa_desktop.tables.dataset.parts import Derived, Filter, Recipe, Role
from sa_desktop.tables.layout.headers import labels_and_units
from sa_desktop.tables.request import Request
from sa_desktop.tables.roles import proposals
from sa_desktop.tables.roles.results import in_words, results_left
from sa_desktop.tables.wording import quoted

_REPEATABLE = {
    "--response": ("NAME", "a result to analyze; of a time history, its peak"),
    "--input": ("NAME", "an input (default: every column that has no other role)"),
    "--intermediate": ("NAME", "a result that is analyzed, and may also help to explain a later one"),
    "--aleatory": ("NAME", "an input that stands for chance, which no measurement could reduce"),
    "--ignore": ("NAME", "a column to leave out"),
    "--category": ("NAME", "an input whose numbers are codes with no order"),
    "--group": ("GROUP=NAME", "puts inputs in a group, which is ranked as one"),
    "--contributor": ("TOTAL=NAME", "says what makes up a total (default: found where results add up)"),
    "--sum": ("RESPONSE=NAME", "adds columns, or histories, to a new response"),
    "--formula": ("RESPONSE=FORMULA", 'a new response, as in "Dose_mrem [mrem/yr]=Dose * 100"'),
    "--derive": (
        "HISTORY:RECIPE",
        "a response from a time history: at:TIME, peak, peak-time, integral or at-peak-of-mean; "
        "all but the first may end in :START:END",
    ),
    "--filter": ("TEST", 'keeps only the realizations that pass, as in "Depth>=2.5" or "Cover=clay"'),
    "--exclude": ("ID", "a realization to leave out"),
    "--put-back": ("ID", "a realization, or a row of statistics, that the import left out"),
    "--failure-code": ("X", "a number that marks a failed run; “text” for any text among numbers"),
    "--true-value": ("X", "a number that looks like a failure code and is none"),
}
_RANGE, _MOST_LISTED = "..", 4
_RECIPE = re.compile(rf"(.+?):({'|'.join(RECIPES)})(?::([^:]*)(?::([^:]*))?)?")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="several are joined, stacked or compared"
    )
    title = "columns and rows (NAME is exact, a * pattern or a range FIRST..LAST; most can be repeated)"
    group = parser.add_argument_group(title)
    for flag, (metavar, text) in _REPEATABLE.items():
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=text)
    group.add_argument("--weights", "--weight", metavar="NAME", help="the column of sampling weights")
    group.add_argument("--replicate", metavar="NAME", help="the column that tells replicates apart")
    group.add_argument("--labels", metavar="FILE", help="a sheet of name, report label and unit")
    group = parser.add_argument_group("scenarios (by default, tables with the same inputs and other results)")
    group.add_argument("--scenario", metavar="NAME", help="a column whose values are the scenarios")
    choice = group.add_mutually_exclusive_group()
    choice.add_argument("--pool", action="store_true", help="takes all tables as replicates of one data set")
    choice.add_argument("--apart", action="store_true", help="takes each table as a scenario")
    choice.add_argument(
        "--scenario-tables",
        action="append",
        default=[],
        metavar="SCENARIO=TABLE",
        help="puts a table in a scenario; TABLE is a file's name without its ending, or a * pattern",
    )
    group = parser.add_argument_group("layout (detected unless given; write FILE=VALUE for one file only)")
    for option in options(Request):
        flag, metavar = f"--{option.name.replace('_', '-')}", "|".join(option.choices) or "TEXT"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=option.help)


def datasets(args: argparse.Namespace, progress: Progress) -> tuple[Dataset, ...]:
    """One for each scenario."""
    from sa_desktop.tables.loading import load_scenarios
    from sa_desktop.tables.scenarios import families, levels

    if args.scenario and args.pool:
        raise Refusal("usage", "--scenario keeps apart what --pool would pool.", "Give one of them.")
    named = _assignments(args.scenario_tables, "--scenario-tables SCENARIO=TABLE")
    tables = {pattern: name for name, patterns in named.items() for pattern in patterns}
    loaded, _ = load_scenarios(
        _requests(args), "pool" if args.pool else "apart" if args.apart else tables or "auto", progress
    )
    if args.scenario:
        marked = (edits.with_roles(data, {_one(data, args.scenario): "scenario"}) for data in loaded)
        loaded = tuple(part for data in marked for part in levels.split(data))
    return families.checked([_as_asked(data, _applicable(args, data, loaded)) for data in loaded])


def _applicable(args: argparse.Namespace, data: Dataset, scenarios: Sequence[Dataset]) -> argparse.Namespace:
    """Without the columns and realizations that only other scenarios have."""

    def has_column(each: Dataset, pattern: str) -> bool:
        return bool(edits.matching(each, pattern) or _range(each, pattern))

    def has_row(each: Dataset, name: str) -> bool:
        return name in map(each.id, range(each.row_count)) or any(row.label == name for row in each.aside)

    tests = dict.fromkeys(("response", "input", "intermediate", "aleatory", "ignore", "category"), has_column)
    own = {
        option: [x for x in vars(args)[option] if has(data, x) or not any(has(each, x) for each in scenarios)]
        for option, has in (tests | {"exclude": has_row, "put_back": has_row}).items()
    }
    own = {
        option: given or vars(args)[option] * (option in ("response", "input"))
        for option, given in own.items()
    }
    return argparse.Namespace(**vars(args) | own)


def _as_asked(data: Dataset, args: argparse.Namespace) -> Dataset:
    from sa_desktop.tables.labels import read_labels

    data = _with_rows(data, args)
    if args.labels:
        data = read_labels(data, Request(args.labels))
    data = _with_roles(_with_derived(data, args), args)
    data = edits.with_category(data, _names(data, args.category))
    for name, patterns in _assignments(args.group, "--group GROUP=NAME").items():
        data = edits.with_group(data, name, [each for each in _names(data, patterns) if each in data.inputs])
    for total, patterns in _assignments(args.contributor, "--contributor TOTAL=NAME").items():
        total = _one(data, total)
        data = edits.with_contributors(
            data, total, [name for name in _names(data, patterns) if name != total]
        )
    data = edits.with_aleatory(data, _names(data, args.aleatory))
    data = edits.with_filters(data, (_filter(data, text) for text in args.filter))
    _refuse_open_points(data, args)
    return data


def _requests(args: argparse.Namespace) -> list[Request]:
    from sa_desktop.tables.loading import sheets

    def given(name: str, path: Path) -> list[str]:
        """The values for this file, or else those for all."""
        files = {text: file for file in args.files for text in (str(file), file.name)}
        parts = [(value, *value.split("=", 1)) for value in vars(args)[name]]
        own = [part[2] for part in parts if len(part) > 2 and files.get(part[1]) == path]
        return own or [part[0] for part in parts if len(part) == 2 or part[1] not in files]

    requests = []
    for path in args.files:
        chosen: dict[str, Value] = {
            o.name: values[-1] for o in options(Request) if (values := given(o.name, path))
        }
        request = replace(configure(Request, chosen), path=str(path), sheet="")
        wanted = given("sheet", path)
        requests += [replace(request, sheet=sheet) for sheet in wanted if sheets(path)] or [request]
    return requests


def _names(data: Dataset, patterns: Iterable[str]) -> list[str]:
    """A pattern passes over ids, weights, replicates and scenarios, which only their exact name reaches."""
    names: list[str] = []
    for pattern in patterns:
        found = edits.matching(data, pattern) or _range(data, pattern)
        if ("*" in pattern or _RANGE in pattern) and pattern not in data.roles:
            found = tuple(
                name for name in found if data.roles[name] not in ("id", "weight", "replicate", "scenario")
            )
        if not found:
            raise edits.unknown(data, pattern)
        names += found
    return list(dict.fromkeys(names))


def _range(data: Dataset, pattern: str) -> tuple[str, ...]:
    """FIRST..LAST: the columns from one to the other, in the file's order."""
    names = tuple(data.roles)
    for match in re.finditer(f"(?={re.escape(_RANGE)})", pattern):
        ends = pattern[: match.start()], pattern[match.start() + len(_RANGE) :]
        if all(end in data.roles for end in ends):
            first, last = sorted(map(names.index, ends))
            return names[first : last + 1]
    return ()


def _one(data: Dataset, pattern: str) -> str:
    if len(found := edits.matching(data, pattern)) > 1:
        raise Refusal("usage", f"“{pattern}” fits {quoted(found, 4)}.", "Name one of them.")
    if not found:
        raise edits.unknown(data, pattern)
    return found[0]


def _assignments(texts: list[str], form: str) -> dict[str, list[str]]:
    patterns: dict[str, list[str]] = {}
    for text in texts:
        name, _, pattern = text.partition("=")
        if not (name and pattern):
            raise Refusal("usage", f"“{text}” is not understood.", f"Write {form}, once for each NAME.")
        patterns.setdefault(name.strip(), []).append(pattern.strip())
    return patterns


def _filter(data: Dataset, text: str) -> Filter:
    rule = Filter.parse(text)
    return replace(rule, column=_one(data, rule.column))


def _with_rows(data: Dataset, args: argparse.Namespace) -> Dataset:
    def rows(name: str) -> list[int]:
        if found := [row for row in range(data.row_count) if data.id(row) == name]:
            return found
        raise Refusal(
            "usage", f"{data.name} has no realization “{name}”.", f"Give one such as “{data.id(0)}”."
        )

    for name in args.put_back:
        is_aside = any(row.label == name for row in data.aside)
        data = edits.restoring(data, name) if is_aside else edits.including(data, rows(name))
    data = edits.excluding(data, [row for name in args.exclude for row in rows(name)])
    for code in (*args.failure_code, *args.true_value):
        data = edits.with_code(data, code, code in args.failure_code)
    return data


def _with_derived(data: Dataset, args: argparse.Namespace) -> Dataset:
    for text in args.derive:
        match = _RECIPE.fullmatch(text)
        try:
            start, end = (float(time) if time else None for time in (match.groups()[2:] if match else ()))
        except ValueError:
            raise Refusal("usage", f"--derive cannot read “{text}”.", "Write such as Dose:at:100.") from None
        assert match
        for name in _names(data, [match[1]]):
            data = edits.with_derived(data, Derived("", cast(Recipe, match[2]), (name,), start, end))
    for name, patterns in _assignments(args.sum, "--sum RESPONSE=NAME").items():
        data = edits.with_derived(data, Derived(name, "sum", tuple(_names(data, patterns))))
    for text in args.formula:
        ((name, (formula,)),) = _assignments([text], "--formula RESPONSE=FORMULA").items()
        ((label, unit),) = labels_and_units([name])
        data = edits.with_derived(data, from_formula(data, label if unit else name, formula, unit))
    return data


def _with_roles(data: Dataset, args: argparse.Namespace) -> Dataset:
    """An exact name outranks a pattern. Otherwise --ignore outranks --input, and --response both."""
    chosen: dict[str, Role] = {}
    by_option: dict[Role, list[str]] = {
        "input": args.input,
        "ignored": args.ignore,
        "response": args.response,
        "intermediate": args.intermediate,
    }
    for role, patterns in by_option.items():
        chosen |= {name: role for name in _names(data, patterns) if role != "input" or not data.history(name)}
    exact: dict[str, Role] = {}
    for role, patterns in by_option.items():
        for name in filter(data.roles.__contains__, patterns):
            if exact.setdefault(name, role) != role:
                raise Refusal("usage", f"“{name}” is given two roles.", "Give it one.")
    chosen |= {each.name: "response" for each in data.derived if chosen.get(each.name) in (None, "input")}
    chosen |= exact
    singles: dict[Role, str | None] = {"weight": args.weights, "replicate": args.replicate}
    chosen |= {_one(data, pattern): role for role, pattern in singles.items() if pattern}
    if "response" not in chosen.values():
        likely = f" These look like results: {quoted(data.responses, 6)}." if data.responses else ""
        raise Refusal("no-response", f"No response is chosen.{likely}", "Name one with --response.")
    return proposals.settled(data, chosen, only_these_inputs=bool(args.input))


def _refuse_open_points(data: Dataset, args: argparse.Namespace) -> None:
    for code, text in code_questions(data):
        remedy = f"Give --failure-code={code} if it marks a failed run, or else --true-value={code}."
        raise Refusal("suspected-code", text, remedy)
    if found := results_left(data):
        remedy = (
            f"Add {_ignoring(data, found)} to leave {'them' if len(found) > 1 else 'it'} out, "
            'or name the inputs with --input ("*" for all).'
        )
        raise Refusal("results-among-inputs", f"In {data.name}, {in_words(found)}", remedy)


def _ignoring(data: Dataset, names: Container[str]) -> str:
    """Options that Command Prompt, too, passes on as they are. A long run of columns is given as a range."""
    patterns = []
    for is_named, columns in groupby(data.roles, names.__contains__):
        run = list(columns) if is_named else []
        patterns += [f"{run[0]}{_RANGE}{run[-1]}"] if len(run) > _MOST_LISTED else run
    escaped = (re.sub(r'(\\*)("|$)', lambda m: 2 * m[1] + '\\"' * len(m[2]), each) for each in patterns)
    return " ".join(f'--ignore{"=" if each.startswith("-") else " "}"{each}"' for each in escaped)
