"""Small tables, written as users write them, and read back."""

import argparse
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from sa_desktop.cli import importing
from sa_desktop.core.notices import Refusal
from sa_desktop.core.progress import SILENT
from sa_desktop.tables.loading import load
from sa_desktop.tables.request import Request

INPUTS = Path(__file__).parents[1] / "inputs"
X = np.random.default_rng(1).random((30, 3)).round(5)
VALUES = np.column_stack([X, (3 * X[:, 0] + X[:, 1]).round(5)])
NAMES = ("a", "b", "c", "y")


def body(separator=",", first=None, values=VALUES):
    """`first` is a pattern for the label of each row, such as "#{}"."""
    labels = [[first.format(i + 1)] if first else [] for i in range(len(values))]
    return "".join(
        separator.join([*label, *map(repr, row)]) + "\n"
        for label, row in zip(labels, values.tolist(), strict=True)
    )


def pasted(*texts, **choices):
    return load([Request(text=text, **choices) for text in texts])


def loaded(*paths, **choices):
    return load([Request(str(path), **choices) for path in paths])


def commanded(*words):
    (dataset,) = scenarios_commanded(*words)
    return dataset


def scenarios_commanded(*words):
    parser = argparse.ArgumentParser()
    importing.add_options(parser)
    return importing.datasets(parser.parse_intermixed_args([str(word) for word in words]), SILENT)


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    book.save(path)
    return path


def matrix(dataset, names=NAMES):
    return np.column_stack([dataset.column(name).values for name in names])


def told(notices):
    return " ".join(map(str, notices))


def refusal(function, *arguments, **choices):
    with pytest.raises(Refusal) as raised:
        function(*arguments, **choices)
    assert raised.value.notice.remedy
    return str(raised.value)


def as_text(names, rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in (names, *rows))
