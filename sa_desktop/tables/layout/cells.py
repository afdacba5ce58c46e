"""What the text of one cell means."""

import math
import re
import unicodedata
from collections.abc import Iterable

from sa_desktop.tables.request import Decimal

EMPTY, NUMBER, QUANTITY, FLAG, MISSING, TEXT = range(6)  # a QUANTITY is a number with its unit

_MISSING = re.compile(
    r"[-+]?(nan(\(\w*\))?|nanq|inf|infinity|∞|1\.#\w+)|n/?a|n\.a\.|<na>|null|\(null\)|missing|fail(ed|ure)?|"
    r"err(or)?(:\d+)?|crash(ed)?|[-–—.?]{1,3}|\*+|#+|#[^\W\d][\w/ ]*[!?]|#n/?[avd]|#error|#getting_data",
    re.IGNORECASE,
)
_FLAGS = dict.fromkeys(("true", ".true.", "wahr", "vrai"), 1.0) | dict.fromkeys(
    ("false", ".false.", "falsch", "faux"), 0.0
)
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<currency>[$€£]?)"
    r"(?P<digits>[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)"
    r"(?:[edq](?P<power>[-+]?\d{1,4})|(?P<bare>[-+]\d{3})| ?[×x] ?10\^(?P<tens>[-+]?\d{1,3}))?"
    r"(?: ?(?P<unit>(?:[^\x00-\x7f]|[a-z%$]|(?<= )1?/).{0,24}))?",
    re.IGNORECASE | re.ASCII,
)
_USUAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]*)?([eE][-+]?[0-9]{1,2})?")
_ACCOUNTING = re.compile(
    r"([$€£]?) ?\(((?=[$€£]|\d+[.,]\d|(?<=[$€£]\()|(?<=[$€£] \())[$€£]?[\d.,]+)\)"
)  # accountants' negatives
_WRAPPED = re.compile(  # as Python prints one number of NumPy's or PyTorch's, or a list of one
    r"(?:(?:np\.|numpy\.)?(?:float\d*|u?int\d*|array)|tensor|Decimal)"
    r"\(['\[ ]*([^\s,'()\[\]]+)['\] ]*(?:, \w+=.*)?\)|"
    r"\[+ *([^\s,\[\]]+) *\]+|\(([^\s,()]+),\)|=\"(.+)\"|np\.(True|False)_"
)
_DURATION = re.compile(  # as Excel and Python write one
    r"(?:(?P<days>-?\d{1,9}) days?,? \+?)?(?P<sign>-?)(?P<h>\d{1,9}):(?P<m>[0-5]\d):(?P<s>[0-5]\d(?:\.\d+)?)"
)
_ISO_DURATION = re.compile(
    r"(?P<sign>-?)P(?:(?P<days>\d{1,9})D)?T(?P<h>\d{1,9})H(?P<m>\d\d?)M(?P<s>\d\d?(?:\.\d+)?)S"
)
_EITHER_MARK = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    "point": re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    "comma": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_SYMBOLS = (
    "(?:[pnuμmcdhkMGT]?(?:m|g|s|L|l|mol|Pa|Bq|Ci|Sv|Gy|rem|rad|W|Wh|J|N|V|A|Hz|eV|bar|t|M|K)|"
    "yrs?|years?|a|y|[kM]yr|[kM]a|d|days?|h|hrs?|hours?|min|sec|mon|wk|ft|in|mi|yd|lbs?|lbm|gal|gpm|cfs|"
    "psi|atm|ha|acres?|ppm|ppb|degC?|C|F|°[CF]?|%|USD|EUR|[$€£]|tonnes?|1)"
)
_UNIT = re.compile(
    rf"{_SYMBOLS}(\^?[-−]?\d)?([ *·.-]{_SYMBOLS}(\^?[-−]?\d)?)*|[^/\\]{{0,14}}(/[^/\\]{{1,14}}){{1,3}}|"
    r"[-–—]+|(?i:none|unitless|dimensionless|fraction|percent|units?|n/?a)"
)


