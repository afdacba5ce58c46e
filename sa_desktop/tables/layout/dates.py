"""Dates in text, as ISO writes them, with a month's name, or as numbers in the order of a country."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from sa_desktop.core.arrays import Floats
from sa_desktop.core.notices import Refusal
from sa_desktop.tables.request import Question, Request

YEAR = 365.2425  # days
_EPOCH = datetime(2000, 1, 1)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE = re.compile(
    r"(\d{4}|\d\d?|[a-z]{3,9})([-/. ])(\d\d?|[a-z]{3,9}),?\2(\d{4}|\d\d?)"
    r"(?:[ T](\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AP]M)?(?:Z|[-+]\d\d:?\d\d)?)?",
    re.IGNORECASE | re.ASCII,
)
_STAMPS = 0.1 * YEAR  # dates within so many days tell when the runs were made


def sampled_years(texts: Sequence[str], request: Request) -> Floats | None:
    """Dates as years with a fraction. None unless all are dates with full years, and not just time stamps."""
    dates = _matches(texts)
    if not dates or any(map(_lacks_century, dates)):
        return None
    readings = _readings(dates, request)
    if not readings or min(map(np.ptp, readings)) <= _STAMPS:
        return None
    return _EPOCH.year + _only(readings, texts, request) / YEAR


def elapsed_days(texts: Sequence[str], request: Request, ordered: bool = True) -> Floats | None:
    """The times of a history, in days since the first. None unless all are dates.

    They must increase if they are `ordered`, or lack their centuries: nothing else shows a mistake in those.
    """
    dates = _matches(texts)
    if not dates or not (readings := _readings(dates, request)):
        return None
    short = any(map(_lacks_century, dates))
    if ordered or short:
        if not (rising := [days for days in readings if (np.diff(days) > 0).all()]):
            raise _not_increasing(texts, int(np.argmax(np.diff(readings[0]) <= 0)), short, request.title)
        readings = rising
    days = _only(readings, texts, request)
    return days - days.min()


def _matches(texts: Sequence[str]) -> list[re.Match[str]]:
    dates = []
    for text in texts:
        if not (date := _DATE.fullmatch(text)):
            return []
        dates.append(date)
    return dates


def _is_year_first(date: re.Match[str]) -> bool:
    return len(date[1]) == 4 and date[1].isdigit()


def _lacks_century(date: re.Match[str]) -> bool:
    return not _is_year_first(date) and len(date[4]) < 4


def _readings(dates: list[re.Match[str]], request: Request) -> list[Floats]:
    """Days since the epoch, for each order of day and month that makes dates of them all."""
    first = dates[0]
    # Two-digit years are taken to lie in the hundred years from the first date, itself in 1969 to 2068.
    start = 1969 + (int(first[4]) - 69) % 100
    readings: list[Floats] = []
    for order in ("month-first", "day-first") if request.dates == "auto" else (request.dates,):
        try:
            days = np.array([_days(date, order == "day-first", start) for date in dates])
        except (ValueError, OverflowError):
            continue
        if not any(np.array_equal(days, other) for other in readings):
            readings.append(days)
    return readings


def _days(date: re.Match[str], day_first: bool, first_year: int) -> float:
    one, mark, two, three, hour, minute, second, half = date.groups("0")
    if _is_year_first(date):
        year, month, day = one, two, three
    elif two.isalpha() or (one.isdigit() and (day_first or mark == ".")):
        day, month, year = one, two, three
    else:
        month, day, year = one, two, three
    moment = datetime(
        first_year + (int(year) - first_year) % 100 if _lacks_century(date) else int(year),
        int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1,
        int(day),
        int(hour) if half == "0" else int(hour) % 12 + 12 * (half.upper() == "PM"),
        int(minute),
    )
    return (moment - _EPOCH + timedelta(seconds=float(second))) / timedelta(days=1)


def _only(readings: list[Floats], texts: Sequence[str], request: Request) -> Floats:
    if len(readings) > 1:
        example = texts[int(np.argmax(readings[0] != readings[1]))]
        text = f"“{example}” in {request.title} may have the day or the month first. Which comes first?"
        raise Question("dates", text, ("day-first", "month-first")).refusal()
    return readings[0]


def _not_increasing(texts: Sequence[str], place: int, short: bool, title: str) -> Refusal:
    text = f"The dates in {title} cannot be told apart: “{texts[place + 1]}” follows “{texts[place]}”."
    if short:
        text += " Their years have two digits, so the century is not known."
    remedy = "Export the history with elapsed times, or with four-digit years and the time of day."
    return Refusal("bad-time", text, remedy)