def meaning(word: str, decimal: Decimal) -> tuple[int, float, str]:
    """The kind of a cell, its value and its unit. `decimal` settles only such cases as 1,234."""
    if word[:1] == "#" and word[1:].isdigit():
        return TEXT, math.nan, ""
    if _USUAL.fullmatch(word) and not _EITHER_MARK.fullmatch(word):
        return NUMBER, float(word), ""
    plain = word if word.isascii() else _plain(word)
    if wrapped := _WRAPPED.fullmatch(plain):
        inner = meaning(wrapped[wrapped.lastindex or 0], "point")
        if inner[0] in (NUMBER, FLAG) or wrapped[wrapped.lastindex or 0].lstrip("-") in ("nan", "inf"):
            return inner
    if duration := _DURATION.fullmatch(plain) or _ISO_DURATION.fullmatch(plain):
        hours = int(duration["h"]) + int(duration["m"]) / 60 + float(duration["s"]) / 3600
        return QUANTITY, 24 * int(duration["days"] or 0) + (-hours if duration["sign"] else hours), "h"
    if negative := _ACCOUNTING.fullmatch(plain):
        plain = f"-{negative[1]}{negative[2]}"
    if (match := _NUMBER.fullmatch(plain)) and (digits := _digits(match, decimal)):
        unit = match["unit"] or match["currency"]
        power = match["power"] or match["bare"] or match["tens"] or "0"
        is_range = match["bare"] and "." not in digits
        if not is_range and (not unit or is_unit(unit)):
            value = float(f"{match['sign']}{digits}e{power}")
            if not math.isfinite(value):
                return MISSING, math.nan, ""
            return (
                QUANTITY if unit else NUMBER,
                value,
                word[len(word) - len(unit) :] if match["unit"] else unit,
            )
    if (flag := _FLAGS.get(plain.lower())) is not None:
        return FLAG, flag, ""
    return MISSING if _MISSING.fullmatch(plain) else TEXT, math.nan, ""


def is_unit(text: str) -> bool:
    text = bare_unit(text)
    return len(text) <= 30 and bool(_UNIT.fullmatch(unicodedata.normalize("NFKC", text)))


def bare_unit(text: str) -> str:
    return text[1:-1].strip() if text[:1] + text[-1:] in ("[]", "()", "{}") else text


def decimal_mark(words: Iterable[str]) -> tuple[Decimal, str]:
    """The mark that the cells prove ("auto" if none do), and a cell that could still be read either way."""
    votes, doubtful = {".": 0, ",": 0}, dict[str, str]()
    for word in words:
        if (match := _NUMBER.fullmatch(word)) and (not match["unit"] or is_unit(match["unit"])):
            digits = match["digits"]
            if _EITHER_MARK.fullmatch(digits) and not (match["power"] or match["bare"]):
                doubtful.setdefault(digits[-4], word)
            elif _digits(match, "point") and (last := max(digits.rfind("."), digits.rfind(","))) >= 0:
                votes["." if (digits[last] == ".") == (digits.count(digits[last]) == 1) else ","] += 1
                if abs(votes["."] - votes[","]) > 100:
                    break
    if not any(votes.values()):
        return "auto", doubtful.get(",") or doubtful.get(".", "")
    rarer = "." if votes[","] > votes["."] else ","
    return "comma" if rarer == "." else "point", doubtful.get(rarer, "") if votes[rarer] else ""


def split_unit(word: str, decimal: Decimal) -> tuple[float, str]:
    """A number and whatever follows it, known as a unit or not."""
    number, _, unit = word.partition(" ")
    kind, value, _ = meaning(number, decimal)
    return value if kind == NUMBER else math.nan, unit


def _plain(word: str) -> str:
    """With ordinary digits, spaces and minus signs. Raised digits stay: 10² is not 102."""
    normal = "".join(c if c in "⁰¹²³⁴⁵⁶⁷⁸⁹" else unicodedata.normalize("NFKC", c) for c in word)
    return re.sub("[−–](?=[0-9.,])", "-", normal)


def _digits(match: re.Match[str], decimal: Decimal) -> str:
    """Without thousands separators and with a decimal point; empty if the marks make no number."""
    text = re.sub("[ '’]", "", match["digits"])
    marks = text.count(".") + text.count(",")
    if marks == 1 and (
        match["power"] or match["bare"] or text != match["digits"] or not _EITHER_MARK.fullmatch(text)
    ):
        return text.replace(",", ".")
    for mark in ["comma" if decimal == "comma" else "point"] if marks == 1 else _GROUPED:
        if _GROUPED[mark].fullmatch(text):
            return text.replace("," if mark == "point" else ".", "").replace(",", ".")
    return text.replace(",", ".") if marks <= 1 else ""
